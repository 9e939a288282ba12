"""Named choices of units and widths."""

from dataclasses import dataclass, replace

from .units.contract import UnitSpec
from .units.modular_adder import ModularAdder
from .units.montgomery import HEADROOM_BITS, MontgomeryMultiplier
from .units.mover import Mover
from .units.unified_binary import BinaryAdder, MultiplierInverter


@dataclass(frozen=True)
class Profile:
    """Widths are the largest that the profile takes; a narrower field runs in fewer cycles."""

    name: str
    prime_bits: int
    binary_bits: int
    w1: int
    w2: int
    clock_mhz: int
    rom_words: int = 3072

    @property
    def units(self) -> tuple[UnitSpec, ...]:
        arithmetic = (
            MontgomeryMultiplier(self.prime_bits),
            ModularAdder(self.prime_bits + HEADROOM_BITS),
            MultiplierInverter(self.binary_bits, self.w1, self.w2),
            BinaryAdder(self.binary_bits),
        )
        return (*arithmetic, Mover(max(spec.width for spec in arithmetic)))

    @property
    def width(self) -> int:
        """Bits in a word of the operand RAM."""
        return max(spec.width for spec in self.units)

    @property
    def prime_genus2_bits(self) -> int:
        """The group has twice the bits of the field, so this is as strong as the widest elliptic curve."""
        return self.prime_bits // 2

    @property
    def scalar_words(self) -> int:
        """The scalar RAM holds a scalar, and above it the exponent of a prime field's inversion."""
        return 1 << (self.exponent_word + self.prime_bits // 32).bit_length()

    @property
    def exponent_word(self) -> int:
        return self.scalar_bits // 32 + 2

    @property
    def scalar_bits(self) -> int:
        """The longest scalar: enough for the largest group, which is that of binary genus 2."""
        return 32 * (max(self.prime_bits, 2 * self.binary_bits) // 32 + 2)


PROFILES = {
    profile.name: profile
    for profile in (
        Profile("standard", prime_bits=256, binary_bits=163, w1=3, w2=16, clock_mhz=65),
        Profile("wide", prime_bits=521, binary_bits=571, w1=1, w2=8, clock_mhz=50),
    )
}
_OPTIONS = ("w1", "w2")
_MAX_DIGIT = 32


def find_profile(text: str) -> Profile:
    """Parses `standard` or `standard,w1=2,w2=14`. A ValueError names the fault."""
    name, *options = (part.strip() for part in text.split(","))
    if name not in PROFILES:
        raise ValueError(f"there is no profile {name!r}; choose from {', '.join(PROFILES)}")
    values = {}
    for option in options:
        key, _, value = option.partition("=")
        if key not in _OPTIONS or value not in map(str, range(1, _MAX_DIGIT + 1)):
            raise ValueError(
                f"bad profile option {option!r}; give w1=N or w2=N, with N from 1 to {_MAX_DIGIT}"
            )
        values[key] = int(value)
    base = PROFILES[name]
    suffix = "".join(f",{key}={value}" for key, value in sorted(values.items()))
    profile = replace(base, name=name + suffix, w1=values.get("w1", base.w1), w2=values.get("w2", base.w2))
    _ = profile.units  # each unit checks its own parameters
    return profile
