"""The charts of docs/results.md and docs/papers.md, but for those of the energy studies."""

from collections.abc import Callable, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from litecurve import load_curve
from litecurve.palette import BASELINE, ECC, GRID, HECC, INK, KINDS

from . import comparison, papers, tutorial
from .cycles import curves_of
from .paper_tables import cycles_of, options
from .papers import Case
from .reader import Results
from .routed import soc_of

_WHOLE = StrMethodFormatter("{x:,.0f}")


def _axes(height: float, x: str, y: str = "") -> tuple[Figure, Axes]:
    figure = Figure((7.5, height), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=x, ylabel=y, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color=GRID)
    return figure, axes


def _colour(curve: str) -> str:
    return KINDS[load_curve(curve).family.genus][1]


def _label(axes: Axes, text: str, x: float, y: float, offset: tuple[int, int]) -> None:
    side = "left" if offset[0] > 0 else "right"
    axes.annotate(text, (x, y), offset, textcoords="offset points", fontsize=8, ha=side, va="center")


def _area_against_time(results: Results) -> Figure:
    figure, axes = _axes(
        5, "LUTs of the whole SoC, CPU included", "One scalar multiplication at the profile's clock, ms"
    )
    points = [(paper, case.curve, cycles_of(results, case)) for paper, case in papers.FINAL.items()]
    points += [
        (profile, curve, results.read(f"cycles/{profile}", curve, "scalar_mult"))
        for profile in ("standard", "wide", "fast")  # another maker's LUTs and clocks do not compare
        for curve in ("P-256", "B-163", "g2-p127", "P-384", "B-571")
        if curve in curves_of(profile)
    ]
    points.append(("kummer", "g2-b127", results.read("cycles/kummer", "g2-b127", "scalar_mult")))
    socs = {profile: results.read(soc_of(profile).name) for profile, _, _ in points}
    for profile, curve, cycles in points:
        soc = socs[profile]
        time = cycles / soc["clock_mhz"] / 1000
        axes.plot(soc["luts"], time, "s" if soc["dsps"] else "o", color=_colour(curve))
        workload = papers.FINAL[profile].workload if profile in papers.FINAL else curve
        # `fast` lies just to the right of `standard`, whose B-163 and P-256 all but coincide.
        offset = (-7, {"B-163": 9, "P-256": -9}.get(curve, 0)) if profile == "standard" else (7, 0)
        _label(axes, f"{profile}\n{workload}", soc["luts"], time, offset)
    kinds = [Patch(color=colour, label=name) for name, colour in KINDS.values()]
    shapes = [
        Line2D([], [], marker=marker, linestyle="", color=INK, label=label)
        for marker, label in (("o", "no DSP blocks"), ("s", "with DSP blocks"))
    ]
    axes.legend(handles=[*kinds, *shapes], frameon=False, loc="lower right")
    axes.set(yscale="log", xlim=(0, 1.15 * max(soc["luts"] for soc in socs.values())))
    axes.margins(y=0.12)
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_major_formatter(_WHOLE)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    return figure


def _fan_sweep(results: Results) -> Figure:
    figure, axes = _axes(3.2, "Gate equivalents of the multiplier/inverter", "Cycles of naf-affine")
    cases = [case for case in papers.FAN if case.method == "naf-affine"]
    gates = [results.read(f"gates/{case.profile}", "multiplier/inverter") for case in cases]
    cycles = [cycles_of(results, case) for case in cases]
    axes.plot(gates, cycles, "o-", color=HECC)
    for case, x, y in zip(cases, gates, cycles, strict=True):
        _label(axes, f"w1 = {options(case.profile)[0]}", x, y, (7, 7))
    axes.margins(0.1)
    axes.set_ylim(0, 1.15 * max(cycles))
    axes.xaxis.set_major_formatter(_WHOLE)
    axes.yaxis.set_major_formatter(_WHOLE)
    return figure


def _kim_sweep(results: Results) -> Figure:
    figure, axes = _axes(3.2, "Word, bits", "Cycles x gate equivalents, millions")
    words = [int(options(profile)[0]) for profile in papers.KIM_PRODUCTS]
    costs = [
        results.read(f"operation/{profile}", "interval")
        * results.read(f"gates/{profile}", "multiplier")
        / 1e6
        for profile in papers.KIM_PRODUCTS
    ]
    axes.axvspan(40, 80, color=BASELINE, alpha=0.3, label="least in the paper")
    axes.plot(words, costs, "o-", color=ECC, label="ours")
    axes.set(xscale="log", ylim=(0, None))
    axes.set_xticks(words, map(str, words))
    axes.minorticks_off()
    axes.legend(frameon=False)
    return figure


def _beside(results: Results, cases: Sequence[Case], label: str) -> Figure:
    cases = [case for case in cases if case.published]
    figure, axes = _axes(1 + 0.3 * len(cases), "Cycles of one scalar multiplication")
    rows = range(len(cases))
    axes.barh(
        [row - 0.2 for row in rows],
        [case.published or 0 for case in cases],
        0.4,
        color=BASELINE,
        label="paper",
    )
    axes.barh(
        [row + 0.2 for row in rows],
        [cycles_of(results, case) for case in cases],
        0.4,
        color=_colour(cases[0].curve),
        label="ours",
    )
    axes.set_yticks(
        rows, [label.format(*options(case.profile), method=case.method) for case in cases], fontsize=9
    )
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.grid(axis="y", visible=False)
    axes.xaxis.set_major_formatter(_WHOLE)
    axes.legend(frameon=False)
    return figure


PLOTS: dict[str, Callable[[Results], Figure]] = {
    "area-time": _area_against_time,
    "ecc-or-hecc": comparison.plot,
    "group-law": tutorial.plot,
    "fan-sweep": _fan_sweep,
    "ahmadi-cycles": partial(_beside, cases=papers.AHMADI, label="{0}, {1}"),
    "keller-cycles": partial(_beside, cases=papers.KELLER, label="{method}, digit {0}, divider {1}"),
    "kim-sweep": _kim_sweep,
    "javeed-cycles": partial(_beside, cases=papers.JAVEED, label="{0} bits"),
}
