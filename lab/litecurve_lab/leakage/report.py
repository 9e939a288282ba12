"""What `litecurve leakage` prints and writes. The host finds `report` through an entry point."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from litecurve import DeviceError, UnsupportedError, load_curve
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import encode_public
from litecurve.palette import BASELINE, GRID, INK, LEAK
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.seeded_soc import seeded_soc
from litecurve_gateware.profiles import find_profile
from litecurve_lab.figures import render
from litecurve_lab.leakage.t_test import EXCHANGE, SIGNATURE, THRESHOLD, Inputs, Run, inputs_for, run
from litecurve_lab.power.archive import archive, tool_versions

FORMAT = 1
_OFF = "countermeasures=off"
_MOST_POINTS = 1000


@dataclass(frozen=True)
class Report:
    """`runs` has the builds with countermeasures `off` and `on`."""

    profile: str
    seed: int
    inputs: Inputs
    runs: dict[str, Run]

    def _facts(self) -> dict[str, Any]:
        names = {"format": FORMAT, "profile": self.profile, "curve": self.inputs.curve.name}
        names["request"] = self.inputs.request
        return names | {"traces": len(self.inputs.keys), "seed": self.seed, "threshold": THRESHOLD}

    def summary(self) -> dict[str, Any]:
        return (
            self._facts()
            | {"tools": tool_versions()}
            | {name: run.summary() for name, run in self.runs.items()}
        )

    def archive(self) -> bytes:
        inputs = self.inputs
        arrays = self._facts() | {
            "tools": json.dumps(tool_versions()),
            "peer": encode_public(inputs.curve, inputs.peer).hex(),
        }
        arrays |= {"scalars": [f"{k:x}" for _, k in inputs.keys], "is_fixed": inputs.is_fixed}
        for name, found in self.runs.items():
            arrays |= {f"{name}_{key}": values for key, values in vars(found).items()}
        return archive(arrays)

    def plot(self, form: str) -> bytes:
        figure = Figure((9, 5.5), layout="constrained")
        title = "{curve} {request}s on {profile}: a fixed key against random ones, in simulated traces"
        figure.suptitle(title.format(**self._facts()), parse_math=False)
        for axes, (name, found) in zip(figure.subplots(2, sharey=True), self.runs.items(), strict=True):
            _plot_t(axes, found, f"Countermeasures {name}, {len(found.traces):,} traces")
        axes.set_xlabel("Cycle of the core")
        return render(figure, form)


def _plot_t(axes: Axes, found: Run, title: str) -> None:
    """Each stroke spans the least and the greatest t of its cycles."""
    starts = np.arange(0, len(found.t), -(-len(found.t) // _MOST_POINTS))
    low, high = np.minimum.reduceat(found.t, starts), np.maximum.reduceat(found.t, starts)
    colours = np.where(np.logical_or.reduceat(found.leaks, starts), LEAK, BASELINE)
    axes.vlines(
        starts, np.minimum(low, 0), np.maximum(high, 0), colors=list(colours), linewidth=0.8, rasterized=True
    )
    for level in (-THRESHOLD, THRESHOLD):
        axes.axhline(level, color=INK, linestyle=":", linewidth=0.8)
    _label_peak(axes, found)
    axes.set(ylabel=f"t (dotted: ±{THRESHOLD})", xlim=(0, len(found.t)), ymargin=0.12, axisbelow=True)
    axes.grid(axis="y", color=GRID)
    axes.set_title(
        f"{title}: leaking cycles in orange, {found.leaks.sum():,} in all", loc="left", size="medium"
    )
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:,g}")


def _label_peak(axes: Axes, found: Run) -> None:
    cycle = int(np.abs(found.t).argmax())
    t, is_late = found.t[cycle], cycle > len(found.t) / 2
    axes.plot(cycle, t, "o", color=INK, markersize=3, clip_on=False)
    axes.annotate(
        f"peak: t = {t:,.1f}",
        (cycle, t),
        (-5 if is_late else 5, 0),
        textcoords="offset points",
        ha="right" if is_late else "left",
        va="bottom" if t > 0 else "top",
    )


def report(
    profile: str,
    curve: Curve | None,
    traces: int,
    seed: int,
    signs: bool = False,
    traces_off: int | None = None,
) -> Report:
    """`traces_off` gives the unprotected build fewer traces. An archive has no place for that."""
    with seeded_soc(profile, seed) as soc:
        curve = curve or _quickest_curve(soc.device.info().curves, signs)
        soc.device.capabilities.require(curve)
        if signs:
            soc.device.capabilities.require_signing(curve)
    if not find_profile(profile).has_countermeasures:
        raise UnsupportedError(f"`leakage` builds the profile both ways itself; leave out {_OFF}")
    inputs = inputs_for(curve, traces, seed, SIGNATURE if signs else EXCHANGE)
    try:
        runs = {
            "off": run(f"{profile},{_OFF}", inputs.first(traces_off or traces), seed),
            "on": run(profile, inputs, seed),
        }
    except BuildError as error:
        raise DeviceError(f"cannot count the toggles: {str(error).splitlines()[0]}") from None
    return Report(profile, seed, inputs, runs)


def _quickest_curve(names: tuple[str, ...], signs: bool) -> Curve:
    """If none of them signs, the one that it gives is refused for that."""
    if not names:
        raise UnsupportedError("no named curve fits this profile; give a curve file")
    curves = [load_curve(name) for name in names]
    fitting = [curve for curve in curves if curve.family.signs or not signs] or curves
    return min(fitting, key=lambda c: (not c.family.is_binary, c.family.genus, c.field_bits))
