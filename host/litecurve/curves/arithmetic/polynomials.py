"""Polynomials over a field: tuples from the constant term up, with no leading zero."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import TypeAlias

from litecurve.curves.arithmetic.fields import Field

Polynomial: TypeAlias = tuple[int, ...]


def trimmed(coefficients: Iterable[int]) -> Polynomial:
    kept = list(coefficients)
    while kept and kept[-1] == 0:
        kept.pop()
    return tuple(kept)


def padded(polynomial: Polynomial, length: int) -> tuple[int, ...]:
    return polynomial + (0,) * (length - len(polynomial))


class PolynomialRing:
    def __init__(self, field: Field) -> None:
        self.field = field

    def add(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return trimmed([self.field.add(x, y) for x, y in zip_longest(a, b, fillvalue=0)])

    def sub(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return trimmed([self.field.sub(x, y) for x, y in zip_longest(a, b, fillvalue=0)])

    def mul(self, a: Polynomial, b: Polynomial) -> Polynomial:
        add, mul = self.field.add, self.field.mul
        product = [0] * (len(a) + len(b) - 1)
        for i, x in enumerate(a):
            for j, y in enumerate(b):
                product[i + j] = add(product[i + j], mul(x, y))
        return trimmed(product)

    def divmod(self, a: Polynomial, b: Polynomial) -> tuple[Polynomial, Polynomial]:
        sub, mul = self.field.sub, self.field.mul
        rest, quotient = list(a), []
        scale = self.field.inv(b[-1])
        while len(rest) >= len(b):
            term = mul(rest.pop(), scale)
            quotient.append(term)
            for i, y in enumerate(b[:-1], len(rest) - len(b) + 1):
                rest[i] = sub(rest[i], mul(term, y))
        return tuple(reversed(quotient)), trimmed(rest)

    def div(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.divmod(a, b)[0]

    def mod(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.divmod(a, b)[1]

    def monic(self, a: Polynomial) -> Polynomial:
        return self.mul(a, (self.field.inv(a[-1]),))

    def xgcd(self, a: Polynomial, b: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial]:
        """The monic gcd d, and s and t with d = sa + tb. `a` is not zero."""
        row: tuple[Polynomial, Polynomial, Polynomial] = (b, (), (1,))
        last: tuple[Polynomial, Polynomial, Polynomial] = (a, (1,), ())
        while True:
            quotient, rest = self.divmod(row[0], last[0])
            if not rest:
                break
            s, t = (self.sub(row[i], self.mul(quotient, last[i])) for i in (1, 2))
            row, last = last, (rest, s, t)
        scale = (self.field.inv(last[0][-1]),)
        d, s, t = (self.mul(part, scale) for part in last)
        return d, s, t

    def evaluate(self, a: Polynomial, x: int) -> int:
        value = 0
        for coefficient in reversed(a):
            value = self.field.add(self.field.mul(value, x), coefficient)
        return value

    def derivative(self, a: Polynomial) -> Polynomial:
        return trimmed(self.field.mul(self.field.integer(i), c) for i, c in enumerate(a) if i)
