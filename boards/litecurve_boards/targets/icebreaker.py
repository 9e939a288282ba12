"""1BitSquared's iCEBreaker. The green LED is a `StatusLight`, the red one shows a failure, and the button resets."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.clock import iCE40PLL
from litex_boards.platforms import icebreaker
from migen import ClockDomain

from litecurve_gateware.profile import Profile

from ..flows.ice40 import Ice40
from ..soc.flash import FlashController, StorePlace
from ..soc.soc import LiteCurveSoC
from ..soc.uart import Rates
from .board import Board, Chip
from .parts.flash_rom import FlashRom
from .parts.noise import RingOscillators, ice40_lut
from .parts.pins import output
from .parts.reset_timer import ResetTimer
from .parts.serial_pins import SerialPins
from .parts.status_light import StatusLight
from .parts.usb import ICEBREAKER_USB

_FIRMWARE_OFFSET = 0x20000  # the first block of the flash after the bitstream's 104 KB
_CLOCKS_MHZ = (24, 21, 18)


class Clocking(LiteXModule):
    def __init__(self, platform: Any, clock_mhz: int) -> None:
        self.cd_sys = ClockDomain("sys")
        self.pll = iCE40PLL(primitive="SB_PLL40_PAD")
        self.pll.register_clkin(platform.request("clk12"), 12e6)
        self.pll.create_clkout(self.cd_sys, clock_mhz * 1e6, margin=0, with_reset=False)
        # Block RAM reads as zero for some microseconds after configuration.
        self.timer = ResetTimer(self.cd_sys.clk, self.pll.locked & platform.request("user_btn_n"), bits=10)
        self.comb += self.cd_sys.rst.eq(self.timer.waiting)


def _make_soc(fpga: str, profile: Profile, rates: Rates) -> LiteCurveSoC:
    platform = icebreaker.Platform()
    phy = SerialPins(platform.request("serial"), profile.clock_mhz, rates)
    flash = FlashController(StorePlace())
    memories = FlashRom(platform.request("spiflash"), _FIRMWARE_OFFSET, 1024 * profile.cpu_rom_kib, flash)
    clocking = Clocking(platform, profile.clock_mhz)
    # Block RAM is scarce, and these profiles' requests are short.
    receive_queue_bytes = 512 if profile.has_serial_unit else 1024
    soc = LiteCurveSoC(platform, profile, clocking, phy, memories, receive_queue_bytes)
    soc.flash = flash
    soc.rings = RingOscillators(soc.sampler, ice40_lut, soc.crg.pll.locked, profile.clock_mhz)
    soc.light = StatusLight(soc.indicators, soc.coprocessor.busy, profile.clock_mhz)
    soc.comb += [
        platform.request("user_ledg_n").eq(~soc.light.lit),
        platform.request("user_ledr_n").eq(~soc.indicators.failed),
    ]
    soc.sync += output(platform, "trigger", "PMOD1A:0").eq(soc.coprocessor.busy)
    return soc


def _clock_mhz(most: int) -> int:
    return next((mhz for mhz in _CLOCKS_MHZ if mhz <= most), _CLOCKS_MHZ[-1])


_CHIPS = {"UP5K": Chip(("--up5k", "--package", "sg48"), ("small", "small-prime"))}
ICEBREAKER = Board("icebreaker", Ice40, _CHIPS, _clock_mhz, ICEBREAKER_USB, _make_soc)
