"""`bench`: the cycles of each curve and method, from the device's own counters."""

import dataclasses
import json
import random
import statistics
from typing import Any

import click

from litecurve.cli import options, output
from litecurve.cli.target import Target, pass_target
from litecurve.cli.trial import MESSAGE, try_signature
from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve.device import workload
from litecurve.device.device import Device
from litecurve.errors import DeviceError, UnsupportedError

Row = dict[str, Any]

FORMAT = 1
_FALLBACK = "complete"
_CONSTANT_TIME_RUNS, _VARIABLE_TIME_RUNS, _MOST_RUNS = 1, 8, 10_000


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
    type=options.Between(1, _MOST_RUNS),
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
    It uses no slot.
    """
    curves = [load_curve(name) for name in dict.fromkeys(names)]
    products: list[Row] = []
    exchanges: list[Row] = []
    with target.connect() as device:
        facts = device.info()
        plan = _plan(device, curves or [load_curve(name) for name in facts.curves], methods, bool(curves))
        with output.progress(plan, "curves") as planned:
            for curve, chosen in planned:
                products += _time_methods(
                    device, curve, chosen, facts.variable_time_methods, bits, runs, seed
                )
                if curve.family.derives and curve.generator is not None and curve.n and curve.cofactor:
                    exchanges.append(time_exchange(device, curve, seed))
        signing = [curve for curve, _ in plan]
        if not (curves or methods):
            signing = [load_curve(name) for name in facts.signing_curves]
        signing = [curve for curve in signing if workload.signs_on(device, curve)]
        signatures = [row for curve in signing for row in _time_signature(device, curve, seed)]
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
        _show(results)


def _plan(
    device: Device, curves: list[Curve], wanted: tuple[str, ...], are_named: bool
) -> list[tuple[Curve, list[str]]]:
    """Nothing that the user names is left out in silence."""
    plan, offered = [], dict[str, None]()
    for curve in curves:
        there = workload.methods_for(device, curve)
        offered |= dict.fromkeys(there)
        usual = [there[0], *(method for method in there[1:] if method != _FALLBACK)]
        if chosen := [method for method in there if method in (wanted or usual)]:
            plan.append((curve, chosen))
        elif are_named:
            raise UnsupportedError(
                f"this device has no method {' or '.join(map(repr, wanted))} for {curve.name}; "
                f"it has {', '.join(there)}"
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
    element = workload.base_element(curve, seed)
    expected, rows = {}, []
    for method in methods:
        count = runs or (_VARIABLE_TIME_RUNS if method in variable else _CONSTANT_TIME_RUNS)
        cycles = []
        for k in workload.scalars(curve, bits, seed, count):
            result = device.scalar_mult(curve, k, element, method, bits)
            if k not in expected:
                expected[k] = reference.scalar_mult(curve, k, element)
            workload.require_right(curve, method, result, expected[k])
            cycles.append(result.cycles)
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


def time_exchange(device: Device, curve: Curve, seed: int) -> Row:
    """The private key is made from the seed, so it protects nothing and the reference may see it."""
    rng = random.Random(seed)
    (private, k), (_, peer_k) = (curve.family.random_key(curve, rng) for _ in range(2))
    peer = reference.scalar_mult(curve, peer_k, curve.generator)
    secret = device.exchange_once(curve, private, encode_public(curve, peer))
    timing = device.last_timing
    assert timing is not None
    if secret != shared_secret(curve, reference.scalar_mult(curve, k, peer)):
        raise DeviceError(f"the shared secret on {curve.name} is wrong; do not trust this device")
    return {"curve": curve.name, "core_cycles": timing.core_cycles, "total_cycles": timing.total_cycles}


def _time_signature(device: Device, curve: Curve, seed: int) -> list[Row]:
    private, _ = curve.family.random_key(curve, random.Random(seed))
    trial = try_signature(device, curve, private)
    if not trial.is_right:
        raise DeviceError(f"a signature or its verdict on {curve.name} is wrong; do not trust this device")
    return [
        {"curve": curve.name, "operation": operation.name, **dataclasses.asdict(operation.timing)}
        for operation in trial.operations
    ]


def _show(results: dict[str, Any]) -> None:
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
        ("exchange", "One exchange", ("curve",)),
        ("signature", f"One signature of {len(MESSAGE)} bytes", ("operation", "curve")),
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
