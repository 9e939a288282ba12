"""What the Weierstrass groups and the genus-2 Jacobians have in common."""

import abc
import random
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from litecurve.curves.arithmetic.fields import BinaryField, Field
from litecurve.curves.arithmetic.polynomials import Polynomial, PolynomialRing

E = TypeVar("E")


def double_and_add(add: Callable[[E, E], E], identity: E, k: int, a: E) -> E:
    total = identity
    for bit in f"{k:b}":
        total = add(total, total)
        if bit == "1":
            total = add(total, a)
    return total


class Group(abc.ABC, Generic[E]):
    """The group of y^2 + h(x) y = f(x), where h is x over a binary field and 0 otherwise.

    Elements are listed by fibre: those that share an x, or in genus 2 a polynomial u. The fibres are
    numbered from 0, the identity's. That gives both a uniform draw and an exact count.
    """

    identity: E

    def __init__(self, field: Field, f: Polynomial) -> None:
        self.field = field
        self.ring = PolynomialRing(field)
        self.binary = isinstance(field, BinaryField)
        self.genus = len(f) // 2 - 1
        self.f = f
        self.h: Polynomial = (0, 1) if self.binary else ()
        self._fibres = sum(self.field.size**weight for weight in range(self.genus + 1))

    @abc.abstractmethod
    def add(self, a: E, b: E) -> E: ...

    @abc.abstractmethod
    def negate(self, a: E) -> E: ...

    @abc.abstractmethod
    def contains(self, a: object) -> bool: ...

    @abc.abstractmethod
    def fibre(self, number: int) -> list[E]: ...

    def scalar_mult(self, k: int, a: E) -> E:
        return double_and_add(self.add, self.identity, abs(k), self.negate(a) if k < 0 else a)

    def random_element(self, rng: random.Random) -> E:
        while True:
            # No fibre has more than 2^genus elements.
            elements, place = self.fibre(rng.randrange(self._fibres)), rng.randrange(2**self.genus)
            if place < len(elements):
                return elements[place]

    def elements(self) -> Iterator[E]:
        """In genus 2 those of weight 2 come first, as the fast formulas take no others."""
        return (element for number in reversed(range(self._fibres)) for element in self.fibre(number))

    def count(self) -> int:
        """The group's order, by listing its elements: for toy fields only."""
        return sum(1 for _ in self.elements())

    def is_singular(self) -> bool:
        if self.binary:
            # Both partial derivatives vanish only at (0, f1).
            return self.f[0] == self.field.mul(self.f[1], self.f[1])
        return self.ring.xgcd(self.f, self.ring.derivative(self.f))[0] != (1,)

    def ordinates(self, x: int) -> list[int]:
        """Every y that puts (x, y) on the curve."""
        h, f = self.ring.evaluate(self.h, x), self.ring.evaluate(self.f, x)
        return self.field.roots(1, h, self.field.sub(0, f))

    def in_field(self, *values: object) -> bool:
        return all(isinstance(value, int) and 0 <= value < self.field.size for value in values)
