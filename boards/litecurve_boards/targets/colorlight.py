"""Colorlight's i5 and i9, on the carrier with a DAPLink. Their one LED is a `StatusLight`."""

from litex_boards.platforms import colorlight_i5

from litecurve_gateware.profile import Profile

from ..flows.ecp5 import Ecp5
from ..soc.flash import StorePlace
from ..soc.soc import LiteCurveSoC
from ..soc.uart import Rates
from .board import Board
from .parts import ecp5
from .parts.noise import RingOscillators, ecp5_lut
from .parts.pins import output
from .parts.serial_pins import SerialPins
from .parts.status_light import StatusLight
from .parts.store_flash import store_flash
from .parts.usb import COLORLIGHT_I5_USB, COLORLIGHT_I9_USB

_MODULES = {"25F": ("i5", "7.0"), "45F": ("i9", "7.2")}  # with their versions
# The i5's chip has only 2 MiB. It is sold protected, and openFPGALoader protects it again after writing.
_STORE_PLACES = {"25F": StorePlace(0x1E0000, lifts_protection=True), "45F": StorePlace(lifts_protection=True)}


def _make_soc(fpga: str, profile: Profile, rates: Rates) -> LiteCurveSoC:
    platform = colorlight_i5.Platform(*_MODULES[fpga])
    phy = SerialPins(platform.request("serial"), profile.cpu_mhz, rates)
    soc = LiteCurveSoC(
        platform, profile, ecp5.Clocking(platform, None, profile.clock_mhz, profile.cpu_mhz), phy
    )
    soc.flash = store_flash(platform.request("spiflash"), _STORE_PLACES[fpga])
    soc.rings = RingOscillators(soc.sampler, ecp5_lut, soc.crg.pll.locked, profile.cpu_mhz)
    soc.light = StatusLight(soc.indicators, soc.core_is_busy, profile.cpu_mhz)
    soc.comb += platform.request("user_led_n").eq(~soc.light.lit)
    soc.sync += output(platform, "trigger", "pmode:0").eq(soc.core_is_busy)
    return soc


COLORLIGHT_I5 = Board(
    "colorlight-i5", Ecp5, {"25F": ecp5.chip(25)}, ecp5.clock_mhz, COLORLIGHT_I5_USB, _make_soc
)
COLORLIGHT_I9 = Board(
    "colorlight-i9", Ecp5, {"45F": ecp5.chip(45)}, ecp5.clock_mhz, COLORLIGHT_I9_USB, _make_soc
)
