"""The switching activity of one multiplication by a curve's default method, to compare curves on one core."""

from litecurve import load_curve
from litecurve.link.simulation import Wishes
from litecurve_boards.common.tools import digest
from litecurve_lab.power.report import report

from . import identity
from .job import Figures, Job


def toggles_job(profile: str, curve: str) -> Job:
    """It counts what `litecurve -d sim:PROFILE power CURVE` does."""

    def measure() -> Figures:
        totals = report(profile, Wishes(load_curve(curve), None, None, None, seed=0)).trace.totals()
        return {key: totals[key] for key in ("cycles", "toggles")}

    return Job(
        f"toggles/{profile}/{curve}",
        lambda: digest(identity.toggles(profile), identity.curves(curve)),
        measure,
    )
