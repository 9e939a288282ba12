"""The general profiles' cycles, from the counters of the simulated SoC. Every result is checked on the way."""

import random

import litecurve
from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve.curves.registry import NAMED_CURVES
from litecurve.link.link import Timing
from litecurve_boards.common.tools import BuildError, digest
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
    cycles = count_scalar_mult(device, name)
    try:
        fallback = multiply(device, curve, _scalar(curve), "complete")
    except litecurve.UnsupportedError:
        fallback = None
    keyed = {"exchange": _exchange(device, curve), "public_key": _public_key(device, curve)}
    return {"scalar_mult": cycles, "fallback": fallback} | {k: v.core_cycles for k, v in keyed.items()}


def count_scalar_mult(device: litecurve.Device, name: str) -> int:
    curve = litecurve.load_curve(name)
    return multiply(device, curve, _scalar(curve))


def count_total(device: litecurve.Device, name: str) -> dict[str, int]:
    """The cycles of an exchange from request to reply, and the firmware's share of them."""
    timing = _exchange(device, litecurve.load_curve(name))
    return {"total": timing.total_cycles, "firmware": timing.total_cycles - timing.core_cycles}


def _multiplier_floor(profile: str, recorder: Recorder, name: str) -> int:
    """The cycles of `scalar_mult` if the multipliers never waited."""
    curve = litecurve.load_curve(name)
    recorder.take()
    multiply(recorder.device, curve, _scalar(curve))
    return sum(analysis.floor for _, analysis in analyse_request(PROFILES[profile], recorder))


def _scalar(curve: Curve) -> int:
    return random.Random(curve.name).randrange(1, curve.n or 0)


def _exchange(device: litecurve.Device, curve: Curve) -> Timing:
    rng = random.Random(curve.name)
    private, k = curve.family.random_key(curve, rng)
    peer = reference.scalar_mult(curve, rng.getrandbits(32), curve.generator)
    key = device.import_key(curve, private)
    secret, timing = key.exchange(encode_public(curve, peer)), device.last_timing
    key.erase()
    if timing is None or secret != shared_secret(curve, reference.scalar_mult(curve, k, peer)):
        raise BuildError(f"the device's secret on {curve.name} is wrong; run ./make.py test")
    return timing


def _public_key(device: litecurve.Device, curve: Curve) -> Timing:
    """Of the second request, as the first may make the curve's table."""
    private, k = curve.family.random_key(curve, random.Random(curve.name))
    key = device.import_key(curve, private)
    found, timing = {key.public_bytes(), key.public_bytes()}, device.last_timing
    key.erase()
    if timing is None or found != {encode_public(curve, reference.scalar_mult(curve, k, curve.generator))}:
        raise BuildError(f"the device's public key on {curve.name} is wrong; run ./make.py test")
    return timing


def multiply(
    device: litecurve.Device, curve: Curve, k: int, method: str | None = None, bits: int | None = None
) -> int:
    result = device.scalar_mult(curve, k, curve.generator, method, bits)
    if result.value != reference.scalar_mult(curve, k, curve.generator):
        raise BuildError(f"the device's result on {curve.name} is wrong; run ./make.py test")
    return result.cycles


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
