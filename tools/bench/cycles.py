"""The general profiles' cycles, from the counters of the simulated SoC. Every result is checked on the way."""

import litecurve
from litecurve import operations
from litecurve.curves.registry import NAMED_CURVES
from litecurve_boards.common.tools import digest
from litecurve_boards.firmware.known_answers import named_curves
from litecurve_boards.sim.recorder import Recorder, recording
from litecurve_boards.sim.seeded_soc import seeded_soc
from litecurve_gateware.profiles import PROFILES
from litecurve_lab.profiler import analyse_request

from . import identity, papers
from .job import Figures, Job

GENERAL_PROFILES = tuple(name for name in PROFILES if name not in papers.CASES)


def curves_of(profile: str) -> list[str]:
    """The named curves of its key agreements: all that fit, but for `wide` only those that `standard` lacks."""
    fitting = {curve.name for support in PROFILES[profile].families for curve in named_curves(support)}
    fitting -= set(curves_of("standard") if profile == "wide" else ())
    return [curve.name for curve in NAMED_CURVES if curve.name in fitting and curve.family.derives]


def count_core(device: litecurve.Device, name: str) -> dict[str, int | None]:
    """The core's cycles for the default method, the fallback, an exchange and a public key."""
    curve = litecurve.load_curve(name)
    has_fallback = "complete" in device.capabilities.methods_for(curve)
    return {
        "scalar_mult": count_scalar_mult(device, name),
        "fallback": operations.multiply(device, curve, method="complete").cycles if has_fallback else None,
        "exchange": operations.exchange(device, curve).checked_timing().core_cycles,
        "public_key": operations.public_key(device, curve).core_cycles,
    }


def count_scalar_mult(device: litecurve.Device, name: str) -> int:
    return operations.multiply(device, litecurve.load_curve(name)).cycles


def count_total(device: litecurve.Device, name: str) -> dict[str, int]:
    """The cycles of an exchange from request to reply, and the firmware's share of them."""
    timing = operations.exchange(device, litecurve.load_curve(name)).checked_timing()
    return {"total": timing.total_cycles, "firmware": timing.total_cycles - timing.core_cycles}


def _multiplier_floor(profile: str, recorder: Recorder, name: str) -> int:
    """The cycles of `scalar_mult` if the multipliers never waited."""
    recorder.take()
    count_scalar_mult(recorder.device, name)
    return sum(analysis.floor for _, analysis in analyse_request(PROFILES[profile], recorder))


def _core_job(profile: str) -> Job:
    def measure() -> Figures:
        with recording(profile) as soc:
            return {
                name: count_core(soc.device, name) | {"floor": _multiplier_floor(profile, soc, name)}
                for name in curves_of(profile)
            }

    return Job(
        f"cycles/{profile}",
        lambda: digest(identity.core_cycles(profile), identity.curves(*curves_of(profile))),
        measure,
    )


def _totals_job(profile: str) -> Job:
    def identify() -> str:
        curves = identity.curves(*curves_of(profile))
        return digest(identity.microcode(profile), identity.firmware(profile), curves)

    def measure() -> Figures:
        with seeded_soc(profile, seed=0) as soc:
            return {name: count_total(soc.device, name) for name in curves_of(profile)}

    return Job(f"totals/{profile}", identify, measure)


JOBS = tuple(make(profile) for profile in GENERAL_PROFILES for make in (_core_job, _totals_job))
