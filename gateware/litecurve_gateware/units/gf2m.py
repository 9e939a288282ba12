"""What the GF(2^m) units share. A polynomial is an int with its leading 1."""

from dataclasses import dataclass

from migen import C, Cat, Module

from ..logic import Expression, shifted, wire, xor_of
from .contract import UnitSpec

TRINOMIAL_127 = 1 << 127 | 0b11


@dataclass(frozen=True)
class FixedFieldSpec(UnitSpec):
    """A unit that is built for one polynomial."""

    polynomial: int

    @property
    def width(self) -> int:
        return degree(self.polynomial)


def degree(polynomial: int) -> int:
    return polynomial.bit_length() - 1


def product(a: int, b: int, polynomial: int) -> int:
    m, result = degree(polynomial), 0
    for i in reversed(range(m)):
        result = result << 1 ^ polynomial * (result >> m - 1) ^ a * (b >> i & 1)
    return result


def inverse(a: int, polynomial: int) -> int:
    """Maps 0 to 0."""
    b, result, other = polynomial, 1, 0
    while a > 1:
        gap = a.bit_length() - b.bit_length()
        if gap < 0:
            a, b, result, other, gap = b, a, other, result, -gap
        a, result = a ^ b << gap, result ^ other << gap
    return result * a


def square(module: Module, value: Expression, polynomial: int) -> Expression:
    """Squaring spreads the bits, and the reduction is a few XORs."""
    m = degree(polynomial)
    spread = wire(module, 2 * m - 1, "spread", Cat(*(Cat(value[i], C(0, 1)) for i in range(m))))
    return reduced(module, spread, polynomial)


def reduced(module: Module, value: Expression, polynomial: int) -> Expression:
    """The XOR gates that reduce `value` by a fixed polynomial."""
    m = degree(polynomial)
    terms = [i for i in range(m) if polynomial >> i & 1]
    while len(value) > m:
        overflow = value[m:]
        folded = xor_of([value[:m], *(shifted(overflow, i) for i in terms)])
        value = wire(module, max(m, len(overflow) + terms[-1]), "folded", folded)
    return value
