"""Finds what a toy curve's file leaves out: the group's order by counting, and a generator."""

import dataclasses
import math
import random
from collections.abc import Iterator

from litecurve.curves import reference
from litecurve.curves.arithmetic.group import Group
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Element
from litecurve.curves.orders import order_bounds
from litecurve.errors import InvalidCurveError

MAX_FIELD_BITS = 16  # every x is tried, which takes a few seconds there
_LISTED_BITS = 8  # up to here, every element of a Jacobian can be tried as quickly
_DRAWS = 48  # so many random elements miss a factor of the group's exponent about once in 2^48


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
    if curve.field_bits > MAX_FIELD_BITS:
        raise InvalidCurveError(
            f"{curve.name} has no n, and its field of {curve.field_bits} bits is too large to count in: "
            f"the limit is {MAX_FIELD_BITS} bits; give its n and cofactor"
        )
    group = reference.group_of(curve)
    order, *rivals = _possible_orders(group, *order_bounds(group))
    if rivals and curve.field_bits > _LISTED_BITS:
        raise InvalidCurveError(
            f"the group of {curve.name} is so far from cyclic that its elements leave its order open; "
            "give its n and cofactor"
        )
    if (order := group.count() if rivals else order) == 1:
        raise InvalidCurveError(f"the group of {curve.name} holds only the identity; change a coefficient")
    return order


def _possible_orders(group: Group[Element], low: int, high: int) -> list[int]:
    """Those from `low` to `high` that fit the orders of random elements. Nearly always, one element decides."""
    exponent, rng = 1, random.Random(0)
    for _ in range(_DRAWS):
        multiples = range(low + -low % exponent, high + 1, exponent)
        if len(multiples) == 1:
            return [multiples[0]]
        element = group.random_element(rng)
        if group.scalar_mult(exponent, element) != group.identity:
            exponent = math.lcm(exponent, _element_order(group, element, low, high))
    # The group is a product of at most four cyclic ones.
    return [order for order in range(low + -low % exponent, high + 1, exponent) if exponent**4 % order == 0]


def _element_order(group: Group[Element], element: Element, low: int, high: int) -> int:
    """Shanks's baby and giant steps find a multiple of it, as there is one from `low` to `high`."""
    stride, babies, step = math.isqrt(high - low) + 1, {}, group.identity
    for j in range(stride):
        babies[group.negate(step)], step = j, group.add(step, element)
    order, giant = low, group.scalar_mult(low, element)
    while giant not in babies:
        order, giant = order + stride, group.add(giant, step)
    order += babies[giant]
    for prime in _prime_factors(order):
        if group.scalar_mult(order // prime, element) == group.identity:
            order //= prime
    return order


def _prime_factors(number: int) -> Iterator[int]:
    """Each as often as it divides."""
    factor = 2
    while factor * factor <= number:
        while number % factor == 0:
            yield factor
            number //= factor
        factor += 1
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
