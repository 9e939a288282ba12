"""`info`, `curves` and `selftest`: what a device is, has and can do."""

import click

from litecurve.cli import output, store
from litecurve.cli.target import Target, pass_target
from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device.results import DeviceInfo, SelfTestReport, Slot
from litecurve.errors import DeviceError, LiteCurveError
from litecurve.link import c_array, wire


@click.command()
@pass_target
def info(target: Target) -> None:
    """Show the device's profile, versions, baud rate, curves, slots and key store."""
    with target.connect() as device:
        facts, lasting = device.info(), store.summary(device)
    output.table(
        [
            ("Profile", facts.profile),
            ("Firmware", facts.firmware_version),
            ("Protocol", str(facts.protocol_version)),
            ("Clock", f"{facts.clock_hz / 1e6:g} MHz"),
            ("Line", f"{device.baudrate} baud"),
            ("Self-test", output.verdict(facts.selftest_passed)),
            ("Methods", ", ".join(_method(name, facts) for name in facts.methods)),
            ("Curves", " ".join(facts.curves)),
            ("Signs on", " ".join(facts.signing_curves) or "no curve"),
            *((f"Slot {slot.number}", _content(slot, facts)) for slot in facts.slots),
            ("Key store", lasting),
        ]
    )


@click.command()
@click.argument("source", metavar="[CURVE]", required=False)
@click.option("--c-array", "as_c", is_flag=True, help="Print CURVE as an array for the C driver.")
@pass_target
def curves(target: Target, source: str | None, as_c: bool) -> None:
    """List the named curves, and which of them the device has.

    Curves under 112 bits of security are marked legacy. With a CURVE, which is a name or a file, it prints that
    curve's parameters instead, and needs no device.
    """
    if source is not None:
        _show_curve(load_curve(source), as_c)
        return
    if as_c:
        raise click.UsageError("--c-array needs a CURVE, such as P-256 or my-curve.json")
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


def _show_curve(curve: Curve, as_c: bool) -> None:
    if as_c:
        click.echo(c_array.definition(curve))
        return
    numbers = {
        "modulus": curve.modulus,
        **dict(zip(curve.family.coefficient_names, curve.coefficients, strict=True)),
    }
    rows = [("name", curve.name), ("family", curve.family.title), ("security", output.security(curve))]
    rows += [(name, hex(number)) for name, number in numbers.items()]
    if curve.generator is not None:
        rows.append(("generator", wire.pack_element(curve, curve.generator).hex()))
    rows += [(name, hex(number)) for name, number in (("n", curve.n), ("cofactor", curve.cofactor)) if number]
    for name, text in rows:
        output.result(f"{name:11}{text}")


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
