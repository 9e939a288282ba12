"""Area and clock after routing. A figure carries the identity of what was routed, and stands while that does."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litecurve_gateware.profiles import PROFILES, find_profile

from .. import ecp5
from ..boards import BOARDS
from ..build import Target, build, default_folder, elaborated
from ..design import Netlist, elaborate_core
from .papers import FAN_SWEEP, FINAL, KIM_PRODUCTS

Figures = dict[str, Any]
_BOARD = BOARDS["ulx3s"]


@dataclass(frozen=True)
class Job:
    """A profile's whole SoC for the ULX3S, or its core alone on the same chip."""

    profile: str
    whole_soc: bool

    @property
    def fpga(self) -> str:
        return "85F" if self.profile == "wide" else "25F"

    @property
    def chip(self) -> tuple[str, ...]:
        return (*_BOARD.fpgas[self.fpga], *["--lpf-allow-unconstrained"] * (not self.whole_soc))

    @property
    def target(self) -> Target:
        profile = find_profile(self.profile)
        return Target(_BOARD, self.fpga, profile, default_folder(_BOARD, profile))

    def elaborate(self) -> tuple[Netlist, Path]:
        if self.whole_soc:
            return elaborated(self.target)
        folder = Path("build", "cores", self.profile).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        return elaborate_core(find_profile(self.profile), folder), folder

    def measure(self, recorded: Figures | None) -> Figures:
        netlist, folder = self.elaborate()
        facts = {"identity": ecp5.identity(netlist, self.chip), "fpga": self.fpga}
        if recorded and recorded["identity"] == facts["identity"]:
            return recorded
        if self.whole_soc:
            report = build(self.target)
            kept = ("luts", "ffs", "brams", "dsps", "clock_mhz", "fmax_mhz", "seed")
            return facts | {key: report[key] for key in kept}
        try:
            _, report = ecp5.route(netlist, folder, self.chip, [1])
        except ecp5.TooLargeError as error:
            return facts | ecp5.utilisation(error.report) | {"fmax_mhz": None}
        return facts | ecp5.utilisation(report) | {"fmax_mhz": ecp5.fmax(report)}


SOCS = tuple(Job(name, whole_soc=True) for name in PROFILES)
_COMPARED = dict.fromkeys((*(case.profile for case in FINAL.values()), *FAN_SWEEP, *KIM_PRODUCTS))
CORES = tuple(Job(name, whole_soc=False) for name in _COMPARED)
