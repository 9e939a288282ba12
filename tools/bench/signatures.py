"""The cycles of signing and verifying, and their tables. Every signature is checked on the way."""

import litecurve
from litecurve import operations
from litecurve_boards.common.markdown import milliseconds
from litecurve_boards.common.tools import digest
from litecurve_boards.firmware.known_answers import named_curves
from litecurve_boards.sim.seeded_soc import seeded_soc
from litecurve_gateware.profiles import PROFILES

from . import identity
from .job import Figures, Job
from .peers import SIGNING_SOFTWARE, Software
from .reader import Results, Row

SIGNING_PROFILES = tuple(name for name, profile in PROFILES.items() if profile.signing_words)
_OPERATIONS = ("sign", "verify")
_USUAL = ("P-256", "Ed25519", "qDSA")


def curves_of(profile: str) -> list[str]:
    """All that sign on `standard`, those that `wide` adds, and the usual ones elsewhere."""
    supports = (support for support in PROFILES[profile].families if support.scheme)
    names = [curve.name for support in supports for curve in named_curves(support)]
    if profile == "wide":
        return [name for name in names if name not in curves_of("standard")]
    return [name for name in names if profile == "standard" or name in _USUAL]


def count(device: litecurve.Device, name: str) -> dict[str, dict[str, int]]:
    """By operation, once the core has the curve's table."""
    outcomes = operations.sign_and_verify(device, litecurve.load_curve(name))
    timings = {each.operation: each.checked_timing() for each in outcomes}
    return {each: {"core": t.core_cycles, "total": t.total_cycles} for each, t in timings.items()}


def _job(profile: str) -> Job:
    def identify() -> str:
        curves = identity.curves(*curves_of(profile))
        return digest(identity.microcode(profile), identity.firmware(profile), curves)

    def measure() -> Figures:
        with seeded_soc(profile, seed=0) as soc:
            return {name: count(soc.device, name) for name in curves_of(profile)}

    return Job(f"signatures/{profile}", identify, measure)


JOBS = tuple(map(_job, SIGNING_PROFILES))


def tables(results: Results) -> dict[str, str]:
    return {
        "signatures": results.table(
            "Curve|Profile|Sign, core|In all|Time|Verify, core|In all|Time",
            _cycles,
            ((profile, curve) for profile in SIGNING_PROFILES for curve in curves_of(profile)),
        ),
        "signing software": results.table(
            "Curve|Operation|Library|Version|Cycles|Ours, in all|Cycles, theirs / ours",
            _software,
            SIGNING_SOFTWARE,
        ),
    }


def _cycles(results: Results, run: tuple[str, str]) -> Row:
    profile, curve = run
    counts = (results.read(f"signatures/{profile}", curve, operation) for operation in _OPERATIONS)
    cells = ((c["core"], c["total"], milliseconds(c["total"], PROFILES[profile].clock_mhz)) for c in counts)
    return curve, f"`{profile}`", *(cell for three in cells for cell in three)


def _software(results: Results, library: Software) -> Row:
    ours = results.read("signatures/standard", library.curve, library.operation, "total")
    return (
        *(library.curve, library.operation, library.source, library.version),
        *(library.cycles, ours, round(library.cycles / ours)),
    )
