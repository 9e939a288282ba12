"""Elliptic curves in Weierstrass's form, with the encodings of SEC 1."""

from collections.abc import Sequence

from litecurve.curves.arithmetic.weierstrass import Weierstrass
from litecurve.curves.curve import Curve, Family
from litecurve.curves.elements import Element, Point
from litecurve.curves.encoding import UNCOMPRESSED, pack_numbers, unpack_tagged, wrong_element
from litecurve.errors import InvalidKeyError

EVEN, ODD = 2, 3


class _Weierstrass(Family):
    coefficient_names = ("a", "b")
    group = Weierstrass
    coordinates = 2
    signs_digest = True
    key_type = "EC"
    cryptography_type = "EllipticCurve"
    has_compressed_form = True

    def element(self, numbers: Sequence[int]) -> Point:
        return Point(*numbers)

    def encode(self, curve: Curve, element: Element, compressed: bool) -> bytes:
        if element is None:
            raise InvalidKeyError("the point at infinity is never a key or a secret")
        if not isinstance(element, Point):
            raise wrong_element(curve, "a Point", element)
        if not compressed:
            return bytes([UNCOMPRESSED]) + pack_numbers(curve, element.x, element.y)
        if not self.arithmetic(curve).contains(element):  # compression would turn it into another point
            raise InvalidKeyError(f"the point is not on {curve.name}, so it cannot be compressed")
        return bytes([self._compressed_tag(curve, element)]) + pack_numbers(curve, element.x)

    def decode(self, curve: Curve, data: bytes) -> Point:
        size = curve.field_bytes
        forms = f"{1 + 2 * size} bytes that start with 04, or {1 + size} that start with 02 or 03"
        tag, numbers = unpack_tagged(curve, data, {UNCOMPRESSED: 2, EVEN: 1, ODD: 1}, forms)
        return Point(*numbers) if tag == UNCOMPRESSED else self._decompress(curve, tag, numbers[0])

    def _compressed_tag(self, curve: Curve, point: Point) -> int:
        """SEC 1 keeps the low bit of y, or over a binary field that of y / x."""
        if not self.is_binary:
            return EVEN + point.y % 2
        field = curve.field
        return EVEN + (field.mul(point.y, field.inv(point.x)) % 2 if point.x else 0)

    def _decompress(self, curve: Curve, tag: int, x: int) -> Point:
        group = self.arithmetic(curve)
        if not group.in_field(x):
            raise InvalidKeyError(f"the compressed key's x is out of range for {curve.name}")
        for y in group.ordinates(x):
            if self._compressed_tag(curve, Point(x, y)) == tag:
                return Point(x, y)
        raise InvalidKeyError(
            f"the compressed key is not on the curve {curve.name}: no point has its x and sign"
        )


PRIME: Family = _Weierstrass("PRIME", 1, "prime Weierstrass", "y^2 = x^3 + ax + b", signs=True)
BINARY: Family = _Weierstrass("BINARY", 2, "binary Weierstrass", "y^2 + xy = x^3 + ax^2 + b", is_binary=True)
