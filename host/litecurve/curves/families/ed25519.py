"""Ed25519, as RFC 8032 has it. A public key is y with the low bit of x; the core's elements are 04 x y."""

import hashlib
from collections.abc import Sequence
from typing import Any

from litecurve.curves.arithmetic.edwards import Edwards
from litecurve.curves.curve import Curve, Family
from litecurve.curves.elements import Element, Point
from litecurve.curves.encoding import UNCOMPRESSED, pack_numbers, unpack_tagged, wrong_element
from litecurve.curves.families.octet_keys import OctetKeys, little_endian
from litecurve.errors import InvalidKeyError

EXPANDED_KEY = (
    "it looks like an expanded Ed25519 key, as Tor keeps it, from which the seed cannot be had; "
    "give the 32-byte seed, or make a new key"
)


class _Ed25519(OctetKeys):
    coefficient_names = ("d",)
    group = Edwards
    coordinates = 2
    only_curve = "Ed25519"
    cryptography_type = "Ed25519"
    derives = False

    def element(self, numbers: Sequence[int]) -> Point:
        return Point(*numbers)

    def pack_element(self, curve: Curve, element: Element) -> bytes:
        point = _point(curve, element)
        return bytes([UNCOMPRESSED]) + pack_numbers(curve, point.x, point.y)

    def unpack_element(self, curve: Curve, data: bytes) -> Point:
        forms = f"{self.element_bytes(curve)} bytes that start with 04"
        return self.element(unpack_tagged(curve, data, {UNCOMPRESSED: 2}, forms)[1])

    def encode(self, curve: Curve, element: Element, compressed: bool) -> bytes:
        """There is only one form, which is already compressed."""
        point = _point(curve, element)
        if not self.arithmetic(curve).contains(point):
            raise InvalidKeyError(f"the point is not on {curve.name}, so it is no public key")
        return pack_numbers(curve, point.x % 2 << curve.field_bits | point.y)[::-1]

    def decode(self, curve: Curve, data: bytes) -> Point:
        sign, y = divmod(little_endian(curve, data), 1 << curve.field_bits)
        if y >= curve.modulus:
            raise InvalidKeyError(f"the public key's y is out of range for {curve.name}")
        for x in Edwards(curve.field, curve.coefficients).abscissas(y):
            if x % 2 == sign:
                return Point(x, y)
        raise InvalidKeyError(f"the public key is not on the curve {curve.name}: no point has its y and sign")

    def mismatch(self, private: Any) -> str:
        is_clamped = int.from_bytes(private, "little") == super().scalar_of(private)
        return EXPANDED_KEY if is_clamped else super().mismatch(private)

    def scalar_of(self, private: Any) -> int:
        return super().scalar_of(hashlib.sha512(private).digest()[:32])


def _point(curve: Curve, element: Element) -> Point:
    if not isinstance(element, Point):
        raise wrong_element(curve, "a Point", element)
    return element


EDWARDS: Family = _Ed25519("EDWARDS", 6, "Edwards", "-x^2 + y^2 = 1 + dx^2y^2", signs=True)
