"""Draws which unit is busy when: the whole request, and a close-up in which each instruction is a bar."""

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray

from litecurve.palette import ACTIVITY, INK, lighter
from litecurve_lab.figures import render

_MOST_COLUMNS = 900
_CLOSE_UP_STEPS = 40
_LANES = (0, 0.3, -0.3)  # for the instructions that one pipelined unit holds at once
_SHADES = LinearSegmentedColormap.from_list("busy", ["white", ACTIVITY])


def shares(busy: NDArray[np.bool_], columns: int) -> NDArray[np.float64]:
    """The busy part of each of so many equal spans, or of each cycle if those are fewer."""
    edges = np.linspace(0, len(busy), min(columns, len(busy)) + 1).astype(int)
    return np.asarray(np.add.reduceat(busy, edges[:-1], dtype=np.int64) / np.diff(edges))


def chart(busy: dict[str, NDArray[np.bool_]], summary: dict[str, Any], form: str) -> bytes:
    issued = [row for row in summary["instructions"] if row["unit"] in busy][:_CLOSE_UP_STEPS]
    rows = [row | {"done": row["done"] or row["cycle"]} for row in issued]
    units = [unit for unit in busy if any(row["unit"] == unit for row in rows)]
    heights = 0.6 + 0.28 * len(busy), 0.6 + 0.7 * len(units)
    figure = Figure(figsize=(11, sum(heights) + 1.2), layout="constrained")
    whole, close_up = figure.subplots(2, height_ratios=heights)
    title = "{curve} by {method} on {profile}, {bits}-bit scalar".format(**summary)
    figure.suptitle(title, parse_math=False)
    _whole(whole, busy)
    if rows:
        _close_up(close_up, rows, units)
        whole.axvspan(*close_up.get_xlim(), fill=False, edgecolor=INK, linewidth=1.5)
    close_up.set_visible(bool(rows))
    for axes in (whole, close_up):
        axes.set_xlabel("Cycle")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return render(figure, form)


def _whole(axes: Axes, busy: dict[str, NDArray[np.bool_]]) -> None:
    shades = np.array([shares(cycles, _MOST_COLUMNS) for cycles in busy.values()])
    extent = 0, len(next(iter(busy.values()))), len(busy) - 0.5, -0.5
    axes.imshow(shades, _SHADES, aspect="auto", interpolation="nearest", extent=extent, vmin=0, vmax=1.6)
    axes.set_yticks(range(len(busy)), [f"{unit}, {cycles.mean():.0%}" for unit, cycles in busy.items()])
    axes.hlines(np.arange(len(busy) - 1) + 0.5, *extent[:2], color="white", linewidth=3)
    axes.set_title("The whole request: the darker, the busier", loc="left", size="medium")


def _close_up(axes: Axes, rows: list[dict[str, Any]], units: list[str]) -> None:
    free: dict[str, list[int]] = defaultdict(lambda: [0] * len(_LANES))
    span = max(row["done"] for row in rows) + 1 - rows[0]["cycle"]
    for row in rows:
        lanes, length = free[row["unit"]], row["done"] + 1 - row["cycle"]
        lane = next((lane for lane, end in enumerate(lanes) if end <= row["cycle"]), lanes.index(min(lanes)))
        lanes[lane] = row["done"] + 1
        y = units.index(row["unit"]) + _LANES[lane]
        axes.barh(y, length, 0.27, row["cycle"], color=lighter(ACTIVITY), edgecolor=ACTIVITY, linewidth=0.6)
        label = " ".join(row["instruction"].split()[:2]).rstrip(",")
        if length / span > len(label) / 170:
            axes.text(row["cycle"] + length / 2, y, label, ha="center", va="center", size=7)
    axes.set_yticks(range(len(units)), units)
    axes.set(ylim=(len(units) - 0.5, -0.5), xlim=(rows[0]["cycle"], rows[0]["cycle"] + span))
    axes.set_title("The framed cycles: each instruction from issue to result", loc="left", size="medium")
