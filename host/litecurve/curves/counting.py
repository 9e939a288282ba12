"""Finds what a toy curve's file leaves out: the group's order by counting, and a generator."""

import dataclasses
import math
from collections.abc import Iterator

from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Element
from litecurve.errors import InvalidCurveError

MAX_GROUP_BITS = 16  # the field's bits times the genus; counting takes a few seconds there


def completed(curve: Curve) -> Curve:
    """With a generator, n and a cofactor. n is the order's largest prime factor, unless a generator is given.

    Raises InvalidCurveError if n is unknown and the field is too large for counting.
    """
    if curve.n is None:
        order = _order(curve)
        n = max(_prime_factors(order)) if curve.generator is None else _generators_order(curve, order)
        curve = dataclasses.replace(curve, n=n, cofactor=order // n)
    if curve.generator is None:
        curve = dataclasses.replace(curve, generator=next(_elements_of_order_n(curve)))
    return load_curve(curve)


def _order(curve: Curve) -> int:
    if curve.field_bits > (limit := MAX_GROUP_BITS // curve.family.genus):
        raise InvalidCurveError(
            f"{curve.name} has no n, and its field of {curve.field_bits} bits is too large to count in: "
            f"the limit is {limit} bits for a {curve.family.title} curve; give its n and cofactor"
        )
    if (order := reference.group_of(curve).count()) == 1:
        raise InvalidCurveError(f"the group of {curve.name} holds only the identity; change a coefficient")
    return order


def _prime_factors(number: int) -> Iterator[int]:
    """Each as often as it divides."""
    for factor in range(2, math.isqrt(number) + 1):
        while number % factor == 0:
            yield factor
            number //= factor
    if number > 1:
        yield number


def _generators_order(curve: Curve, order: int) -> int:
    for prime in _prime_factors(order):
        if reference.scalar_mult(curve, prime, curve.generator) == reference.identity(curve):
            return prime
    raise InvalidCurveError(
        f"the order of {curve.name}'s generator is not prime; leave the generator out, and one will be found"
    )


def _elements_of_order_n(curve: Curve) -> Iterator[Element]:
    """In the order of the elements that they are multiples of, so that a file always gives the same generator."""
    assert curve.n and curve.cofactor
    group, rest = reference.group_of(curve), curve.cofactor
    while rest % curve.n == 0:
        rest //= curve.n
    for element in group.elements():
        multiple = group.scalar_mult(rest, element)  # whose order is a power of n
        while multiple != group.identity:
            last, multiple = multiple, group.scalar_mult(curve.n, multiple)
            if multiple == group.identity:
                yield last
