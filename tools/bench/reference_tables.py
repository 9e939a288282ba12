"""The docs' tables of what the code defines."""

from litecurve.curves.families import FAMILIES
from litecurve.link.protocol import Command, Status
from litecurve_boards.common.markdown import table
from litecurve_boards.integrate import reference
from litecurve_gateware.isa import Op
from litecurve_gateware.profiles import PROFILES, RECIPES


def tables() -> dict[str, str]:
    return reference.tables() | {
        "instructions": table("Instruction|Meaning", ((f"`{op.name}`", op.meaning) for op in Op)),
        "profiles": table(
            "Profile|Widest fields, in bits|Options|Scalar bits|Clock, MHz", map(_profile, PROFILES)
        ),
        "commands": table(
            "Code|Command|Request body|Reply body",
            ((f"0x{c.code:02x}", f"`{c.name}`", c.request, c.reply) for c in Command),
        ),
        "statuses": table(
            "Code|Status|Meaning", ((f"0x{s.code:02x}", f"`{s.name}`", s.meaning) for s in Status)
        ),
    }


def _profile(name: str) -> tuple[object, ...]:
    profile = PROFILES[name]
    hosts = [FAMILIES[support.family.name] for support in profile.families]
    families = (
        family.only_curve or f"{family.title} {support.bits}"
        for family, support in zip(hosts, profile.families, strict=True)
    )
    options = ", ".join(f"`{option}`" for option in RECIPES[name].usage())
    return f"`{name}`", ", ".join(families), options, profile.scalar_bits, profile.clock_mhz
