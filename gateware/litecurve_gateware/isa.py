"""The instruction table, from which the decoder, the assembler, the listing and the docs are made.

An instruction is 36 bits, the width of one ECP5 block RAM:

    35    30 29    24 23    18 17    12 11     6 5      0
    |   s3   |   s2   |   s1   |   s0   |  dest  |   op   |
    |    immediate    |  mask  |

A target past the first 4,096 words has its further bits in `dest`.

A core that has BFUSED has 65 bits, with two more sources and then that instruction's form above the rest.
"""

import enum
from collections.abc import Collection
from dataclasses import dataclass

from .form import FORM_BITS, TERMS, Form

INSTRUCTION_BITS = 36
FIELD_BITS = 6
IMMEDIATE_BITS = 12
MAX_SOURCES = 4  # but for BFUSED
FORM_SHIFT = FIELD_BITS * (2 + 2 * TERMS)

REGISTERS = 1 << FIELD_BITS  # the bottom of the operand RAM, which instructions name directly
WIPED_WORDS = 256  # in some profiles, as many again follow. They hold public tables, and outlive a wipe.
RAM_WORDS = 2 * WIPED_WORDS
STACK_DEPTH = 6  # open loops and calls together
DIGIT_BITS = 5
JUMP_CYCLES = 4  # what a taken jump costs


class Immediate(enum.Enum):
    """What an instruction's immediate stands for."""

    NONE = enum.auto()
    NUMBER = enum.auto()
    TARGET = enum.auto()
    ADDRESS = enum.auto()
    PARAMETER = enum.auto()
    FLAGS = enum.auto()
    FORM = enum.auto()


class Op(enum.Enum):
    """Members are (code, registers read, whether one is written, immediate, meaning).

    Below, `d` is the destination and `a`, `b`, `c`, `e` are the sources. `digit` holds the scalar bits fetched
    last, and `count` is the number of rounds that the innermost loop has left after this one.
    """

    REFUSE = 0, 0, False, Immediate.NONE, "Stop, and report an unknown program."
    HALT = 1, 0, False, Immediate.NONE, "Stop when every unit is idle."
    JUMP = 2, 0, False, Immediate.TARGET, "Go to the target."
    CALL = 3, 0, False, Immediate.TARGET, "Call the target."
    RETURN = 4, 0, False, Immediate.NONE, "Return from a call."
    LOOP = 5, 0, False, Immediate.NUMBER, "Open a loop of so many rounds, at least one."
    LOOPP = 6, 0, False, Immediate.PARAMETER, "Open a loop whose number of rounds is a parameter."
    REPEAT = 7, 0, False, Immediate.TARGET, "Go to the target, or close the loop after its last round."
    SEEK = 8, 0, False, Immediate.PARAMETER, "Point the scalar cursor at the bit that a parameter names."
    FETCH = 9, 0, False, Immediate.NUMBER, "Shift so many scalar bits into `digit`, moving the cursor down."
    WIPE = (
        10,
        0,
        False,
        Immediate.NONE,
        "Clear the scalar RAM, `digit`, and all operands but the kept tables.",
    )
    RESUME = 11, 0, False, Immediate.NONE, "Point the scalar cursor at bit `count`."
    SKIP = (
        12,
        0,
        False,
        Immediate.TARGET,
        "Go to the target if `digit & mask` has even parity. Variable time.",
    )
    STRIDE = (
        13,
        0,
        False,
        Immediate.NONE,
        "Point the scalar cursor at bit `count`. Until a SEEK, it moves up by `SCALAR_TOP` for each bit.",
    )

    PAUSE = 14, 0, False, Immediate.NONE, "Do nothing for a cycle."

    MOVE = 16, 1, True, Immediate.NONE, "`d = a`"
    LOAD = 17, 0, True, Immediate.ADDRESS, "`d = RAM[address ^ (digit & mask)]`"
    STORE = 18, 1, False, Immediate.ADDRESS, "`RAM[address ^ (count & mask)] = a`"
    PICK = 19, 2, True, Immediate.NUMBER, "`d = b` if `digit & number` has odd parity, else `a`"
    IFZERO = 20, 3, True, Immediate.NONE, "`d = b` if `a` is zero, else `c`"
    FLAGZ = 21, 1, False, Immediate.FLAGS, "Raise the sticky flags if `a` is zero."
    FLAGNZ = 22, 1, False, Immediate.FLAGS, "Raise the sticky flags unless `a` is zero."

    PMOD = 24, 1, False, Immediate.NONE, "Set the modulus, in every unit that takes it."
    PADD = 25, 2, True, Immediate.NONE, "`d = a + b`, reduced"
    PSUB = 26, 2, True, Immediate.NONE, "`d = a - b`, reduced"
    PCONST = 27, 1, False, Immediate.NUMBER, "Set one of the constants of PMUL."
    PMUL = 28, 2, True, Immediate.NONE, "`d = a * b / R` modulo p; the unit sets R"
    PDIV = 29, 2, True, Immediate.NONE, "`d = a / b` modulo p, and 0 if `b` is 0"
    PINV = 30, 1, True, Immediate.NONE, "`d = R * R / a` modulo p, and 0 for 0"
    PHALVE = 31, 1, True, Immediate.NONE, "`d = a / R` modulo p, by halving"

    BMOD = 32, 1, False, Immediate.NONE, "Set the reduction polynomial."
    BADD = 33, 2, True, Immediate.NONE, "`d = a + b` in GF(2^m)"
    BMUL = 34, 2, True, Immediate.NONE, "`d = a * b` in GF(2^m)"
    BMAC = 35, 3, True, Immediate.NONE, "`d = a * b + c` in GF(2^m)"
    BMAC2 = 36, 4, True, Immediate.NONE, "`d = a * b + c + e` in GF(2^m)"
    BINV = 37, 1, True, Immediate.NONE, "`d = 1 / a` in GF(2^m), and 0 for 0"
    BSQR = 38, 1, True, Immediate.NONE, "`d = a * a` in GF(2^m)"
    BDIV = 39, 2, True, Immediate.NONE, "`d = a / b` in GF(2^m), and 0 if `b` is 0"
    BSDIV = 40, 2, True, Immediate.NONE, "`d = x^m * a / b` in GF(2^m), and 0 if `b` is 0"
    BTWIN = 41, 2, True, Immediate.NONE, "`d = a * b` in GF(2^m), where `b` is `a`; a squarer may take it"
    BFUSED = 42, 6, True, Immediate.FORM, "`d = A * B + C` in GF(2^m), with sums, picks and squares"

    PHOLD = 44, 1, False, Immediate.NONE, "Hand the inverter a multiple of 4, below 4p."
    PRECIP = (
        45,
        1,
        True,
        Immediate.NONE,
        "`d` is the inverse of that number modulo `a`, or its negative; 0 for 0",
    )

    def __init__(self, code: int, sources: int, writes: bool, immediate: Immediate, meaning: str) -> None:
        self.code = code
        self.sources = sources
        self.writes = writes
        self.immediate = immediate
        self.meaning = meaning

    @property
    def is_control(self) -> bool:
        """Whether the sequencer executes it, rather than a unit."""
        return self.code < Op.MOVE.code

    @property
    def configures(self) -> bool:
        """Whether it goes to every unit that knows it, rather than to the first that is free."""
        return self in (Op.PMOD, Op.PCONST, Op.BMOD, Op.PHOLD)

    def digit_mask(self, immediate: int) -> int:
        """The bits of `digit` by whose parity an instruction with this immediate picks."""
        return Form.decode(immediate).mask if self is Op.BFUSED else immediate * (self is Op.PICK)


def entry_points(rom_words: int) -> int:
    """The bottom of the ROM: one jump for each program number."""
    return 64 if rom_words > 3072 else 32


def instruction_bits(ops: Collection[Op]) -> int:
    return FORM_SHIFT + FORM_BITS if Op.BFUSED in ops else INSTRUCTION_BITS


# A sequencer has these only if its programs need them. Without SKIP it cannot branch on data at all.
OPTIONAL_CONTROL = (Op.RESUME, Op.SKIP, Op.STRIDE, Op.PAUSE)


class Parameter(enum.IntEnum):
    """Public numbers, which the driver sets before it starts a program. Time depends on these alone."""

    FIELD_BITS = 0
    SCALAR_TOP = 1
    SCALAR_ROUNDS = 2
    EXPONENT_TOP = 3
    EXPONENT_ROUNDS = 4
    FIELD_ROUNDS = 5
    SPECIAL_FIELD = 6

    @property
    def bits(self) -> int:
        return max(SpecialField).bit_length() if self is Parameter.SPECIAL_FIELD else IMMEDIATE_BITS


class SpecialField(enum.IntEnum):
    """Fields for which a unit may have a shorter way. Each that has a modulus is one bit of the parameter."""

    NONE = 0
    P256 = 1  # 2^256 - 2^224 + 2^192 + 2^96 - 1
    P25519 = 2  # 2^255 - 19
    MERSENNE_127 = 4  # 2^127 - 1
    ANY_PRIME = 7  # for a core whose prime fields have a RAM of their own
    TRINOMIAL_127 = 8  # x^127 + x + 1

    @property
    def is_prime(self) -> bool:
        return bool(self & SpecialField.ANY_PRIME)


class Flag(enum.IntFlag):
    """Sticky results. The driver reads them; the sequencer cannot."""

    SPECIAL = 1  # a fast formula met a case that it does not cover
    REJECTED = 2  # the element failed the program's test
    IDENTITY = 4
    WEIGHT_BELOW_TWO = 8


@dataclass(frozen=True)
class Instruction:
    op: Op
    dest: int = 0
    sources: tuple[int, ...] = ()
    immediate: int = 0
    mask: int = 0

    def encode(self) -> int:
        if len(self.sources) != self.op.sources:
            raise ValueError(f"{self.op.name} reads {self.op.sources} registers, not {len(self.sources)}")
        shift, bits = _place_of_immediate(self.op)
        is_target = self.op.immediate is Immediate.TARGET
        dest, immediate = divmod(self.immediate, 1 << bits) if is_target else (self.dest, self.immediate)
        fields = (self.op.code, dest, *self.sources)
        if max(*fields, self.mask) >> FIELD_BITS or immediate >> bits:
            raise ValueError(f"a field of `{self}` does not fit the instruction word")
        word = sum(field << FIELD_BITS * position for position, field in enumerate(fields))
        return word | self.mask << 3 * FIELD_BITS | immediate << shift

    @classmethod
    def decode(cls, word: int) -> "Instruction":
        code, dest, *rest = (word >> shift & REGISTERS - 1 for shift in range(0, FORM_SHIFT, FIELD_BITS))
        op = next(op for op in Op if op.code == code)
        immediate = 0 if op.immediate is Immediate.NONE else word >> _place_of_immediate(op)[0]
        mask = rest[1] if op.immediate is Immediate.ADDRESS or op is Op.SKIP else 0
        if op.immediate is Immediate.TARGET:
            dest, immediate = 0, dest << IMMEDIATE_BITS | immediate
        return cls(op, dest, tuple(rest[: op.sources]), immediate, mask)

    def __str__(self) -> str:
        operands = [f"r{register}" for register in (self.dest,) * self.op.writes + self.sources]
        match self.op.immediate:
            case Immediate.NUMBER:
                operands.append(str(self.immediate))
            case Immediate.TARGET:
                operands.append(f"@{self.immediate}{f', digit & {self.mask}' if self.mask else ''}")
            case Immediate.ADDRESS:
                index = "digit" if self.op is Op.LOAD else "count"
                operands.append(f"[{self.immediate}{f' ^ {index} & {self.mask}' if self.mask else ''}]")
            case Immediate.PARAMETER:
                operands.append(Parameter(self.immediate).name)
            case Immediate.FLAGS:
                operands.append(str(Flag(self.immediate).name))
            case Immediate.FORM:
                operands[1:] = [Form.decode(self.immediate).spelled(operands[1:])]
        return f"{self.op.name:<7}{', '.join(operands)}".rstrip()


def _place_of_immediate(op: Op) -> tuple[int, int]:
    """Its lowest bit, and its length."""
    return (FORM_SHIFT, FORM_BITS) if op.immediate is Immediate.FORM else (4 * FIELD_BITS, IMMEDIATE_BITS)
