"""`info`, `curves` and `selftest`: what a device is, has and can do."""

import json
from collections.abc import Mapping
from typing import NamedTuple

import click

from litecurve.cli import options, output, parameters, store
from litecurve.cli.target import Target, pass_target
from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.curveentry import entry_of
from litecurve.curves.curvefile import load_curve
from litecurve.device.device import Device, DeviceInfo, SelfTestReport, Slot
from litecurve.errors import DeviceError, LiteCurveError
from litecurve.link import c_array

FORMAT = 1


class _Fact(NamedTuple):
    """One entry of `info --json`, and the rows that tell it in the table."""

    key: str
    value: object
    rows: Mapping[str, str]


@click.command()
@options.as_json
@pass_target
def info(target: Target, as_json: bool) -> None:
    """Show the device's profile, versions, baud rate, curves, slots and key store."""
    with target.connect() as device:
        facts = _facts(device)
    if as_json:
        click.echo(json.dumps({"format": FORMAT} | {fact.key: fact.value for fact in facts}, indent=2))
    else:
        output.table(row for fact in facts for row in fact.rows.items())


def _facts(device: Device) -> list[_Fact]:
    facts = device.info()
    slots = [
        {"number": slot.number, "curve": slot.curve and slot.curve.name, "usage": slot.usage}
        for slot in facts.slots
    ]
    methods = ", ".join(_method(name, facts) for name in facts.methods)
    stored, summary = store.summary(device)
    return [
        _Fact("profile", facts.profile, {"Profile": facts.profile}),
        _Fact("firmware", facts.firmware_version, {"Firmware": facts.firmware_version}),
        _Fact("protocol", facts.protocol_version, {"Protocol": str(facts.protocol_version)}),
        _Fact("clock_hz", facts.clock_hz, {"Clock": f"{facts.clock_hz / 1e6:g} MHz"}),
        _Fact("baudrate", device.baudrate, {"Line": f"{device.baudrate} baud"}),
        _Fact("selftest_passed", facts.selftest_passed, {"Self-test": output.verdict(facts.selftest_passed)}),
        _Fact("methods", facts.methods, {"Methods": methods}),
        _Fact("variable_time_methods", facts.variable_time_methods, {}),
        _Fact("curves", facts.curves, {"Curves": " ".join(facts.curves)}),
        _Fact(
            "signing_curves", facts.signing_curves, {"Signs on": " ".join(facts.signing_curves) or "no curve"}
        ),
        _Fact("slots", slots, {f"Slot {slot.number}": _content(slot, facts) for slot in facts.slots}),
        _Fact("store", stored, {"Key store": summary}),
    ]


@click.command()
@click.argument("source", metavar="[CURVE]", required=False)
@click.option("--c-array", "as_c", is_flag=True, help="Print CURVE as an array for the C driver.")
@click.option("--json", "as_json", is_flag=True, help="Print CURVE as a curve file.")
@pass_target
def curves(target: Target, source: str | None, as_c: bool, as_json: bool) -> None:
    """List the named curves, and which of them the device has.

    Curves under 112 bits of security are marked legacy. With a CURVE, which is a name or a file, it prints that
    curve's parameters instead, and needs no device. Over a toy field it finds the order and a generator.
    """
    if as_c and as_json:
        raise click.UsageError("Give --c-array or --json, not both.")
    if source is not None:
        _show_curve(load_curve(source), as_c, as_json)
        return
    if as_c or as_json:
        option = "--c-array" if as_c else "--json"
        raise click.UsageError(f"{option} needs a CURVE, such as P-256 or my-curve.json")
    present = _curves_on(target)
    rows = []
    for curve in registry.NAMED_CURVES:
        has = "?" if present is None else "yes" if curve.name in present else "no"
        aliases = " ".join(registry.ALIASES[curve])
        rows.append((curve.name, curve.family.title, output.security(curve), has, aliases))
    output.table(rows, header=("Curve", "Family", "Security", "Device", "Aliases"))


@click.command()
@pass_target
def selftest(target: Target) -> None:
    """Run the device's known-answer tests."""
    with target.connect() as device:
        report = device.selftest()
    output.table((name, output.verdict(passed)) for name, passed in report.results.items())
    require_passed(report)


def require_passed(report: SelfTestReport) -> None:
    if failed := [name for name, passed in report.results.items() if not passed]:
        raise DeviceError(f"the self-test failed in {', '.join(failed)}; build and load the bitstream again")


def _show_curve(curve: Curve, as_c: bool, as_json: bool) -> None:
    if as_c:
        click.echo(c_array.definition(curve))
    elif as_json:
        click.echo(json.dumps(entry_of(parameters.as_complete_as_can_be(curve)), indent=2))
    else:
        parameters.show(parameters.as_complete_as_can_be(curve))


def _content(slot: Slot, facts: DeviceInfo) -> str:
    """A usage is named only where the curve alone does not tell it."""
    if slot.curve is None:
        return "empty"
    family = slot.curve.family
    is_limited = slot.usage and family.signs and family.derives and facts.signing_curves
    return f"{slot.curve.name}, {slot.usage} only" if is_limited else slot.curve.name


def _method(name: str, facts: DeviceInfo) -> str:
    return f"{name} (variable time)" if name in facts.variable_time_methods else name


def _curves_on(target: Target) -> tuple[str, ...] | None:
    """None if the user named no device and none answers: the list is useful without one."""
    try:
        with target.connect() as device:
            facts = device.info()
            return facts.curves + facts.signing_curves
    except LiteCurveError as error:
        if target.name:
            raise
        output.note(f"note: {error}")
        return None
