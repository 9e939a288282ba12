"""Ahmadi et al.: the inverse, the arrangement of the adder, and power by phase, on an 81-bit genus-2 curve."""

from typing import NamedTuple

from matplotlib.figure import Figure

from litecurve.palette import BASELINE, HECC, lighter
from litecurve_boards.common.markdown import millions
from tools.bench.reader import Results, Row

from .case import Case, a_cycle, case_job, typical_scalar

_BITS = 81
_STEPS = ("before inversion", "convert", "calculation", "halving", "after inversion")
_ORIGINAL, _CHANGED = "adder=separate,inverse=montgomery", "adder=single,inverse=montgomery"
_FERMAT, _COMBINED = "adder=separate,inverse=fermat", "adder=combined,inverse=fermat"


class _Paper(NamedTuple):
    microjoules: float
    microwatts: float


# Tables 1, 2 and 5, and from Table 5 the microwatts in each step of a doubling.
_PAPER = {
    _ORIGINAL: _Paper(6.77, 13.46),
    _CHANGED: _Paper(6.55, 12.76),
    _FERMAT: _Paper(23.5, 11.53),
    _COMBINED: _Paper(27.5, 13.49),
}
_PAPER_STEPS = {_ORIGINAL: (12.54, 9.92, 16.71, 26.22, 12.67), _CHANGED: (12.44, 9.93, 13.92, 17.52, 12.48)}
_TITLES = {_ORIGINAL: "separate", _CHANGED: "single"}
_COMPARISONS = (
    ("Fermat over Montgomery inverse", _FERMAT, _ORIGINAL),
    ("`combined` over `separate`, with Fermat", _COMBINED, _FERMAT),
    ("`single` over `separate`", _CHANGED, _ORIGINAL),
)

_PEAK = "highest over first"

_JOBS = {
    options: case_job(f"hecc-lowpower,{options}", "g2-p81", "always-add-affine", typical_scalar(_BITS), _BITS)
    for options in _PAPER
}
JOBS = tuple(_JOBS.values())


def tables(results: Results) -> dict[str, str]:
    designs = "|".join(f"`{title}`: paper, µW|Ours, toggles a cycle" for title in _TITLES.values())
    return {
        "ahmadi energy": results.table(
            "Options|Paper, µJ|Ours, million toggles|Paper, µW|Ours, toggles a cycle", _energy, _PAPER
        ),
        "ahmadi ratios": results.table(
            "Ratio|Energy, paper|Toggles, ours|Power, paper|Toggles a cycle, ours", _ratios, _COMPARISONS
        ),
        "ahmadi phases": results.table(f"Phase of a doubling|{designs}", _phase, (*_STEPS, _PEAK)),
    }


def _energy(results: Results, options: str) -> Row:
    paper, case = _PAPER[options], _case(results, options)
    return (
        f"`{options}`",
        paper.microjoules,
        millions(case["toggles"]),
        paper.microwatts,
        round(a_cycle(case)),
    )


def _ratios(results: Results, comparison: tuple[str, str, str]) -> Row:
    title, one, other = comparison
    first, second = _case(results, one), _case(results, other)
    return (
        title,
        f"{_PAPER[one].microjoules / _PAPER[other].microjoules:.2f}",
        f"{first['toggles'] / second['toggles']:.2f}",
        f"{_PAPER[one].microwatts / _PAPER[other].microwatts:.2f}",
        f"{a_cycle(first) / a_cycle(second):.2f}",
    )


def _phase(results: Results, step: str) -> Row:
    cells = (
        f"{max(values) / values[0]:.2f}" if step == _PEAK else f"{values[_STEPS.index(step)]:,.{places}f}"
        for options, paper in _PAPER_STEPS.items()
        for values, places in ((paper, 2), (_doubling(results, options), 0))
    )
    return step.capitalize(), *cells


def plot(results: Results) -> Figure:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    theirs, ours = figure.subplots(1, 2, sharey=True)
    for offset, (options, paper) in zip((-0.2, 0.2), _PAPER_STEPS.items(), strict=True):
        places, adder = [place + offset for place in range(len(_STEPS))], f"adder={_TITLES[options]}"
        grey, own = (lighter(colour) if options == _ORIGINAL else colour for colour in (BASELINE, HECC))
        theirs.barh(places, paper, 0.4, color=grey, label=f"paper, {adder}")
        ours.barh(places, _doubling(results, options), 0.4, color=own, label=f"ours, {adder}")
    theirs.set_yticks(range(len(_STEPS)), _STEPS)
    theirs.invert_yaxis()
    theirs.set(xlabel="Paper: µW", ylabel="Phase of a doubling")
    ours.set_xlabel("Ours: toggles a cycle")
    figure.legend(loc="outside upper right", ncols=4, frameon=False)
    return figure


def _case(results: Results, options: str) -> Case:
    return dict(results.read(_JOBS[options].name))


def _doubling(results: Results, options: str) -> tuple[float, ...]:
    phases = _case(results, options)["phases"]
    return tuple(a_cycle(phases[f"double: {step}"]) for step in _STEPS)
