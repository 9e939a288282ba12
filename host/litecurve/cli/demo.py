"""`demo`: the self-test, then key agreements and signatures between the device and this machine."""

import click

from litecurve import operations
from litecurve.cli import output, parameters
from litecurve.cli.status import require_passed
from litecurve.cli.target import Target, pass_target
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device.device import DeviceInfo
from litecurve.errors import DeviceError
from litecurve.operations import Outcome
from litecurve.wording import counted

DEFAULT_CURVES = ("P-256", "X25519", "B-163", "g2-b83", "g2-b127", "g2-p127")
DEFAULT_SIGNING_CURVES = ("P-256", "Ed25519", "qDSA")
_LEAST_SIGNING_ORDER = 17
_FIGURES = ("Cycles", "Core", "Total")


@click.command()
@click.argument("names", metavar="[CURVE]...", nargs=-1)
@pass_target
def demo(target: Target, names: tuple[str, ...]) -> None:
    """Run the self-test, then agree keys with this machine, and sign.

    The other side is OpenSSL or, on curves that `cryptography` lacks, the host's reference arithmetic.
    Without a CURVE it shows every family. It borrows one free slot. Over a toy field, a curve file needs only
    its equation.
    """
    curves = [parameters.completed(load_curve(name)) for name in names]
    with target.connect() as device:
        facts = device.info()
        if all(slot.curve for slot in facts.slots):
            raise DeviceError("the demo needs a free slot, and every slot holds a key; erase one first")
        clock = f"{facts.clock_hz / 1e6:g} MHz"
        output.result(f"Device: profile {facts.profile}, firmware {facts.firmware_version}, {clock}")
        report = device.selftest()
        score = f"{sum(report.results.values())} of {counted(len(report.results), 'test')} right"
        output.result(f"Self-test: {output.verdict(report.passed)} ({score})")
        require_passed(report)
        signing = curves or [
            load_curve(name) for name in DEFAULT_SIGNING_CURVES if name in facts.signing_curves
        ]
        signing = [
            curve for curve in signing if operations.can_sign(device, curve) and _is_large_enough(curve)
        ]
        exchanges: list[Outcome] = []
        signatures: list[Outcome] = []
        for curve in curves or _default_curves(facts):
            if curve.family.derives:
                exchanges.append(operations.exchange(device, curve, seed=None))
                _show_secrets(exchanges[-1])
        for curve in signing:
            signed, verified = operations.sign_and_verify(device, curve, seed=None)
            signatures += signed, verified
            _show_signature(signed)
    _show_tables(exchanges, signatures, facts.clock_hz)
    output.result()
    output.result(f"Times are for one operation at {clock}, with the private key in a slot.")
    output.result("The total adds the firmware, but not the wire.")
    wrong = [each.curve.name for each in exchanges if not each.is_right]
    wrong += dict.fromkeys(f"a signature on {each.curve.name}" for each in signatures if not each.is_right)
    if wrong:
        raise DeviceError(f"the two sides disagree on {', '.join(wrong)}; do not trust this device")


def _is_large_enough(curve: Curve) -> bool:
    """In a tiny group every nonce may give a zero r or s, and then no signature exists."""
    if curve.key_order() < _LEAST_SIGNING_ORDER:
        output.note(f"note: {curve.name} is left out of signing, as its n is below {_LEAST_SIGNING_ORDER}")
    return curve.key_order() >= _LEAST_SIGNING_ORDER


def _default_curves(facts: DeviceInfo) -> list[Curve]:
    if lacking := [name for name in DEFAULT_CURVES if name not in facts.curves]:
        output.note(f"note: profile {facts.profile} has no {', '.join(lacking)}")
    names = [name for name in DEFAULT_CURVES if name in facts.curves] or facts.curves
    return [load_curve(name) for name in names]


def _show_secrets(exchange: Outcome) -> None:
    theirs = "refused the device's public key" if exchange.expected is None else exchange.expected.hex()
    _show_sides(exchange, "shared secret", theirs)


def _show_signature(signed: Outcome) -> None:
    theirs = "accepts it" if signed.is_right else "refuses it"
    _show_sides(signed, f"signature of {len(operations.MESSAGE)} bytes", theirs)


def _show_sides(outcome: Outcome, title: str, theirs: str) -> None:
    output.result()
    output.result(f"{outcome.curve.name} {title}")
    output.result(f"  {'device':11}{outcome.answer.hex()}")
    output.result(f"  {operations.checker_name(outcome.curve):11}{theirs}")


def _show_tables(exchanges: list[Outcome], signatures: list[Outcome], clock_hz: int) -> None:
    def figures(outcome: Outcome) -> tuple[str, ...]:
        core, total = outcome.timing.core_cycles, outcome.timing.total_cycles
        times = (f"{1000 * cycles / clock_hz:.2f} ms" for cycles in (core, total))
        return f"{core:,}", *times, "match" if outcome.is_right else "MISMATCH"

    agreed = [
        (each.curve.name, each.curve.family.title, output.security(each.curve), *figures(each))
        for each in exchanges
    ]
    signed = [(f"{each.operation} on {each.curve.name}", *figures(each)) for each in signatures]
    for rows, names in ((agreed, ("Curve", "Family", "Security")), (signed, ("Signature",))):
        if rows:
            output.result()
            output.table(rows, header=(*names, *_FIGURES, "Result"), right=_FIGURES)
