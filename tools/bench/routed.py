"""Area and clock after routing, of the SoCs that a reader is likely to build. These jobs take most of the time."""

from dataclasses import dataclass, replace
from pathlib import Path

from litecurve_boards.bitstream.build import Target, build, elaborated, target_for
from litecurve_boards.targets import BOARDS
from litecurve_gateware.profiles import find_profile

from . import papers
from .identity import remembered
from .job import Figures, Job

_CLOCKS = ("clock_mhz", "fmax_mhz", "cpu_clock_mhz", "cpu_fmax_mhz")
_REPORTED = ("fpga", "luts", "ffs", "brams", "dsps", "untimed_cells", *_CLOCKS, "seed")


@dataclass(frozen=True)
class SocRoute:
    """A profile's whole SoC for a board."""

    profile: str
    board: str = "ulx3s"
    fpga: str | None = None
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
            return [target.flow.identity(elaborated(target))]

        return remembered(self.name, compute)

    def measure(self) -> Figures:
        figures = {key: value for key, value in build(self.target).items() if key in _REPORTED}
        return figures | {"tools": self.target.flow.tool_versions()}


_DEFAULTS = (SocRoute(board.chips[board.default_fpga].profiles[0], name) for name, board in BOARDS.items())
FOR_BOARDS = (*_DEFAULTS, SocRoute("small", "icebreaker"))
FURTHER = (
    SocRoute("wide", fpga="85F"),
    SocRoute("fast", fpga="85F"),
    SocRoute("kummer"),
)
SOCS = (*FOR_BOARDS, *FURTHER, *map(SocRoute, papers.FINAL))


def soc_of(profile: str) -> SocRoute:
    """The one that stands for the profile, if it is routed for several boards."""
    return next(soc for soc in SOCS if soc.profile == profile)


def _size(soc: SocRoute) -> int:
    """A guess at how long it routes, which serves only to order the jobs."""
    profile = find_profile(soc.profile)
    return profile.width * len(profile.units)


JOBS = tuple(Job(soc.name, soc.identity, soc.measure) for soc in sorted(SOCS, key=_size))
