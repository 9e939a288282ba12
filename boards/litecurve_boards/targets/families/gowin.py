"""Gowin's GW2A-18C, with or without its SDRAM."""

from typing import Any

from litex.soc.cores.clock.gowin_gw2a import GW2APLL
from migen import C, Instance, Signal
from migen.genlib.resetsync import AsyncResetSynchronizer

from litecurve_gateware.logic import Expression
from litecurve_gateware.profile import Profile

from ...flows.gowin import FAMILY, Gowin
from ..board import Chip
from ..parts.reset_timer import ResetTimer
from ..pins import Pins
from .family import Clocking, Family

_LEAST_DETECTOR_MHZ = 4  # the data sheet's limit is 3
_LOCK_MICROSECONDS = 19_000
_PROFILES = ("medium", "binary", "small", "hecc-binary", "hecc-lowpower", "ecc-binary", "ecc-montgomery")
# These profiles' own clocks are for the ECP5, which has carry chains and DSPs, and needs no margin.
_SLOWER_MHZ = {"hecc-binary": 45, "hecc-lowpower": 18, "ecc-binary": 45, "ecc-montgomery": 9}


class GowinClocking(Clocking):
    crystals_mhz = _LEAST_DETECTOR_MHZ, 500
    clocks_mhz = range(4, 400)

    def __init__(self, pins: Pins, profile: Profile) -> None:
        super().__init__(pins, profile)
        # LiteX does not trust this PLL's lock output, so the reset waits instead.
        bits = round(_LOCK_MICROSECONDS * pins.crystal_mhz).bit_length()
        self.timer = ResetTimer(pins.crystal, ~pins.button, bits)
        self.running = ~self.timer.waiting
        self.specials += AsyncResetSynchronizer(self.cd_sys, self.timer.waiting)

    @staticmethod
    def make_pll(pins: Pins) -> GW2APLL:
        pll = GW2APLL(pins.platform.devicename, pins.platform.device)
        pll.pfd_freq_range = _LEAST_DETECTOR_MHZ * 1e6, pll.pfd_freq_range[1]
        return pll

    @staticmethod
    def output_hz(config: dict[str, Any], number: int) -> float:
        return float(config["vco"] / config["odiv"])


def _lut(name: str, table: C, a: Signal, b: Expression, out: Signal) -> Instance:
    return Instance(
        "LUT4", name=name, p_INIT=table, i_I0=a, i_I1=b, i_I2=0, i_I3=0, o_F=out, attr={("keep", "true")}
    )


GOWIN = Family("gowin", Gowin, GowinClocking, _lut)


def gowin_chip(part: str) -> Chip:
    """`part` is the whole number on the package, such as GW2AR-LV18QN88C8/I7."""
    return Chip(("--device", part, "--vopt", f"family={FAMILY}"), _PROFILES, _SLOWER_MHZ)
