"""The C headers that carry a profile's facts, and those of its ROM, to the driver."""

import enum
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from litecurve.curves.families import FAMILIES
from litecurve_gateware import isa, registers
from litecurve_gateware.compiler import fingerprint
from litecurve_gateware.compiler.programs import IDENTIFY, WIPE, job_programs, program_name, programs
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.microcode import blinding
from litecurve_gateware.microcode.families.edwards import ED25519
from litecurve_gateware.microcode.families.family import Recoding, Support
from litecurve_gateware.microcode.field import FieldKind
from litecurve_gateware.microcode.jobs import FAMILY_JOBS, Job
from litecurve_gateware.microcode.methods import WINDOW_BITS
from litecurve_gateware.microcode.prime_field import EXPONENT_WINDOW, multiplier_facts
from litecurve_gateware.microcode.signatures import Number
from litecurve_gateware.profile import Profile
from litecurve_gateware.rtl import sha512

from ..common.c_header import header
from .c_literals import braced, c_entries, c_members, c_string
from .method_numbers import COMPLETE, DEFAULT, method_numbers, named_numbers
from .special_facts import special_facts

_CURVE_HEADER_BYTES = 5
_CHANGED_NUMBERS = 10  # four coefficients and a change of six numbers, or seven and three


class _Presets(NamedTuple):
    """The writes that load a field: numbers as wide as a port, and single words."""

    numbers: int
    words: int


# A binary field has its modulus; the unit and four parameters. A prime one has p and up to five constants of the
# multiplier or the inversion; the unit, the top bit and four parameters.
_FIELD_PRESETS = {FieldKind.BINARY: _Presets(1, 5), FieldKind.PRIME: _Presets(6, 6)}


def driver_headers(profile: Profile) -> dict[str, str]:
    """`litecurve_profile.h` is public. `litecurve_core.h` belongs to one ROM, and only the driver reads it."""
    return {"litecurve_profile.h": _profile_header(profile), "litecurve_core.h": _core_header(profile)}


def _words_for(bits: int) -> int:
    return -(-bits // 32)


def _preset_room(profile: Profile) -> dict[str, int]:
    """What `lc_presets` holds. litecurve_parse_curve refuses a curve that needs more."""
    runs, words = [], []
    for support in profile.families:
        field = _FIELD_PRESETS[support.family.field]
        numbers = field.numbers + len(FAMILIES[support.family.name].coefficient_names)
        runs.append(numbers + field.words)
        words.append(numbers * (_words_for(support.bits) + 1) + field.words)  # a shift may add a word
    return {"LC_PRESET_RUNS": max(runs), "LC_PRESET_WORDS": max(words)}


def _signature_room(profile: Profile) -> dict[str, int]:
    """What a litecurve_signature_call holds."""
    signing = [support for support in profile.families if support.scheme]
    has_ed25519 = any(support.scheme is ED25519 for support in signing)
    return {
        "LITECURVE_MAX_SIGNATURE_BYTES": max(map(_signature_bytes, signing), default=1),
        "LC_SIGNS": int(bool(signing)),
        "LC_TAKES_CHALLENGES": int(any(FAMILIES[s.family.name].takes_challenge for s in signing)),
        "LC_NUMBERS": len(Number),
        "LC_MULTIPLICATIONS": profile.nonce_multiplications,
        "LC_FRESH_WORDS": blinding.FRESH_WORDS,
        "LC_SIGNING_WORDS": max(1, profile.signing_words),
        "LC_ED25519_BYTES": 32 if has_ed25519 else 1,
        "LC_HASHES": 3 if has_ed25519 else 1,
    }


def _signature_bytes(support: Support) -> int:
    number = (support.modulus_bits + 7) // 8
    return number + (_most_bytes(support)[0] if FAMILIES[support.family.name].takes_challenge else number)


def _most_bytes(support: Support) -> tuple[int, int, int]:
    """Of an element, of the orders, and of a whole description, as far as litecurve_parse_curve lets them through."""
    family, size = FAMILIES[support.family.name], (support.bits + 7) // 8
    element, orders = 1 + family.coordinates * size, family.genus * size + 2
    return (
        element,
        orders,
        _CURVE_HEADER_BYTES + (1 + len(family.coefficient_names)) * size + element + orders,
    )


def _changed_bytes(profile: Profile) -> Iterator[int]:
    """Of the longest descriptions that end with a change of variables."""
    for support in profile.families:
        if support.family.genus == 2:
            bits = min(support.bits, profile.changed_bits)
            change = _CHANGED_NUMBERS - len(FAMILIES[support.family.name].coefficient_names)
            yield _most_bytes(replace(support, bits=bits))[-1] + change * ((bits + 7) // 8)


def _tabulated_bytes(supports: Iterable[Support]) -> int:
    """The driver keeps a description for each comb's table. Each begins at a word, to be compared quickly."""
    return sum(4 * _words_for(8 * _most_bytes(support)[-1]) for support in supports if support.comb)


def _profile_header(profile: Profile) -> str:
    elements, orders, curves = zip(*map(_most_bytes, profile.families), strict=True)
    return header(
        {
            "LITECURVE_MAX_ELEMENT_BYTES": max(elements),
            "LITECURVE_MAX_PRIVATE_BYTES": max(orders),
            "LITECURVE_MAX_CURVE_BYTES": max((*curves, *_changed_bytes(profile))),
            "LITECURVE_MAX_SCALAR_BITS": profile.scalar_bits,
            "LITECURVE_MAX_RANDOM_WORDS": profile.random_words,
            **{
                f"LITECURVE_METHOD_{name.upper().replace('-', '_')}": f"((litecurve_method){number})"
                for name, number in named_numbers(profile).items()
                if number > COMPLETE
            },
            # Names that begin with LC_ are private.
            "LC_METHOD_DEFAULT": DEFAULT,
            "LC_METHOD_COMPLETE": COMPLETE,
            "LC_COUNTERMEASURES": int(profile.has_countermeasures),
            "LC_PRIME_WORDS": max(1, _words_for(profile.prime_bits)),
            "LC_KEY_WORDS": _words_for(8 * max(orders)),
            "LC_SCALAR_WORDS": profile.recoded_words,
            "LC_ELEMENT_WORDS": max(
                FAMILIES[support.family.name].coordinates * _words_for(support.bits)
                for support in profile.families
            ),
            "LC_TABULATED_BYTES": max(1, _tabulated_bytes(profile.families)),
            **_preset_room(profile),
            **_signature_room(profile),
        }
    )


def _method(program: int, recoding: Recoding) -> str:
    return braced(c_members({"program": program, "recoding": f"LC_RECODING_{recoding.name}"}))


def _family_facts(profile: Profile, support: Support, program_numbers: dict[str, int]) -> str:
    """The generated members of an lc_family."""
    family, numbers = FAMILIES[support.family.name], method_numbers(profile, support)
    jobs = {each.job: program_numbers[each.name] for each in job_programs(support)}
    named = named_numbers(profile)
    by_number = {DEFAULT: support.methods[0]} | {named[m.name]: m for m in support.methods if m.name in named}
    methods = {
        number: _method(program_numbers[program_name(support.family, method.name)], method.recoding)
        for number, method in by_number.items()
    }
    fixed = support.polynomial and (support.polynomial ^ 1 << support.bits).to_bytes((support.bits + 7) // 8)
    return c_members(
        {
            "max_bits": support.bits,
            "max_blinding_bits": support.blinding_bits,
            "only_modulus": c_string(fixed) if fixed else "NULL",
            "genus": family.genus,
            "coefficients": len(family.coefficient_names),
            "coordinates": family.coordinates,
            "binary": int(family.is_binary),
            "programs": braced(c_entries((f"LC_JOB_{job.name}", number) for job, number in jobs.items())),
            "fallback": numbers[support.fallback.name],
            "surface_method": named[support.surface_method.name] if support.surface_method else 0,
            "methods": braced(c_entries(methods.items())),
            "comb": _method(jobs.get(Job.COMB, 0), Recoding.COMB),
            "teeth": support.comb.teeth if support.comb else 0,
            "tabulated_at": _tabulated_bytes(profile.families[: profile.families.index(support)]),
            "scheme": f"&lc_scheme_{support.scheme.name}" if support.scheme else "NULL",
        }
    )


def _named(prefix: str, members: Iterable[enum.Enum]) -> dict[str, int]:
    return {f"LC_{prefix}_{member.name}": member.value for member in members}


def _only_field(profile: Profile, rows: dict[str, str]) -> dict[str, int | str]:
    """The fused core needs to be told nothing of its field. With one family, the driver has both as constants."""
    first, *others = profile.families
    if others or not profile.is_fused:
        return {"LC_ONLY_FIELD_BITS": 0}
    return {"LC_ONLY_FIELD_BITS": first.bits, "LC_ONLY_FAMILY": rows[first.family.name]}


def _core_header(profile: Profile) -> str:
    program_numbers = {program.name: number for number, program in enumerate(programs(profile))}
    supports = {support.family.name: support for support in profile.families}
    schemes = [support.scheme.name for support in profile.families if support.scheme]
    rows = {name: f"lc_family_{name.lower()}" for name in supports}
    return header(
        {
            "LC_MAGIC": registers.MAGIC,
            "LC_FLAGS_SHIFT": registers.FLAGS_SHIFT,
            **{f"LC_REGISTER_{register.name}": register.offset for register in registers.Register},
            **_named("STATUS", registers.Status),
            **{f"LC_PORT_{name}": port.value for name, port in registers.Port.__members__.items()},
            **_named("SHA512", sha512.Register),
            **_named("NUMBER", Number),
            **{f"LC_HAS_{scheme.upper()}": 1 for scheme in schemes},
            **_named("PARAMETER", isa.Parameter),
            **_named("FLAG", isa.Flag),
            **_named("RECODING", Recoding),
            **{f"LC_JOB_{job.name}": index for index, job in enumerate(FAMILY_JOBS)},
            "LC_JOBS": len(FAMILY_JOBS),
            "LC_PROGRAM_WIPE": program_numbers[WIPE],
            "LC_PROGRAM_IDENTIFY": program_numbers[IDENTIFY],
            "LC_FINGERPRINT": compile_rom(profile).fingerprint,
            "LC_FINGERPRINT_BITS": fingerprint.BITS,
            "LC_METHODS": max(named_numbers(profile).values()) + 1,
            "LC_VARIABLE_TIME": int(isa.Op.SKIP in profile.ops),
            "LC_HAS_SERIAL_UNIT": int(profile.has_serial_unit),
            "LC_STAGES_OPERANDS": int(profile.row_bits > 0),
            "LC_HAS_GENUS2": int(any(support.family.genus == 2 for support in profile.families)),
            "LC_MOST_COEFFICIENTS": max(len(FAMILIES[name].coefficient_names) for name in supports),
            "LC_HAS_MASKS": int(profile.masks_scalars),
            "LC_HAS_COMB": int(any(support.comb for support in profile.families)),
            "LC_INVERTS_BY_POWER": int(profile.inverts_by_power),
            **special_facts(profile),
            "LC_BLINDING_LEAST_BITS": blinding.LEAST_BITS,
            "LC_BLINDING_MARGIN_BITS": blinding.MARGIN_BITS,
            "LC_BLINDING_ATTEMPTS": blinding.ATTEMPTS,
            "LC_WINDOW_BITS": WINDOW_BITS,
            "LC_OPERAND_BITS": profile.width,
            "LC_PRIME_BITS": profile.prime_bits,
            "LC_BINARY_BITS": profile.binary_bits,
            "LC_EXPONENT_WORD": profile.exponent_word,
            "LC_EXPONENT_WINDOW": EXPONENT_WINDOW,
            **{f"LC_{name}": value for name, value in multiplier_facts(profile.arithmetic).items()},
            **{
                f"LC_FACTS_{name}": _family_facts(profile, support, program_numbers)
                for name, support in supports.items()
            },
            **_only_field(profile, rows),
            "LC_FAMILIES": c_entries((f"LITECURVE_{name}", f"&{row}") for name, row in rows.items()),
        },
        *(f"extern const struct lc_family {row};" for row in rows.values()),
        *(f"extern const struct lc_scheme lc_scheme_{scheme};" for scheme in schemes),
    )
