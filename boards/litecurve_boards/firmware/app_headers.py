"""The C headers that carry the wire protocol and the self-test's answers to the firmware."""

import json
from importlib import metadata

from litecurve.curves.families import FAMILIES
from litecurve.link import protocol
from litecurve_gateware.profile import Profile

from ..common.c_header import header
from . import kummer_surface
from .c_literals import braced, c_members, c_string
from .known_answers import known_answers, known_blinders
from .method_numbers import method_numbers
from .shared_runs import SharedRuns

SLOT_COUNT = 8
_KEPT_CURVES_SHARE = 320  # bytes in each KiB of the RAM


def application_headers(profile: Profile, core_hz: int) -> dict[str, str]:
    return {
        "protocol.h": _protocol_header(profile, core_hz),
        "command_table.h": "".join(map(_table_row, protocol.Command)),
        "known_answers.h": _known_answers_header(profile),
    }


def _function(command: protocol.Command) -> str:
    return f"command_{command.name.lower()}"


def _table_row(command: protocol.Command) -> str:
    needs = " | ".join(f"NEEDS_{need.name}" for need in command.needs) or "0"
    lengths = f".least_bytes = {command.least_bytes}, .most_bytes = {command.most_bytes}"
    return f"[COMMAND_{command.name}] = {{.run = {_function(command)}, {lengths}, .needs = {needs}}},\n"


def _description(profile: Profile, core_hz: int) -> bytes:
    """The reply to HELLO."""
    families = []
    for support in profile.families:
        methods, special = method_numbers(profile, support), support.surface_method
        extras = {
            "special": special and {kummer_surface.CURVE.name: {special.name: methods.pop(special.name)}},
            "modulus": support.polynomial and hex(support.polynomial),
            "changed_bits": support.family.genus == 2
            and profile.changed_bits < support.bits
            and profile.changed_bits,
            "variable_time": [method.name for method in support.methods if not method.is_constant_time],
        }
        code = FAMILIES[support.family.name].code
        families.append(
            {"code": code, "bits": support.bits, "methods": methods} | {k: v for k, v in extras.items() if v}
        )
    signing = [FAMILIES[support.family.name].code for support in profile.families if support.scheme]
    facts = {
        "profile": profile.name,
        "firmware": metadata.version("litecurve"),
        "clock_hz": core_hz,
        "slots": SLOT_COUNT,
        "scalar_bits": profile.scalar_bits,
        "families": families,
        **({"signing": signing} if signing else {}),
        "tests": [test.name for test in known_answers(profile)],
    }
    return json.dumps(facts, separators=(",", ":")).encode()


def _protocol_header(profile: Profile, core_hz: int) -> str:
    numbers = ("VERSION", "MAX_FRAME_BYTES", "ID_BYTES", "HANDLE_BYTES", "ENTROPY_BYTES", "REPLY", "ANY_SLOT")
    options = ("OVERWRITE", "ONLY_SIGNS", "ONLY_DERIVES", "GENERATED", "KEPT_CURVE")
    store = ("STORE_VERSION", "STORE_BYTES", "STORE_KEYS", "FIRST_STORED", "PART_BYTES")
    store_fields = ("LABEL_BYTES", "KEY_ID_BYTES", "SALT_BYTES", "KDF_PARAMS_BYTES")
    logins = ("TOKEN_BYTES", "LOGINS", "RESET_SECONDS")
    framing = ("FLAG", "ESCAPE", "ESCAPE_XOR", "FIRST_PLAIN")
    names = (*numbers, *options, *store, *store_fields, *logins, *framing)
    own = [status for status in protocol.Status if status.code >= protocol.FIRST_LINK_STATUS]
    shared = {status.name: status.code for status in protocol.Status if status not in own}
    shared |= {family.name: family.code for family in FAMILIES.values()}
    return header(
        {
            **{f"PROTOCOL_{name}": getattr(protocol, name) for name in names},
            **{f"COMMAND_{command.name}": str(command.code) for command in protocol.Command},
            "COMMAND_FUNCTIONS": ", ".join(map(_function, protocol.Command)),
            **{f"NEEDS_{need.name}": need.value for need in protocol.Needs},
            **{f"STATUS_{status.name}": str(status.code) for status in own},
            "SLOT_COUNT": SLOT_COUNT,
            "KEPT_CURVES_BYTES": _KEPT_CURVES_SHARE * profile.cpu_ram_kib,
            "SELFTEST_COUNT": len(known_answers(profile)),
            "DEVICE_DESCRIPTION": c_string(_description(profile, core_hz)),
        },
        '#include "litecurve.h"',
        *(
            f'_Static_assert(LITECURVE_{name} == {code}, "the host has another {name}");'
            for name, code in shared.items()
        ),
    )


def _known_answers_header(profile: Profile) -> str:
    tests, shared, rows, runs = known_answers(profile), SharedRuns(), [], []
    for test in tests:
        body, reply = shared.add(test.body), shared.add(test.reply)
        runs += body + reply
        counts = {"body_runs": len(body), "reply_runs": len(reply)}
        rows.append({"compute": _function(test.command), "status": test.status.code} | counts)
    return header(
        {
            "KNOWN_ANSWERS": ", ".join(braced(c_members(row)) for row in rows),
            "KNOWN_RUNS": ", ".join(braced(c_members(run._asdict())) for run in runs),
            "KNOWN_BYTES": c_string(bytes(shared.stored)),
            "KNOWN_MOST_BYTES": max(len(test.body) for test in tests),
            "KNOWN_BLINDERS": ", ".join(f"{word:#x}u" for word in known_blinders(profile)),
        }
    )
