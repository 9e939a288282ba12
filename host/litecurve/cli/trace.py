"""`trace`: the instructions of one scalar multiplication, as they run on the simulated core."""

import contextlib
import json
import math
from typing import Any

import click

from litecurve.cli import measurement, options, output, parameters
from litecurve.cli.parameters import DECIMAL_BITS
from litecurve.cli.target import Target, pass_target
from litecurve.curves import notation
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.errors import InvalidCurveError
from litecurve.link import simulation
from litecurve.wording import counted

_LINES, _MOST_LINES = 100, 200_000
_DIGITS_SHOWN = 10
_FALLBACK = "complete"
_SHADES = " .:+#"  # from idle to always busy


@click.command()
@click.argument("name", metavar="[CURVE]", required=False)
@options.method
@options.scalar
@options.bits
@options.seed
@click.option(
    "--from",
    "start",
    metavar="CYCLE",
    type=options.Between(0),
    help="Where the list begins.  [default: where the scalar method does]",
)
@click.option(
    "--lines",
    metavar="N",
    type=options.Between(1, _MOST_LINES),
    default=_LINES,
    show_default=True,
    help="Instructions to list.",
)
@click.option("--vcd", metavar="FILE", help="Write a waveform, for GTKWave or Surfer.")
@click.option("--plot", metavar="FILE", help="Draw the busy units in a .png or .svg file.")
@options.as_json
@pass_target
def trace(
    target: Target,
    name: str | None,
    method: str | None,
    scalar: int | None,
    bits: int | None,
    seed: int,
    start: int | None,
    lines: int,
    vcd: str | None,
    plot: str | None,
    as_json: bool,
) -> None:
    """Show the microcode as it runs on a simulated core.

    It runs one scalar multiplication on the RTL, and lists instructions with their cycles, units, values and
    formulas. It needs -d sim or -d sim:PROFILE.
    """
    measurement.check_files(name, vcd, plot, "--vcd")
    profile = measurement.simulated_profile(target, "trace")
    chosen = measurement.scalar_mult_options(name, method, scalar, bits, seed)
    with contextlib.suppress(InvalidCurveError):  # then the seed chooses an element
        chosen = chosen._replace(curve=chosen.curve and parameters.completed(chosen.curve))
    report = simulation.trace(profile, chosen, start, lines)
    summary = report.summary()
    files = {vcd: report.waveform()} if vcd else {}
    files |= {plot: report.plot(measurement.form_of(plot))} if plot else {}
    measurement.write_files(files)
    if as_json:
        click.echo(json.dumps(summary, indent=2))
    else:
        _show(summary, chosen.curve or load_curve(summary["curve"]))
    if chosen.curve and (change := notation.device_change(chosen.curve)):
        output.note(f"note: the instructions' values belong to {change}")
    _note_limits(summary)
    if files:
        output.note(f"wrote {' and '.join(files)}")


def _show(summary: dict[str, Any], curve: Curve) -> None:
    k = _number(summary["scalar"], int(summary["scalar"], 16).bit_length() <= DECIMAL_BITS)
    output.result(
        "{curve} by `{method}` on `{profile}`, {bits}-bit scalar {k}: {cycles:,} cycles".format(
            k=k, **summary
        )
    )
    for key in ("element", "result"):
        element = curve.family.unpack_element(curve, bytes.fromhex(summary[key]))
        is_short = curve.field_bits <= DECIMAL_BITS
        output.result(f"  {key:9}{(element or 'the identity') if is_short else summary[key]}")
    output.result()
    programs = [(row["name"], f"{row['start']:,}", f"{row['cycles']:,}") for row in summary["programs"]]
    output.table(programs, header=("Program", "From", "Cycles"), right=("From", "Cycles"))
    if rows := summary["instructions"]:
        output.result()
        _show_instructions(rows, curve)
        _show_busy(summary, "listed", f"cycles {rows[0]['cycle']:,} to {rows[-1]['cycle']:,}")
    _show_busy(summary, "whole", f"all {summary['traced_cycles']:,} cycles")
    output.result()
    output.result(
        f"A unit is busy in none of a column's cycles ( ), in some ({_SHADES[1:-1]}) or in all (#)."
    )


def _show_instructions(rows: list[dict[str, Any]], curve: Curve) -> None:
    is_decimal = curve.field_bits <= DECIMAL_BITS and not curve.family.is_binary

    def spelled(found: dict[str, Any] | None) -> str:
        if found is None:
            return ""
        text = _number(found["value"], is_decimal).removeprefix("0x")
        return f"({text})" if found["is_plain"] else text

    cells = [
        (
            *(f"{row['cycle']:,}", "" if row["done"] is None else f"{row['done']:,}", row["unit"]),
            *(row["instruction"], " ".join(map(spelled, row["operands"])), spelled(row["result"])),
            row["comment"],
        )
        for row in rows
    ]
    header = ("Cycle", "Done", "Unit", "Instruction", "Operands", "Result", "Source")
    output.table(cells, header=header, right=("Cycle", "Done", "Result"))
    output.result()
    legend = f"Values are in {'decimal' if is_decimal else 'hex'}"
    if not curve.family.is_binary:
        legend += ", and out of Montgomery form. The core holds those in brackets as they are"
    output.result(f"{legend}.")


def _number(digits: str, is_decimal: bool) -> str:
    if is_decimal:
        return str(int(digits, 16))
    return f"0x{digits}" if len(digits) <= _DIGITS_SHOWN else f"0x{digits[:4]}..{digits[-4:]}"


def _show_busy(summary: dict[str, Any], span: str, title: str) -> None:
    def shade(share: float) -> str:
        return _SHADES[-1] if share == 1 else _SHADES[math.ceil(share * (len(_SHADES) - 2))]

    rows = [
        (unit, f"|{''.join(map(shade, row[span]))}|", f"{row['busy_cycles'] / summary['traced_cycles']:4.0%}")
        for unit, row in summary["units"].items()
        if any(row[span])
    ]
    output.result()
    output.result(f"Busy units in {title}")
    output.table(row if span == "whole" else row[:-1] for row in rows)


def _note_limits(summary: dict[str, Any]) -> None:
    if summary["method"] != _FALLBACK and any(row["name"].endswith(_FALLBACK) for row in summary["programs"]):
        output.note(f"note: `{summary['method']}` misses a case of this run, so `{_FALLBACK}` took over")
    if summary["traced_cycles"] < summary["cycles"]:
        output.note(
            f"note: the trace is cut after {summary['traced_cycles']:,} of {summary['cycles']:,} cycles; "
            "fewer --bits make a shorter run"
        )
    if (listed := len(summary["instructions"])) < summary["traced_instructions"]:
        output.note(
            f"note: the list is cut to {counted(listed, 'instruction')} of {summary['traced_instructions']:,}; "
            "--from and --lines choose others"
        )
