"""ECC beside genus 2 in speed, area and switching activity: the tables and the chart of docs/ecc-or-hecc.md."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from litecurve import load_curve
from litecurve.link.simulation import ScalarMultOptions
from litecurve.palette import KINDS
from litecurve_boards.common.markdown import millions, ratio
from litecurve_boards.common.tools import digest
from litecurve_gateware.profiles import PROFILES
from litecurve_lab.power.report import report

from . import identity
from .choices import CHOICES
from .cycles import curves_of
from .job import Figures, Job
from .reader import Results, Row
from .routed import soc_of

Bar = tuple[str, str, float, str]  # a curve, what it runs on, the length, and what follows that number

# At each level, the elliptic curve whose toggles the others are divided by comes first.
_LEVELS = (
    ("B-163", "secp160r1", "g2-b83", "g2-p81"),
    ("P-224", "g2-b113"),
    ("P-256", "X25519", "brainpoolP256r1", "g2-b127", "g2-gs127", "g2-p127"),
)
_SOCS = (("fast", "P-256"), ("fast", "g2-gs127"), ("wide", "B-283"), ("kummer", "g2-b127"))
_CORES = (
    *("standard,families=prime+x25519", "standard,families=genus2-prime", "standard,families=genus2-binary"),
    *("small-prime,families=prime", "small"),
)
# A profile, a curve, and the curve on `standard` that it is divided by.
_TOGGLE_RUNS = (
    *(("standard", curve, level[0]) for level in _LEVELS for curve in level),
    ("kummer", "g2-b127", "P-256"),
)


def _toggles_job(profile: str, curve: str) -> Job:
    """It counts what `litecurve -d sim:PROFILE power CURVE` does."""

    def measure() -> Figures:
        totals = report(profile, ScalarMultOptions(load_curve(curve))).trace.totals()
        return {key: totals[key] for key in ("cycles", "toggles")}

    name = f"toggles/{profile}/{curve}"
    return Job(name, lambda: digest(identity.toggles(profile), identity.curves(curve)), measure)


JOBS = tuple(_toggles_job(profile, curve) for profile, curve, _ in _TOGGLE_RUNS)


def tables(results: Results) -> dict[str, str]:
    return {
        "compared speed": results.table(
            "Curve|Kind|Security, bits|Field, bits|Multiplication, cycles|Ratio|Exchange, cycles|Ratio",
            _speed,
            (curve for level in _LEVELS for curve in level),
        ),
        "compared builds": results.table("Curve|Kind|Profile|Chip|LUTs|DSPs|Time", _soc, _SOCS),
        "compared area": results.table(
            "Curve|Kind|Core|LUTs|DSPs|Block RAMs|Multiplication, cycles", _core, _CORES
        ),
        "compared toggles": results.table(
            "Curve|Kind|Security, bits|Profile|Toggles a cycle|Toggles, millions|Ratio",
            _toggles,
            _TOGGLE_RUNS,
        ),
    }


def _kind(curve: str) -> tuple[str, str]:
    return KINDS[load_curve(curve).family.genus]


def _speed(results: Results, name: str) -> Row:
    """As in `litecurve compare`, a ratio is to the level's fastest elliptic curve."""
    curve, named = load_curve(name), map(load_curve, curves_of("standard"))
    elliptic = [c.name for c in named if c.family.genus == 1 and c.security_bits == curve.security_bits]
    row: Row = name, _kind(name)[0], curve.security_bits, curve.field_bits
    for job, key in (("cycles/standard", "scalar_mult"), ("totals/standard", "total")):
        cycles = results.read(job, name, key)
        row += cycles, ratio(cycles, min(results.read(job, each, key) for each in elliptic))
    return row


def _milliseconds(results: Results, profile: str, curve: str) -> float:
    return float(results.read(f"cycles/{profile}", curve, "scalar_mult") / PROFILES[profile].clock_mhz / 1000)


def _soc(results: Results, run: tuple[str, str]) -> Row:
    profile, curve = run
    soc, time = results.read(soc_of(profile).name), _milliseconds(results, profile, curve)
    return curve, _kind(curve)[0], f"`{profile}`", soc["fpga"], soc["luts"], soc["dsps"], f"{time:.2f} ms"


def _core(results: Results, profile: str) -> Row:
    core, curve = results.read(f"area/{profile}"), CHOICES[profile]
    cycles = results.read(f"choice/{profile}", "scalar_mult")
    return curve, _kind(curve)[0], f"`{profile}`", core["luts"], core["dsps"], core["brams"], cycles


def _toggles(results: Results, run: tuple[str, str, str]) -> Row:
    profile, curve, first = run
    cycles, toggles = (results.read(f"toggles/{profile}/{curve}", key) for key in ("cycles", "toggles"))
    facts = curve, _kind(curve)[0], load_curve(curve).security_bits, f"`{profile}`"
    unit = results.read(f"toggles/standard/{first}", "toggles")
    return *facts, round(toggles / cycles), millions(toggles), ratio(toggles, unit)


def plot(results: Results) -> Figure:
    runs = [*(("standard", curve) for curve in _LEVELS[-1]), *_SOCS]
    times = [(curve, profile, _milliseconds(results, profile, curve), "") for profile, curve in runs]
    cores = {profile: results.read(f"area/{profile}") for profile in _CORES}
    areas = [
        (CHOICES[profile], profile.partition(",")[0], core["luts"], f" and {core['dsps']} DSPs")
        for profile, core in cores.items()
    ]
    toggles = [
        (curve, profile, results.read(f"toggles/{profile}/{curve}", "toggles") / 1e6, "")
        for profile, curve, _ in _TOGGLE_RUNS
        if curve in _LEVELS[-1]
    ]
    figure = Figure((7.5, 7.8), layout="constrained")
    speed, area, activity = figure.subplots(3, height_ratios=[len(times), len(areas), len(toggles)])
    _bars(speed, "One multiplication at 128 bits of security, ms", _rising(times), ".2f")
    _bars(area, "LUTs of a core for that family alone, at 128 bits", areas, ",")
    _bars(activity, "Millions of toggles in a multiplication, at 128 bits", _rising(toggles), ",.0f")
    kinds = [Patch(color=colour, label=name) for name, colour in KINDS.values()]
    speed.legend(handles=kinds, frameon=False, loc="upper right")
    return figure


def _rising(bars: Sequence[Bar]) -> list[Bar]:
    return sorted(bars, key=lambda bar: bar[2])


def _bars(axes: Axes, title: str, bars: Sequence[Bar], spelling: str) -> None:
    curves, _, lengths, _ = zip(*bars, strict=True)
    drawn = axes.barh(range(len(bars)), lengths, color=[_kind(curve)[1] for curve in curves])
    axes.bar_label(drawn, [f"{length:{spelling}}{more}" for *_, length, more in bars], padding=3, size=8)
    axes.set_yticks(range(len(bars)), [f"{curve}, {build}" for curve, build, *_ in bars], size=9)
    axes.set(xticks=[], xlim=(0, 1.3 * max(lengths)), ylim=(len(bars) - 0.4, -0.6))
    axes.set_title(title, loc="left", size="medium")
    axes.spines[["top", "right", "bottom"]].set_visible(False)
