"""`power`: the switching activity of one scalar multiplication on the simulated core."""

import json
import os
from typing import Any

import click

from litecurve import simulation
from litecurve.cli import inputs, options, output
from litecurve.cli.target import Target, pass_target
from litecurve.curvefile import load_curve
from litecurve.errors import UnsupportedError

_PLOT_FORMS = ("png", "svg")


@click.command()
@click.argument("name", metavar="[CURVE]", required=False)
@click.option("--method", metavar="M", help="The scalar method.  [default: the curve's first]")
@options.bits
@options.seed
@click.option(
    "-o", "--output", "archive", metavar="FILE", default="power.npz", show_default=True, help="For NumPy."
)
@click.option("--plot", metavar="FILE", default="power.png", show_default=True, help="A .png or .svg file.")
@options.as_json
@pass_target
def power(
    target: Target,
    name: str | None,
    method: str | None,
    bits: int | None,
    seed: int,
    archive: str,
    plot: str,
    as_json: bool,
) -> None:
    """Count a simulated core's toggles in each cycle.

    It runs one scalar multiplication on a netlist of simple gates, and needs -d sim or -d sim:PROFILE.
    The counts have no glitches and no clock tree: they are an estimate of energy, not a measurement.
    """
    from litecurve import keyfiles

    form = _checked_outputs(name, archive, plot)
    profile = simulation.profile_of(target.name or "")
    if profile is None:
        raise UnsupportedError(
            f"`power` looks inside a simulator of its own, and cannot trace {target.name or 'a board'}; "
            "give -d sim or -d sim:PROFILE"
        )
    report = simulation.power(profile, None if name is None else load_curve(name), method, bits, seed)
    for path, data in {archive: report.archive(), plot: report.plot(form)}.items():
        keyfiles.write_file(path, data, secret=False)
    if as_json:
        click.echo(json.dumps(report.summary(), indent=2))
    else:
        _show(report.summary())
    output.note(f"wrote {archive} and {plot}")


def _checked_outputs(curve_name: str | None, archive: str, plot: str) -> str:
    """Returns the plot's form."""
    form = os.path.splitext(plot)[1][1:].lower()
    if form not in _PLOT_FORMS:
        raise click.UsageError(f"The name after --plot must end in .png or .svg, and {plot!r} does not.")
    if archive in (inputs.STANDARD_STREAM, "/dev/stdout"):
        raise click.UsageError("Standard output takes the tables; give -o a file.")
    if os.path.realpath(archive) == os.path.realpath(plot):
        raise click.UsageError("-o and --plot name the same file; give each its own.")
    for path in (archive, plot):
        inputs.check_paths([curve_name], path)
    return form


def _show(summary: dict[str, Any]) -> None:
    cycles, toggles = summary["cycles"], summary["toggles"]
    output.result(
        f"{summary['curve']} by `{summary['method']}` on `{summary['profile']}`, "
        f"{summary['bits']}-bit scalar, seed {summary['seed']}"
    )

    def figures(row: dict[str, Any], duration: int) -> tuple[str, ...]:
        return f"{row['toggles']:,}", f"{row['toggles'] / toggles:.1%}", f"{row['toggles'] / duration:,.1f}"

    numbers = ("Toggles", "Share", "A cycle")
    parts = [
        (name, f"{row['register_toggles']:,}", *figures(row, cycles))
        for name, row in (*summary["parts"].items(), ("all", summary))
    ]
    phases = [
        (name, f"{row['cycles']:,}", *figures(row, row["cycles"]))
        for name, row in (*summary["phases"].items(), ("all", summary))
    ]
    for rows, header in (
        (parts, ("Part", "Of registers", *numbers)),
        (phases, ("Phase", "Cycles", *numbers)),
    ):
        output.result()
        output.table(rows, header=header, right=header[1:])
    output.result()
    output.result("Toggles of gate outputs, with no glitches and no clock tree: an estimate of energy.")
