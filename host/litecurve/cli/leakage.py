"""`leakage`: a fixed-against-random t-test on the simulated core, with countermeasures off and on."""

from typing import Any

import click

from litecurve.cli import measurement, options, output
from litecurve.cli.target import Target, pass_target
from litecurve.curves.curvefile import load_curve
from litecurve.device.capabilities import require_signing_family
from litecurve.link import simulation


@click.command()
@click.argument("name", metavar="[CURVE]", required=False)
@click.option("--sign", is_flag=True, help="Test signatures instead of exchanges. Ed25519 always does.")
@click.option(
    "--traces",
    metavar="N",
    type=options.Between(32, 100_000),
    default=64,
    show_default=True,
    help="Requests on each build, half of them with the fixed key.",
)
@options.seed
@measurement.file_options("leakage")
@options.as_json
@pass_target
def leakage(
    target: Target,
    name: str | None,
    sign: bool,
    traces: int,
    seed: int,
    archive: str,
    plot: str,
    as_json: bool,
) -> None:
    """Test whether a simulated core's toggles depend on the key.

    It builds the profile with countermeasures off and on, and needs -d sim or -d sim:PROFILE.
    The toggles are an estimate of power. Finding no leak in them is no proof that a chip has none.
    """
    measurement.check_files(name, archive, plot)
    profile = measurement.simulated_profile(target, "leakage")
    curve = None if name is None else load_curve(name)
    sign = sign or (curve is not None and not curve.family.derives)
    if sign and curve is not None:
        require_signing_family(curve)
    report = simulation.leakage(profile, curve, traces, seed, sign)
    measurement.deliver(report, archive, plot, None if as_json else _show)


def _show(summary: dict[str, Any]) -> None:
    output.result(
        "{curve} {request}s on `{profile}`, {traces} traces of each build, seed {seed}".format(**summary)
    )
    header = ("Phase", "Cycles", "Leaking", "Largest |t|")
    for build in ("off", "on"):
        run = summary[build]
        output.result()
        output.result(f"Countermeasures {build}: {'LEAKS' if run['leaks'] else 'no leak found'}")
        rows = [
            (name, f"{row['cycles']:,}", f"{row['leaking_cycles']:,}", f"{row['max_t']:.1f}")
            for name, row in (*run["phases"].items(), ("all", run))
        ]
        output.table(rows, header=header, right=header[1:])
    output.result()
    output.result(f"A cycle leaks if |t| passes {summary['threshold']} in both halves of the traces.")
    output.result("This is simulated switching activity: it is no measurement, and no proof.")
