"""-x^2 + y^2 = 1 + d x^2 y^2, in the extended coordinates of Hisil, Wong, Carter and Dawson (2008).

Where -1 is a square and d is none, as on Ed25519, each formula is right for every input.
"""

from typing import NamedTuple

from ..field import Condition, Element


class Extended(NamedTuple):
    """The point (x / z, y / z), with x y / z = e h. Only an addition needs that product, so it waits until then."""

    x: Element
    y: Element
    z: Element
    e: Element
    h: Element


class Entry(NamedTuple):
    """An affine point as an addition wants it: y + x, y - x and 2 d x y."""

    plus: Element
    minus: Element
    product: Element


class Term(NamedTuple):
    """The same three numbers, over a common denominator."""

    entry: Entry
    z: Element


def contains(x: Element, y: Element, d: Element) -> Condition:
    return (y**2 - x**2 - d * x**2 * y**2 - 1).is_zero()


def has_small_order(x: Element, y: Element) -> Condition:
    """Whether 8 times the point is the identity. Then it, or its double, has a coordinate of zero."""
    return (x * y * (x**2 + y**2)).is_zero()


def extended(x: Element, y: Element, z: Element) -> Extended:
    return Extended(x * z, y * z, z, x * z, y)


def as_term(p: Extended, d: Element) -> Term:
    return Term(Entry(p.y + p.x, p.y - p.x, p.e * p.h * (2 * d)), p.z)


def as_total(q: Term) -> Extended:
    x, y, z = q.entry.plus - q.entry.minus, q.entry.plus + q.entry.minus, 2 * q.z
    return Extended(x * z, y * z, z**2, x, y)


def negate(q: Entry) -> Entry:
    return Entry(q.minus, q.plus, -q.product)


def double(p: Extended) -> Extended:
    """Costs 4M + 3S."""
    xx, yy = p.x**2, p.y**2
    g = yy - xx
    return _from_ratios(2 * p.x * p.y, g, yy + xx, 2 * p.z**2 - g)


def add(p: Extended, q: Term) -> Extended:
    """Costs 8M, or 7M if q's z is 1."""
    a, b = (p.y - p.x) * q.entry.minus, (p.y + p.x) * q.entry.plus
    c, d = p.e * p.h * q.entry.product, 2 * p.z * q.z
    return _from_ratios(b - a, d + c, b + a, d - c)


def affine(p: Extended) -> tuple[Element, Element]:
    inverse = p.z.inverse()
    return p.x * inverse, p.y * inverse


def _from_ratios(e: Element, g: Element, h: Element, f: Element) -> Extended:
    """The point (e / g, h / f)."""
    return Extended(e * f, g * h, f * g, e, h)
