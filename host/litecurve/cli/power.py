"""`power`: the switching activity of one scalar multiplication on the simulated core."""

from typing import Any

import click

from litecurve.cli import measurement, options, output
from litecurve.cli.target import Target, pass_target
from litecurve.link import simulation


@click.command()
@click.argument("name", metavar="[CURVE]", required=False)
@options.method
@options.scalar
@options.bits
@options.seed
@measurement.file_options("power")
@options.as_json
@pass_target
def power(
    target: Target,
    name: str | None,
    method: str | None,
    scalar: int | None,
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
    measurement.check_files(name, archive, plot)
    profile = measurement.simulated_profile(target, "power")
    report = simulation.power(profile, measurement.scalar_mult_options(name, method, scalar, bits, seed))
    measurement.deliver(report, archive, plot, None if as_json else _show)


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
