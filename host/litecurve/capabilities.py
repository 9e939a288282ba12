"""What a device says that it can do, and the errors for requests beyond that."""

import json
from typing import Any

from litecurve.curve import Curve
from litecurve.errors import DeviceError, UnsupportedError


class Capabilities:
    """The reply to HELLO. Unknown keys are ignored, so a newer device may add some."""

    def __init__(self, description: bytes) -> None:
        try:
            facts: dict[str, Any] = json.loads(description)
            self.profile = str(facts["profile"])
            self.firmware_version = str(facts["firmware"])
            self.clock_hz = int(facts["clock_hz"])
            self.slot_count = int(facts["slots"])
            self.scalar_bits = int(facts["scalar_bits"])
            self.tests = tuple(map(str, facts["tests"]))
            self._bits = {int(family["code"]): int(family["bits"]) for family in facts["families"]}
            self._methods = {int(family["code"]): tuple(family["methods"]) for family in facts["families"]}
        except (ValueError, KeyError, TypeError):
            raise DeviceError(
                "the device's description is malformed; build and load its bitstream again"
            ) from None

    @property
    def methods(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(method for methods in self._methods.values() for method in methods))

    def has(self, curve: Curve) -> bool:
        return curve.field_bits <= self._bits.get(curve.family, 0)

    def require(self, curve: Curve) -> None:
        if not self.has(curve):
            most = self._bits.get(curve.family)
            there = f"takes up to {most} bits there" if most else "has none"
            raise UnsupportedError(
                f"{curve.name} needs {curve.family.title} arithmetic of {curve.field_bits} bits, and this "
                f"device's profile `{self.profile}` {there}; use a wider profile or a smaller curve"
            )

    def method_number(self, curve: Curve, method: str | None) -> int:
        """A family's first method is its default."""
        methods = self._methods[curve.family]
        if method is not None and method not in methods:
            raise UnsupportedError(
                f"profile `{self.profile}` has no method {method!r} for {curve.name}; it has {', '.join(methods)}"
            )
        return 0 if method is None else methods.index(method)
