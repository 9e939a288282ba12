"""The Kummer surface of y^2 + xy = x^5 + f3 x^3 + x^2 + f0, on which a divisor and its negative are one point.

The surface is Flynn's, in characteristic 2 (Duquesne, 2010). The formulas were interpolated from Cantor's law.
With b^2 = f0, a divisor is (1 : u1 : u0 : k), and s = p + q and d = p - q satisfy

    s1 d1 = (p1 q4 + p2 q3 + p3 q2 + p4 q1)^2        s1 d2 + s2 d1 = (p1 q3 + p3 q1)^2
    s3 d3 = (p3 q4 + p4 q3 + b p1 q2 + b p2 q1)^2    s3 d4 + s4 d3 = (p3 q3 + b p1 q1)^2
    2p = ((p1 p4 + p2 p3)^2 : (p1 p3)^2 : (p3^2 + b p1^2)^2 : (p4^2 + b p2^2 + f3 (p3^2 + b p1^2))^2)

A `Point` keeps its first two coordinates multiplied by c, the fourth root of f0, which takes b out of all of them.
"""

from typing import NamedTuple

from ..field import Condition, Element
from .genus2 import Mumford


class Surface(NamedTuple):
    f3: Element
    c: Element


class Point(NamedTuple):
    """(x1 : x2 : x3 : x4) = (c : c u1 : u0 : k), kept with the two sums that the formulas want.

    A lone point is (0 : c : u0 : u0^2), and the identity is (0 : 0 : 0 : 1).
    """

    x1: Element
    x2: Element
    x13: Element  # x1 + x3
    x24: Element  # x2 + x4


class Difference(NamedTuple):
    """What an addition needs of p - q: u1, c / u0 and c k / u0^2."""

    u1: Element
    scale: Element
    ratio: Element


def point(x1: Element, x2: Element, x3: Element, x4: Element) -> Point:
    return Point(x1, x2, x1 + x3, x2 + x4)


def identity(scale: Element) -> Point:
    return point(0 * scale, 0 * scale, 0 * scale, scale)


def embed(d: Mumford, surface: Surface, scale: Element) -> tuple[Point, Difference]:
    """For weight 2 and u0 other than 0. Costs I + 8M + 2S."""
    k, first, over = _k(d, surface), surface.c * scale, d.u0.inverse()
    difference = Difference(d.u1, surface.c * over, k * over * (surface.c * over))
    return point(first, first * d.u1, scale * d.u0, scale * k), difference


def double(p: Point, surface: Surface) -> Point:
    """Right for every point. Costs 6M + 6S."""
    low, high = p.x13**2, p.x24**2
    x1, x2 = (p.x2 * p.x13 + p.x1 * p.x24) ** 2, (p.x1 * (p.x1 + p.x13)) ** 2
    return point(x1, x2, surface.c * low**2, surface.c * (surface.f3 * low + high) ** 2)


def add(p: Point, q: Point, difference: Difference) -> Point:
    """Right for every pair with this difference. Costs 12M + 4S.

    The four bilinear forms are one product in F[g, e] / (g^2 + 1, e^2), which takes 8M.
    """
    first = p.x1 * q.x1
    odd, even = p.x13 * q.x13, p.x24 * q.x24
    d = (p.x1 + p.x13) * (q.x1 + q.x13) + first
    n, t, m = p.x2 * q.x13, (p.x1 + p.x24) * (q.x1 + q.x24), p.x13 * q.x2
    shared = first + n + m + t  # t comes last, as x24 is the last that a ladder step finds
    a, b, c = shared + even, odd + d, ((p.x13 + p.x24) * (q.x13 + q.x24) + odd) + shared
    x1, x2 = a**2, difference.u1 * a**2 + b**2
    x24 = difference.ratio * c**2 + (difference.scale * d**2 + x2)
    return Point(x1, x2, difference.scale * c**2 + x1, x24)


def recover(
    p: Mumford, q: Point, r: Point, surface: Surface, at_once: bool = False
) -> tuple[Mumford, Condition]:
    """The divisor q, given r = p + q, and whether the answer is void. Costs 2I + 18M + 7S.

    The surface gives v0 and v1^2 + v1. Adding p to q makes r.u1 = p.u1 + q.u1 + (resultant / s1)^2, where
    s1 = (p.v1 + v1) z0 + (p.v0 + v0) z1, and that gives v1^2. So the answer lies on the curve only if q is on the
    surface and r fits it. It is void if q has weight below 2, or shares u0 or a root with p without being p or -p.

    If `at_once`, the second inversion does not wait for the first, which costs 6M + 2S more.
    """
    over = q.x1.inverse()
    u1, u0, k = q.x2 * over, (q.x1 + q.x13) * (surface.c * over), (q.x2 + q.x24) * (surface.c * over)
    v0 = u1 * k + u0 * (u0 + surface.f3)
    z1, z0 = u1 + p.u1, u0 + p.u0
    resultant = z0 * (z0 + z1 * p.u1) + z1**2 * p.u0
    gap = r.x2 + z1 * r.x1
    denominator = gap * z0**2
    numerator = resultant**2 * r.x1 + ((p.v0 + v0) * z1) ** 2 * gap
    if at_once:
        scaled_gap = r.x2 * q.x1 + (q.x2 + p.u1 * q.x1) * r.x1
        scaled_z0 = surface.c * (q.x1 + q.x13) + p.u0 * q.x1
        square = numerator * (q.x1 * q.x1**2) * (scaled_gap * scaled_z0**2).inverse() + p.v1**2
    else:
        square = numerator * denominator.inverse() + p.v1**2
    v1 = square + k + 1 + u1 * (u1**2 + u0 + surface.f3)

    is_p_or_negative = z1.is_zero() & z0.is_zero() & (k + _k(p, surface)).is_zero()
    is_negative = r.x1.is_zero() & r.x2.is_zero()
    v1 = is_p_or_negative.choose(is_negative.choose(p.v1 + 1, p.v1), v1)
    return Mumford(u1, u0, v1, v0), (is_p_or_negative.choose(p.u0, denominator) * over).is_zero()


def _k(d: Mumford, surface: Surface) -> Element:
    return d.u1 * (d.u1**2 + d.u0 + surface.f3) + d.v1**2 + d.v1 + 1
