"""Checks a curve's n and cofactor. The firmware shortens its subgroup test for a cofactor of 1, 2 or 4."""

import math
import random

from litecurve.curves import reference
from litecurve.curves.arithmetic.group import Group
from litecurve.curves.arithmetic.primality import is_prime
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.errors import InvalidCurveError

# Up to this many values are tried one by one. Over a larger field, the ends of the Hasse-Weil interval are
# less than a quarter apart, so a cofactor of 4 or less has no rival.
_COUNTABLE = 2048
_WITNESSES = 32


def checked_cofactor(curve: Curve, n: int) -> int:
    """Checks n and the cofactor, and returns the cofactor: the curve's own, or the only one possible."""
    low, high = hasse_weil_interval(curve.field.size, curve.family.genus)
    if n > high:
        raise InvalidCurveError(
            "the order n is above the Hasse-Weil interval: no group over this field is so large"
        )
    if not is_prime(n):
        raise InvalidCurveError(
            "the order n is not prime; give the generator's prime order, and the cofactor apart"
        )
    if curve.generator is not None and reference.scalar_mult(curve, n, curve.generator) != reference.identity(
        curve
    ):
        raise InvalidCurveError("the generator has the wrong order: [n]G is not the identity")

    least, most = -(-low // n), high // n
    cofactor = least if curve.cofactor is None else curve.cofactor
    if not least <= cofactor <= most:
        cure = f"; the cofactor must be {least}" if least == most else ""
        raise InvalidCurveError(f"the group order, cofactor * n, is outside the Hasse-Weil interval{cure}")
    if curve.cofactor is None and least != most:
        raise InvalidCurveError(
            "the cofactor is missing, and n is too small to determine it; give the cofactor"
        )
    if not _has_order(curve, n, cofactor):
        raise InvalidCurveError("the cofactor is wrong: the group's order is not cofactor * n")
    return cofactor


def _has_order(curve: Curve, n: int, cofactor: int) -> bool:
    """A proof if just one multiple of n is possible. Otherwise, that many random elements have that order."""
    group, order = reference.group_of(curve), cofactor * n
    q = group.field.size
    low, high = hasse_weil_interval(q, group.genus) if q > _COUNTABLE else order_bounds(group)
    if not low <= order <= high:
        return False
    has_no_rival = order - n < low and high < order + n
    if low == high or (has_no_rival and curve.generator is not None):
        return True
    rng = random.Random(order)
    for _ in range(_WITNESSES):
        witness = group.scalar_mult(cofactor, group.random_element(rng))
        if group.scalar_mult(n, witness) != group.identity:
            return False
        if has_no_rival and witness != group.identity:  # like a generator, it shows that n divides the order
            return True
    return not has_no_rival


def order_bounds(group: Group[Element]) -> tuple[int, int]:
    """The least and greatest order that the group can have, after counting the curve's points."""
    q = group.field.size
    if group.genus == 1 or q * q <= _COUNTABLE:
        return (order := group.count()), order
    # In genus 2 the order is q^2 + 1 + a1 (q + 1) + a2. The curve's points give a1, and a1 confines a2 to a
    # range of 4q at most (Rueck, 1990), which is less than any n that has a cofactor of 4 or less.
    a1 = sum(len(group.ordinates(x)) for x in range(q)) - q
    known = q * q + 1 + a1 * (q + 1)
    return known + math.isqrt(4 * a1 * a1 * q) - 2 * q, known + a1 * a1 // 4 + 2 * q


def hasse_weil_interval(q: int, genus: int) -> tuple[int, int]:
    """The least and greatest integers between (sqrt(q) - 1)^(2 genus) and (sqrt(q) + 1)^(2 genus)."""
    middle, roots = (q + 1, 2) if genus == 1 else (q * q + 6 * q + 1, 4 * (q + 1))
    radius = math.isqrt(roots * roots * q)
    return middle - radius, middle + radius
