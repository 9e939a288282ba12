"""Keller and Marnane: which method and coordinates take least energy on B-163, at two digit sizes."""

import itertools
from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from litecurve.palette import ECC, lighter
from litecurve_boards.common.markdown import millions
from tools.bench.reader import Results, Row

from .case import Case, a_cycle, case_job, typical_scalar

Choice = tuple[str, int]  # a method, and whether there is a divider

_DIGITS = (1, 16)
_AFFINE = ("binary-affine", "naf-affine", "ladder-affine")
_PROJECTIVE = ("binary-jacobian", "naf-jacobian", "ladder-lopez-dahab")
_CHOICES = (*itertools.product(_AFFINE, [1]), *itertools.product(_PROJECTIVE, [1, 0]))
_BITS = 163

# The paper has its other values only in charts.
_PAPER_LEAST_ENERGY = {1: ("ladder-affine", 1), 16: ("ladder-lopez-dahab", 0)}
_PAPER_LEAST_MILLIJOULES = {1: 0.288, 16: 0.055}
_PAPER_LEAST_POWER = {1: ("ladder-lopez-dahab", 0), 16: ("binary-jacobian", 0)}

_SCALAR = typical_scalar(_BITS - 1)  # the group's order is barely over 2^162
_JOBS = {
    (digit, method, divider): case_job(
        f"ecc-binary,digit={digit},divider={divider}", "B-163", method, _SCALAR, _BITS
    )
    for digit in _DIGITS
    for method, divider in _CHOICES
}
JOBS = tuple(_JOBS.values())


def tables(results: Results) -> dict[str, str]:
    head = "|".join(f"Digit {digit}: million toggles|Rank|A cycle" for digit in _DIGITS)
    findings: list[Callable[[Results], Row]] = [
        *(partial(_least, "energy", _PAPER_LEAST_ENERGY[digit], _energy, digit) for digit in _DIGITS),
        *(partial(_least, "power", _PAPER_LEAST_POWER[digit], a_cycle, digit) for digit in _DIGITS),
        *(_gain_of_the_wide_digit, _wide_digit_saves, _no_divider_is_calmer),
    ]
    return {
        "keller energy": results.table(f"Method|Divider|{head}", _choice, _CHOICES),
        "keller findings": results.table(
            "Finding|Paper|Ours, in toggles", lambda own, finding: finding(own), findings
        ),
    }


def _choice(results: Results, choice: Choice) -> Row:
    method, divider = choice
    cells: list[object] = [f"`{method}`", "yes" if divider else "no"]
    for digit in _DIGITS:
        cases = _cases(results, digit)
        case = cases[choice]
        rank = 1 + sum(_energy(other) < _energy(case) for other in cases.values())
        cells += millions(case["toggles"]), rank, round(a_cycle(case))
    return tuple(cells)


def _least(noun: str, paper: Choice, figure: Callable[[Case], float], digit: int, results: Results) -> Row:
    cases = _cases(results, digit)
    ours = min(cases, key=lambda choice: figure(cases[choice]))
    return f"Least {noun} at digit {digit}", _name(*paper), _name(*ours)


def _gain_of_the_wide_digit(results: Results) -> Row:
    narrow, wide = (_PAPER_LEAST_MILLIJOULES[digit] for digit in _DIGITS)
    our_narrow, our_wide = (min(map(_energy, _cases(results, digit).values())) for digit in _DIGITS)
    paper = f"{narrow / wide:.2f} ({narrow} and {wide} mJ)"
    return "Least energy, digit 1 over digit 16", paper, f"{our_narrow / our_wide:.2f}"


def _wide_digit_saves(results: Results) -> Row:
    narrow, wide = (_cases(results, digit) for digit in _DIGITS)
    saved = [_energy(wide[choice]) < 0.95 * _energy(narrow[choice]) for choice in _CHOICES]
    return "Digit 16 saves energy (ours: over 5%)", "in 8 of 9", f"in {sum(saved)} of {len(saved)}"


def _no_divider_is_calmer(results: Results) -> Row:
    calmer = [
        a_cycle(cases[method, 0]) < a_cycle(cases[method, 1])
        for cases in (_cases(results, digit) for digit in _DIGITS)
        for method in _PROJECTIVE
    ]
    return "No divider means less power", "in 6 of 6", f"in {sum(calmer)} of {len(calmer)}"


def plot(results: Results) -> Figure:
    figure = Figure(figsize=(9, 4), layout="constrained")
    energy, power = figure.subplots(1, 2, sharey=True)
    for offset, digit, colour in zip((-0.2, 0.2), _DIGITS, (lighter(ECC), ECC), strict=True):
        chosen = _cases(results, digit).values()
        places = [place + offset for place in range(len(chosen))]
        energy.barh(
            places, [case["toggles"] / 1e6 for case in chosen], 0.4, color=colour, label=f"digit {digit}"
        )
        power.barh(places, [a_cycle(case) for case in chosen], 0.4, color=colour)
    energy.set_yticks(range(len(_CHOICES)), [_name(*choice).replace("`", "") for choice in _CHOICES])
    energy.invert_yaxis()
    energy.set_xlabel("Million toggles a scalar multiplication")
    power.set_xlabel("Toggles a cycle")
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return figure


def _cases(results: Results, digit: int) -> dict[Choice, Case]:
    return {choice: results.read(_JOBS[digit, *choice].name) for choice in _CHOICES}


def _energy(case: Case) -> float:
    return float(case["toggles"])


def _name(method: str, divider: int) -> str:
    return f"`{method}`" + ("" if divider else ", no divider")
