"""Textbook arithmetic that shares nothing with the device, for vetting curves and checking answers.

It takes variable time, so it must never see a real private key.
"""

import random

from litecurve.curves.arithmetic.group import Group
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element


def group_of(curve: Curve) -> Group[Element]:
    return curve.family.arithmetic(curve)


def scalar_mult(curve: Curve, k: int, element: Element) -> Element:
    """[k]element, for any int k. On X25519 nothing is clamped or masked, and infinity gives 0."""
    return group_of(curve).scalar_mult(k, element)


def add(curve: Curve, a: Element, b: Element) -> Element:
    return group_of(curve).add(a, b)


def negate(curve: Curve, a: Element) -> Element:
    return group_of(curve).negate(a)


def identity(curve: Curve) -> Element:
    return group_of(curve).identity


def contains(curve: Curve, element: Element) -> bool:
    """Whether `element` is well formed, reduced and in the whole group (on X25519, or in the twist's)."""
    return group_of(curve).contains(element)


def random_element(curve: Curve, rng: random.Random) -> Element:
    """A uniform draw from the whole group, identity included (on X25519, from the field)."""
    return group_of(curve).random_element(rng)
