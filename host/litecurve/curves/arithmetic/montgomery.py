"""Montgomery's x-only ladder."""

import random

from litecurve.curves.arithmetic.fields import Field
from litecurve.errors import UnsupportedError


class MontgomeryLine:
    """The u coordinates of y^2 = u^3 + Au^2 + u and of its twist, which together fill the field.

    As in RFC 7748, the point at infinity is written 0.
    """

    identity = 0

    def __init__(self, field: Field, coefficients: tuple[int, ...]) -> None:
        self.p = field.size
        (self.a,) = coefficients

    def scalar_mult(self, k: int, u: int) -> int:
        p = self.p
        low, high = (1, 0), (u % p, 1)  # (X : Z) of [j]P and [j + 1]P
        for bit in f"{abs(k):b}":
            (x0, z0), (x1, z1) = low, high
            total = (x0 * x1 - z0 * z1) ** 2 % p, u * (x0 * z1 - z0 * x1) ** 2 % p
            low, high = (total, self._double(*high)) if bit == "1" else (self._double(*low), total)
        return low[0] * pow(low[1], p - 2, p) % p

    def _double(self, x: int, z: int) -> tuple[int, int]:
        return (x * x - z * z) ** 2 % self.p, 4 * x * z * (x * x + self.a * x * z + z * z) % self.p

    def add(self, a: int, b: int) -> int:
        raise UnsupportedError("two u coordinates do not determine their sum; X25519 has only scalar_mult")

    def negate(self, u: int) -> int:
        return u

    def contains(self, u: object) -> bool:
        return isinstance(u, int) and 0 <= u < self.p

    def random_element(self, rng: random.Random) -> int:
        return rng.randrange(self.p)
