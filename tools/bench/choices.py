"""The cores that an integrator is likely to choose among, and their table."""

import litecurve
from litecurve_boards.common.markdown import milliseconds
from litecurve_boards.common.tools import digest

from . import identity
from .cycles import count_scalar_mult
from .job import Figures, Job
from .reader import Results, Row

# Each with the curve whose cycles are counted.
CHOICES = {
    "standard,families=prime+x25519": "P-256",
    "standard,families=genus2-prime": "g2-gs127",
    "standard,families=binary": "B-163",
    "standard,families=genus2-binary": "g2-b127",
    "small-prime,families=prime": "P-256",
    "small-prime": "X25519",
    "small": "g2-b127",
}


def _job(profile: str, curve: str) -> Job:
    def measure() -> Figures:
        with litecurve.connect(f"sim:{profile}") as device:
            return {"scalar_mult": count_scalar_mult(device, curve)}

    return Job(
        f"choice/{profile}", lambda: digest(identity.core_cycles(profile), identity.curves(curve)), measure
    )


def tables(results: Results) -> dict[str, str]:
    header = "Profile|LUTs|Block RAMs|DSPs|Fmax, MHz|Curve|`scalar_mult`, cycles|Time at Fmax"
    return {"choices": results.table(header, _row, CHOICES)}


def _row(results: Results, profile: str) -> Row:
    core, cycles = results.read(f"route/core/{profile}"), results.read(f"choice/{profile}", "scalar_mult")
    area = (core[key] for key in ("luts", "brams", "dsps"))
    time = milliseconds(cycles, core["fmax_mhz"])
    return f"`{profile}`", *area, f"{core['fmax_mhz']:.1f}", CHOICES[profile], cycles, time


JOBS = tuple(_job(*choice) for choice in CHOICES.items())
