"""The pieces that all genus-2 formulas share, on y^2 + (h2 x^2 + hx + h0) y = x^5 + f3 x^3 + ... + f0.

A divisor is u = x^2 + u1 x + u0 and v = v1 x + v0. Adding p to q follows Harley and Lange (2005): find the
line s with q.v + s q.u = p.v modulo p.u, as a quotient k / z, and reduce the cubic that it gives.

Every formula is homogeneous if x has weight 2 and y has weight 5. So scaling each value by a power of some
number, its weight, moves a problem to an isomorphic curve, and that can stand in for a division.

A family fixes some coefficients at 0 or 1, and the compiler then drops their terms. Costs are for h2 = h0 = 0.
"""

from typing import NamedTuple, cast

from ..field import Condition, Element

Linear = tuple[Element, Element]  # the coefficients of x and of 1
_ZERO = cast(Element, 0)  # formulas also run on plain integers


class Curve(NamedTuple):
    f0: Element
    f1: Element
    f2: Element
    f3: Element
    h: Element
    h0: Element = _ZERO
    h2: Element = _ZERO

    def scaled(self, z: Element) -> "Curve":
        zz = z**2
        f = self.f0 * zz**5, self.f1 * zz**4, self.f2 * zz * zz**2, self.f3 * zz**2
        return Curve(*f, self.h * z**3, self.h0 * (zz * z**3), self.h2 * z)

    def h_at(self, x: Element) -> Element:
        return (self.h2 * x + self.h) * x + self.h0

    def h_modulo(self, u1: Element, u0: Element) -> Linear:
        return self.h - self.h2 * u1, self.h0 - self.h2 * u0


class Mumford(NamedTuple):
    u1: Element
    u0: Element
    v1: Element
    v0: Element

    def scaled(self, z: Element) -> "Mumford":
        return Mumford(self.u1 * z**2, self.u0 * z**4, self.v1 * z**3, self.v0 * (z**2 * z**3))

    def v_at(self, x: Element) -> Element:
        return self.v1 * x + self.v0


class Quotient(NamedTuple):
    """k / z modulo u, which is (s1 x + s0) / resultant. `cofactor` is z0 - z1 u1."""

    s1: Element
    s0: Element
    resultant: Element
    cofactor: Element


def divide(k: Linear, z: Linear, modulo: Mumford) -> Quotient:
    """Costs 8M."""
    (k1, k0), (z1, z0) = k, z
    cofactor, t = z0 - z1 * modulo.u1, z1 * modulo.u0
    return Quotient(k1 * z0 - k0 * z1, k0 * cofactor + k1 * t, z0 * cofactor + z1 * t, cofactor)


def chord(p: Mumford, q: Mumford) -> tuple[Linear, Linear]:
    """The k and z of an addition."""
    return (p.v1 - q.v1, p.v0 - q.v0), (q.u1 - p.u1, q.u0 - p.u0)


def tangent(p: Mumford, curve: Curve, ww: Element | int = 1) -> Linear:
    """The k of a doubling, (f - v^2 - hv) / u modulo u, where f is taken `ww` times. Its z is 2v + h."""
    shared = p.u1**2 + (curve.f3 - curve.h2 * p.v1) - 2 * p.u0
    k1, k0 = (2 * p.u1**2 + shared) * ww, (p.u1 * (2 * p.u0 - shared) + curve.f2) * ww
    return k1, k0 - p.v1 * (p.v1 + curve.h) - curve.h2 * p.v0


def reduce(
    s: Element, w: Element, u: Linear, gap: Element, cofactor: Element, vhw: Element, h2w: Element
) -> tuple[Element, Element, Element, Element]:
    """The sum for the line (x + s) / w: its u, and the l for which its v is l / w - q.v - h. Costs 4M + 2S.

    `u` is q's, `gap` is q.u1 - p.u1, `vhw` is (2 q.v1 + h) w, and `h2w` is h2 w.
    A doubling has no gap and no cofactor.
    """
    u1 = 2 * s + gap - w**2 + h2w
    u0 = s * (s + 2 * gap) + cofactor + vhw + (2 * u[0] - gap) * w**2 + h2w * (s + gap - u[0])
    d1, d0 = u1 - u[0], u0 - u[1]
    return u1, u0, d1 * (s - u1) + d0, s * d0 - d1 * u0


def reduce_scaled(
    line: Quotient, w: Element, q: Mumford, gap: Element, cofactor: Element, curve: Curve
) -> Mumford:
    """The sum without a division: scaled by line.s1, and with v still to be divided by line.resultant * w.

    The v of q comes multiplied by w, and so do line.s1, line.s0 and the curve's h.
    """
    c = line.s1
    cubed = line.resultant * c * c**2
    vw1, vw0, hw1 = q.v1 * cubed, q.v0 * (cubed * c**2), curve.h * cubed
    hw0, hw2 = curve.h0 * (cubed * c**2), curve.h2 * (line.resultant * c)
    s, over_s1, u = line.s0 * c, line.resultant * w, (q.u1 * c**2, q.u0 * c**4)
    u1, u0, l1, l0 = reduce(s, over_s1, u, gap * c**2, cofactor * c**4, 2 * vw1 + hw1, hw2)
    return Mumford(u1, u0, l1 - vw1 - hw1 + hw2 * u1, l0 - vw0 - hw0 + hw2 * u0)


def negative(p: Mumford, curve: Curve) -> Mumford:
    h1, h0 = curve.h_modulo(p.u1, p.u0)
    return p._replace(v1=-p.v1 - h1, v0=-p.v0 - h0)


def contains(p: Mumford, curve: Curve) -> Condition:
    """Whether u divides f - v^2 - hv."""
    k1 = curve.f3 - curve.h2 * p.v1 + p.u1**2 - p.u0
    k0 = curve.f2 - p.v1 * (p.v1 + curve.h) - curve.h2 * p.v0 - p.u1 * (k1 - p.u0)
    linear = curve.f1 - p.v0 * (2 * p.v1 + curve.h) - curve.h0 * p.v1 - p.u1 * k0 - p.u0 * k1
    return linear.is_zero() & (curve.f0 - p.v0 * (p.v0 + curve.h0) - p.u0 * k0).is_zero()


def contains_point(x: Element, y: Element, curve: Curve) -> Condition:
    f = (((x**2 + curve.f3) * x + curve.f2) * x + curve.f1) * x + curve.f0
    return (f - y * (y + curve.h_at(x))).is_zero()
