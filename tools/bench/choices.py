"""The cores that an integrator is likely to choose among, and their table."""

from dataclasses import replace
from pathlib import Path

import litecurve
from litecurve_boards.bitstream.build import target_for
from litecurve_boards.common.tools import digest
from litecurve_boards.flows.flow import Flow
from litecurve_boards.soc.elaboration import Netlist, elaborate_core
from litecurve_boards.targets import BOARDS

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


def _cycles_job(profile: str, curve: str) -> Job:
    def measure() -> Figures:
        with litecurve.connect(f"sim:{profile}") as device:
            return {"scalar_mult": count_scalar_mult(device, curve)}

    return Job(
        f"choice/{profile}", lambda: digest(identity.core_cycles(profile), identity.curves(curve)), measure
    )


def _area_job(profile: str) -> Job:
    """The core alone, packed into the cells of a 25F. Placing and routing would not change their number."""

    def elaborated(folder: Path) -> tuple[Flow, Netlist]:
        target = target_for(BOARDS["ulx3s"], "25F", profile)
        flow = replace(target.flow, chip=(*target.flow.chip, "--lpf-allow-unconstrained"))
        return flow, elaborate_core(target.profile, folder)

    def identify(work: Path) -> list[object]:
        flow, netlist = elaborated(work)
        return [flow.identity(netlist)]

    def measure() -> Figures:
        folder = Path("build", "cores", profile).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        flow, netlist = elaborated(folder)
        return flow.utilisation(flow.synthesise(netlist, folder), folder)

    name = f"area/{profile}"
    return Job(name, lambda: identity.remembered(name, identify), measure)


def tables(results: Results) -> dict[str, str]:
    return {
        "choices": results.table("Profile|LUTs|Block RAMs|DSPs|Curve|`scalar_mult`, cycles", _row, CHOICES)
    }


def _row(results: Results, profile: str) -> Row:
    area = (results.read(f"area/{profile}", key) for key in ("luts", "brams", "dsps"))
    return f"`{profile}`", *area, CHOICES[profile], results.read(f"choice/{profile}", "scalar_mult")


JOBS = tuple(_cycles_job(*choice) for choice in CHOICES.items())
AREA_JOBS = tuple(map(_area_job, CHOICES))
