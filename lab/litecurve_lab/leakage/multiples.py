"""The reference arithmetic's multiples of one element, for checking hundreds of secrets."""

import functools
import itertools
from collections.abc import Callable

from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.errors import UnsupportedError

_DIGIT_BITS = 5


def multiples_of(curve: Curve, element: Element) -> Callable[[int], Element]:
    """[k]element for k >= 0. It keeps each digit's multiples, so a new k needs no doublings."""
    group = reference.group_of(curve)
    try:
        group.add(element, element)
    except UnsupportedError:  # a curve of x coordinates alone, whose ladder is quick anyway
        return functools.cache(lambda k: group.scalar_mult(k, element))

    @functools.cache
    def row(place: int) -> list[Element]:
        """From 0 up to and with the first multiple of the next place."""
        unit = row(place - 1)[-1] if place else element
        return [group.identity, *itertools.accumulate([unit] * 2**_DIGIT_BITS, group.add)]

    @functools.cache
    def multiple(k: int) -> Element:
        digits = ((k >> shift) % 2**_DIGIT_BITS for shift in range(0, k.bit_length(), _DIGIT_BITS))
        terms = (row(place)[digit] for place, digit in enumerate(digits))
        return functools.reduce(group.add, terms, group.identity)

    return multiple
