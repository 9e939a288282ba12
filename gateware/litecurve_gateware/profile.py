"""What a profile is: a choice of units, curve families and methods, and the sizes that follow from it."""

import re
from dataclasses import dataclass
from typing import Literal

from .isa import OPTIONAL_CONTROL, RAM_WORDS, WIPED_WORDS, Op, SpecialField
from .microcode.blinding import FRESH_WORDS
from .microcode.families.family import Support
from .microcode.field import FieldKind
from .microcode.methods import WINDOW_BITS
from .units.contract import UnitSpec
from .units.mover import Mover


@dataclass(frozen=True)
class Profile:
    name: str
    arithmetic: tuple[UnitSpec, ...]
    families: tuple[Support, ...]
    clock_mhz: int
    rom_words: int  # a multiple of 512, the depth of a block RAM
    is_guarded: bool = False  # whether a flipped bit resets the core
    has_countermeasures: bool = True  # whether the driver blinds keys and checks results
    is_compact: bool = False  # whether the core keeps its scalar in block RAM, for a chip that has no LUT RAM
    has_sha512_unit: bool = False  # whether LiteCurve's own SoC has one beside the core; else the CPU hashes
    cpu: Literal["standard", "lite", "minimal"] = "lite"  # the VexRiscv in LiteCurve's own SoC
    slower_cpu_mhz: int | None = None  # if the rest of that SoC cannot keep up with the core
    file: str | None = None  # that defines it, if it is a user's own
    cpu_rom_kib: int = 48  # the memories of that SoC's CPU
    cpu_ram_kib: int = 16
    changed_bits: int = 368  # the widest field in which that RAM has room for a key's change of variables

    def __post_init__(self) -> None:
        # The name goes into folders' names and into generated sources.
        if not re.fullmatch(r"[A-Za-z][\w,=+-]{0,119}", self.name, re.ASCII):
            raise ValueError(
                f"{self.name!r} is no name for a profile; use up to 120 letters, digits and `_-,=+`"
            )
        if not self.families:
            raise ValueError(f"the profile `{self.name}` needs at least one family")

    @property
    def spelling(self) -> str:
        """The text from which `find_profile` makes it."""
        return self.file or self.name

    @property
    def cpu_mhz(self) -> int:
        return min(self.clock_mhz, self.slower_cpu_mhz or self.clock_mhz)

    @property
    def has_own_clock(self) -> bool:
        return self.cpu_mhz != self.clock_mhz

    @property
    def units(self) -> tuple[UnitSpec, ...]:
        """With a mover for the operand RAM, unless there is no such RAM or another unit does that work."""
        if not self.row_bits or any(Op.MOVE in spec.ops and not spec.is_serial for spec in self.arithmetic):
            return self.arithmetic
        return *self.arithmetic, Mover(self.row_bits, min(self.read_ports, 2), self.has_serial_unit)

    @property
    def has_serial_unit(self) -> bool:
        return any(spec.is_serial for spec in self.arithmetic)

    @property
    def is_fused(self) -> bool:
        """Whether it has the fused unit, with the sequencer and the RAMs that go with that."""
        return any(Op.BFUSED in spec.ops for spec in self.arithmetic)

    @property
    def row_bits(self) -> int:
        """Bits in a word of the operand RAM, and 0 if a serial unit holds all operands."""
        return max((spec.width for spec in self.arithmetic if not spec.is_serial), default=0)

    @property
    def special_fields(self) -> dict[SpecialField, int]:
        """Those in which some unit is faster, with their moduli."""
        return {field: modulus for unit in self.units for field, modulus in unit.special_fields.items()}

    def units_in(self, field: SpecialField) -> tuple[UnitSpec, ...]:
        return tuple(unit.working_in(field) for unit in self.units)

    @property
    def ram_words(self) -> int:
        return RAM_WORDS if any(support.comb for support in self.families) else WIPED_WORDS

    @property
    def read_ports(self) -> int:
        return max(spec.read_ports for spec in self.arithmetic)

    @property
    def width(self) -> int:
        """Bits in the widest operand."""
        return max(spec.width for spec in self.arithmetic)

    @property
    def ops(self) -> tuple[Op, ...]:
        """The instructions that this core executes."""
        asked = {op for support in self.families for op in support.control}
        asked.update([Op.PAUSE] * self.is_fused, *(unit.ops for unit in self.units))
        return tuple(op for op in Op if op in asked or (op.is_control and op not in OPTIONAL_CONTROL))

    @property
    def prime_bits(self) -> int:
        return self._widest(FieldKind.PRIME)

    @property
    def binary_bits(self) -> int:
        return self._widest(FieldKind.BINARY)

    @property
    def scalar_bits(self) -> int:
        """The longest scalar that a caller may give: a word or two more than the largest group needs."""
        return 32 * (max(support.bits * support.family.genus for support in self.families) // 32 + 2)

    @property
    def blinded_words(self) -> int:
        return max(map(_blinded_words, self.families))

    @property
    def random_words(self) -> int:
        return max(support.random_words for support in self.families)

    @property
    def nonce_multiplications(self) -> int:
        """With no guard to notice a fault, a signature compares two."""
        return 2 if self.has_countermeasures and not self.is_guarded else 1

    @property
    def signing_words(self) -> int:
        """The most random words that a signature takes: for its nonce, modulo n, and for each multiplication."""
        signing = (support for support in self.families if support.scheme)
        needs = (
            FRESH_WORDS + -(-s.modulus_bits // 32) + self.nonce_multiplications * s.random_words
            for s in signing
        )
        return max(needs, default=0)

    @property
    def inverts_by_power(self) -> bool:
        """Whether the driver must supply the exponent p - 2."""
        return bool(self.prime_bits) and Op.PRECIP not in self.ops

    @property
    def exponent_word(self) -> int:
        """Where the exponent of a prime field's inversion lies in the scalar RAM, above the scalar."""
        bits_per_digit = 2 if Op.SKIP in self.ops else 1
        prime = (support for support in self.families if support.family.field is FieldKind.PRIME)
        masked = 2 * self.scalar_bits // 32 * self.masks_scalars
        return max([self.scalar_bits * bits_per_digit // 32 + 2, masked, *map(_blinded_words, prime)])

    @property
    def masks_scalars(self) -> bool:
        return any(support.masks_scalars for support in self.families)

    @property
    def recoded_words(self) -> int:
        """The most that a scalar takes, in any method's form."""
        return max(self.exponent_word, self.blinded_words)

    @property
    def scalar_words(self) -> int:
        exponent_words = self.prime_bits // 32 + 1 if self.inverts_by_power else 0
        return 1 << (max(self.exponent_word + exponent_words, self.recoded_words) - 1).bit_length()

    def _widest(self, field: FieldKind) -> int:
        return max(
            (support.modulus_bits for support in self.families if support.family.field is field), default=0
        )


def _blinded_words(support: Support) -> int:
    """For the longest k + r n, rounded up to a window or to the comb's teeth, and the bit above it."""
    rounding = max(WINDOW_BITS, support.comb.teeth if support.comb else 0) - 1
    return (support.order_bits + support.blinding_bits + rounding) // 32 + 1
