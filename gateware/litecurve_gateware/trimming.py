"""The option `families`, which drops the units and the microcode that only other families need."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from .isa import Op
from .microcode.field import FieldKind
from .profile import Profile
from .units.contract import UnitSpec
from .units.divsteps import DivstepInverter
from .units.modular_adder import ModularAdder
from .units.montgomery.multiplier import MontgomeryMultiplier
from .units.serial_prime.unit import SerialPrimeUnit

_ROM_STEP = 512
_SHARED_WORDS = 200  # the entry points, the wipe, and what a field's families share
_COMB_WORDS = 350
_GENERAL, _GENERAL_WORDS = "GENERAL_BINARY_GENUS2", 760  # a family that only some profiles have
_SMALL_CPU_ROM_KIB = 36


class _Choice(NamedTuple):
    families: tuple[str, ...]
    rom_words: int  # the most that it adds in any profile, without a comb or the general form


CHOICES = {
    "prime": _Choice(("PRIME",), 720),
    "x25519": _Choice(("MONTGOMERY", "EDWARDS"), 510),
    "binary": _Choice(("BINARY",), 310),
    "genus2-prime": _Choice(("PRIME_GENUS2",), 1450),
    "qdsa": _Choice(("QDSA",), 1700),
    "genus2-binary": _Choice(("BINARY_GENUS2", _GENERAL), 750),
}


def choices_of(profile: Profile) -> list[str]:
    present = {support.family.name for support in profile.families}
    return [name for name, choice in CHOICES.items() if present.intersection(choice.families)]


def trimmed(profile: Profile, names: Collection[str]) -> Profile:
    if profile.is_fused:  # it has only one family, whose unrolled ladder outgrows the counts above
        return profile
    chosen = [CHOICES[name] for name in names]
    families = tuple(
        s for s in profile.families if any(s.family.name in choice.families for choice in chosen)
    )
    words = _SHARED_WORDS + sum(choice.rom_words for choice in chosen)
    words += sum(_COMB_WORDS for support in families if support.comb)
    words += sum(_GENERAL_WORDS for support in families if support.family.name == _GENERAL)
    narrow = replace(profile, families=families, rom_words=min(profile.rom_words, words + -words % _ROM_STEP))
    if not narrow.prime_bits:  # signatures are what needs a larger ROM
        narrow = replace(narrow, cpu_rom_kib=min(profile.cpu_rom_kib, _SMALL_CPU_ROM_KIB))
    if not narrow.signing_words:
        narrow = replace(narrow, has_sha512_unit=False)
    kinds = {support.family.field for support in families}
    units = [unit for unit in profile.arithmetic if _field_of(unit) in kinds]
    spare_bits = profile.prime_bits - narrow.prime_bits
    return replace(narrow, arithmetic=tuple(_narrowed(unit, spare_bits, len(kinds) > 1) for unit in units))


def _field_of(unit: UnitSpec) -> FieldKind:
    is_prime = any(Op.PMOD.code <= op.code <= Op.PHALVE.code or op is Op.PRECIP for op in unit.ops)
    return FieldKind.PRIME if is_prime else FieldKind.BINARY


def _narrowed(unit: UnitSpec, spare_bits: int, has_both_fields: bool) -> UnitSpec:
    if isinstance(unit, MontgomeryMultiplier | ModularAdder | DivstepInverter):
        return replace(unit, bits=unit.bits - spare_bits)
    return replace(unit, shares_core=has_both_fields) if isinstance(unit, SerialPrimeUnit) else unit
