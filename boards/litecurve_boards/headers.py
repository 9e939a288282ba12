"""The C headers that carry the Python tables' facts to the driver and the firmware."""

import json
from collections.abc import Iterable, Mapping
from importlib import metadata

from litecurve import protocol
from litecurve.curve import Family
from litecurve_gateware import isa, registers
from litecurve_gateware.microcode.field import EXPONENT_WINDOW
from litecurve_gateware.microcode.programs import Program, Role, family_bits, programs
from litecurve_gateware.profiles import Profile
from litecurve_gateware.units import montgomery

from .known_answers import known_answers

SLOT_COUNT = 8
_COEFFICIENTS_AND_COORDINATES = {
    Family.PRIME: (2, 2),
    Family.BINARY: (2, 2),
    Family.PRIME_GENUS2: (4, 4),
    Family.BINARY_GENUS2: (4, 4),
    Family.MONTGOMERY: (1, 1),
}
_FAMILY_ROLES = (Role.CHECK, Role.MULTIPLY, Role.COMPLETE, Role.HALVABLE, Role.QUARTERABLE)


def driver_headers(profile: Profile) -> dict[str, str]:
    """`litecurve_profile.h` is public. `litecurve_core.h` belongs to one ROM, and only the driver reads it."""
    return {"litecurve_profile.h": _profile_header(profile), "litecurve_core.h": _core_header(profile)}


def application_headers(profile: Profile) -> dict[str, str]:
    return {"protocol.h": _protocol_header(profile), "known_answers.h": _known_answers_header(profile)}


def header(defines: Mapping[str, object], *more: str) -> str:
    lines = (
        f"#define {name} {f'{value:#x}u' if isinstance(value, int) else value}"
        for name, value in defines.items()
    )
    return "\n".join(["/* Generated. */", "#pragma once", *lines, *more, ""])


def _c_string(data: bytes) -> str:
    """Every byte is escaped, so no text can end the literal."""
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def _c_initialiser(fields: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, fields)) + "}"


def _profile_header(profile: Profile) -> str:
    elements, curves, orders = [], [], []
    for name, bits in family_bits(profile).items():
        family, size = Family[name], (bits + 7) // 8
        coefficients, coordinates = _COEFFICIENTS_AND_COORDINATES[family]
        elements.append(1 + coordinates * size)
        orders.append(family.genus * size + 2)  # the most that litecurve_parse_curve lets through
        curves.append(5 + (1 + coefficients) * size + elements[-1] + orders[-1])
    return header(
        {
            "LITECURVE_MAX_ELEMENT_BYTES": max(elements),
            "LITECURVE_MAX_PRIVATE_BYTES": max(orders),
            "LITECURVE_MAX_CURVE_BYTES": max(curves),
            "LITECURVE_MAX_SCALAR_BITS": profile.scalar_bits,
        }
    )


def _programs_of(profile: Profile, family: str) -> dict[Role, tuple[int, Program]]:
    return {p.role: (number, p) for number, p in enumerate(programs(profile)) if p.family == family}


def _core_header(profile: Profile) -> str:
    families = []
    for name, bits in family_bits(profile).items():
        own = _programs_of(profile, name)
        shape = (*_COEFFICIENTS_AND_COORDINATES[Family[name]], int(Family[name].is_binary))
        numbers = (own[role][0] if role in own else 0 for role in _FAMILY_ROLES)
        fields = (bits, *shape, own[Role.MULTIPLY][1].window_bits, *numbers)
        families.append(f"[LITECURVE_{name}] = {_c_initialiser(fields)}")
    shared = {
        p.name.upper().replace(" ", "_"): n for n, p in enumerate(programs(profile)) if p.family is None
    }
    return header(
        {
            "LC_MAGIC": registers.MAGIC,
            "LC_FLAGS_SHIFT": registers.FLAGS_SHIFT,
            **{f"LC_REGISTER_{register.name}": register.offset for register in registers.Register},
            **{f"LC_STATUS_{bit.name}": bit.value for bit in registers.Status},
            **{f"LC_PORT_{port.name}": port.value for port in registers.Port},
            **{f"LC_PARAMETER_{parameter.name}": parameter.value for parameter in isa.Parameter},
            **{f"LC_FLAG_{flag.name}": flag.value for flag in isa.Flag},
            **{f"LC_PROGRAM_{name}": number for name, number in shared.items()},
            "LC_OPERAND_BITS": profile.width,
            "LC_BINARY_BITS": profile.binary_bits,
            "LC_EXPONENT_WORD": profile.exponent_word,
            "LC_EXPONENT_WINDOW": EXPONENT_WINDOW,
            "LC_MONTGOMERY_DIGIT_BITS": montgomery.DIGIT_BITS,
            "LC_MONTGOMERY_GUARD_BITS": montgomery.GUARD_BITS,
            "LC_MONTGOMERY_HEADROOM_BITS": montgomery.HEADROOM_BITS,
            "LC_MONTGOMERY_LEAST_DIGITS": montgomery.LEAST_DIGITS,
            "LC_FAMILIES": ", ".join(families),
        }
    )


def _description(profile: Profile) -> bytes:
    """The reply to HELLO. A method's position is its litecurve_method."""
    families = []
    for name, bits in family_bits(profile).items():
        own = _programs_of(profile, name)
        methods = ["window" if own[Role.MULTIPLY][1].window_bits else "ladder"] + ["complete"] * (
            Role.COMPLETE in own
        )
        families.append({"code": Family[name].value, "bits": bits, "methods": methods})
    facts = {
        "profile": profile.name,
        "firmware": metadata.version("litecurve"),
        "clock_hz": profile.clock_mhz * 10**6,
        "slots": SLOT_COUNT,
        "scalar_bits": profile.scalar_bits,
        "families": families,
        "tests": [test.name for test in known_answers(profile)],
    }
    return json.dumps(facts, separators=(",", ":")).encode()


def _protocol_header(profile: Profile) -> str:
    numbers = ("VERSION", "MAX_FRAME_BYTES", "ID_BYTES", "ENTROPY_BYTES", "REPLY", "ANY_SLOT")
    framing = ("FLAG", "ESCAPE", "ESCAPE_XOR", "FIRST_PLAIN")
    own = [status for status in protocol.Status if status.code >= protocol.FIRST_LINK_STATUS]
    shared = [(s.name, s.code) for s in protocol.Status if s not in own] + [(f.name, f.value) for f in Family]
    return header(
        {
            **{f"PROTOCOL_{name}": getattr(protocol, name) for name in numbers + framing},
            **{f"COMMAND_{command.name}": str(command.code) for command in protocol.Command},
            **{f"STATUS_{status.name}": str(status.code) for status in own},
            "SLOT_COUNT": SLOT_COUNT,
            "SELFTEST_COUNT": len(known_answers(profile)),
            "DEVICE_DESCRIPTION": _c_string(_description(profile)),
        },
        '#include "litecurve.h"',
        *(
            f'_Static_assert(LITECURVE_{name} == {code}, "the host has another {name}");'
            for name, code in shared
        ),
    )


def _known_answers_header(profile: Profile) -> str:
    rows = (
        (
            test.command.code,
            test.status.code,
            len(test.body),
            len(test.reply),
            *map(_c_string, (test.body, test.reply)),
        )
        for test in known_answers(profile)
    )
    return header({"KNOWN_ANSWERS": ", ".join(map(_c_initialiser, rows))})
