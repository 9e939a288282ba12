"""Draws a trace: all of it, a close-up with its phases, and the mean of each phase."""

import itertools

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from litecurve.palette import BASELINE, INK, OTHERS, PHASES
from litecurve_lab.figures import render

from .trace import Trace

_MOST_POINTS = 800
_CLOSE_UP_BITS = 4


def plot_trace(trace: Trace, title: str, bits: int, form: str) -> bytes:
    cycles = len(trace.phase)
    heights = (2.6, 2.6, 0.2, 0.5 + 0.2 * len(trace.phases))
    figure = Figure(figsize=(11, sum(heights) + 2), layout="constrained")
    whole, close_up, strip, means = figure.subplots(4, height_ratios=heights)
    figure.suptitle(f"{title}\nToggles with no glitches and no clock tree", parse_math=False)

    span = max(1, cycles * _CLOSE_UP_BITS // max(bits, 2 * _CLOSE_UP_BITS))
    start = (cycles - span) // 2
    framed = dict(zip(np.unique(trace.phase[start : start + span]).tolist(), itertools.cycle(PHASES)))
    colours = [framed.get(index, BASELINE) for index in range(len(trace.phases))]
    _stack(whole, trace, 0, cycles, "The whole request")
    whole.axvspan(start, start + span, fill=False, edgecolor=INK)
    whole.set_xlabel("Cycle")
    figure.legend(loc="outside right upper", title="Part", reverse=True, frameon=False)
    _stack(close_up, trace, start, start + span, "The framed cycles")
    close_up.tick_params(labelbottom=False)

    shades = to_rgba_array(colours)[trace.phase[np.newaxis, start : start + span]]
    strip.imshow(shades, aspect="auto", interpolation="nearest", extent=(start, start + span, 0, 1))
    strip.set(yticks=[0.5], yticklabels=["Phase"], xlabel="Cycle")
    strip.xaxis.set_major_formatter("{x:,.0f}")
    _phase_means(means, trace, colours)
    return render(figure, form)


def _stack(axes: Axes, trace: Trace, start: int, end: int, title: str) -> None:
    width = -(-(end - start) // _MOST_POINTS)
    edges = np.append(np.arange(start, end, width), end)
    sums = np.add.reduceat(trace.toggles[start:end], edges[:-1] - start, dtype=np.int64)
    means = sums / np.diff(edges)[:, np.newaxis]
    labels = trace.parts if start == 0 and end == len(trace.phase) else ()
    axes.stackplot(
        edges, np.vstack([means, means[-1:]]).T, labels=labels, colors=OTHERS, step="post", linewidth=0
    )
    axes.set(xlim=(start, end), ylabel="Toggles a cycle")
    axes.set_title(
        title + (f", in means of {width:,} cycles" if width > 1 else ""), loc="left", size="medium"
    )
    axes.xaxis.set_major_formatter("{x:,.0f}")


def _phase_means(axes: Axes, trace: Trace, colours: list[str]) -> None:
    means = np.bincount(trace.phase, trace.toggles.sum(axis=1)) / np.bincount(trace.phase)
    axes.barh(trace.phases, means, color=colours)
    axes.set(ylim=(len(means) - 0.4, -0.6), xlabel="Toggles a cycle, by phase")
