"""The named profiles and their options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import own_file
from .microcode.families import binary, edwards, genus2, kummer, montgomery, prime
from .microcode.families.family import Scheme, Support
from .profile import Profile
from .trimming import choices_of, trimmed
from .units.binary_adder import BinaryAdder
from .units.compact_binary import CompactBinaryUnit
from .units.contract import UnitSpec
from .units.divsteps import DivstepInverter
from .units.field_squarer import FieldSquarer
from .units.fused_binary import FusedBinaryUnit
from .units.gf2m import TRINOMIAL_127
from .units.modular_adder import ModularAdder
from .units.montgomery.multiplier import MontgomeryMultiplier
from .units.montgomery.schedule import HEADROOM_BITS
from .units.papers.binary_divider import BinaryDivider
from .units.papers.bit_serial import BitSerialUnit
from .units.papers.booth import BoothUnit
from .units.papers.digit_serial import DigitSerialMultiplier
from .units.papers.prime_divider import PrimeDivider
from .units.papers.squarer import Squarer
from .units.papers.word_serial import WordSerialMultiplier
from .units.serial_prime.unit import SerialPrimeUnit
from .units.unified_binary import MultiplierInverter

NIST_163 = 1 << 163 | 0xC9


def _prime_units(bits: int, multipliers: int = 1, read_ports: int = 1) -> tuple[UnitSpec, ...]:
    return (
        *[MontgomeryMultiplier(bits, read_ports)] * multipliers,
        ModularAdder(bits + HEADROOM_BITS, read_ports),
        DivstepInverter(bits),
    )


def _prime_families(bits: int) -> tuple[Support, ...]:
    """Genus 2 gets half the width, at which it is as strong as the widest elliptic curve."""
    genus2_methods = genus2.JACOBIAN_WINDOW, genus2.COMPLETE, kummer.PRIME_KUMMER
    return (
        Support(prime.PRIME, bits, (prime.WINDOW, prime.COMPLETE), comb=prime.COMB, scheme=prime.ECDSA),
        Support(montgomery.MONTGOMERY, bits, (montgomery.LADDER,), comb=montgomery.COMB),
        Support(edwards.EDWARDS, bits, (edwards.WINDOW,), comb=edwards.COMB, scheme=edwards.ED25519),
        Support(kummer.PRIME_GENUS2_WITH_SURFACE, bits // 2, genus2_methods),
        Support(kummer.QDSA, 128, genus2_methods, scheme=kummer.QDSA_SCHEME),
    )


def _binary_units(bits: int, w1: int, w2: int, lanes: int = 1) -> tuple[UnitSpec, ...]:
    if bits < 127:
        return MultiplierInverter(bits, w1, w2), BinaryAdder(bits)
    return MultiplierInverter(bits, w1, w2, True, lanes), BinaryAdder(bits), FieldSquarer(bits)


def _binary_families(bits: int) -> tuple[Support, ...]:
    methods = kummer.BINARY_KUMMER, genus2.COMPLETE, genus2.AFFINE_WINDOW
    return (
        Support(binary.BINARY, bits, (binary.LADDER_LOPEZ_DAHAB,)),
        Support(genus2.BINARY_GENUS2, bits, methods, comb=genus2.BINARY_COMB),
    )


def _general_genus2(bits: int) -> Support:
    """For the binary curves that no change of variables brings into the fast form."""
    return Support(genus2.GENERAL_BINARY_GENUS2, bits, genus2.GENERAL_METHODS)


def general(prime_bits: int, binary_bits: int, w1: int, w2: int, clock_mhz: int, lanes: int = 1) -> Profile:
    """Every family."""
    units = _prime_units(prime_bits) + _binary_units(binary_bits, w1, w2, lanes)
    families = _prime_families(prime_bits) + _binary_families(binary_bits)
    return Profile(
        "general",
        units,
        families,
        clock_mhz,
        rom_words=5120,
        is_guarded=True,
        has_sha512_unit=True,
        cpu_rom_kib=56,
    )


def _standard(w1: int = 1, w2: int = 0) -> Profile:
    """Its lanes bring a product in g2-b127's field down to four cycles, which is all that one read port can use."""
    w2 = w2 or max(w1, 8)
    return replace(general(256, 163, w1, w2, clock_mhz=75, lanes=-(-32 // w2)), changed_bits=128)


def _wide(w1: int = 1, w2: int = 8) -> Profile:
    profile = general(521, 571, w1, w2, clock_mhz=50)
    families = *profile.families, _general_genus2(profile.changed_bits)
    return replace(profile, families=families, rom_words=6144, cpu_rom_kib=64, cpu_ram_kib=32)


def _fast(multipliers: int = 3) -> Profile:
    """A third multiplier pays only in a wide core. Two are all that the 45F has DSPs for.

    It meets its clock narrowly: with 52 or 56 KiB for the firmware, the seeds that were tried missed it.
    """
    read_ports, clock_mhz = (2, 80) if multipliers == 3 else (1, 75)
    units = _prime_units(256, multipliers, read_ports)
    families = _prime_families(256)
    return Profile("fast", units, families, clock_mhz, rom_words=4096, is_guarded=True, has_sha512_unit=True)


def _kummer() -> Profile:
    """It has no comb, as its ladder is faster."""
    methods = kummer.UNROLLED_BINARY_KUMMER, genus2.COMPLETE
    family = Support(genus2.BINARY_GENUS2, 127, methods, TRINOMIAL_127)
    units = (FusedBinaryUnit(TRINOMIAL_127),)
    return Profile(
        "kummer",
        units,
        (family,),
        clock_mhz=125,
        rom_words=2048,
        is_guarded=True,
        cpu="standard",
        slower_cpu_mhz=75,
        cpu_rom_kib=36,
    )


def _binary(w1: int = 3, w2: int = 16) -> Profile:
    return Profile(
        "binary",
        _binary_units(163, w1, w2),
        (*_binary_families(163), _general_genus2(163)),
        clock_mhz=45,
        rom_words=2048,
        is_guarded=True,
        cpu_rom_kib=36,
    )


def _small() -> Profile:
    return Profile(
        "small",
        (CompactBinaryUnit(127),),
        (Support(genus2.BINARY_GENUS2, 127, (genus2.AFFINE_WINDOW, genus2.COMPLETE)),),
        clock_mhz=21,
        rom_words=1024,
        is_compact=True,
        cpu="minimal",
        cpu_rom_kib=36,
    )


def _serial_families(scheme: Scheme | None) -> tuple[Support, ...]:
    """With no comb and no Kummer ladder, for which a small chip's ROM has no room."""
    return (
        Support(prime.PRIME, 256, (prime.WINDOW, prime.COMPLETE), scheme=scheme),
        Support(montgomery.MONTGOMERY, 256, (montgomery.LADDER,)),
        Support(genus2.PRIME_GENUS2, 128, (genus2.JACOBIAN_WINDOW, genus2.COMPLETE)),
    )


def _small_prime() -> Profile:
    units, families = (SerialPrimeUnit(),), _serial_families(prime.ECDSA)
    return Profile(
        "small-prime",
        units,
        families,
        clock_mhz=21,
        rom_words=2048,
        is_compact=True,
        cpu="minimal",
    )


def _medium(w1: int = 3, w2: int = 16) -> Profile:
    """Its limbs suit the Tang Nano's multipliers of 36 bits, and 48 KiB are left there for the CPU."""
    units = *_binary_units(163, w1, w2), SerialPrimeUnit(limb_bits=32, shares_core=True)
    families = _binary_families(163) + _serial_families(None)[:2]
    return Profile(
        "medium",
        units,
        families,
        clock_mhz=45,
        rom_words=2048,
        is_guarded=True,
        is_compact=True,
        cpu_rom_kib=36,
        cpu_ram_kib=12,
        changed_bits=128,
    )


def _signing_medium(profile: Profile) -> Profile:
    """Without the binary units' RAM, the Tang Nano has room for ECDSA."""
    first, *others = profile.families
    if first.family is not prime.PRIME:
        return profile
    families = replace(first, scheme=prime.ECDSA), *others
    return replace(profile, families=families, cpu_rom_kib=44, cpu_ram_kib=16)


def _hecc_binary(w1: int = 3, w2: int = 14) -> Profile:
    """Fan, Batina and Verbauwhede."""
    family = Support(genus2.BINARY_GENUS2, 83, (genus2.AFFINE_WINDOW, genus2.COMPLETE, genus2.NAF_AFFINE))
    return Profile(
        "hecc-binary", _binary_units(83, w1, w2), (family,), clock_mhz=70, rom_words=1024, cpu_rom_kib=36
    )


def _hecc_lowpower(adder: str = "single", inverse: str = "montgomery") -> Profile:
    """Ahmadi, Afzali-Kusha, Pedram and Mosaffa."""
    sums = BitSerialUnit(81, adds=True, inverts=inverse == "montgomery", adders=1 if adder == "single" else 2)
    units = (
        (replace(sums, multiplies=True),)
        if adder == "combined"
        else (BitSerialUnit(81, multiplies=True), sums)
    )
    family = Support(genus2.PRIME_GENUS2, 81, (genus2.ALWAYS_ADD_AFFINE, genus2.COMPLETE))
    return Profile("hecc-lowpower", units, (family,), clock_mhz=50, rom_words=1024, cpu_rom_kib=36)


def _ecc_binary(digit: int = 16, divider: int = 0) -> Profile:
    """Keller and Marnane."""
    units: tuple[UnitSpec, ...] = (
        DigitSerialMultiplier(NIST_163, digit),
        Squarer(NIST_163),
        BinaryAdder(163),
        *[BinaryDivider(NIST_163)] * divider,
    )
    methods = (binary.LADDER_LOPEZ_DAHAB, binary.LADDER_AFFINE, *binary.VARIABLE_TIME)
    family = Support(binary.BINARY, 163, methods, NIST_163)
    return Profile("ecc-binary", units, (family,), clock_mhz=70, rom_words=512, cpu_rom_kib=36)


def _ecc_montgomery(word: int = 40) -> Profile:
    """Kim, Kim and Yoo."""
    units = (WordSerialMultiplier(160, word), ModularAdder(160))
    family = Support(prime.PRIME, 160, (prime.WINDOW, prime.COMPLETE))
    return Profile(
        "ecc-montgomery", units, (family,), clock_mhz=35 if word <= 40 else 25, rom_words=1024, cpu_rom_kib=36
    )


def _ecc_booth(bits: int = 192) -> Profile:
    """Javeed and Wang."""
    units = (*[BoothUnit(bits)] * 2, *[PrimeDivider(bits)] * 2)
    family = Support(prime.PRIME, bits, (prime.LADDER_AFFINE,))
    return Profile(
        "ecc-booth", units, (family,), clock_mhz=16 if bits <= 192 else 12, rom_words=512, cpu_rom_kib=36
    )


@dataclass(frozen=True)
class Recipe:
    make: Callable[..., Profile]
    options: Mapping[str, Sequence[int] | Sequence[str]] = field(default_factory=dict)
    after_trimming: Callable[[Profile], Profile] = lambda profile: profile

    def usage(self) -> list[str]:
        return [
            f"{key}={values[0]}..{values[-1]}"
            if isinstance(values, range)
            else f"{key}={'|'.join(map(str, values))}"
            for key, values in self.options.items()
        ]


_EVERY_PROFILE = {"countermeasures": ("off",)}
_DIGITS = {"w1": range(1, 33), "w2": range(1, 33)}
RECIPES = {
    "standard": Recipe(_standard, _DIGITS),
    "wide": Recipe(_wide, _DIGITS),
    "fast": Recipe(_fast, {"multipliers": (2, 3)}),
    "kummer": Recipe(_kummer),
    "medium": Recipe(_medium, _DIGITS, _signing_medium),
    "binary": Recipe(_binary, _DIGITS),
    "small": Recipe(_small),
    "small-prime": Recipe(_small_prime),
    "hecc-binary": Recipe(_hecc_binary, _DIGITS),
    "hecc-lowpower": Recipe(
        _hecc_lowpower, {"adder": ("separate", "combined", "single"), "inverse": ("montgomery", "fermat")}
    ),
    "ecc-binary": Recipe(_ecc_binary, {"digit": (1, 16), "divider": (0, 1)}),
    "ecc-montgomery": Recipe(_ecc_montgomery, {"word": (10, 20, 40, 80, 160)}),
    "ecc-booth": Recipe(_ecc_booth, {"bits": (160, 192, 224, 256)}),
}


def find_profile(text: str) -> Profile:
    """Parses `ecc-binary` or `ecc-binary,digit=1,divider=1`, or runs `mine.py`. A ValueError names the fault."""
    if text.endswith(own_file.SUFFIX):
        return replace(own_file.defined_in(text, "PROFILE", Profile), file=str(Path(text).resolve()))
    name, *options = (part.strip() for part in text.split(","))
    if name not in RECIPES:
        raise ValueError(f"there is no profile {name!r}; choose from {', '.join(RECIPES)}")
    recipe, chosen = RECIPES[name], {}
    for option in options:
        key, _, value = option.partition("=")
        values = {str(allowed): allowed for allowed in {**recipe.options, **_EVERY_PROFILE}.get(key, ())}
        if (value not in values and key != "families") or key in chosen:
            takes = ", ".join([*recipe.usage(), "families=A+B"]) + " and countermeasures=off"
            raise ValueError(f"bad profile option {option!r}; `{name}` takes {takes}, each once")
        chosen[key] = values.get(value, value)
    profile = recipe.make(**{key: chosen[key] for key in chosen.keys() & recipe.options})
    if "families" in chosen:
        families = _chosen_families(profile, str(chosen["families"]))
        profile, chosen["families"] = recipe.after_trimming(trimmed(profile, families)), "+".join(families)
    if "countermeasures" in chosen:
        profile = replace(profile, is_guarded=False, has_countermeasures=False)
    return replace(profile, name=name + "".join(f",{key}={chosen[key]}" for key in sorted(chosen)))


def _chosen_families(profile: Profile, text: str) -> list[str]:
    """In their usual order, so that each choice has one name."""
    present, asked = choices_of(profile), [part.strip() for part in text.split("+")]
    if lacking := [name for name in asked if name not in present]:
        raise ValueError(
            f"this profile has no family {lacking[0]!r}; join some of {', '.join(present)} with +"
        )
    return [name for name in present if name in asked]


PROFILES = {name: find_profile(name) for name in RECIPES}
