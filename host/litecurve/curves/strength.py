"""How much work it takes to find a private key from its public key, by the best attack that is known."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from litecurve.curves.arithmetic.fields import BinaryField, Field

TOY_BITS = 64  # up to this length of n, Pollard's rho takes minutes, so no other attack matters
LEGACY_BELOW = 112
_BROKEN_BELOW = 80
# (bits of n, level): the steps of NIST SP 800-57 with one at 96, and with 128 starting a little early, as
# is customary for X25519 and for genus 2 over 127-bit fields.
_LEVELS = ((512, 256), (384, 192), (250, 128), (224, 112), (192, 96), (160, 80))
_MAX_EMBEDDING_DEGREE = 100
_MAX_MAGIC_NUMBER = 8  # a descent ends on a curve whose genus is about 2 to this power


class Strength(NamedTuple):
    """`weakness` says why `bits` is less than the size of n promises. It is 0 where no level can be claimed."""

    bits: int
    weakness: str | None = None
    is_toy: bool = False  # and so it gets keys, which protect nothing anyway

    @property
    def is_broken(self) -> bool:
        return self.weakness is not None and self.bits < _BROKEN_BELOW and not self.is_toy


def supersingular_strength(order_bits: int) -> Strength:
    weakness = "it is supersingular, as h is constant, so a pairing maps it into a small binary field"
    return Strength(0, weakness, is_toy=order_bits <= TOY_BITS)


def strength_of(field: Field, genus: int, forms: list[tuple[int, ...]], n: int, cofactor: int) -> Strength:
    """`forms` holds the coefficients of each equation that is known for the curve."""
    size = n.bit_length()
    rho = Strength(next((level for least, level in _LEVELS if size >= least), size // 2))
    if size <= TOY_BITS:
        return rho
    return min([rho, *_attacks(field, genus, forms, n, cofactor)], key=lambda attack: attack.bits)


def _attacks(
    field: Field, genus: int, forms: list[tuple[int, ...]], n: int, cofactor: int
) -> Iterator[Strength]:
    if n == field.size:  # Smart's attack, and Rueck's in genus 2
        yield Strength(0, "it is anomalous (n = p), so a private key follows from its public key at once")
    if cofactor % n == 0:
        yield Strength(0, "n divides the cofactor, so the subgroup test passes elements of other subgroups")
    degree = next((k for k in range(1, _MAX_EMBEDDING_DEGREE + 1) if pow(field.size, k, n) == 1), None)
    if degree:  # the attack of Menezes, Okamoto and Vanstone, and of Frey and Rueck
        size = degree * (field.size - 1).bit_length()
        # Logarithms in a binary field take quasi-polynomial time.
        bits = 0 if isinstance(field, BinaryField) else _sieve_bits(size, degree)
        yield Strength(
            bits, f"its embedding degree is {degree}, so a pairing maps it into a field of {size} bits"
        )
    if isinstance(field, BinaryField):
        if any(field.degree % divisor == 0 for divisor in range(2, field.degree)):
            yield Strength(0, f"its field's degree, {field.degree}, is composite, which allows Weil descent")
        # In genus 1, a only chooses between the curve and its twist. A curve over GF(2) descends to itself.
        elif any(
            1 < _magic_number(field, form[1:] if genus == 1 else form) <= _MAX_MAGIC_NUMBER for form in forms
        ):
            yield Strength(
                0, "its coefficients allow Weil descent to a curve of small genus (the GHS attack)"
            )


def _sieve_bits(field_bits: int, degree: int) -> int:
    """The number field sieve's L(1/3, c), scaled so that 1,024 bits give 80. Towers lower c from degree 3 on."""
    log = field_bits * math.log(2)
    c_cubed = 64 / 9 if degree <= 2 else 32 / 9
    return round(math.cbrt(c_cubed * log * math.log(log) ** 2) / math.log(2)) - 7


def _magic_number(field: BinaryField, coefficients: tuple[int, ...]) -> int:
    """The dimension over GF(2) that the equation's conjugates span, counted until it is too large."""
    span, conjugate = {0}, (1, *coefficients)
    for dimension in range(_MAX_MAGIC_NUMBER + 1):
        vector = sum(number << i * field.degree for i, number in enumerate(conjugate))
        if vector in span:
            return dimension
        span |= {vector ^ other for other in span}
        conjugate = tuple(field.mul(number, number) for number in conjugate)
    return _MAX_MAGIC_NUMBER + 1
