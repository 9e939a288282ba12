"""The chart of `compare`. Matplotlib is optional, so this module loads only when one is asked for."""

import io
from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from litecurve.palette import KINDS

_GAP = 0.6  # between levels, in bars


def draw(results: dict[str, Any], operations: Mapping[str, str], form: str) -> bytes:
    """`operations` has the title of each panel, and `form` is png or svg."""
    spaced = [(index, row) for index, level in enumerate(results["levels"]) for row in level["curves"]]
    places = [place + _GAP * index for place, (index, _) in enumerate(spaced)]
    rows = [row for _, row in spaced]
    figure = Figure((9, 1.8 + 0.26 * places[-1]), layout="constrained")
    panels = figure.subplots(1, len(operations), sharex=True, sharey=True)
    for axes, (operation, title) in zip(panels, operations.items(), strict=True):
        times = [1000 * row[operation]["seconds"] for row in rows]
        bars = axes.barh(places, times, color=[KINDS[row["genus"]][1] for row in rows])
        axes.bar_label(bars, fmt="%.2f", padding=3, size=8)
        axes.set(xlabel=f"{title}, ms")
        axes.margins(x=0.12, y=0.02)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(places, [f"{row['curve']}, level {row['security_bits']}" for row in rows], size=9)
    panels[0].invert_yaxis()
    figure.suptitle(f"Profile {results['profile']} at {results['clock_hz'] / 1e6:g} MHz", parse_math=False)
    kinds = [Patch(color=colour, label=name) for name, colour in KINDS.values()]
    figure.legend(handles=kinds, loc="outside lower center", ncols=len(kinds), frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format=form, dpi=110)
    return picture.getvalue()
