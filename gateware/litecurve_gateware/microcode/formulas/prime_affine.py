"""Affine ladder steps on y^2 = x^3 + ax + b, right for every pair of distinct points.

A step ends with a slope, and the next one finds the point from it. The doubling then needs only one of the two
y coordinates before its division, and the other is found meanwhile. So a bit waits for a division and two
products, where Javeed and Wang's waits for three.
"""

from typing import NamedTuple

from ..field import Condition, Element


class Point(NamedTuple):
    x: Element
    y: Element
    is_infinite: Condition


class Line(NamedTuple):
    """A line through (x, y) and a second point. `x_sum` is the sum of their x. It stands for their sum."""

    slope: Element
    x: Element
    y: Element
    x_sum: Element
    is_infinite: Condition


def level(p: Point) -> Line:
    """A line that stands for p itself."""
    return Line(0 * p.x, p.x, -p.y, -p.x, p.is_infinite)


def point(line: Line) -> Point:
    """Costs M + S."""
    x = line.slope**2 - line.x_sum
    return Point(x, line.slope * (line.x - x) - line.y, line.is_infinite)


def double(line: Line, a: Element) -> Line:
    """Tangent rule. Costs D + S, beside `point`."""
    p = point(line)
    slope = (2 * p.x**2 + (p.x**2 + a)) / (2 * p.y)
    return Line(slope, p.x, p.y, 2 * p.x, p.is_infinite | p.y.is_zero())


def add(first: Line, second: Line) -> Line:
    """Chord rule. Costs I + M, beside `point`: the inversion starts before the y coordinates are known."""
    p, q = point(first), point(second)
    run, one_is_infinite = q.x - p.x, p.is_infinite | q.is_infinite
    chord = Line(q.y - p.y, p.x, p.y, p.x + q.x, run.is_zero())
    line = one_is_infinite.choose(level(p.is_infinite.choose(q, p)), chord)
    return line._replace(slope=line.slope * run.inverse())
