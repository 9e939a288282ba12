"""What a key may be used for: "sign", "derive", or None for both."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from litecurve.curves.curve import Curve
from litecurve.device.capabilities import Capabilities
from litecurve.errors import UnsupportedError
from litecurve.link import protocol

Usage: TypeAlias = Literal["sign", "derive"] | None

LIMITS: dict[Usage, int] = {"sign": protocol.ONLY_SIGNS, "derive": protocol.ONLY_DERIVES}


def limit_bits(can: Capabilities, curve: Curve, usage: Usage) -> int:
    """For a new key's options. A limit that would change nothing is left out, as older firmware refuses any."""
    if usage is None:
        return 0
    if usage == "sign":
        can.require_signing(curve)
    elif usage == "derive":
        can.require_deriving(curve)
    else:
        raise UnsupportedError(f'usage must be "sign", "derive" or None, not {usage!r}')
    return LIMITS[usage] if can.signs(curve) and can.derives(curve) else 0


def usage_of(can: Capabilities, curve: Curve, ask_limit: Callable[[], bytes]) -> Usage:
    """`ask_limit` sends USAGE, which only a device that signs is sure to know."""
    if not curve.family.derives:
        return "sign"
    if not can.signs(curve):
        return "derive"
    limit = int.from_bytes(ask_limit())
    return next((usage for usage, bit in LIMITS.items() if limit & bit), None)
