"""The frequent case in odd characteristic, with no inversion, in Hisil and Costello's Jacobian coordinates.

Any other case leaves z or w zero, and they then stay so.
"""

from typing import NamedTuple

from ..field import Condition, Element
from .genus2 import Curve, Mumford, chord, divide, reduce_scaled, tangent


class Jacobian(NamedTuple):
    """A divisor scaled by z, whose v is also multiplied by w."""

    d: Mumford
    z: Element
    w: Element


class Total(NamedTuple):
    """The same, with what a doubling needs first: the coefficients scaled by z, and the square of w."""

    p: Jacobian
    f2: Element
    f3: Element
    ww: Element


def as_total(p: Jacobian, curve: Curve) -> Total:
    scaled = curve.scaled(p.z)
    return Total(p, scaled.f2, scaled.f3, p.w**2)


def jacobian(d: Mumford, scale: Element) -> Jacobian:
    return Jacobian(_scaled(d, scale, scale), scale, scale)


def negate(p: Jacobian) -> Jacobian:
    return p._replace(d=p.d._replace(v1=-p.d.v1, v0=-p.d.v0))


def is_special(total: Total) -> Condition:
    return (total.p.z * total.p.w).is_zero()


def double(total: Total, curve: Curve) -> Total:
    """Costs 35 products."""
    (d, z, w), here, zero = total.p, curve._replace(f2=total.f2, f3=total.f3), curve.h
    line = divide(tangent(d, here, total.ww), (2 * d.v1, 2 * d.v0), d)
    doubled = Jacobian(reduce_scaled(line, w, d, zero, zero, curve), z * line.s1, line.resultant * w)
    there = here.scaled(line.s1)
    return Total(doubled, there.f2, there.f3, doubled.w**2)


def add(total: Total, q: Jacobian, curve: Curve) -> Total:
    """Costs 53 products."""
    p = total.p
    a, b, w = _scaled(p.d, q.z, q.w), _scaled(q.d, p.z, p.w), p.w * q.w
    k, z = chord(a, b)
    line = divide(k, z, a)
    d = reduce_scaled(line, w, b, z[0], line.cofactor, curve)
    return as_total(Jacobian(d, p.z * q.z * line.s1, line.resultant * w), curve)


def affine(p: Jacobian) -> Mumford:
    inverse = (p.z * p.w).inverse()
    return _scaled(p.d, inverse * p.w, inverse * p.z)


def _scaled(d: Mumford, z: Element, w: Element) -> Mumford:
    cubed = z * w * z**2
    return Mumford(d.u1 * z**2, d.u0 * z**4, d.v1 * cubed, d.v0 * (cubed * z**2))
