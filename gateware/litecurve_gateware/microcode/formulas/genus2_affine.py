"""The frequent case in affine coordinates, in any characteristic, with one inversion (Lange, 2005)."""

from typing import NamedTuple

from ..field import Condition, Element
from .genus2 import Curve, Mumford, Quotient, chord, divide, negative, reduce, tangent


class Affine(NamedTuple):
    d: Mumford
    special: Condition  # an inversion of zero lies behind it


def negate(p: Affine, curve: Curve) -> Affine:
    return p._replace(d=negative(p.d, curve))


def double(p: Affine, curve: Curve) -> Affine:
    """Costs I + 22M + 4S."""
    d, zero, (h1, h0) = p.d, 0 * curve.h, curve.h_modulo(p.d.u1, p.d.u0)
    return _sum(divide(tangent(d, curve), (2 * d.v1 + h1, 2 * d.v0 + h0), d), p, zero, zero, curve)


def add(p: Affine, q: Affine, curve: Curve) -> Affine:
    """Costs I + 21M + 2S, and a product less in characteristic 2."""
    k, z = chord(p.d, q.d)
    line = divide(k, z, p.d)
    return _sum(line, q._replace(special=p.special | q.special), z[0], line.cofactor, curve)


def _sum(line: Quotient, q: Affine, gap: Element, cofactor: Element, curve: Curve) -> Affine:
    """All that can precede the inversion does, so that the phases around it are distinct."""
    d, denominator, square = q.d, line.resultant * line.s1, line.s1**2
    special, vh = q.special | denominator.is_zero(), 2 * d.v1 + curve.h
    inverse = denominator.inverse()
    over_s1, lead = line.resultant * inverse, square * inverse
    w = line.resultant * over_s1
    u1, u0, l1, l0 = reduce(line.s0 * over_s1, w, (d.u1, d.u0), gap, cofactor, vh * w, curve.h2 * w)
    h1, h0 = curve.h_modulo(u1, u0)
    return Affine(Mumford(u1, u0, l1 * lead - d.v1 - h1, l0 * lead - d.v0 - h0), special)
