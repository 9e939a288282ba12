"""What is particular to y^2 + xy = x^5 + f3 x^3 + x^2 + f0."""

from ..field import Condition, Element
from .genus2 import Curve, Mumford
from .genus2_affine import Affine


def double(p: Affine, curve: Curve) -> Affine:
    """Lange and Stevens (2004). Costs I + 5M + 6S."""
    d = p.d
    square, k, denominator = d.u0**2, d.u1**2 + curve.f3, d.v0**2 + curve.f0
    w = denominator.inverse() * square
    z, t = k * w, k + w
    u1, u0 = w**2, (z + d.u1) ** 2 + w
    doubled = Mumford(u1, u0, d.v1**2 + 1 + t * z + w * u1, t * u0 + square)
    return Affine(doubled, p.special | denominator.is_zero())


def halving_obstruction(d: Mumford, is_point: Condition, curve: Curve) -> Element:
    """An element whose trace is zero exactly if the divisor is a double.

    t^2 + t = x^3 + f3 x + 1 is the curve's one unramified double cover in which infinity splits. Summing its
    right side over the divisor's points gives the character of order 2. A point is u = x + u0.
    """
    return is_point.choose(d.u0 * (d.u0**2 + curve.f3) + 1, d.u1 * (d.u1**2 + d.u0 + curve.f3))
