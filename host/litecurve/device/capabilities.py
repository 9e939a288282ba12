"""What a device says that it can do, and the errors for requests beyond that."""

import json
from dataclasses import dataclass
from typing import Any

from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.families import GENERAL_BINARY_GENUS2
from litecurve.errors import DeviceError, UnsupportedError
from litecurve.wording import counted

_DEFAULT_METHOD = 0
_STANDARD_BITS = 256  # the widest prime field of `standard`
_BINARY_BITS, _WIDE_CHANGED_BITS = 163, 368  # how far `binary` and `wide` take a curve of any form


@dataclass(frozen=True)
class _Family:
    bits: int
    changed_bits: int  # for keys on a curve that needs a change of variables
    methods: dict[str, int]  # the default first
    variable_time: tuple[str, ...]
    only_modulus: int | None
    special: dict[str, dict[str, int]]  # by a named curve: further methods on its equation, which come first

    @classmethod
    def parse(cls, facts: dict[str, Any]) -> "_Family":
        special = {name: _numbers(methods) for name, methods in dict(facts.get("special", ())).items()}
        modulus = int(facts["modulus"], 16) if "modulus" in facts else None
        variable_time = tuple(facts.get("variable_time", ()))
        bits, changed_bits = int(facts["bits"]), int(facts.get("changed_bits", facts["bits"]))
        return cls(bits, changed_bits, _numbers(facts["methods"]), variable_time, modulus, special)

    def methods_for(self, curve: Curve) -> dict[str, int]:
        for name, methods in self.special.items():
            named = registry.find(name)
            if named and (named.modulus, named.coefficients) == (curve.modulus, curve.coefficients):
                return methods | self.methods
        return self.methods


def _form(curve: Curve) -> Curve:
    return curve.family.device_form(curve)[0]


def _numbers(methods: Any) -> dict[str, int]:
    return {name: int(number) for name, number in dict(methods).items()}


def require_deriving_family(curve: Curve) -> None:
    if not curve.family.derives:
        raise UnsupportedError(f"a key on {curve.name} only signs; for key agreement use X25519 or P-256")


def require_signing_family(curve: Curve) -> None:
    """What rules out signatures on any device."""
    if not curve.family.signs:
        raise UnsupportedError(
            f"there are no signatures on {curve.name}, a {curve.family.title} curve; "
            "use Ed25519, qDSA, or a prime Weierstrass curve such as P-256"
        )
    if curve.key_order() == 2:
        raise UnsupportedError(f"signatures need an odd n, and that of {curve.name} is 2")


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
        try:
            family = self._families.get(_form(curve).family.code)
        except UnsupportedError:
            return False
        return bool(
            family and curve.field_bits <= family.bits and family.only_modulus in (None, curve.modulus)
        )

    def derives(self, curve: Curve) -> bool:
        return curve.family.derives and self.has(curve)

    def signs(self, curve: Curve) -> bool:
        if not (curve.family.code in self._signing and self.has(curve) and curve.n and curve.n % 2):
            return False
        return curve.n.bit_length() <= curve.family.genus * self._families[curve.family.code].bits

    def require(self, curve: Curve) -> None:
        if self.has(curve):
            return
        if not curve.family.derives:
            raise self._cannot_sign(curve)
        needed = _form(curve).family
        family = self._families.get(needed.code)
        there, cure = "has none", "use another profile, or a curve from `litecurve curves`"
        if needed.takes_challenge:
            cure = "use the profile `standard`, `wide` or `fast`"
        if needed is GENERAL_BINARY_GENUS2:
            fitting = "`binary` or `wide`" if curve.field_bits <= _BINARY_BITS else "`wide`"
            cure = f"no change of variables gives it the fast form, so use the profile {fitting}"
            cure = cure if curve.field_bits <= _WIDE_CHANGED_BITS else "use a smaller field"
        if family and family.only_modulus:
            there = f"has only the field of the polynomial {family.only_modulus:#x}"
        elif family:
            there = f"takes up to {family.bits} bits there"
        raise UnsupportedError(
            f"{curve.name} needs {needed.title} arithmetic of {counted(curve.field_bits, 'bit')}, "
            f"and this device's profile `{self.profile}` {there}; {cure}"
        )

    def require_keys(self, curve: Curve) -> None:
        """For wherever a key is made or brought."""
        self.require(curve)
        curve.refuse_if_broken()
        form, change = curve.family.device_form(curve)
        if change and curve.field_bits > (most := self._families[form.family.code].changed_bits):
            fitting = "`binary`" if form.family.is_binary and curve.field_bits <= _BINARY_BITS else "`wide`"
            cure = (
                f"use the profile {fitting}"
                if curve.field_bits <= _WIDE_CHANGED_BITS
                else "use a smaller field"
            )
            raise UnsupportedError(
                f"a key on {curve.name} must keep a change of variables, and profile `{self.profile}` has room "
                f"for that in fields of up to {most} bits; {cure}, or an equation {form.family.equation}"
            )

    def require_deriving(self, curve: Curve) -> None:
        require_deriving_family(curve)
        self.require(curve)

    def require_signing(self, curve: Curve) -> None:
        require_signing_family(curve)
        if not self.signs(curve):
            raise self._cannot_sign(curve)

    def _cannot_sign(self, curve: Curve) -> UnsupportedError:
        bits = max(curve.field_bits, curve.key_order().bit_length())
        fitting = "standard" if bits <= _STANDARD_BITS else "wide"
        if curve.family.code in self._signing and (family := self._families.get(curve.family.code)):
            cure = "use a smaller curve" if self.profile == "wide" else f"use the profile `{fitting}`"
            return UnsupportedError(
                f"signatures on {curve.name} need arithmetic of {bits} bits, and this device's profile "
                f"`{self.profile}` takes up to {family.bits}; {cure}"
            )
        if self.profile == "medium" and self.has(curve):
            fitting = "medium,families=prime+x25519"  # which fits the same chip
        return UnsupportedError(
            f"this device's profile `{self.profile}` has no signatures on {curve.name}; use the profile `{fitting}`"
        )

    def methods_for(self, curve: Curve) -> tuple[str, ...]:
        self.require(curve)
        return tuple(self._methods(curve))

    def _methods(self, curve: Curve) -> dict[str, int]:
        form = _form(curve)
        return self._families[form.family.code].methods_for(form)

    def method_number(self, curve: Curve, method: str | None) -> int:
        methods = self._methods(curve)
        if method is not None and method not in list(methods):
            raise UnsupportedError(
                f"profile `{self.profile}` has no method {method!r} for {curve.name}; it has {', '.join(methods)}"
            )
        return _DEFAULT_METHOD if method is None else methods[method]
