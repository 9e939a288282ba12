"""From the words in the RAM to the numbers of the formulas."""

from typing import NamedTuple

from litecurve.curves.curve import Curve
from litecurve_gateware.compiler.assembler import Rom
from litecurve_gateware.isa import Op
from litecurve_gateware.microcode.prime_field import radix_bits
from litecurve_gateware.profile import Profile
from litecurve_gateware.registers import PORT_BASE, PORT_WORDS, Port

from .steps import Step

_COPIES = (Op.MOVE, Op.PICK, Op.IFZERO)


class Value(NamedTuple):
    """A number `is_plain` if the core does not hold it in Montgomery form: on its way from or to a port."""

    number: int
    is_plain: bool = False


def values_of(steps: list[Step], rom: Rom, profile: Profile, curve: Curve) -> dict[Step, Value]:
    """Of each step that wrote a word."""
    words = {step: step.word for step in steps if step.word is not None}
    if curve.family.is_binary:  # its elements lie at the top of the word
        return {step: Value(word >> profile.binary_bits - curve.field_bits) for step, word in words.items()}
    p, radix = curve.modulus, radix_bits(profile.arithmetic, curve.field_bits)
    over_r = pow(2, -radix, p)
    ports = {step: port for step in words if (port := _port_read(step, rom)) is not None}
    leaving: set[Step] = set()
    values: dict[Step, Value] = {}
    for step, word in words.items():
        op = rom.instructions[step.address].op
        # A product with a plain 1 takes a number out of Montgomery form, and doublings may then reduce it.
        if (op is Op.PMUL and any(ports.get(source) == Port.UNIT for source in step.sources)) or (
            op is Op.PADD and leaving.issuperset(step.sources)
        ):
            leaving.add(step)
        copied = (values[source] for source in reversed(step.sources) if source.word == word)
        if step in ports or step in leaving:
            values[step] = Value(word if step in ports else word % p, is_plain=radix > 0)
        else:
            values[step] = (op in _COPIES and next(copied, None)) or Value(word * over_r % p)
    return values


def _port_read(step: Step, rom: Rom) -> int | None:
    instruction = rom.instructions[step.address]
    port = instruction.immediate - PORT_BASE
    return port if instruction.op is Op.LOAD and 0 <= port < PORT_WORDS else None
