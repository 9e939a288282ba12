"""The addition law of a twisted Edwards curve, in affine coordinates."""

import random

from litecurve.curves.arithmetic.fields import Field
from litecurve.curves.arithmetic.group import double_and_add
from litecurve.curves.elements import Point


class Edwards:
    """-x^2 + y^2 = 1 + dx^2y^2, where -1 is a square and d is none, so that the law has no exceptions."""

    identity = Point(0, 1)

    def __init__(self, field: Field, coefficients: tuple[int, ...]) -> None:
        self.field, self.p = field, field.size
        (self.d,) = coefficients

    def add(self, a: Point, b: Point) -> Point:
        p, t = self.p, self.d * a.x * b.x * a.y * b.y % self.p
        x = (a.x * b.y + a.y * b.x) * pow(1 + t, -1, p)
        y = (a.y * b.y + a.x * b.x) * pow(1 - t, -1, p)
        return Point(x % p, y % p)

    def negate(self, a: Point) -> Point:
        return Point(-a.x % self.p, a.y)

    def scalar_mult(self, k: int, a: Point) -> Point:
        return double_and_add(self.add, self.identity, abs(k), self.negate(a) if k < 0 else a)

    def contains(self, a: object) -> bool:
        if not isinstance(a, Point) or not all(isinstance(v, int) and 0 <= v < self.p for v in (a.x, a.y)):
            return False
        return (a.y**2 - a.x**2 - 1 - self.d * a.x**2 * a.y**2) % self.p == 0

    def u_of(self, a: Point) -> int:
        """The point's u on the Montgomery form of the curve, where the identity is written 0."""
        return (1 + a.y) * pow(1 - a.y, self.p - 2, self.p) % self.p

    def abscissas(self, y: int) -> list[int]:
        """Every x that puts (x, y) on the curve."""
        return self.field.roots((self.d * y * y + 1) % self.p, 0, (1 - y * y) % self.p)

    def random_element(self, rng: random.Random) -> Point:
        while True:
            y, place = rng.randrange(self.p), rng.randrange(2)
            if place < len(abscissas := self.abscissas(y)):
                return Point(abscissas[place], y)
