"""ECC beside genus 2 in speed, area and switching activity: the tables and the chart of docs/ecc-or-hecc.md."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from litecurve import load_curve
from litecurve_gateware.profiles import PROFILES

from ..common.markdown import millions, ratio
from .choices import CHOICES
from .reader import Results, Row
from .routed import soc_of

_KINDS = {1: ("ECC", "#1f6fb2"), 2: ("HECC", "#c2571a")}
# At each level, the elliptic curve that the others are divided by comes first.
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
# The runs of the papers' studies that take a whole scalar in constant time: a curve, a multiplier, and the job.
_TOGGLES = (
    ("B-163", "16 bits a cycle", "ecc-binary,digit=16,divider=0/ladder-lopez-dahab"),
    ("B-163", "1 bit a cycle", "ecc-binary,digit=1,divider=0/ladder-lopez-dahab"),
    ("g2-p81", "1 bit a cycle", "hecc-lowpower,adder=single,inverse=montgomery/always-add-affine"),
)


def tables(results: Results) -> dict[str, str]:
    return {
        "compared speed": results.table(
            "Curve|Kind|Security, bits|Field, bits|Multiplication, cycles|Ratio|Exchange, cycles|Ratio",
            _speed,
            ((curve, level[0]) for level in _LEVELS for curve in level),
        ),
        "compared builds": results.table("Curve|Kind|Profile|Chip|LUTs|DSPs|Time", _soc, _SOCS),
        "compared area": results.table("Curve|Kind|Core|LUTs|DSPs|Block RAMs|Time at Fmax", _core, _CORES),
        "compared toggles": results.table(
            "Curve|Kind|Profile|Multiplier|Cycles|Toggles, millions|Toggles a cycle", _toggles, _TOGGLES
        ),
    }


def _kind(curve: str) -> tuple[str, str]:
    return _KINDS[load_curve(curve).family.genus]


def _speed(results: Results, pair: tuple[str, str]) -> Row:
    curve = load_curve(pair[0])
    bare = [results.read("cycles/standard", name, "scalar_mult") for name in pair]
    whole = [results.read("totals/standard", name, "total") for name in pair]
    facts = curve.name, _kind(curve.name)[0], curve.security_bits, curve.field_bits
    return *facts, bare[0], ratio(*bare), whole[0], ratio(*whole)


def _milliseconds(results: Results, profile: str, curve: str) -> float:
    return float(results.read(f"cycles/{profile}", curve, "scalar_mult") / PROFILES[profile].clock_mhz / 1000)


def _soc(results: Results, run: tuple[str, str]) -> Row:
    profile, curve = run
    soc, time = results.read(soc_of(profile).name), _milliseconds(results, profile, curve)
    return curve, _kind(curve)[0], f"`{profile}`", soc["fpga"], soc["luts"], soc["dsps"], f"{time:.2f} ms"


def _core(results: Results, profile: str) -> Row:
    core, curve = results.read(f"route/core/{profile}"), CHOICES[profile]
    time = results.read(f"choice/{profile}", "scalar_mult") / core["fmax_mhz"] / 1000
    return curve, _kind(curve)[0], f"`{profile}`", core["luts"], core["dsps"], core["brams"], f"{time:.2f} ms"


def _toggles(results: Results, run: tuple[str, str, str]) -> Row:
    curve, multiplier, job = run
    cycles, toggles = (results.read(f"energy/{job}", key) for key in ("cycles", "toggles"))
    profile = f"`{job.partition(',')[0]}`"
    return curve, _kind(curve)[0], profile, multiplier, cycles, millions(toggles), round(toggles / cycles)


def plot(results: Results) -> Figure:
    runs = [*(("standard", curve) for curve in _LEVELS[-1]), *_SOCS]
    times = [(curve, profile, _milliseconds(results, profile, curve), "") for profile, curve in runs]
    cores = {profile: results.read(f"route/core/{profile}") for profile in _CORES}
    areas = [
        (CHOICES[profile], profile.partition(",")[0], core["luts"], f" and {core['dsps']} DSPs")
        for profile, core in cores.items()
    ]
    toggles = [
        (curve, multiplier, results.read(f"energy/{job}", "toggles") / 1e6, "")
        for curve, multiplier, job in _TOGGLES
    ]
    figure = Figure((7.5, 6.8), layout="constrained")
    speed, area, activity = figure.subplots(3, height_ratios=[len(times), len(areas), len(toggles)])
    _bars(
        speed, "One multiplication at 128 bits of security, ms", sorted(times, key=lambda bar: bar[2]), ".2f"
    )
    _bars(area, "LUTs of a core for that family alone, at 128 bits", areas, ",")
    _bars(activity, "Millions of toggles in a multiplication, at 80 bits", toggles, ".0f")
    kinds = [Patch(color=colour, label=name) for name, colour in _KINDS.values()]
    speed.legend(handles=kinds, frameon=False, loc="upper right")
    return figure


def _bars(axes: Axes, title: str, bars: Sequence[tuple[str, str, float, str]], spelling: str) -> None:
    """A bar is a curve, what it runs on, its length, and what follows that number."""
    curves, _, lengths, _ = zip(*bars, strict=True)
    drawn = axes.barh(range(len(bars)), lengths, color=[_kind(curve)[1] for curve in curves])
    axes.bar_label(drawn, [f"{length:{spelling}}{more}" for *_, length, more in bars], padding=3, size=8)
    axes.set_yticks(range(len(bars)), [f"{curve}, {build}" for curve, build, *_ in bars], size=9)
    axes.set(xticks=[], xlim=(0, 1.3 * max(lengths)), ylim=(len(bars) - 0.4, -0.6))
    axes.set_title(title, loc="left", size="medium")
    axes.spines[["top", "right", "bottom"]].set_visible(False)
