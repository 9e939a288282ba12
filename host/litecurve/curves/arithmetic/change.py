"""Changes of variables between genus-2 equations y^2 + h(x) y = f(x), which keep the group as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from litecurve.curves.arithmetic.fields import BinaryField, Field
from litecurve.curves.arithmetic.polynomials import Polynomial, PolynomialRing, trimmed
from litecurve.curves.elements import Divisor


@dataclass(frozen=True)
class Change:
    """x = aX + b and y = cY + t(X), where t has degree 2 or less. The methods lead from x and y to X and Y."""

    field: Field
    a: int = 1
    b: int = 0
    c: int = 1
    t: Polynomial = ()

    @classmethod
    def of(cls, field: Field, numbers: Sequence[int]) -> Self:
        a, b, c, *t = numbers
        return cls(field, a, b, c, trimmed(t))

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.a, self.b, self.c, *self.t

    def inverse(self) -> "Change":
        field = self.field
        a, c = field.inv(self.a), field.inv(self.c)
        back = Change(field, a, field.sub(0, field.mul(self.b, a)), c)
        return replace(back, t=self._ring.mul(back._substituted(self.t), (field.sub(0, c),)))

    def equation(self, f: Polynomial, h: Polynomial) -> tuple[Polynomial, Polynomial]:
        ring, t = self._ring, self.t
        th = ring.add(t, self._substituted(h))
        f = ring.sub(self._substituted(f), ring.mul(t, th))
        return self._over_c(self._over_c(f)), self._over_c(ring.add(t, th))

    def divisor(self, d: Divisor) -> Divisor:
        """The new u depends on the old u alone. A pair that is not on one curve is not on the other."""
        u = self._ring.monic(self._substituted(d.u))
        return Divisor(u, self._ring.mod(self._over_c(self._ring.sub(self._substituted(d.v), self.t)), u))

    @property
    def _ring(self) -> PolynomialRing:
        return PolynomialRing(self.field)

    def _substituted(self, polynomial: Polynomial) -> Polynomial:
        result: Polynomial = ()
        for coefficient in reversed(polynomial):
            result = self._ring.add(self._ring.mul(result, (self.b, self.a)), (coefficient,))
        return result

    def _over_c(self, polynomial: Polynomial) -> Polynomial:
        return self._ring.mul(polynomial, (self.field.inv(self.c),))


# Stored keys depend on the choices below, as a key is refused if its change is not the one that they give.


def to_monic(field: Field, f: Polynomial) -> Change | None:
    """Makes f monic, with no x^4 term. None modulo 5 if there is such a term, as no shift of x then alters it."""
    lead, five = f[5], field.mul(field.integer(5), f[5])
    if f[4] and not five:
        return None
    shift = field.sub(0, field.mul(f[4], field.inv(five))) if f[4] else 0
    return Change(field, lead, shift, field.mul(lead, field.mul(lead, lead)))


def to_prime_form(field: Field, f: Polynomial, h: Polynomial) -> Change | None:
    """Likewise, and it completes the square, so that h is 0."""
    ring, minus_half = PolynomialRing(field), (field.size // 2,)
    squared, _ = Change(field, t=ring.mul(h, minus_half)).equation(f, h)
    change = to_monic(field, squared)
    return change and replace(change, t=ring.mul(change._substituted(h), minus_half))


def to_binary_form(field: BinaryField, f: Polynomial, h: Polynomial) -> Change | None:
    """Reaches y^2 + xy = x^5 + f3 x^3 + x^2 + f0, if any change does.

    It takes a linear h and a cube root, which always exists for odd m. Then half of all curves have that form,
    and the others are their twists.
    """
    if len(h) != 2:
        return None
    h0, h1 = h
    a = field.cube_root(field.mul(field.mul(h1, h1), field.inv(f[5])))
    if a is None:
        return None
    change = Change(field, a, field.mul(h0, field.inv(h1)), field.mul(h1, a))
    (_, f1, f2, _, f4, _), _ = change.equation(f, h)  # and h is x, so adding t to y adds t^2 + xt to f
    if not (slopes := field.roots(1, 1, f2 ^ 1)):
        return None
    return replace(change, t=PolynomialRing(field).mul((f1, slopes[0], field.sqrt(f4)), (change.c,)))
