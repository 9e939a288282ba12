"""The core's bus interface: its registers, and the words of operand RAM that the bus may reach."""

import enum

from .isa import REGISTERS

WINDOW_BYTES = 0x400
MAGIC = 0x4C435256  # "LCRV"


class Register(enum.Enum):
    """Members are (byte offset, meaning)."""

    MAGIC = 0x000, "Reads as `LCRV`."
    STATUS = 0x004, "Reads the `Status` bits, with the sticky flags from bit 8 up. A write clears DONE."
    START = 0x008, "A write clears DONE, REFUSED and the flags, and starts the program with that number."
    IRQ_ENABLE = 0x00C, "If bit 0 is set, the interrupt line follows DONE."
    CYCLES = 0x010, "Counts the cycles in which a program runs. A write clears it."
    STORE = 0x014, "A write moves the staged operand into the `Port` with that number, and clears the stage."
    SELECT = (
        0x018,
        "A write chooses the `Port` that OPERAND reads. With a serial unit, OPERAND writes there too.",
    )
    PARAMETER = 0x020, "A word for each `Parameter`. Write only."
    OPERAND = (
        0x100,
        "A write stages a word of an operand, lowest first. A read gives that of the chosen port.",
    )
    SCALAR = 0x200, "The scalar RAM, lowest word first. Write only."

    def __init__(self, offset: int, meaning: str) -> None:
        self.offset = offset
        self.meaning = meaning


class Status(enum.IntFlag):
    BUSY = 1
    DONE = 2
    REFUSED = 4  # the last program number was unknown


FLAGS_SHIFT = 8


class Port(enum.IntEnum):
    """The words that the driver and the programs exchange. A wipe clears them all."""

    ZERO = 0  # never written
    UNIT = 1
    MODULUS = 2
    MULTIPLIER = 3  # four words, whose meaning the prime multiplier chooses
    QUOTIENT = 7  # the low bits of -1/p
    COEFFICIENT = 8  # four words
    ELEMENT = 12  # four words
    RESULT = 16  # four words
    WEIGHT_TWO = 20  # non-zero if the element is a divisor of weight 2
    SCALE = 21  # even and random, or zero: a projective method multiplies its coordinates by one more
    TOP_BIT = 22  # p without its other bits
    TERMS = 22  # ten words, once the field is set up: two divisors, each followed by its WEIGHT_TWO
    SURFACE = 23  # nine words: the constants of a prime genus-2 curve's Kummer surface
    H = 23  # three of those words: h0, h1 and h2 of a binary genus-2 curve in the general form
    NUMBERS = 23  # the same words, in the programs that work modulo n


PORT_BASE = REGISTERS
PORT_WORDS = 32
