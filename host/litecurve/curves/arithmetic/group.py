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


def usual_h(is_binary: bool) -> Polynomial:
    return (0, 1) if is_binary else ()


class Group(abc.ABC, Generic[E]):
    """The group of y^2 + h(x) y = f(x). Unless it is given, h is x over a binary field and 0 otherwise.

    Elements are listed by fibre: those that share an x, or in genus 2 a polynomial u. The fibres are
    numbered from 0, the identity's. That gives both a uniform draw and an exact count.
    """

    identity: E

    def __init__(self, field: Field, f: Polynomial, h: Polynomial | None = None) -> None:
        self.field = field
        self.ring = PolynomialRing(field)
        self.binary = isinstance(field, BinaryField)
        self.genus = len(f) // 2 - 1
        self.f = f
        self.h = usual_h(self.binary) if h is None else h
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
        """Whether both partial derivatives vanish at a point of the curve, over any extension of the field."""
        ring, f, h = self.ring, self.f, self.h
        if self.binary:
            df, dh = ring.derivative(f), ring.derivative(h)
            return not h or ring.xgcd(h, ring.add(ring.mul(df, df), ring.mul(ring.mul(dh, dh), f)))[0] != (1,)
        square = self.completed_square()
        return ring.xgcd(square, ring.derivative(square))[0] != (1,)

    def completed_square(self) -> Polynomial:
        """Over a prime field, the f + h^2 / 4 that (y + h / 2)^2 equals."""
        quarter = self.field.inv(self.field.integer(4))
        return self.ring.add(self.f, self.ring.mul(self.ring.mul(self.h, self.h), (quarter,)))

    def ordinates(self, x: int) -> list[int]:
        """Every y that puts (x, y) on the curve."""
        h, f = self.ring.evaluate(self.h, x), self.ring.evaluate(self.f, x)
        return self.field.roots(1, h, self.field.sub(0, f))

    def in_field(self, *values: object) -> bool:
        return all(isinstance(value, int) and 0 <= value < self.field.size for value in values)
