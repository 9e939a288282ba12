"""A family of chips, and the clocks that its PLL makes from a board's crystal."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from litex.gen import LiteXModule
from migen import ClockDomain, Signal

from litecurve_gateware.logic import Expression
from litecurve_gateware.profile import Profile

from ...common.tools import BuildError
from ...flows.flow import Flow
from ...soc.crossing import CORE_DOMAIN
from ...soc.soc import Clocks, quiet_litex
from ..parts.noise import Lut
from ..pins import Pins

_LEAST_SHARE = 0.85  # of the wanted clock; below that, a whole number of megahertz is not worth its price


class Clocking(LiteXModule):
    """Makes the domain `sys`, and `core` too if the profile's core has a clock of its own.

    They are in reset until `running` rises, which comes from no register of theirs. If the PLL cannot make the
    profile's clocks, each is up to 1 MHz slower, so that the timing report still holds. `hz` has the true ones.
    """

    crystals_mhz: ClassVar[tuple[int, int]]  # the least and the most that the PLL takes
    clocks_mhz: ClassVar[range]
    makes_two_clocks: ClassVar[bool] = False
    running: Expression

    def __init__(self, pins: Pins, profile: Profile) -> None:
        self._crystal = pins.crystal
        self.cd_sys = ClockDomain("sys")
        if profile.has_own_clock:
            self.cd_core = ClockDomain(CORE_DOMAIN)
        self.domains = [self.cd_core, self.cd_sys] if profile.has_own_clock else [self.cd_sys]
        exact = self._clocks(pins, profile, is_exact=True)
        hz = exact or self._clocks(pins, profile, is_exact=False)
        assert hz, "the profile must come from `fitted`"
        self.hz = hz
        self.pll = self._tuned_pll(pins, profile, bool(exact), self.domains)

    @staticmethod
    def make_pll(pins: Pins) -> Any:
        """LiteX's, with the limits that it lacks."""
        raise NotImplementedError

    @staticmethod
    def output_hz(config: dict[str, Any], number: int) -> float:
        """From the settings that LiteX has found."""
        raise NotImplementedError

    def crystal_clock(self) -> Signal:
        """For logic that must run even if the PLL does not."""
        return self._crystal

    @classmethod
    def fitted(cls, pins: Pins, profile: Profile) -> Profile:
        """At the fastest clock that the PLL makes up to the profile's own, or else at the slowest."""
        least, most = cls.crystals_mhz
        if not least <= pins.crystal_mhz <= most:
            raise BuildError(
                f"the board's clock has {pins.crystal_mhz:g} MHz, and its chip's PLL takes {least} to {most}; "
                "name another as the platform's default_clk_name"
            )
        wanted = profile.clock_mhz if cls.makes_two_clocks else profile.cpu_mhz
        ranked = sorted(cls.clocks_mhz, key=lambda mhz: (mhz > wanted, abs(mhz - wanted)))
        whole = ((mhz, True) for mhz in ranked if _LEAST_SHARE * ranked[0] <= mhz <= ranked[0])
        for mhz, is_exact in (*whole, *((mhz, False) for mhz in ranked)):
            if cls._clocks(pins, found := replace(profile, clock_mhz=mhz), is_exact):
                return found
        raise BuildError(f"the PLL cannot make this profile's clocks from {pins.crystal_mhz:g} MHz")

    @classmethod
    def _clocks(cls, pins: Pins, profile: Profile, is_exact: bool) -> Clocks | None:
        domains = [ClockDomain("trial") for _ in range(1 + profile.has_own_clock)]
        with quiet_litex():
            try:
                config = cls._tuned_pll(pins, profile, is_exact, domains).compute_config()
            except ValueError:
                return None
        return Clocks(*(round(cls.output_hz(config, number)) for number in (0, len(domains) - 1)))

    @classmethod
    def _tuned_pll(cls, pins: Pins, profile: Profile, is_exact: bool, domains: list[ClockDomain]) -> Any:
        pll, spread = cls.make_pll(pins), 0 if is_exact else 0.5
        pll.register_clkin(pins.crystal, round(pins.crystal_mhz * 10**6))
        for domain, mhz in zip(domains, (profile.clock_mhz, profile.cpu_mhz), strict=False):
            pll.create_clkout(domain, (mhz - spread) * 1e6, margin=spread / (mhz - spread), with_reset=False)
        return pll


@dataclass(frozen=True)
class Family:
    name: str
    flow: type[Flow]
    clocking: type[Clocking]
    lut: Lut
    boots_from_flash: bool = False  # its bitstream cannot fill a RAM that would hold the firmware
