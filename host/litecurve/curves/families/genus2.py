"""Hyperelliptic curves of genus 2. Their encoding is our own, modelled on SEC 1.

The device has three forms of equation. A curve in any other is changed into one of them on its way there.
"""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from litecurve.curves.arithmetic.change import Change, to_binary_form, to_monic, to_prime_form
from litecurve.curves.arithmetic.fields import BinaryField
from litecurve.curves.arithmetic.group import usual_h
from litecurve.curves.arithmetic.jacobian import Jacobian
from litecurve.curves.arithmetic.polynomials import Polynomial, padded, trimmed
from litecurve.curves.curve import Curve, Family
from litecurve.curves.elements import Divisor, Element
from litecurve.curves.encoding import UNCOMPRESSED, pack_numbers, unpack_tagged, wrong_element
from litecurve.errors import InvalidCurveError, InvalidKeyError, UnsupportedError

WEIGHT_ONE = 5


class _Genus2(Family):
    genus = 2
    coefficient_names: ClassVar[tuple[str, ...]] = ("f0", "f1", "f2", "f3")
    coordinates = 4

    def arithmetic(self, curve: Curve) -> Jacobian:
        """f is monic with no x^4 term, and h is the usual one, unless the family has coefficients for them."""
        named = list(zip(self.coefficient_names, curve.coefficients, strict=True))
        f, h = (tuple(number for name, number in named if name[0] == letter) for letter in "fh")
        return Jacobian(curve.field, (*f, 0, 1)[:6], trimmed(h) if h else None)

    def is_supersingular(self, curve: Curve) -> bool:
        return self.is_binary and len(self.arithmetic(curve).h) == 1

    def element(self, numbers: Sequence[int]) -> Divisor:
        u0, u1, v0, v1 = numbers
        return Divisor((u0, u1, 1), (v0, v1))

    def check_form(self, curve: Curve) -> None:
        if self.is_binary and curve.coefficients[1:3] != (0, 1):
            raise InvalidCurveError(f"unsupported form: f1 must be 0 and f2 must be 1, as in {self.equation}")

    def encode(self, curve: Curve, element: Element, compressed: bool) -> bytes:
        if compressed:
            raise UnsupportedError("genus-2 public keys have no compressed form; use the uncompressed one")
        if not isinstance(element, Divisor):
            raise wrong_element(curve, "a Divisor", element)
        match element.u, element.v:
            case (u0, u1, 1), (v0, v1):
                return bytes([UNCOMPRESSED]) + pack_numbers(curve, u1, u0, v1, v0)
            case (u0, 1), (v0,):
                return bytes([WEIGHT_ONE]) + pack_numbers(curve, 0, u0, 0, v0)
            case (1,), ():
                raise InvalidKeyError("the identity is never a key or a secret")
        raise InvalidKeyError("a divisor needs a monic u of degree 2 or less, and a v of lower degree")

    def decode(self, curve: Curve, data: bytes) -> Divisor:
        forms = f"{self.element_bytes(curve)} bytes that start with 04 or 05"
        tag, (u1, u0, v1, v0) = unpack_tagged(curve, data, {UNCOMPRESSED: 4, WEIGHT_ONE: 4}, forms)
        if tag == UNCOMPRESSED:
            return Divisor((u0, u1, 1), (v0, v1))
        if u1 or v1:
            raise InvalidKeyError("a public key with the tag 05 has weight 1, so its u1 and v1 must be zero")
        return Divisor((u0, 1), (v0,))


class _GeneralBinary(_Genus2):
    """The device's form for the binary curves that cannot have the fast one. No user's curve is given in it."""

    coefficient_names = ("f0", "f1", "f2", "f3", "h0", "h1", "h2")

    def check_form(self, curve: Curve) -> None:
        pass


class _AnyForm(_Genus2):
    """An equation as books give it. Its elements, keys and secrets are in its own coordinates."""

    coefficient_names = ("f0", "f1", "f2", "f3", "f4", "f5", "h0", "h1", "h2")

    def check_form(self, curve: Curve) -> None:
        if curve.coefficients[5] == 0:
            raise InvalidCurveError(f"unsupported form: f must have degree 5, in {self.equation}")

    def device_form(self, curve: Curve) -> tuple[Curve, Change]:
        form, change = _device_form(curve)
        return replace(form, name=curve.name), change


PRIME_GENUS2: Family = _Genus2("PRIME_GENUS2", 3, "prime genus 2", "y^2 = x^5 + f3 x^3 + f2 x^2 + f1 x + f0")
BINARY_GENUS2: Family = _Genus2(
    "BINARY_GENUS2", 4, "binary genus 2", "y^2 + xy = x^5 + f3 x^3 + x^2 + f0", is_binary=True
)
GENERAL_BINARY_GENUS2: Family = _GeneralBinary(
    "GENERAL_BINARY_GENUS2",
    8,
    "general binary genus 2",
    "y^2 + h(x) y = x^5 + f3 x^3 + f2 x^2 + f1 x + f0",
    is_binary=True,
)
# By whether the field is binary. These never go on the wire; their codes serve in a key file's fingerprint.
ANY_FORM: dict[bool, Family] = {
    usual.is_binary: _AnyForm(
        f"ANY_{usual.name}", usual.code, usual.title, "y^2 + h(x) y = f(x)", usual.is_binary
    )
    for usual in (PRIME_GENUS2, BINARY_GENUS2)
}


def form_of(is_binary: bool, f: Polynomial, h: Polynomial) -> tuple[Family, tuple[int, ...]]:
    """The family and the coefficients of a user's equation, where f has degree 5 and h has 2 or less."""
    if f[4:] == (0, 1) and h == usual_h(is_binary) and (not is_binary or f[1:3] == (0, 1)):
        return BINARY_GENUS2 if is_binary else PRIME_GENUS2, f[:4]
    return ANY_FORM[is_binary], f + padded(h, 3)


def changed(curve: Curve, change: Change) -> Curve:
    """The same curve and generator in the new variables."""
    group = curve.family.arithmetic(curve)
    family, coefficients = form_of(curve.family.is_binary, *change.equation(group.f, group.h))
    generator = change.divisor(curve.generator) if isinstance(curve.generator, Divisor) else None
    return replace(curve, family=family, coefficients=coefficients, generator=generator)


@functools.lru_cache(maxsize=64)
def _device_form(curve: Curve) -> tuple[Curve, Change]:
    field, group = curve.field, curve.family.arithmetic(curve)
    if isinstance(field, BinaryField):
        change = to_binary_form(field, group.f, group.h) or to_monic(field, group.f)
    else:
        change = to_prime_form(field, group.f, group.h)
    if change is None:
        raise UnsupportedError(
            f"the device cannot take {curve.name}: its formulas need f + h^2/4 without an x^4 term, and modulo 5 "
            "no shift of x removes one; use another field, or the curve's own add and multiply on the host"
        )
    form = changed(curve, change)
    if form.family is ANY_FORM[True]:
        f, h = form.coefficients[:4], form.coefficients[6:]
        form = replace(form, family=GENERAL_BINARY_GENUS2, coefficients=f + h)
    return form, change
