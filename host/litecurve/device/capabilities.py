"""What a device says that it can do, and the errors for requests beyond that."""

import json
from dataclasses import dataclass
from typing import Any

from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.errors import DeviceError, UnsupportedError

_DEFAULT_METHOD = 0


@dataclass(frozen=True)
class _Family:
    bits: int
    methods: dict[str, int]  # the default first
    variable_time: tuple[str, ...]
    only_modulus: int | None
    special: dict[str, dict[str, int]]  # by a named curve: further methods on its equation, which come first

    @classmethod
    def parse(cls, facts: dict[str, Any]) -> "_Family":
        special = {name: _numbers(methods) for name, methods in dict(facts.get("special", ())).items()}
        modulus = int(facts["modulus"], 16) if "modulus" in facts else None
        variable_time = tuple(facts.get("variable_time", ()))
        return cls(int(facts["bits"]), _numbers(facts["methods"]), variable_time, modulus, special)

    def methods_for(self, curve: Curve) -> dict[str, int]:
        for name, methods in self.special.items():
            named = registry.find(name)
            if named and (named.modulus, named.coefficients) == (curve.modulus, curve.coefficients):
                return methods | self.methods
        return self.methods


def _numbers(methods: Any) -> dict[str, int]:
    return {name: int(number) for name, number in dict(methods).items()}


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
            self._families = {int(family["code"]): _Family.parse(family) for family in facts["families"]}
            self._signing = tuple(map(int, facts.get("signing", ())))
        except (ValueError, KeyError, TypeError):
            raise DeviceError(
                "the device's description is malformed; build and load its bitstream again"
            ) from None

    @property
    def methods(self) -> tuple[str, ...]:
        tables = (
            table for each in self._families.values() for table in (each.methods, *each.special.values())
        )
        return tuple(dict.fromkeys(name for table in tables for name in table))

    @property
    def variable_time_methods(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(name for family in self._families.values() for name in family.variable_time)
        )

    def has(self, curve: Curve) -> bool:
        family = self._families.get(curve.family.code)
        return bool(
            family and curve.field_bits <= family.bits and family.only_modulus in (None, curve.modulus)
        )

    def derives(self, curve: Curve) -> bool:
        return curve.family.derives and self.has(curve)

    def signs(self, curve: Curve) -> bool:
        if not (curve.family.code in self._signing and self.has(curve) and curve.n and curve.n % 2):
            return False
        return curve.n.bit_length() <= self._families[curve.family.code].bits

    def require(self, curve: Curve) -> None:
        if self.has(curve):
            return
        family = self._families.get(curve.family.code)
        there = "has none"
        if family and family.only_modulus:
            there = f"has only the field of the polynomial {family.only_modulus:#x}"
        elif family:
            there = f"takes up to {family.bits} bits there"
        raise UnsupportedError(
            f"{curve.name} needs {curve.family.title} arithmetic of {curve.field_bits} bits, and this "
            f"device's profile `{self.profile}` {there}; use another profile, or a curve from `litecurve curves`"
        )

    def methods_for(self, curve: Curve) -> tuple[str, ...]:
        self.require(curve)
        return tuple(self._families[curve.family.code].methods_for(curve))

    def method_number(self, curve: Curve, method: str | None) -> int:
        methods = self._families[curve.family.code].methods_for(curve)
        if method is not None and method not in list(methods):
            raise UnsupportedError(
                f"profile `{self.profile}` has no method {method!r} for {curve.name}; it has {', '.join(methods)}"
            )
        return _DEFAULT_METHOD if method is None else methods[method]
