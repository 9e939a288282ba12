"""The tables of the general profiles: cycles, builds, peers and throughput."""

from collections.abc import Iterator

from litecurve_gateware.profiles import PROFILES

from . import throughput
from .markdown import milliseconds, ratio, table
from .measure import Results
from .peers import PEERS

Row = tuple[object, ...]
_HEADLINE = ("P-256", "X25519", "B-163", "g2-b127", "g2-p127")


def tables(results: Results) -> dict[str, str]:
    return {
        "headline": table("Curve|Cycles|Time|Fewest cycles of an open peer", _headline(results)),
        "cycles": table(
            "Curve|Profile|`scalar_mult`|Time|Over the floor|Fallback|`exchange`, core|Firmware|Time",
            _cycles(results),
        ),
        "peers": table(
            "Curve|Design|Basis|Blinded|Cycles|Time|Our profile|Cycles, theirs / ours|Time, theirs / ours",
            _peers(results),
        ),
        "throughput": table(
            "Curve|Profile|Bytes on the wire|At 115200 baud|At 3 Mbaud|With no wire", _throughput(results)
        ),
        "builds": table(
            "Profile|Chip|LUTs|Flip-flops|Block RAMs|DSPs|Clock, MHz|Fmax, MHz|Seed", _builds(results)
        ),
        "tools": table("Tool|Version", results["tools"].items()),
    }


def _counts(results: Results) -> Iterator[tuple[str, str, dict[str, int], int]]:
    for profile, curves in results["curves"].items():
        for curve, counts in curves.items():
            yield profile, curve, counts, PROFILES[profile].clock_mhz


def _headline(results: Results) -> Iterator[Row]:
    for name in _HEADLINE:
        rivals = [peer for peer in PEERS if peer.curve == name and peer.is_open and peer.cycles]
        best = min(rivals, key=lambda peer: peer.cycles or 0, default=None)
        beside = best and f"{best.cycles:,}: {best.design}{', blinded' * best.blinded}"
        cycles = results["curves"]["standard"][name]["scalar_mult"]
        yield name, cycles, milliseconds(cycles, PROFILES["standard"].clock_mhz), beside


def _cycles(results: Results) -> Iterator[Row]:
    for profile, curve, counts, mhz in _counts(results):
        cycles, core, total = (counts[key] for key in ("scalar_mult", "exchange_core", "exchange_total"))
        yield (
            *(
                curve,
                f"`{profile}`",
                cycles,
                milliseconds(cycles, mhz),
                f"{cycles / counts['floor'] - 1:.0%}",
            ),
            *(counts["fallback"], core, total - core, milliseconds(total, mhz)),
        )


def _peers(results: Results) -> Iterator[Row]:
    for peer in PEERS:
        profile, _, counts, mhz = next(found for found in _counts(results) if found[1] == peer.curve)
        cycles = counts["scalar_mult"]
        yield (
            *(peer.curve, peer.design, peer.basis, "yes" if peer.blinded else None),
            *(peer.cycles, peer.milliseconds and f"{peer.milliseconds} ms", f"`{profile}`"),
            *(ratio(peer.cycles, cycles), ratio(peer.milliseconds, cycles / mhz / 1000)),
        )


def _throughput(results: Results) -> Iterator[Row]:
    for profile, curve, counts, mhz in _counts(results):
        if curve in _HEADLINE:
            seconds = counts["exchange_total"] / mhz / 1e6
            size = throughput.wire_bytes(curve, counts["exchange_core"], counts["exchange_total"])
            rates = (
                throughput.exchanges_a_second(size, seconds, baudrate) for baudrate in throughput.BAUDRATES
            )
            yield curve, f"`{profile}`", size, *map(round, rates), round(1 / seconds)


def _builds(results: Results) -> Iterator[Row]:
    for profile, soc in results["socs"].items():
        keys = ("fpga", "luts", "ffs", "brams", "dsps", "clock_mhz")
        yield f"`{profile}`", *(soc[key] for key in keys), f"{soc['fmax_mhz']:.1f}", soc["seed"]
