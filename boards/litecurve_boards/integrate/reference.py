"""The pages that go with a core or its driver: the licence, and a reference whose tables the docs share."""

from importlib import metadata

from litecurve_gateware.isa import Flag
from litecurve_gateware.profile import Profile
from litecurve_gateware.registers import FLAGS_SHIFT, WINDOW_BYTES, Register, Status
from litecurve_gateware.rtl.buses import WISHBONE, Bus
from litecurve_gateware.rtl.pins import pins_with

from ..common.markdown import table
from .clocks import known_clock

_BITS = {
    "BUSY": "A program runs.",
    "DONE": "A program has ended.",
    "REFUSED": "The last program number was unknown.",
    "SPECIAL": "A fast formula met a case that it does not cover.",
    "REJECTED": "The element failed the program's test.",
    "IDENTITY": "The result is the identity, or an Ed25519 key has a small order.",
    "WEIGHT_BELOW_TWO": "The result is a divisor of weight 0 or 1.",
}

_OUTCOMES = {
    "Write with a byte lane off": "Acknowledged and ignored.",
    "Read with a byte lane off": "Gives the whole word. No read changes anything.",
    "Unmapped or write-only address": "Reads as zero. An unmapped write is acknowledged and ignored.",
    "Unknown program": "Ends within ten clocks with DONE and REFUSED. The operands stay.",
    "Port number above 31": "Only its low five bits count.",
    "Any write while busy, START too": "Acknowledged and ignored. Only a reset stops a program.",
    "Read of OPERAND while busy": "Gives zero.",
    "Back-to-back cycles, bursts": "Each word is a classic cycle of three clocks.",
    "Cycle dropped before its acknowledge": "A write still takes effect. "
    "The acknowledge may come in the first idle clock, and never later.",
    "Reset": "Stops the program and clears the registers, IRQ_ENABLE too. "
    "The core is then BUSY while it wipes its operands and scalar, and ends with DONE.",
    "Cycle held through a reset": "Answered once the reset ends, as by a busy core.",
}

_DESCRIPTION = (
    (
        "family",
        "1",
        "1 prime, 2 binary, 3 prime genus 2, 4 binary genus 2, 5 X25519, 6 Ed25519, 7 qDSA, "
        "8 general binary genus 2; plus 16 K",
    ),
    ("field bits", "2", "the length of p, or m"),
    ("N, H", "1 each", "the lengths of n and the cofactor; both 0 for a curve that needs no keys"),
    ("modulus", "F", "p, or the polynomial without its x^m"),
    ("coefficients", "F each", "a, b; or f0, f1, f2, f3, followed in family 8 by h0, h1, h2; or A; or d"),
    ("generator", "an element", "only if N is not 0"),
    ("n, cofactor", "N, H", "with no leading zero"),
    (
        "change",
        "F each",
        "K numbers that the device only keeps; K is 0 unless a host has changed a genus-2 curve's variables",
    ),
)


def pages(profile: Profile, bus: Bus = WISHBONE) -> dict[str, str]:
    """By file name. The licence's has a suffix, as the folder may hold the user's own LICENSE."""
    licence = metadata.distribution("litecurve").read_text("licenses/LICENSE")
    assert licence
    return {"reference.md": _reference(profile, bus), "LICENSE.litecurve": licence}


def tables(bus: Bus = WISHBONE) -> dict[str, str]:
    masks = {bit.name: bit.value for bit in Status} | {flag.name: flag.value << FLAGS_SHIFT for flag in Flag}
    return {
        "pins": table(
            "Port|Bits|Direction|Meaning",
            ((f"`{p.name}`", p.bits, "out" if p.is_output else "in", p.meaning) for p in pins_with(bus)),
        ),
        "registers": table(
            "Offset|Register|Meaning", ((f"0x{r.offset:03x}", f"`{r.name}`", r.meaning) for r in Register)
        ),
        "status bits": table(
            "Bit of STATUS|Name|Meaning",
            ((mask.bit_length() - 1, f"`{name}`", _BITS[str(name)]) for name, mask in masks.items()),
        ),
        "bus outcomes": table("Event|Outcome", _OUTCOMES.items()),
        "curve description": table("Part|Bytes|Notes", _DESCRIPTION),
    }


def _reference(profile: Profile, bus: Bus) -> str:
    parts = tables(bus)
    return f"""\
# LiteCurve, profile `{profile.name}`

Use the core through its C driver: compile `litecurve.c`, and include `litecurve.h`, which documents each call.
The driver works only with the core that was generated with it, and `litecurve_init` refuses any other.

The registers below are for bringing up a bus and for debugging. They are internal, and change with the profile and
the version. So do the layout of operands, and the numbers of programs, ports and parameters in `litecurve.c`.

{known_clock(profile).fact}; check your timing report.
The core has run only in simulation, never on a board.

## Curves

`litecurve_parse_curve` takes a curve as a string of bytes, its description. `litecurve_curves.h` has those of the
named curves. For a curve of your own, run `litecurve curves FILE --c-array`, or join the parts below.
Numbers are big-endian, F is the length of a field
element in bytes, and n is the generator's order. The head of `litecurve.h` shows how an element is written.

{parts["curve description"]}
The driver checks each length and range. It does not check that the modulus is prime or irreducible, that the curve
is smooth, or that n and the cofactor are true. That is up to you.

## Ports

These are the ports of the exported Verilog module. In a LiteX SoC they are already connected.

{parts["pins"]}
## Registers

The window is {WINDOW_BYTES} bytes of 32-bit words, and must not be cached.

{parts["registers"]}
{parts["status bits"]}
## Bus behaviour

This is the core's own Wishbone port. An AXI-Lite or APB port is a bridge to it.

{parts["bus outcomes"]}"""
