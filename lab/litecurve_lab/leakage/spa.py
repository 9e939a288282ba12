"""Simple power analysis: reads a variable-time method's digits off one simulated trace."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from litecurve import load_curve
from litecurve.palette import ACTIVITY, INK, LEAK
from litecurve_boards.sim.recorder import recording
from litecurve_lab.power.trace import trace_scalar_mult

PROFILE, CURVE = "hecc-binary", "g2-b83"
METHODS = ("naf-affine", "window")
_PLATEAU = (0.15, 0.5)  # an inversion's toggles, as a share of a product's
_PLATEAU_CYCLES, _SMOOTHING_CYCLES = 40, 9
_LONG_GAP = 1.1

Toggles = NDArray[np.int64]


def traces(k: int) -> dict[str, Toggles]:
    """By method."""
    curve = load_curve(CURVE)
    with recording(PROFILE) as recorder:
        found = {m: trace_scalar_mult(recorder, PROFILE, curve, k, m, k.bit_length()) for m in METHODS}
    return {method: trace.toggles.sum(axis=1, dtype=np.int64) for method, trace in found.items()}


def inversions(toggles: Toggles) -> NDArray[np.intp]:
    """The cycle in which each ends. A doubling and an addition have one each."""
    smooth = np.median(sliding_window_view(toggles, _SMOOTHING_CYCLES), axis=1)
    share = smooth / np.percentile(toggles, 95)
    is_level = (share > _PLATEAU[0]) & (share < _PLATEAU[1])
    lasts = np.convolve(is_level, np.ones(_PLATEAU_CYCLES, int), "valid") == _PLATEAU_CYCLES
    return np.flatnonzero(lasts[:-1] & ~lasts[1:]) + _PLATEAU_CYCLES


def read_digits(toggles: Toggles) -> dict[int, bool]:
    """For the cycle of each doubling, whether its digit is non-zero: an addition lengthens two gaps in a row."""
    ends = inversions(toggles)
    gaps = np.diff(ends)
    digits, was_addition = {int(ends[0]): False}, False
    for end, gap in zip(ends[1:], gaps, strict=True):
        was_addition = bool(gap > _LONG_GAP * gaps.min()) and not was_addition
        digits[max(digits) if was_addition else int(end)] = was_addition
    return digits


def non_adjacent_form(k: int) -> list[int]:
    """From the top digit down."""
    digits = []
    while k:
        digits.append(2 - k % 4 if k % 2 else 0)
        k = (k - digits[-1]) // 2
    return digits[::-1]


def plot(by_scalar: Mapping[int, Mapping[str, Toggles]]) -> Figure:
    figure = Figure((9, 1.7 * len(METHODS) * len(by_scalar)), layout="constrained")
    rows = iter(figure.subplots(len(METHODS) * len(by_scalar), sharex=True, sharey=True))
    for method in METHODS:
        for k, found in by_scalar.items():
            axes, title = next(rows), f"{method}, k = {k:#x}"
            axes.plot(found[method], linewidth=0.4, color=ACTIVITY)
            if method == METHODS[0]:
                title += (
                    f", whose digits after the leading 1 are {' '.join(map(str, non_adjacent_form(k)[1:]))}"
                )
                for cycle, is_set in read_digits(found[method]).items():
                    text, colour = ("±1", LEAK) if is_set else ("0", INK)
                    axes.text(
                        cycle, 1.03 * found[method].max(), text, color=colour, ha="center", size="small"
                    )
            axes.set_title(title, loc="left", size="medium")
            axes.set(ylabel="Toggles", ymargin=0.15)
    axes.set_xlabel("Cycle. The digits over a trace are read from that trace alone.")
    return figure
