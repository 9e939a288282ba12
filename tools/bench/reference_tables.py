"""The docs' tables of what the code defines."""

from litecurve.curves.families import FAMILIES
from litecurve.link.protocol import Command, Needs, Status
from litecurve_boards.common.markdown import table
from litecurve_boards.integrate import reference
from litecurve_gateware.isa import Op
from litecurve_gateware.profiles import PROFILES, RECIPES

_NEEDS = {
    Needs.SELFTEST: "self-test",
    Needs.STORE: "store",
    Needs.LOGIN: "**login**",
    Needs.LOGIN_IF_STORED: "**login** for a stored key",
    Needs.OPTIONAL_LOGIN: "optional token",
}


def tables() -> dict[str, str]:
    return reference.tables() | {
        "instructions": table("Instruction|Meaning", ((f"`{op.name}`", op.meaning) for op in Op)),
        "profiles": table(
            "Profile|Widest fields, in bits|Options|Scalar bits|Clock, MHz", map(_profile, PROFILES)
        ),
        "commands": table("Code|Command|Needs|Request body|Reply body", map(_command, Command)),
        "statuses": table(
            "Code|Status|Meaning", ((f"0x{s.code:02x}", f"`{s.name}`", s.meaning) for s in Status)
        ),
    }


def _command(command: Command) -> tuple[object, ...]:
    needs = ", ".join(_NEEDS[need] for need in command.needs if need in _NEEDS)
    body = ", ".join(f"{part.name} ({part.bytes})" if part.bytes else part.name for part in command.request)
    return f"0x{command.code:02x}", f"`{command.name}`", needs, body, command.reply


def _profile(name: str) -> tuple[object, ...]:
    profile = PROFILES[name]
    hosts = [FAMILIES[support.family.name] for support in profile.families]
    families = (
        family.only_curve or f"{family.title} {support.bits}"
        for family, support in zip(hosts, profile.families, strict=True)
    )
    options = ", ".join(f"`{option}`" for option in RECIPES[name].usage())
    return f"`{name}`", ", ".join(families), options, profile.scalar_bits, profile.clock_mhz
