"""`demo`: the self-test, then key agreements and signatures between the device and this machine."""

import contextlib
from dataclasses import dataclass

import click

from litecurve.cli import output, parameters
from litecurve.cli.status import require_passed
from litecurve.cli.target import Target, pass_target
from litecurve.cli.trial import MESSAGE, Trial, try_signature
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device import workload
from litecurve.device.device import Device, DeviceInfo
from litecurve.errors import DeviceError, InvalidKeyError, LiteCurveError
from litecurve.link.link import Timing
from litecurve.wording import counted

DEFAULT_CURVES = ("P-256", "X25519", "B-163", "g2-b83", "g2-b127", "g2-p127")
DEFAULT_SIGNING_CURVES = ("P-256", "Ed25519")
_LEAST_SIGNING_ORDER = 17
_FIGURES = ("Cycles", "Core", "Total")


@dataclass(frozen=True)
class Agreement:
    """`peer_secret` is None if the peer refused the device's public key."""

    curve: Curve
    peer_name: str
    device_secret: bytes
    peer_secret: bytes | None
    timing: Timing

    @property
    def matches(self) -> bool:
        return self.device_secret == self.peer_secret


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
        slot = _free_slot(facts)
        clock = f"{facts.clock_hz / 1e6:g} MHz"
        output.result(f"Device: profile {facts.profile}, firmware {facts.firmware_version}, {clock}")
        report = device.selftest()
        score = f"{sum(report.results.values())} of {counted(len(report.results), 'test')} right"
        output.result(f"Self-test: {output.verdict(report.passed)} ({score})")
        require_passed(report)
        signing = curves or [
            load_curve(name) for name in DEFAULT_SIGNING_CURVES if name in facts.signing_curves
        ]
        signing = [curve for curve in signing if workload.signs_on(device, curve) and _is_large_enough(curve)]
        agreements, trials = [], []
        for curve in curves or _default_curves(facts):
            if curve.family.derives:
                agreements.append(_agree(device, curve, slot))
                _show_secrets(agreements[-1])
        for curve in signing:
            trials.append(try_signature(device, curve))
            _show_signature(trials[-1])
    if agreements:
        _show_summary(agreements, facts.clock_hz)
    if trials:
        _show_trials(trials, facts.clock_hz)
    output.result()
    output.result(f"Times are for one operation at {clock}. The total adds the firmware, but not the wire.")
    wrong = [agreement.curve.name for agreement in agreements if not agreement.matches]
    wrong += [f"a signature on {trial.curve.name}" for trial in trials if not trial.is_right]
    if wrong:
        raise DeviceError(f"the two sides disagree on {', '.join(wrong)}; do not trust this device")


def _free_slot(facts: DeviceInfo) -> int:
    free = [slot.number for slot in facts.slots if slot.curve is None]
    if not free:
        raise DeviceError("the demo needs a free slot, and every slot holds a key; erase one first")
    return free[0]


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


def _agree(device: Device, curve: Curve, slot: int) -> Agreement:
    from litecurve.cli.peers import peer_on

    peer = peer_on(curve)
    try:
        key = device.generate_key(curve, slot)
        public = key.public_bytes()
        secret = key.exchange(peer.public)
        timing = device.last_timing
    except BaseException:
        # By slot, as Ctrl-C may come after the device has made the key and before its reply.
        with contextlib.suppress(LiteCurveError):
            device.erase(slot)
        raise
    key.erase()
    assert timing is not None
    try:
        return Agreement(curve, peer.name, secret, peer.exchange(public), timing)
    except (ValueError, InvalidKeyError):
        return Agreement(curve, peer.name, secret, None, timing)


def _show_secrets(agreement: Agreement) -> None:
    theirs = (
        "refused the device's public key" if agreement.peer_secret is None else agreement.peer_secret.hex()
    )
    output.result()
    output.result(f"{agreement.curve.name} shared secret")
    output.result(f"  {'device':11}{agreement.device_secret.hex()}")
    output.result(f"  {agreement.peer_name:11}{theirs}")


def _show_signature(trial: Trial) -> None:
    output.result()
    output.result(f"{trial.curve.name} signature of {len(MESSAGE)} bytes")
    output.result(f"  {'device':11}{trial.signature.hex()}")
    output.result(f"  {trial.verifier_name:11}{'accepts' if trial.signing.is_right else 'refuses'} it")


def _show_summary(agreements: list[Agreement], clock_hz: int) -> None:
    rows = [
        (
            each.curve.name,
            each.curve.family.title,
            output.security(each.curve),
            *_cells(each.timing, each.matches, clock_hz),
        )
        for each in agreements
    ]
    output.result()
    output.table(rows, header=("Curve", "Family", "Security", *_FIGURES, "Result"), right=_FIGURES)


def _show_trials(trials: list[Trial], clock_hz: int) -> None:
    rows = [
        (f"{operation.name} on {trial.curve.name}", *_cells(operation.timing, operation.is_right, clock_hz))
        for trial in trials
        for operation in trial.operations
    ]
    output.result()
    output.table(rows, header=("Signature", *_FIGURES, "Result"), right=_FIGURES)


def _cells(timing: Timing, matches: bool, clock_hz: int) -> tuple[str, ...]:
    times = (f"{1000 * cycles / clock_hz:.2f} ms" for cycles in (timing.core_cycles, timing.total_cycles))
    return f"{timing.core_cycles:,}", *times, "match" if matches else "MISMATCH"
