"""The switching activity of one multiplication by a curve's default method, to compare curves on one core."""

from litecurve import load_curve
from litecurve.link.simulation import Wishes

from ..analysis.power.request import request_for
from ..analysis.power.trace import trace_scalar_mult
from ..common.tools import digest
from ..sim.recorder import recording
from . import identity
from .job import Figures, Job


def toggles_job(profile: str, curve: str) -> Job:
    """It counts what `litecurve -d sim:PROFILE power CURVE` does."""

    def measure() -> Figures:
        with recording(profile) as soc:
            asked = request_for(soc.device, Wishes(load_curve(curve), None, None, None, seed=0))
            traced = trace_scalar_mult(
                soc, profile, asked.curve, asked.k, asked.element, asked.method, asked.bits
            )
        totals = traced.totals()
        return {key: totals[key] for key in ("cycles", "toggles")}

    return Job(
        f"toggles/{profile}/{curve}",
        lambda: digest(identity.toggles(profile), identity.curves(curve)),
        measure,
    )
