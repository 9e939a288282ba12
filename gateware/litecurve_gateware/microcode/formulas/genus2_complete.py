"""One genus-2 addition that is right for every pair of divisors, in any characteristic and in fixed time.

It computes each of these outcomes, with no inversion, and selects:

- the line k / z exists: the usual sum, or a single point if the line is constant;
- z is zero: the divisors are opposite;
- z shares a root with u: that root is rational, so q splits, and its points are added one at a time.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..field import Condition, Element
from .genus2 import Curve, Mumford, Quotient, chord, divide, negative, reduce_scaled, tangent


class General(NamedTuple):
    """A divisor scaled by z, which is never zero. The point (x, y) is held as (-x, 0, 0, y)."""

    d: Mumford
    z: Element
    below_two: Condition
    is_identity: Condition


class Point(NamedTuple):
    x: Element
    y: Element


AddPoint = Callable[[General, Point, Point, Curve], tuple[General, Point]]


def negate(p: General, curve: Curve) -> General:
    here = curve.scaled(p.z)
    h1, h0 = here.h_modulo(p.d.u1, p.d.u0)
    v1, v0 = p.below_two.choose((p.d.v1, h1 * p.d.u1 - h0 - p.d.v0), negative(p.d, here)[2:])
    return p._replace(d=p.d._replace(v1=v1, v0=v0))


def add_point(p: General, point: Point, spare: Point, curve: Curve) -> tuple[General, Point]:
    """p + point, where p is not the identity and both have the same scale. `spare` follows to the new scale."""
    d, (x, y), here = p.d, point, curve.scaled(p.z)
    u_at = p.below_two.choose(x + d.u1, (x + d.u1) * x + d.u0)
    k1, k0 = tangent(d, here)
    derivative = ((5 * x**2 + 3 * here.f3) * x + 2 * here.f2) * x + here.f1 - (2 * here.h2 * x + here.h) * y
    rise, run = u_at.is_zero().choose(
        (p.below_two.choose(derivative, k1 * x + k0), d.v_at(x) + y + here.h_at(x)), (y - d.v_at(x), u_at)
    )
    cancels = run.is_zero()
    rest = _point(-d.u1 - x, d.v_at(-d.u1 - x))

    # After scaling by `run`, the curve v + s u through all the points has no denominator.
    d, x = d.scaled(run), x * run**2
    there = here.scaled(run)
    slope = rise * run**2
    pair = Mumford(d.u1 - x, -(d.u1 * x), slope, d.v0 + slope * d.u1)
    linear = rise * d.u1 + d.v1
    u1 = -(rise * (rise + there.h2)) - pair.u1
    u0 = there.f3 - rise * (2 * linear + there.h) - there.h2 * linear - d.u0 - pair.u0 - pair.u1 * u1
    h1, h0 = there.h_modulo(u1, u0)
    reduced = Mumford(u1, u0, rise * u1 - linear - h1, rise * (u0 - d.u0) - d.v0 - h0)

    result, z = cancels.choose((rest, p.z), (p.below_two.choose(pair, reduced), p.z * run))
    moved = cancels.choose(spare, Point(spare.x * run**2, spare.y * (run**2 * run**3)))
    return General(result, z, cancels, cancels & p.below_two), moved


def add(p: General, q: General, curve: Curve, add_point: AddPoint = add_point) -> General:
    """Costs about 200 products. `add_point` is a parameter so that a ROM can hold it once."""
    scale = p.z * q.z
    p, q = p._replace(d=p.d.scaled(q.z), z=scale), q._replace(d=q.d.scaled(p.z), z=scale)
    p, q = (p.is_identity | (p.below_two & ~q.is_identity)).choose((q, p), (p, q))  # q is the lighter
    here = curve.scaled(scale)

    k, gap = chord(p.d, q.d)
    same_u = gap[0].is_zero() & gap[1].is_zero()
    h1, h0 = here.h_modulo(p.d.u1, p.d.u0)
    k, z = same_u.choose((tangent(p.d, here), (p.d.v1 + q.d.v1 + h1, p.d.v0 + q.d.v0 + h0)), (k, gap))
    line = divide(k, z, p.d)
    cofactor = same_u.choose(gap[0], line.cofactor)
    is_point = line.s1.is_zero()
    d, factor = is_point.choose(
        (_constant_line_sum(line, p.d, q.d, here), line.resultant),
        (_usual_sum(line, q.d, gap[0], cofactor, here), line.s1 * line.resultant),
    )
    whole = General(d, scale * factor, is_point, p.is_identity)
    opposite = z[0].is_zero() & z[1].is_zero()
    identity = p._replace(below_two=opposite, is_identity=opposite)
    result = q.is_identity.choose(p, opposite.choose(identity, whole))
    splits = ~q.below_two & ~opposite & line.resultant.is_zero()
    is_single = q.below_two & ~q.is_identity

    # The root of z, or of q's own u if q is a single point.
    lead, constant = q.below_two.choose((scale.field.one, q.d.u1), z)
    split, x = q.d.scaled(lead), -(constant * lead)
    other_x = -split.u1 - x
    start = p._replace(d=p.d.scaled(lead), z=scale * lead)
    first, second_point = add_point(
        start, Point(x, split.v_at(x)), Point(other_x, split.v_at(other_x)), curve
    )
    result = is_single.choose(first, result)
    return splits.choose(add_point(first, second_point, second_point, curve)[0], result)


def affine(p: General) -> Mumford:
    """A point comes out as (0, u0, 0, v0), with u = x + u0."""
    d = p.d.scaled(p.z.inverse())
    return swap_layout(d, p.below_two)


def swap_layout(d: Mumford, is_point: Condition) -> Mumford:
    """Moves a point's one coefficient of u between u0, where the ports have it, and u1."""
    u1, u0 = is_point.choose((d.u0, d.u1), (d.u1, d.u0))
    return d._replace(u1=u1, u0=u0)


def _point(x: Element, y: Element) -> Mumford:
    return Mumford(-x, x * 0, x * 0, y)


def _usual_sum(line: Quotient, q: Mumford, gap: Element, cofactor: Element, curve: Curve) -> Mumford:
    """Scaled by s1 times the resultant."""
    d, r = reduce_scaled(line, gap.field.one, q, gap, cofactor, curve), line.resultant
    return Mumford(d.u1 * r**2, d.u0 * r**4, d.v1 * r**2, d.v0 * r**4)


def _constant_line_sum(line: Quotient, p: Mumford, q: Mumford, curve: Curve) -> Mumford:
    """The fifth point on the parabola q.v + s q.u, reflected. Scaled by the resultant."""
    r, s = line.resultant, line.s0
    q, curve = q.scaled(r), curve.scaled(r)
    x = s * (s + curve.h2) + p.u1 * r**2 + q.u1
    return _point(x, -(curve.h_at(x) + q.v_at(x) + s * ((x + q.u1) * x + q.u0)))
