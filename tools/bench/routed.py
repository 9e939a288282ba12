"""Area and clock after routing: of each profile's SoC on a board, and of some cores alone."""

from dataclasses import dataclass, replace
from pathlib import Path

from litecurve_boards.bitstream.build import Target, build, elaborated, locked, target_for
from litecurve_boards.flows.flow import Flow, TooLargeError, fmax
from litecurve_boards.soc.elaboration import Netlist, elaborate_core
from litecurve_boards.targets import BOARDS
from litecurve_gateware.profiles import PROFILES, find_profile

from .choices import CHOICES
from .identity import remembered
from .job import Figures, Job
from .papers import FAN_SWEEP, FINAL, KIM_PRODUCTS

_CLOCKS = ("clock_mhz", "fmax_mhz", "cpu_clock_mhz", "cpu_fmax_mhz")
_REPORTED = ("fpga", "luts", "ffs", "brams", "dsps", "untimed_cells", *_CLOCKS, "seed")


@dataclass(frozen=True)
class SocRoute:
    """A profile's whole SoC for a board."""

    profile: str
    board: str = "ulx3s"
    fpga: str | None = None
    seeds: tuple[int, ...] = ()  # each is routed, to show how much the clock owes to luck
    seed: int | None = None  # spares the tries that a build would make first

    @property
    def name(self) -> str:
        return f"route/{self.board}/{self.profile}"

    @property
    def target(self) -> Target:
        return target_for(BOARDS[self.board], self.fpga, self.profile, seed=self.seed)

    def identity(self) -> str:
        def compute(work: Path) -> list[object]:
            target = replace(self.target, folder=work)  # its own folder may be in use
            return [target.flow.identity(elaborated(target)), self.seeds]

        return remembered(self.name, compute)

    def measure(self) -> Figures:
        target = self.target
        seeds: dict[str, float] = {}
        with locked(target):
            design = elaborated(target)
            for seed in self.seeds:
                seeds[str(seed)] = target.flow.own_fmax(target.flow.route(design, target.work, [seed])[1])
        report = build(target)
        figures = {key: value for key, value in report.items() if key in _REPORTED}
        return figures | ({"fmax_by_seed": seeds} if seeds else {}) | {"tools": target.flow.tool_versions()}


@dataclass(frozen=True)
class CoreRoute:
    """A profile's core alone, on the ULX3S's 25F."""

    profile: str

    @property
    def name(self) -> str:
        return f"route/core/{self.profile}"

    def _elaborated(self, folder: Path) -> tuple[Flow, Netlist]:
        target = target_for(BOARDS["ulx3s"], "25F", self.profile)
        flow = replace(target.flow, chip=(*target.flow.chip, "--lpf-allow-unconstrained"))
        return flow, elaborate_core(target.profile, folder)

    def identity(self) -> str:
        def compute(work: Path) -> list[object]:
            flow, netlist = self._elaborated(work)
            return [flow.identity(netlist)]

        return remembered(self.name, compute)

    def measure(self) -> Figures:
        folder = Path("build", "cores", self.profile).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        flow, netlist = self._elaborated(folder)
        try:
            _, report = flow.route(netlist, folder, [1])
        except TooLargeError as error:
            return flow.utilisation(error.report, folder) | {"fmax_mhz": None}
        return flow.utilisation(report, folder) | {"fmax_mhz": fmax(report)}


_OWN = (
    SocRoute("standard", seeds=(1, 2, 3)),
    SocRoute("standard", "colorlight-i5"),
    SocRoute("standard", "colorlight-i9"),
    SocRoute("wide", fpga="85F"),
    SocRoute("fast", fpga="85F"),
    SocRoute("kummer", seed=3),  # seeds 1 and 2 miss the clock
    SocRoute("medium", "tangnano20k"),
    SocRoute("medium,families=prime+x25519", "tangnano20k"),
    SocRoute("binary", "tangnano20k"),
    SocRoute("small", "icebreaker"),
    SocRoute("small-prime", "icebreaker"),
)
SOCS = (*_OWN, *(SocRoute(name) for name in PROFILES if all(soc.profile != name for soc in _OWN)))
_COMPARED = dict.fromkeys((*(case.profile for case in FINAL.values()), *FAN_SWEEP, *KIM_PRODUCTS))
CORES = tuple(map(CoreRoute, (*_COMPARED, *CHOICES)))


def soc_of(profile: str) -> SocRoute:
    """The one that stands for the profile, if it is routed for several boards."""
    return next(soc for soc in SOCS if soc.profile == profile)


def _size(soc: SocRoute) -> int:
    """A guess at how long it routes, which serves only to order the jobs."""
    profile = find_profile(soc.profile)
    return profile.width * len(profile.units) * (1 + bool(soc.seeds))


_ROUTES: tuple[CoreRoute | SocRoute, ...] = (*CORES, *sorted(SOCS, key=_size))
JOBS = tuple(Job(route.name, route.identity, route.measure) for route in _ROUTES)
