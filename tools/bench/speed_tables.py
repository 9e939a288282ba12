"""The tables of the general profiles: cycles, peers and software."""

from collections.abc import Mapping, Sequence

from litecurve_boards.common.markdown import milliseconds, ratio
from litecurve_gateware.profiles import PROFILES

from .cycles import GENERAL_PROFILES, curves_of
from .peers import GENUS2_RECORD, PEERS, SOFTWARE, Peer, Software
from .reader import Results, Row
from .routed import soc_of

Run = tuple[str, str]  # a profile and a curve
_HEADLINE = ("P-256", "X25519", "B-163", "g2-b127", "g2-p127")
_FOR_SPEED = ("standard", "fast", "kummer", "wide")
_RECORD_RUNS = (
    ("kummer", "g2-b127"),
    ("standard", "g2-b127"),
    ("fast", "g2-gs127"),
    ("standard", "g2-gs127"),
)


def tables(results: Results) -> dict[str, str]:
    compared = dict.fromkeys((*(peer.curve for peer in PEERS), *_HEADLINE))
    return {
        "headline": results.table(
            "Curve|Scalar|`standard`, cycles|Time|Fastest profile|Cycles|Time|Fewest cycles of an open peer",
            _headline,
            (
                (curve, blinded)
                for curve in _HEADLINE
                for blinded in (False, True)
                if not blinded or _best_open_peer(curve, blinded)
            ),
        ),
        "ours": results.table(
            "Curve|Profile|Chip|Cycles|Clock, MHz|Time|LUTs|DSPs|Floor|Over the floor",
            _ours,
            ((profile, curve) for curve in compared for profile in _built_for(curve)),
        ),
        "record": results.table(
            "Curve|Profile|Chip|LUTs|DSPs|Cycles|Clock, MHz|Time|Time, record / ours", _record, _RECORD_RUNS
        ),
        "peers": results.table(
            "Curve|Design|Scalar|Cycles|Time|Cycles, theirs / ours|Time, theirs / ours|Source", _peer, PEERS
        ),
        "software": results.table(
            "Curve|Library|Version|VexRiscv|Cycles|Our `exchange`, in all|Cycles, theirs / ours",
            _software,
            SOFTWARE,
        ),
        "cycles": results.table(
            "Curve|Profile|`scalar_mult`|Time|Over the floor|Fallback|Public key|`exchange`, core|Firmware|Time",
            _cycles,
            ((profile, curve) for profile in GENERAL_PROFILES for curve in curves_of(profile)),
        ),
    }


def _built_for(curve: str, profiles: Sequence[str] = _FOR_SPEED) -> list[str]:
    """Those that take this curve."""
    return [profile for profile in profiles if curve in curves_of(profile)]


def _like(
    results: Results, curve: str, blinded: bool, profiles: Sequence[str] = _FOR_SPEED
) -> dict[str, int]:
    """By profile, the cycles that compare with a peer's. Only an exchange is blinded."""
    request = "exchange" if blinded else "scalar_mult"
    return {
        profile: results.read(f"cycles/{profile}", curve, request) for profile in _built_for(curve, profiles)
    }


def _scalar(blinded: bool) -> str:
    return "blinded" if blinded else "not blinded"


def _time(profile: str, cycles: int) -> str:
    return milliseconds(cycles, PROFILES[profile].clock_mhz)


def _over_the_floor(counts: Mapping[str, int]) -> str:
    return f"{counts['scalar_mult'] / counts['floor'] - 1:.0%}"


def _best_open_peer(curve: str, blinded: bool) -> Peer | None:
    rivals = (p for p in PEERS if (p.curve, p.blinded) == (curve, blinded) and p.is_open and p.cycles)
    return min(rivals, key=lambda peer: peer.cycles or 0, default=None)


def _headline(results: Results, request: tuple[str, bool]) -> Row:
    curve, blinded = request
    cycles = _like(results, curve, blinded, (*_FOR_SPEED, "medium"))  # which has the widest binary unit
    fastest = min(cycles, key=lambda profile: cycles[profile] / PROFILES[profile].clock_mhz)
    usual, quickest = ((cycles[name], _time(name, cycles[name])) for name in ("standard", fastest))
    best = _best_open_peer(curve, blinded)
    beside = best and f"{best.cycles:,}: {best.design}, from {best.source}"
    return curve, _scalar(blinded), *usual, f"`{fastest}`", *quickest, beside


def _ours(results: Results, run: Run) -> Row:
    profile, curve = run
    soc, counts = results.read(soc_of(profile).name), results.read(f"cycles/{profile}", curve)
    return (
        *(curve, f"`{profile}`", soc["fpga"], counts["scalar_mult"], PROFILES[profile].clock_mhz),
        *(_time(profile, counts["scalar_mult"]), soc["luts"], soc["dsps"]),
        *(counts["floor"], _over_the_floor(counts)),
    )


def _record(results: Results, run: Run) -> Row:
    profile, curve = run
    soc, cycles = results.read(soc_of(profile).name), results.read(f"cycles/{profile}", curve, "scalar_mult")
    clock_mhz = PROFILES[profile].clock_mhz
    time = cycles / clock_mhz / 1000
    return (
        *(curve, f"`{profile}`", soc["fpga"], soc["luts"], soc["dsps"], cycles, clock_mhz),
        *(f"{time:.3f} ms", ratio(GENUS2_RECORD.milliseconds or 0, time)),
    )


def _peer(results: Results, peer: Peer) -> Row:
    ours = _like(results, peer.curve, peer.blinded)
    times = {profile: cycles / PROFILES[profile].clock_mhz / 1000 for profile, cycles in ours.items()}
    under = "under " * peer.is_bound
    return (
        *(peer.curve, peer.design, _scalar(peer.blinded)),
        *(peer.cycles, peer.milliseconds and f"{under}{peer.milliseconds} ms"),
        *(_ratios(peer.cycles, ours), _ratios(peer.milliseconds, times, under)),
        f"{peer.source}: {peer.basis}",
    )


def _ratios(theirs: float | None, ours: Mapping[str, float], under: str = "") -> str:
    return ", ".join(f"`{name}` {under}{ratio(theirs, figure)}" for name, figure in ours.items() if theirs)


def _software(results: Results, library: Software) -> Row:
    ours = results.read("totals/standard", library.curve, "total")
    return (
        *(library.curve, library.source, library.version, f"`{library.cpu}`"),
        *(library.cycles, ours, round(library.cycles / ours)),
    )


def _cycles(results: Results, run: Run) -> Row:
    profile, curve = run
    core, whole = results.read(f"cycles/{profile}", curve), results.read(f"totals/{profile}", curve)
    return (
        *(curve, f"`{profile}`", core["scalar_mult"], _time(profile, core["scalar_mult"])),
        *(_over_the_floor(core), core["fallback"], core["public_key"], core["exchange"]),
        *(whole["firmware"], _time(profile, whole["total"])),
    )
