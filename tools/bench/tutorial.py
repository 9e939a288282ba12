"""The picture and the microcode of docs/tutorial.md."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial

from litecurve.palette import HECC, INK, OTHERS, lighter
from litecurve_gateware.compiler.listing import listing
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES

Points = Sequence[tuple[float, float]]

_F, _P = (3, 4, 0, -5, 0, 1), 19
_POINTS = ((4, 1), (6, 15), (9, 1), (15, 9))  # the two of a, and then the two of b
_REAL_POINTS = ((-1.4, -1), (-0.8, -1), (0.1, 1), (0.7, 1))  # each x, with the sign of its y
_CURVE, _CUBIC, _A, _B, _SUM = lighter(HECC), INK, *OTHERS[:3]


def tables() -> dict[str, str]:
    lines = listing(compile_rom(PROFILES["standard"]), "prime genus2 add").splitlines()
    return {
        "tutorial listing": "\n".join(["```", *(line for line in lines if " divide: " in line), "```", ""])
    }


def _finite_cubic() -> list[int]:
    """Its value at each x of the toy field, by Lagrange's interpolation."""

    def basis(x: int, own: int) -> int:
        return math.prod((x - other) * pow(own - other, -1, _P) for other, _ in _POINTS if other != own)

    return [sum(y * basis(x, own) for own, y in _POINTS) % _P for x in range(_P)]


def plot(_: object) -> Figure:
    figure = Figure((9, 4.6), layout="constrained")
    real, finite = figure.subplots(1, 2)
    _over_the_reals(real)
    _over_the_toy_field(finite)
    figure.legend(*real.get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False)
    return figure


def _over_the_reals(axes: Axes) -> None:
    f = Polynomial(_F)
    given = [(x, sign * math.sqrt(f(x))) for x, sign in _REAL_POINTS]
    cubic = Polynomial.fit([x for x, _ in given], [y for _, y in given], 3).convert()
    further = (cubic**2 - f) // Polynomial.fromroots([x for x, _ in given])
    left, right, branch = sorted(root.real for root in map(complex, f.roots()) if abs(root.imag) < 1e-9)
    turn = np.linspace(0, 2 * np.pi, 241)  # the points crowd where the curve is steep
    for xs, label in (
        (left + (right - left) * (1 - np.cos(turn)) / 2, "the curve"),
        (branch + 0.45 * (turn / np.pi - 1) ** 2, None),
    ):
        axes.plot(xs, np.sign(np.pi - turn) * np.sqrt(abs(f(xs))), color=_CURVE, linewidth=2, label=label)
    xs = np.linspace(-2.4, 1.7, 121)
    axes.plot(xs, cubic(xs), color=_CUBIC, linewidth=1, label="the cubic")
    _construction(axes, given, [(x, cubic(x)) for x in further.roots().real], 0)
    axes.set(title="Over the real numbers", xlabel="x", ylabel="y", ylim=(-3.2, 3.2))


def _over_the_toy_field(axes: Axes) -> None:
    f, cubic = Polynomial(_F), _finite_cubic()
    curve = [(x, y) for x in range(_P) for y in range(_P) if (y * y - round(f(x))) % _P == 0]
    axes.plot(*np.transpose(curve), "o", color=_CURVE)
    axes.plot(range(_P), cubic, "+", color=_CUBIC, markersize=11, markeredgewidth=0.8)
    _construction(axes, _POINTS, [(x, y) for x, y in curve if y == cubic[x] and (x, y) not in _POINTS], _P)
    axes.set(title=f"Modulo {_P}, where + marks the cubic", xlabel="x")
    axes.set(xticks=range(0, _P, 2), yticks=range(0, _P, 2))


def _construction(axes: Axes, given: Points, further: Points, modulus: int) -> None:
    mirrored = [(x, modulus - y) for x, y in further]
    for points, label, edge, face in (
        (given[:2], "a", _A, _A),
        (given[2:], "b", _B, _B),
        (further, "-(a + b)", _SUM, "white"),
        (mirrored, "a + b", _SUM, _SUM),
    ):
        axes.plot(*np.transpose(points), "o", color=edge, markerfacecolor=face, markersize=8, label=label)
    arrow = {"arrowstyle": "->", "color": _SUM, "shrinkA": 6, "shrinkB": 6}
    for start, end in zip(further, mirrored, strict=True):
        axes.annotate("", end, start, arrowprops=arrow)
    axes.spines[["top", "right"]].set_visible(False)
