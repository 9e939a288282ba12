"""Cantor's algorithm on the Jacobian of a genus-2 curve."""

from litecurve.curves.arithmetic.fields import Field
from litecurve.curves.arithmetic.group import Group
from litecurve.curves.arithmetic.polynomials import Polynomial, trimmed
from litecurve.curves.elements import Divisor


class Jacobian(Group[Divisor]):
    """Pairs (u, v) with deg v < deg u <= 2, where u is monic and divides f - hv - v^2."""

    identity = Divisor((1,), ())

    def __init__(self, field: Field, coefficients: tuple[int, ...]) -> None:
        super().__init__(field, (*coefficients, 0, 1))

    def add(self, a: Divisor, b: Divisor) -> Divisor:
        u, v = self._compose(a.u, trimmed(a.v), b.u, trimmed(b.v))
        while len(u) > 3:
            u = self.ring.monic(self.ring.div(self._residual(v), u))
            v = self._opposite(u, v)
        return Divisor(u, v)

    def _compose(
        self, u1: Polynomial, v1: Polynomial, u2: Polynomial, v2: Polynomial
    ) -> tuple[Polynomial, Polynomial]:
        """The unreduced sum. With d = s1 u1 + s2 u2 + s3 (v1 + v2 + h), the gcd of those three:

        u = u1 u2 / d^2,  v = v1 + (s1 u1 (v2 - v1) + s3 (f - h v1 - v1^2)) / d  mod u
        """
        ring = self.ring
        common, e, _ = ring.xgcd(u1, u2)
        d, c, s3 = ring.xgcd(common, ring.add(ring.add(v1, v2), self.h))
        u = ring.div(ring.mul(u1, u2), ring.mul(d, d))
        step = ring.mul(ring.mul(ring.sub(v2, v1), ring.mul(c, e)), u1)
        if s3:
            step = ring.add(step, ring.mul(s3, self._residual(v1)))
        return u, ring.mod(ring.add(v1, ring.div(step, d)), u)

    def _residual(self, v: Polynomial) -> Polynomial:
        return self.ring.sub(self.f, self.ring.mul(v, self.ring.add(v, self.h)))

    def _opposite(self, u: Polynomial, v: Polynomial) -> Polynomial:
        return self.ring.mod(self.ring.sub((), self.ring.add(v, self.h)), u)

    def negate(self, a: Divisor) -> Divisor:
        return Divisor(a.u, self._opposite(a.u, trimmed(a.v)))

    def contains(self, a: object) -> bool:
        return (
            isinstance(a, Divisor)
            and len(a.v) + 1 == len(a.u) <= 3
            and a.u[-1] == 1
            and self.in_field(*a.u, *a.v)
            and not self.ring.mod(self._residual(trimmed(a.v)), a.u)
        )

    def fibre(self, number: int) -> list[Divisor]:
        if number == 0:
            return [self.identity]
        row, u0 = divmod(number - 1, self.field.size)
        if row == 0:
            return [Divisor((u0, 1), (y,)) for y in self.ordinates(self.field.sub(0, u0))]
        u = (u0, row - 1, 1)
        r0, r1, *_ = (*self.ring.mod(self.f, u), 0, 0)
        solve = self._solve_binary if self.binary else self._solve_prime
        return [Divisor(u, v) for v in solve(u0, u[1], r0, r1)]

    def _solve_prime(self, u0: int, u1: int, r0: int, r1: int) -> list[tuple[int, int]]:
        """Every v with v^2 = r1 x + r0 mod u: with w = v1^2, 2 v0 v1 - u1 w = r1 and v0^2 - u0 w = r0."""
        field, p = self.field, self.field.size
        constant = [(v0, 0) for v0 in field.roots(1, 0, -r0 % p)] if r1 == 0 else []
        return constant + [
            ((r1 + u1 * w) * field.inv(2 * v1 % p) % p, v1)
            for w in field.roots((u1**2 - 4 * u0) % p, (2 * r1 * u1 - 4 * r0) % p, r1**2 % p)
            if w
            for v1 in field.roots(1, 0, -w % p)
        ]

    def _solve_binary(self, u0: int, u1: int, r0: int, r1: int) -> list[tuple[int, int]]:
        """Every v with v^2 + xv = r1 x + r0 mod u: with t = v1^2 + v1, u1 t + v0 = r1, u0 t + v0^2 = r0."""
        field = self.field
        return [
            (r1 ^ field.mul(u1, t), v1)
            for t in field.roots(field.mul(u1, u1), u0, field.mul(r1, r1) ^ r0)
            for v1 in field.roots(1, 1, t)
        ]
