"""GF(p) and GF(2^m) on Python ints. Operands are reduced field elements."""

import functools
import itertools
from typing import TypeAlias


class PrimeField:
    """The integers modulo an odd prime."""

    def __init__(self, p: int) -> None:
        self.size = p

    def integer(self, k: int) -> int:
        """The sum of k ones."""
        return k % self.size

    def add(self, a: int, b: int) -> int:
        return (a + b) % self.size

    def sub(self, a: int, b: int) -> int:
        return (a - b) % self.size

    def mul(self, a: int, b: int) -> int:
        return a * b % self.size

    def inv(self, a: int) -> int:
        if a == 0:
            raise ZeroDivisionError("0 has no inverse")
        return pow(a, -1, self.size)

    def sqrt(self, a: int) -> int | None:
        """A square root, or `None`. Cipolla's method, whose cost does not depend on the shape of p."""
        p = self.size
        if a == 0:
            return 0
        if not self._is_square(a):
            return None
        t = next(t for t in itertools.count() if not self._is_square(t * t - a))
        w_squared = (t * t - a) % p
        x, y = 1, 0  # x + yw, on its way to (t + w)^((p + 1) / 2)
        for bit in f"{(p + 1) // 2:b}":
            x, y = (x * x + y * y * w_squared) % p, 2 * x * y % p
            if bit == "1":
                x, y = (x * t + y * w_squared) % p, (x + y * t) % p
        return x

    def roots(self, a: int, b: int, c: int) -> list[int]:
        """The distinct roots of az^2 + bz + c, a polynomial that is not zero."""
        p = self.size
        if a == 0:
            return [-c * self.inv(b) % p] if b else []
        root = self.sqrt((b * b - 4 * a * c) % p)
        if root is None:
            return []
        return sorted({(signed - b) * self.inv(2 * a % p) % p for signed in (root, -root)})

    def _is_square(self, a: int) -> bool:
        return pow(a, (self.size - 1) // 2, self.size) != self.size - 1


def carryless_product(a: int, b: int) -> int:
    """The product in GF(2)[x], four bits of `a` at a time."""
    b2, b4, b8 = b << 1, b << 2, b << 3
    b3, b12 = b2 ^ b, b8 ^ b4
    multiples = (
        *(0, b, b2, b3),
        *(b4, b4 ^ b, b4 ^ b2, b4 ^ b3),
        *(b8, b8 ^ b, b8 ^ b2, b8 ^ b3),
        *(b12, b12 ^ b, b12 ^ b2, b12 ^ b3),
    )
    product = 0
    for byte in a.to_bytes((a.bit_length() + 7) // 8):
        product = (product << 8) ^ (multiples[byte >> 4] << 4) ^ multiples[byte & 15]
    return product


class BinaryField:
    """Polynomials over GF(2) modulo an irreducible one. Bit i is the coefficient of x^i."""

    def __init__(self, modulus: int) -> None:
        self.modulus = modulus
        self.degree = modulus.bit_length() - 1
        self.size = 1 << self.degree
        # For each byte, the multiple of the modulus that has that byte at x^m and above.
        multiples = (carryless_product(factor, modulus) for factor in range(256))
        self._cancelling = {multiple >> self.degree: multiple for multiple in multiples}

    def integer(self, k: int) -> int:
        """The sum of k ones."""
        return k & 1

    def add(self, a: int, b: int) -> int:
        return a ^ b

    sub = add

    def mul(self, a: int, b: int) -> int:
        if a < 2 or b < 2:
            return a * b
        product, m, cancelling = carryless_product(a, b), self.degree, self._cancelling
        for shift in range(m & ~7, -1, -8):
            product ^= cancelling[product >> (m + shift)] << shift
        return product

    def inv(self, a: int) -> int:
        """Euclid's algorithm, keeping r = s * a for both rows."""
        r, s, other_r, other_s = a, 1, self.modulus, 0
        while r > 1:
            shift = r.bit_length() - other_r.bit_length()
            if shift < 0:
                r, s, other_r, other_s, shift = other_r, other_s, r, s, -shift
            r ^= other_r << shift
            s ^= other_s << shift
        if r == 0:
            raise ZeroDivisionError(f"{a:#x} has no inverse")
        return s

    def sqrt(self, a: int) -> int:
        """The one square root, a^(2^(m - 1))."""
        for _ in range(self.degree - 1):
            a = self.mul(a, a)
        return a

    def cube_root(self, a: int) -> int | None:
        """Of an element that is not zero; `None` if it has none. A power is right but for a 3^s-th root of 1."""
        rest, threes = self.size - 1, 1
        while rest % 3 == 0:
            rest, threes = rest // 3, threes * 3
        root, unit = self._power(a, pow(3, -1, rest)), 1
        if threes > 1:
            no_cube = next(z for z in itertools.count(2) if self._power(z, self.size // 3) != 1)
            unit = self._power(no_cube, rest)
        for _ in range(threes):
            if self._power(root, 3) == a:
                return root
            root = self.mul(root, unit)
        return None

    def _power(self, a: int, exponent: int) -> int:
        power = 1
        for bit in f"{exponent:b}":
            power = self.mul(self.mul(power, power), a if bit == "1" else 1)
        return power

    def roots(self, a: int, b: int, c: int) -> list[int]:
        """The distinct roots of az^2 + bz + c, a polynomial that is not zero."""
        if a == 0:
            return [self.mul(c, self.inv(b))] if b else []
        if b == 0:
            return [self.sqrt(self.mul(c, self.inv(a)))]
        # Putting z = tb/a leaves t^2 + t = ac/b^2.
        rest, t = _eliminate(self._quadratic_basis, self.mul(self.mul(a, c), self.inv(self.mul(b, b))), 0)
        if rest:
            return []
        scale = self.mul(b, self.inv(a))
        return sorted(self.mul(root, scale) for root in (t, t ^ 1))

    @functools.cached_property
    def _quadratic_basis(self) -> dict[int, tuple[int, int]]:
        """The linear map t -> t^2 + t in echelon form. Unlike the half-trace, it serves even m too."""
        basis: dict[int, tuple[int, int]] = {}
        for i in range(self.degree):
            image, t = _eliminate(basis, self.mul(1 << i, 1 << i) ^ (1 << i), 1 << i)
            if image:
                basis[image.bit_length()] = image, t
        return basis


def _eliminate(basis: dict[int, tuple[int, int]], image: int, preimage: int) -> tuple[int, int]:
    """Cancels leading bits of `image` with (image, preimage) rows, which are keyed by their length."""
    while row := basis.get(image.bit_length()):
        image ^= row[0]
        preimage ^= row[1]
    return image, preimage


Field: TypeAlias = PrimeField | BinaryField


@functools.lru_cache(maxsize=64)
def field_of(modulus: int, is_binary: bool) -> Field:
    return BinaryField(modulus) if is_binary else PrimeField(modulus)
