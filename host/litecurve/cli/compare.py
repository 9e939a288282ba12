"""`compare`: elliptic curves beside genus 2 at each security level, by the device's own counters."""

import importlib.util
import itertools
import json
from typing import Any

import click

from litecurve import operations
from litecurve.cli import measurement, options, output
from litecurve.cli.bench import can_borrow_slot
from litecurve.cli.target import Target, pass_target
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device.device import Device, DeviceInfo
from litecurve.errors import UnsupportedError
from litecurve.link.link import Timing

Row = dict[str, Any]

FORMAT = 1
OPERATIONS = {"scalar_mult": "Bare multiplication", "exchange": "Protected exchange"}
_KINDS = {1: "ECC", 2: "HECC"}
_SCHEMES = {"P-256": "ECDSA", "Ed25519": "EdDSA", "qDSA": "qDSA"}  # one of each, at 128 bits
_UNPROTECTED = "countermeasures=off"


@click.command()
@click.option("--plot", metavar="FILE", help="Draw the times in a .png or .svg file.")
@options.as_json
@pass_target
def compare(target: Target, plot: str | None, as_json: bool) -> None:
    """Measure ECC beside HECC at each security level.

    It times a bare scalar multiplication and a protected exchange on every named curve that the device has, and
    then signatures by ECDSA, Ed25519 and qDSA. It checks each result on the host, and borrows a free slot.
    """
    measurement.check_files(None, None, plot)
    if plot and importlib.util.find_spec("matplotlib") is None:
        raise UnsupportedError("--plot needs Matplotlib; run `pip install matplotlib`, or leave --plot out")
    with target.connect() as device:
        facts = device.info()
        if not facts.curves:
            raise UnsupportedError("no named curve fits this device; `litecurve bench` takes a curve file")
        in_slot = can_borrow_slot(facts)
        with output.progress([load_curve(name) for name in facts.curves], "curves") as curves:
            rows = [_measure(device, facts, curve, in_slot) for curve in curves]
        signing = [load_curve(name) for name in _SCHEMES if name in facts.signing_curves]
        if signing and not in_slot:
            output.note("note: signatures are left out, as they need a free slot")
        signatures = [_measure_signature(device, facts, curve) for curve in signing if in_slot]
    rows.sort(key=lambda row: (row["security_bits"], row["genus"], row["scalar_mult"]["seconds"]))
    levels = [
        _level(bits, list(same)) for bits, same in itertools.groupby(rows, lambda r: r["security_bits"])
    ]
    results = {"format": FORMAT, "profile": facts.profile, "clock_hz": facts.clock_hz, "levels": levels}
    results["signatures"] = signatures
    if plot:
        from litecurve.cli.compare_plot import draw

        measurement.write_files({plot: draw(results, OPERATIONS, measurement.form_of(plot))})
    if as_json:
        click.echo(json.dumps(results, indent=2))
    else:
        _show(results, in_slot)
    if not any(level["ratios"] for level in levels):
        output.note(
            f"note: profile {facts.profile} has no level with both ECC and HECC; `standard` has several"
        )
    if plot:
        output.note(f"wrote {plot}")


def _measure(device: Device, facts: DeviceInfo, curve: Curve, in_slot: bool) -> Row:
    product = operations.multiply(device, curve)
    exchange = operations.exchange(device, curve, in_slot=in_slot).checked_timing()
    return {
        "curve": curve.name,
        "family": curve.family.title,
        "genus": curve.family.genus,
        "security_bits": curve.security_bits,
        "field_bits": curve.field_bits,
        "private_key_bytes": curve.family.private_bytes(curve),
        "public_key_bytes": curve.family.public_bytes(curve),
        "protection": "none" if _UNPROTECTED in facts.profile.split(",") else curve.family.protection,
        "scalar_mult": {
            "method": product.method,
            "cycles": product.cycles,
            "seconds": product.cycles / facts.clock_hz,
        },
        "exchange": _request(exchange, facts),
    }


def _measure_signature(device: Device, facts: DeviceInfo, curve: Curve) -> Row:
    outcomes = operations.sign_and_verify(device, curve)
    timings = {each.operation: _request(each.checked_timing(), facts) for each in outcomes}
    return {"curve": curve.name, "scheme": _SCHEMES[curve.name], "genus": curve.family.genus, **timings}


def _request(timing: Timing, facts: DeviceInfo) -> Row:
    total = timing.total_cycles
    return {"cycles": total, "core_cycles": timing.core_cycles, "seconds": total / facts.clock_hz}


def _level(bits: int, rows: list[Row]) -> Row:
    """A ratio is a time over that of the level's fastest elliptic curve."""
    ratios = {}
    for operation in OPERATIONS:
        by_time = sorted(rows, key=lambda row: row[operation]["cycles"])
        ecc, hecc = (next((row for row in by_time if row["genus"] == genus), None) for genus in _KINDS)
        for row in rows:
            row[operation]["ratio"] = ecc and row[operation]["cycles"] / ecc[operation]["cycles"]
        if ecc and hecc:
            ratios[operation] = {
                "ecc": ecc["curve"],
                "hecc": hecc["curve"],
                "ratio": hecc[operation]["ratio"],
            }
    return {"security_bits": bits, "curves": rows, "ratios": ratios}


def _show(results: dict[str, Any], in_slot: bool) -> None:
    def figures(timing: Row) -> tuple[str, ...]:
        ratio = f"{timing['ratio']:.2f}" if timing["ratio"] else ""
        return *_cycles_and_time(timing), ratio

    output.result(f"Device: profile {results['profile']}, {results['clock_hz'] / 1e6:g} MHz")
    output.result()
    rows: list[tuple[str, ...]] = []
    for level in results["levels"]:
        rows += [()] * bool(rows)
        rows += [
            (
                *(str(level["security_bits"]), _KINDS[row["genus"]], row["curve"], str(row["field_bits"])),
                f"{row['private_key_bytes']}/{row['public_key_bytes']}",
                *(*figures(row["scalar_mult"]), *figures(row["exchange"]), row["protection"]),
            )
            for row in level["curves"]
        ]
    numbers = ("Field", "Keys", "Bare", "Time", "Ratio", "Exchange", "Time", "Ratio")
    output.table(rows, header=("Level", "Kind", "Curve", *numbers, "Scalar"), right=("Level", *numbers))
    output.result()
    output.result("Level and Field are in bits. Keys are the private and the public one, in bytes.")
    output.result("Bare is the core's cycles for one multiplication, which is never blinded.")
    output.result(f"Exchange uses a key in {'a slot' if in_slot else 'the request'}.")
    output.result("It adds the checks, the firmware, and the protection that Scalar names.")
    output.result("Ratio is the time over that of the level's fastest elliptic curve.")
    if results["signatures"]:
        _show_signatures(results["signatures"])
    verdicts = [
        (f"{level['security_bits']} bits", OPERATIONS[operation].lower(), _verdict(best))
        for level in results["levels"]
        for operation, best in level["ratios"].items()
    ]
    if verdicts:
        output.result()
        output.table(verdicts, header=("Level", "Operation", "Faster"))


def _show_signatures(signatures: list[Row]) -> None:
    rows = [
        (
            *(_KINDS[row["genus"]], row["scheme"], row["curve"]),
            *(*_cycles_and_time(row["sign"]), *_cycles_and_time(row["verify"])),
        )
        for row in signatures
    ]
    numbers = ("Sign", "Time", "Verify", "Time")
    output.result()
    output.table(rows, header=("Kind", "Scheme", "Curve", *numbers), right=numbers)
    output.result()
    output.result(
        f"Sign and Verify are the cycles for a message of {len(operations.MESSAGE)} bytes, with the firmware."
    )


def _cycles_and_time(timing: Row) -> tuple[str, str]:
    return f"{timing['cycles']:,}", f"{1000 * timing['seconds']:.2f} ms"


def _verdict(best: Row) -> str:
    winner, loser = ("hecc", "ecc") if best["ratio"] < 1 else ("ecc", "hecc")
    factor = max(best["ratio"], 1 / best["ratio"])
    return f"{winner.upper()}: {best[loser]} takes {factor:.2f} times as long as {best[winner]}"
