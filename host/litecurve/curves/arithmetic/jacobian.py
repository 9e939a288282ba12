"""Cantor's algorithm on the Jacobian of a genus-2 curve."""

from litecurve.curves.arithmetic.group import Group
from litecurve.curves.arithmetic.polynomials import Polynomial, padded, trimmed
from litecurve.curves.elements import Divisor


class Jacobian(Group[Divisor]):
    """Pairs (u, v) with deg v < deg u <= 2, where u is monic and divides f - hv - v^2."""

    identity = Divisor((1,), ())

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
        return [Divisor(u, v) for v in (self._solve_binary if self.binary else self._solve_prime)(u)]

    def _solve_prime(self, u: Polynomial) -> list[Polynomial]:
        """Every v with (v + h / 2)^2 = r1 x + r0 mod u.

        If v + h / 2 is s1 x + s0 and w is s1^2, then 2 s0 s1 - u1 w = r1 and s0^2 - u0 w = r0.
        """
        field, ring, p, (u0, u1, _) = self.field, self.ring, self.field.size, u
        r0, r1 = padded(ring.mod(self.completed_square(), u), 2)
        roots = [(s0, 0) for s0 in field.roots(1, 0, -r0 % p)] if r1 == 0 else []
        roots += [
            ((r1 + u1 * w) * field.inv(2 * s1 % p) % p, s1)
            for w in field.roots((u1**2 - 4 * u0) % p, (2 * r1 * u1 - 4 * r0) % p, r1**2 % p)
            if w
            for s1 in field.roots(1, 0, -w % p)
        ]
        half_h = ring.mod(ring.mul(self.h, (field.inv(2),)), u)
        return [ring.sub(root, half_h) for root in roots]

    def _solve_binary(self, u: Polynomial) -> list[Polynomial]:
        """Every v with v^2 + hv = f mod u, in an order on which a toy curve's generator depends."""
        field, ring, (u0, u1, _) = self.field, self.ring, u
        common, _, over_h = ring.xgcd(u, self.h)
        found: list[Polynomial] = []
        if len(common) == 1:  # v = ht, where t^2 + t = f / h^2
            c0, c1 = padded(ring.mod(ring.mul(self.f, ring.mul(over_h, over_h)), u), 2)
            found = [
                ring.mod(ring.mul(self.h, (t0, t1)), u)
                for t1 in field.roots(u1, 1, c1)
                for t0 in field.roots(1, 1, c0 ^ field.mul(u0, field.mul(t1, t1)))
            ]
        elif (
            u1 and len(common) == 2
        ):  # u splits. A root of h is its own opposite, so it cannot be a double one.
            x = common[0]
            (y,) = self.ordinates(x)
            slopes = (field.mul(y ^ other, field.inv(u1)) for other in self.ordinates(x ^ u1))
            found = [(y ^ field.mul(slope, x), slope) for slope in slopes]
        elif u1:  # u divides h, so v^2 = f
            r0, r1 = padded(ring.mod(self.f, u), 2)
            (v1,) = field.roots(u1, 0, r1)
            found = [(v0, v1) for v0 in field.roots(1, 0, r0 ^ field.mul(u0, field.mul(v1, v1)))]
        return sorted((padded(v, 2) for v in found), key=lambda v: (field.mul(v[1], v[1] ^ 1), v[1], v[0]))
