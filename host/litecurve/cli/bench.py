"""`bench`: the cycles of each curve and method, from the device's own counters."""

import dataclasses
import json
import statistics
from typing import Any

import click

from litecurve import operations
from litecurve.cli import options, output
from litecurve.cli.target import Target, pass_target
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device.device import Device, DeviceInfo
from litecurve.errors import UnsupportedError

Row = dict[str, Any]

FORMAT = 1
_FALLBACK = "complete"
_CONSTANT_TIME_RUNS, _VARIABLE_TIME_RUNS = 1, 8


@click.command()
@click.argument("names", metavar="[CURVE]...", nargs=-1)
@click.option(
    "--method",
    "methods",
    metavar="M",
    multiple=True,
    help=f"Only this method; may be repeated.  [default: all but the fallback, `{_FALLBACK}`]",
)
@options.bits
@click.option(
    "--runs",
    metavar="N",
    type=options.Between(1, operations.MOST_SCALARS),
    help=f"Scalars for each method.  [default: {_CONSTANT_TIME_RUNS}, or {_VARIABLE_TIME_RUNS} if its time varies]",
)
@options.seed
@options.as_json
@pass_target
def bench(
    target: Target,
    names: tuple[str, ...],
    methods: tuple[str, ...],
    bits: int | None,
    runs: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Measure the cycles of scalar_mult, an exchange and a signature.

    Without a CURVE it takes every named curve that the device has. Each result is checked on the host.
    An exchange and a signature use a key in a slot, so it borrows a free one.
    """
    curves = [load_curve(name) for name in dict.fromkeys(names)]
    products: list[Row] = []
    exchanges: list[Row] = []
    with target.connect() as device:
        facts = device.info()
        plan = _plan(device, curves or [load_curve(name) for name in facts.curves], methods, bool(curves))
        in_slot = can_borrow_slot(facts)
        with output.progress(plan, "curves") as planned:
            for curve, chosen in planned:
                products += _time_methods(
                    device, curve, chosen, facts.variable_time_methods, bits, runs, seed
                )
                if curve.family.derives and curve.generator is not None and curve.n and curve.cofactor:
                    timing = operations.exchange(device, curve, seed, in_slot).checked_timing()
                    exchanges.append({"curve": curve.name, **dataclasses.asdict(timing)})
        signing = [curve for curve, _ in plan]
        if not (curves or methods):
            signing = [load_curve(name) for name in facts.signing_curves]
        signing = [curve for curve in signing if operations.can_sign(device, curve)]
        if signing and not in_slot:
            output.note("note: signatures are left out, as they need a free slot")
            signing = []
        signatures = [
            {"curve": curve.name, "operation": each.operation, **dataclasses.asdict(each.checked_timing())}
            for curve in signing
            for each in operations.sign_and_verify(device, curve, seed)
        ]
    for row in products:
        row["seconds"] = row["mean_cycles"] / facts.clock_hz
    for row in exchanges + signatures:
        row["seconds"] = row["total_cycles"] / facts.clock_hz
    results = {
        "format": FORMAT,
        "profile": facts.profile,
        "firmware": facts.firmware_version,
        "clock_hz": facts.clock_hz,
        "seed": seed,
        "scalar_mult": products,
        "exchange": exchanges,
        "signature": signatures,
    }
    if as_json:
        click.echo(json.dumps(results, indent=2))
    else:
        _show(results, in_slot)


def can_borrow_slot(facts: DeviceInfo) -> bool:
    if all(slot.curve for slot in facts.slots):
        output.note("note: no slot is free, so each exchange brings its key along, which adds to its total")
        return False
    return True


def _plan(
    device: Device, curves: list[Curve], wanted: tuple[str, ...], are_named: bool
) -> list[tuple[Curve, list[str]]]:
    """Nothing that the user names is left out in silence."""
    plan, offered = [], dict[str, None]()
    for curve in curves:
        available = device.capabilities.methods_for(curve)
        offered |= dict.fromkeys(available)
        usual = [available[0], *(method for method in available[1:] if method != _FALLBACK)]
        if chosen := [method for method in available if method in (wanted or usual)]:
            plan.append((curve, chosen))
        elif are_named:
            raise UnsupportedError(
                f"this device has no method {' or '.join(map(repr, wanted))} for {curve.name}; "
                f"it has {', '.join(available)}"
            )
    if unknown := [method for method in wanted if method not in offered]:
        where = " for these curves" if are_named else ""
        raise UnsupportedError(
            f"this device has no method {unknown[0]!r}{where}; it has {', '.join(offered)}"
        )
    if not plan:
        raise UnsupportedError("no named curve fits this device; give a curve file")
    return plan


def _time_methods(
    device: Device,
    curve: Curve,
    methods: list[str],
    variable: tuple[str, ...],
    bits: int | None,
    runs: int | None,
    seed: int,
) -> list[Row]:
    """Every method meets the same scalars."""
    rows = []
    for method in methods:
        count = runs or (_VARIABLE_TIME_RUNS if method in variable else _CONSTANT_TIME_RUNS)
        scalars = operations.scalars(curve, bits, seed, count)
        cycles = [operations.multiply(device, curve, k, method, bits, seed).cycles for k in scalars]
        rows.append(
            {
                "curve": curve.name,
                "method": method,
                "variable_time": method in variable,
                "bits": bits or curve.family.scalar_bits(curve),
                "runs": count,
                "mean_cycles": statistics.fmean(cycles),
                "min_cycles": min(cycles),
                "max_cycles": max(cycles),
            }
        )
    return rows


def _show(results: dict[str, Any], in_slot: bool) -> None:
    def time(row: Row) -> str:
        return f"{1000 * row['seconds']:,.3f} ms"

    output.result(f"Device: profile {results['profile']}, {results['clock_hz'] / 1e6:g} MHz")
    output.result()
    output.result("scalar_mult, in core cycles")
    numbers: tuple[str, ...] = ("Bits", "Runs", "Mean", "Min", "Max", "Time")
    counts = ("bits", "runs", "mean_cycles", "min_cycles", "max_cycles")
    products = [
        (
            *(row["curve"], row["method"], "variable" if row["variable_time"] else "constant"),
            *(*(f"{row[key]:,.0f}" for key in counts), time(row)),
        )
        for row in results["scalar_mult"]
    ]
    output.table(products, header=("Curve", "Method", "Timing", *numbers), right=numbers)
    for kind, title, names in (
        ("exchange", f"One exchange with a key in {'a slot' if in_slot else 'the request'}", ("curve",)),
        (
            "signature",
            f"One signature of {len(operations.MESSAGE)} bytes with a key in a slot",
            ("operation", "curve"),
        ),
    ):
        if results[kind]:
            output.result()
            output.result(f"{title}, in cycles. The total adds the firmware, but not the wire.")
            numbers = ("Core", "Total", "Time")
            rows = [
                (
                    *(row[name] for name in names),
                    f"{row['core_cycles']:,}",
                    f"{row['total_cycles']:,}",
                    time(row),
                )
                for row in results[kind]
            ]
            output.table(rows, header=(*map(str.title, names), *numbers), right=numbers)
