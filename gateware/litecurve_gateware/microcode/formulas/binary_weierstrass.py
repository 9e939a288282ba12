"""The frequent case on y^2 + xy = x^3 + ax^2 + b, in the two coordinate systems that Keller compares."""

from typing import NamedTuple

from ..field import Condition, Element


class Affine(NamedTuple):
    x: Element
    y: Element
    special: Condition  # a division by zero lies behind it


class Jacobian(NamedTuple):
    """The point (x / z^2, y / z^3). A special case leaves z zero, and it then stays so."""

    x: Element
    y: Element
    z: Element


def contains(x: Element, y: Element, a: Element, b: Element) -> Condition:
    return (y * (y + x) + x**2 * (x + a) + b).is_zero()


def negate(p: Affine) -> Affine:
    return p._replace(y=p.x + p.y)


def double(p: Affine, a: Element) -> Affine:
    """Tangent rule. Costs D + M + S."""
    return _third_point(p, p.x + p.y / p.x, a, p.special | p.x.is_zero())


def add(p: Affine, q: Affine, a: Element) -> Affine:
    """Chord rule. Costs D + M + S."""
    run = p.x + q.x
    return _third_point(p, (p.y + q.y) / run, run + a, p.special | run.is_zero())


def _third_point(p: Affine, slope: Element, offset: Element, special: Condition) -> Affine:
    x = slope**2 + (slope + offset)
    return Affine(x, slope * (p.x + x) + (x + p.y), special)


def double_jacobian(p: Jacobian, b: Element) -> Jacobian:
    """As in IEEE 1363. Costs 5M + 5S."""
    x, z = p.x**4 + b * p.z**8, p.x * p.z**2
    return Jacobian(x, p.x**4 * z + (z + p.x**2 + p.y * p.z) * x, z)


def add_mixed(p: Jacobian, q: Affine, a: Element) -> Jacobian:
    """As in IEEE 1363. Costs 11M + 3S."""
    run, rise = p.x + q.x * p.z**2, p.y + q.y * p.z**3
    z = p.z * run
    x = a * z**2 + run**3 + (rise + z) * rise
    return Jacobian(x, (rise + z) * x + (rise * q.x + z * q.y) * z**2, z)


def affine(p: Jacobian) -> tuple[Element, Element]:
    inverse = p.z.inverse()
    return p.x * inverse**2, p.y * inverse**3
