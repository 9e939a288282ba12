"""The chord and tangent rule, in affine coordinates."""

from litecurve.curves.arithmetic.fields import BinaryField, Field
from litecurve.curves.arithmetic.group import Group
from litecurve.curves.elements import Point


class Weierstrass(Group[Point | None]):
    """y^2 = x^3 + ax + b over GF(p), or y^2 + xy = x^3 + ax^2 + b over GF(2^m)."""

    identity = None

    def __init__(self, field: Field, coefficients: tuple[int, ...]) -> None:
        self.a, b = coefficients
        super().__init__(field, (b, 0, self.a, 1) if isinstance(field, BinaryField) else (b, self.a, 0, 1))

    def add(self, a: Point | None, b: Point | None) -> Point | None:
        if a is None or b is None:
            return a or b
        if a == self.negate(b):
            return None
        return self._add_binary(a, b) if self.binary else self._add_prime(a, b)

    def _add_prime(self, a: Point, b: Point) -> Point:
        p = self.field.size
        rise, run = (3 * a.x**2 + self.a, 2 * a.y) if a == b else (b.y - a.y, b.x - a.x)
        slope = rise * self.field.inv(run % p) % p
        x = (slope**2 - a.x - b.x) % p
        return Point(x, (slope * (a.x - x) - a.y) % p)

    def _add_binary(self, a: Point, b: Point) -> Point:
        mul, inv = self.field.mul, self.field.inv
        slope = a.x ^ mul(a.y, inv(a.x)) if a == b else mul(a.y ^ b.y, inv(a.x ^ b.x))
        x = mul(slope, slope) ^ slope ^ a.x ^ b.x ^ self.a
        return Point(x, mul(slope, a.x ^ x) ^ x ^ a.y)

    def negate(self, a: Point | None) -> Point | None:
        if a is None:
            return None
        return Point(a.x, a.x ^ a.y if self.binary else self.field.sub(0, a.y))

    def contains(self, a: object) -> bool:
        if not isinstance(a, Point):
            return a is None
        if not self.in_field(a.x, a.y):
            return False
        left = self.field.mul(a.y, self.field.add(a.y, self.ring.evaluate(self.h, a.x)))
        return left == self.ring.evaluate(self.f, a.x)

    def fibre(self, number: int) -> list[Point | None]:
        if number == 0:
            return [None]
        return [Point(number - 1, y) for y in self.ordinates(number - 1)]
