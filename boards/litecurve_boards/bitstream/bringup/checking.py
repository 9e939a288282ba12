"""Asks the image what it found, and names the likely cause of each failure."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import serial

from litecurve.link import ports
from litecurve.link.protocol import STORE_BYTES

from ...soc.flash import StorePlace
from ...targets.parts.noise import RING_LENGTHS
from .design import COUNTED_CRYSTAL_CYCLES, FINDINGS, NOISE_SAMPLES, RISE, BringUp

_BURSTS, _BURST_BYTES = 4, 16  # the image holds one byte, so a host that is faster must pause
_ECHOED = range(RISE + 1, FINDINGS)  # none is a control code, which a bridge may take for its own
_WAITS = 10  # each as long as the port's timeout
_CLOCK_TOLERANCE = 0.005
_LEAST_NOISE_SHARE = 0.2  # of ones, of zeros, of changes and of repeats
_ADDRESS_BITS, _LARGEST_SIZE_CODE = 24, 0x22  # as in the firmware's flash.c
_ALL_PROTECTED, _ANY_PROTECTED = 0x1C, 0x3C

Findings = dict[str, int]


@dataclass(frozen=True)
class Line:
    outcome: Literal["ok", "FAILED", "skipped"]
    check: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.outcome:8}{self.check}" + (f": {self.detail}" if self.detail else "")


def _judged(check: str, detail: str, cause: str | None) -> Line:
    if cause:
        return Line(
            "FAILED", check, f"{detail}. Likely cause: {cause}." if detail else f"Likely cause: {cause}."
        )
    return Line("ok", check, detail)


def lines(port: serial.SerialBase, design: BringUp) -> Iterator[Line]:
    """What depends on a failed check is skipped, so the first failure is the one to look into."""
    yield (link := _boot_rate(port, design))
    findings = _findings(port, design) if link.outcome == "ok" else None
    if findings is None:
        if link.outcome == "ok":
            yield _judged(
                "the image's findings", "they did not arrive", "the link is unreliable; try another cable"
            )
        yield Line("skipped", "the other checks", "they need the UART")
        return
    yield _high_rate(port, design)
    yield (clock := _clock(findings, design))
    if clock.outcome != "ok":
        yield Line("skipped", "the other checks", "they need the PLL")
        return
    yield from (
        _flash(findings, design.store) if design.store else [Line("skipped", "flash", "the board has none")]
    )
    yield from _noise(findings)
    for bit, check in enumerate(design.checks):
        yield _judged(check.behaviour, "", check.cause if findings["wrong"] >> bit & 1 else None)


def _ask(port: serial.SerialBase, request: bytes) -> bytes:
    port.write(request)
    reply = b""
    for _ in range(_WAITS):
        if len(reply := reply + port.read(len(request) - len(reply))) == len(request):
            break
    return reply


def _echo(port: serial.SerialBase) -> tuple[bool, bool]:
    """Whether anything came back, and whether all did. What an opened or retuned port has left is dropped first."""
    port.write(bytes([_ECHOED[0]]))
    for _ in range(2):
        port.read(1 << 12)
    rng = random.Random(port.baudrate)
    for burst in range(_BURSTS):
        request = bytes(rng.choices(_ECHOED, k=_BURST_BYTES))
        if (reply := _ask(port, request)) != bytes(byte ^ 0xFF for byte in request):
            return bool(burst or reply), False
    return True, True


def _boot_rate(port: serial.SerialBase, design: BringUp) -> Line:
    check, (answers, is_right) = f"UART at {design.rates.boot:,} baud", _echo(port)
    if not answers:
        link = "this is the wrong port, or the UART's pins are wrong"
        chip = "the image did not load, or the crystal is dead or on another pin"
        cause = f"if the LEDs blink, {link}; if not, {chip}" if design.has_leds else f"{link}; or {chip}"
        return _judged(check, "no answer", cause)
    cause = f"the crystal does not have {design.crystal_hz / 1e6:g} MHz, or another design or program uses this port"
    return _judged(check, "" if is_right else "wrong bytes", None if is_right else cause)


def _high_rate(port: serial.SerialBase, design: BringUp) -> Line:
    boot, high = design.rates
    if not design.reaches_high_rate:
        return Line(
            "skipped", "UART at a high rate", "the crystal is too slow" if high else "the board has none"
        )
    check, harmless = f"UART at {high:,} baud, and back", "LiteCurve still works, at the lower rate"
    _ask(port, bytes([RISE]))
    is_set = _retune(port, high)
    is_right = is_set and all(_echo(port))
    if not (_retune(port, boot) and all(_echo(port))):
        return _judged(
            check, "no way back", "the bridge or its driver cannot change the rate of an open port"
        )
    if not is_set:
        return _judged(check, "the system refuses it", f"the port's driver lacks this rate; {harmless}")
    cause = f"the bridge or its wires are too slow; {harmless}"
    return _judged(check, "" if is_right else "wrong bytes", None if is_right else cause)


def _retune(port: serial.SerialBase, baudrate: int) -> bool:
    try:
        ports.set_baudrate(port, baudrate)
    except OSError:
        return False
    return True


def _findings(port: serial.SerialBase, design: BringUp) -> Findings | None:
    """Waits for them to be complete. Without a clock they never are."""
    count = -(-sum(map(len, design.findings.values())) // 8)
    for _ in range(_WAITS):
        if len(reply := _ask(port, bytes(range(FINDINGS, FINDINGS + count)))) < count:
            return None
        rest, findings = int.from_bytes(reply, "little"), {}
        for name, signal in design.findings.items():
            rest, findings[name] = divmod(rest, 2 ** len(signal))
        if findings["done"]:
            break
        port.read(1)
    return findings


def _clock(findings: Findings, design: BringUp) -> Line:
    wanted, found = design.crg.hz.cpu, findings["clock_cycles"] * design.crystal_hz / COUNTED_CRYSTAL_CYCLES
    check, cause = f"PLL at {wanted / 1e6:g} MHz", None
    if not found:
        cause = "the PLL does not lock, or the reset button's pin is held or has the other polarity"
        return _judged(check, "the reset never ends", cause)
    if abs(found / wanted - 1) > _CLOCK_TOLERANCE:
        cause = "the PLL locks later than the reset ends, or the tools set it up wrongly"
    elif not findings["done"]:
        cause = "the PLL keeps losing its lock, as the checks never end; the chip's power may be weak"
    return _judged(check, f"{found / 1e6:.1f} MHz", cause)


def _flash(findings: Findings, store: StorePlace) -> Iterator[Line]:
    code, status = findings["flash_id"] & 0xFF, findings["flash_status"]
    detail = findings["flash_id"].to_bytes(3).hex(" ")
    cause = None
    if code in (0, 0xFF):
        cause = "no chip answers, as a pin is wrong, HOLD is low, or the FPGA does not hand the pins over"
    elif code > _LARGEST_SIZE_CODE:
        cause = "the firmware cannot tell this chip's size, and so keeps no store on it"
    elif code < _ADDRESS_BITS and 1 << code < store.offset + STORE_BYTES:
        cause = f"the chip has {1 << code >> 10:,} KiB, which is too small for a store at {store.offset:#x}"
    yield _judged("flash's id", detail, cause)
    if cause:
        yield Line("skipped", "flash's protection", "it needs the chip")
        return

    detail = f"status {status:02x}"
    if status & _ALL_PROTECTED and store.lifts_protection:
        detail += "; the firmware lifts the protection while it writes"
    elif status & _ALL_PROTECTED == _ALL_PROTECTED:
        cause = "the chip is locked against writing; docs/troubleshooting.md says how to unlock it"
    elif status & _ANY_PROTECTED:
        detail += "; some blocks are locked, and no key can be stored if the store's are among them"
    yield _judged("flash's protection", detail, cause)


def _noise(findings: Findings) -> Iterator[Line]:
    still = [
        str(length) for bit, length in enumerate(RING_LENGTHS) if not findings["moving_rings"] >> bit & 1
    ]
    detail = f"those of {', '.join(still)} stages stand still" if still else f"all {len(RING_LENGTHS)} run"
    yield _judged("noise rings", detail, "the tools have broken the loop" if still else None)

    shares = {name: findings[name] / NOISE_SAMPLES for name in ("ones", "changes")}
    is_lively = all(_LEAST_NOISE_SHARE < share < 1 - _LEAST_NOISE_SHARE for share in shares.values())
    detail = ", ".join(f"{share:.0%} {name}" for name, share in shares.items())
    cause = "the rings run in step with each other or with the clock; the device would then make no key"
    yield _judged("noise samples", detail, None if is_lively else cause)
