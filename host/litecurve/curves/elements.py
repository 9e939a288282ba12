"""Group elements, as plain values that know nothing of their curve."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Point:
    """An affine point. The identity is `None` on a Weierstrass curve, and `Point(0, 1)` on Ed25519."""

    x: int
    y: int


@dataclass(frozen=True, init=False)
class Divisor:
    """An element of a genus-2 Jacobian in Mumford's form.

    Both polynomials run from the constant term up. `u` has its leading 1, and `v` is padded with zeros
    to deg(u) entries, so the identity is `Divisor((1,), ())`.
    """

    u: tuple[int, ...]
    v: tuple[int, ...]

    def __init__(self, u: Iterable[int], v: Iterable[int]) -> None:
        u, v = tuple(u), tuple(v)
        weight = max(len(u) - 1, 0)
        # A v that is too long stays so, for whoever checks the element to refuse.
        if not any(v[weight:]):
            v = v[:weight] + (0,) * (weight - len(v))
        object.__setattr__(self, "u", u)
        object.__setattr__(self, "v", v)


# On X25519 an element is the int u.
Element: TypeAlias = Point | Divisor | int | None
