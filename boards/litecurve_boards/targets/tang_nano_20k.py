"""Sipeed's Tang Nano 20K. LED 0 shows a passed self-test, LED 1 a failed one, LED 2 the core at work. S1 resets."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.clock.gowin_gw2a import GW2APLL
from litex_boards.platforms import sipeed_tang_nano_20k
from migen import ClockDomain
from migen.genlib.resetsync import AsyncResetSynchronizer

from litecurve_gateware.profile import Profile

from ..flows.gowin import FAMILY, Gowin
from ..soc.flash import StorePlace
from ..soc.soc import LiteCurveSoC
from ..soc.uart import Rates
from .board import Board, Chip
from .parts.noise import RingOscillators, gowin_lut
from .parts.pins import output
from .parts.reset_timer import ResetTimer
from .parts.serial_pins import SerialPins
from .parts.store_flash import store_flash
from .parts.usb import TANG_NANO_20K_USB

_CRYSTAL_MHZ = 27
_STEP_MHZ = 9  # a third of it, well above the least that the PLL's phase detector takes


class Clocking(LiteXModule):
    def __init__(self, platform: Any, clock_mhz: int) -> None:
        crystal = platform.request("clk27")
        self.cd_sys = ClockDomain("sys")
        self.pll = GW2APLL(devicename=platform.devicename, device=platform.device)
        self.pll.register_clkin(crystal, _CRYSTAL_MHZ * 1e6)
        self.pll.create_clkout(self.cd_sys, clock_mhz * 1e6, margin=0, with_reset=False)
        # LiteX does not trust this PLL's lock output, so the reset waits 19 ms instead.
        self.timer = ResetTimer(crystal, ~platform.request("btn", 0), bits=19)
        self.specials += AsyncResetSynchronizer(self.cd_sys, self.timer.waiting)


def _make_soc(fpga: str, profile: Profile, rates: Rates) -> LiteCurveSoC:
    platform = sipeed_tang_nano_20k.Platform(toolchain="apicula")
    phy = SerialPins(platform.request("serial"), profile.clock_mhz, rates)
    soc = LiteCurveSoC(platform, profile, Clocking(platform, profile.clock_mhz), phy)
    soc.flash = store_flash(platform.request("spiflash"), StorePlace())
    soc.rings = RingOscillators(soc.sampler, gowin_lut, ~soc.crg.timer.waiting, profile.clock_mhz)
    lights = (soc.indicators.passed, soc.indicators.failed, soc.coprocessor.busy)
    soc.comb += [platform.request("led_n", number).eq(~light) for number, light in enumerate(lights)]
    soc.sync += output(platform, "trigger", "73").eq(soc.coprocessor.busy)
    return soc


def _clock_mhz(most: int) -> int:
    return most - most % _STEP_MHZ


_PROFILES = ("medium", "binary", "small", "hecc-binary", "hecc-lowpower", "ecc-binary", "ecc-montgomery")
# These profiles' own clocks are for the ECP5, which has carry chains and DSPs, and needs no margin.
_SLOWER_MHZ = {"hecc-binary": 45, "hecc-lowpower": 18, "ecc-binary": 45, "ecc-montgomery": 9}
_CHIP = Chip(("--device", "GW2AR-LV18QN88C8/I7", "--vopt", f"family={FAMILY}"), _PROFILES, _SLOWER_MHZ)
TANG_NANO_20K = Board("tangnano20k", Gowin, {"GW2AR-18": _CHIP}, _clock_mhz, TANG_NANO_20K_USB, _make_soc)
