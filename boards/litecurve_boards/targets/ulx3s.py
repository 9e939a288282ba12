"""Radiona's ULX3S. LED 0 shows a passed self-test, LED 1 a failed one, LED 2 the core at work. F1 resets."""

from litex_boards.platforms import radiona_ulx3s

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
from .parts.store_flash import store_flash
from .parts.usb import ULX3S_USB


def _make_soc(fpga: str, profile: Profile, rates: Rates) -> LiteCurveSoC:
    platform = radiona_ulx3s.Platform(device=f"LFE5U-{fpga}")
    phy = SerialPins(platform.request("serial"), profile.cpu_mhz, rates)
    soc = LiteCurveSoC(
        platform, profile, ecp5.Clocking(platform, "rst", profile.clock_mhz, profile.cpu_mhz), phy
    )
    soc.flash = store_flash(platform.request("spiflash"), StorePlace())
    soc.rings = RingOscillators(soc.sampler, ecp5_lut, soc.crg.pll.locked, profile.cpu_mhz)
    lights = (soc.indicators.passed, soc.indicators.failed, soc.core_is_busy)
    soc.sync += [platform.request("user_led", number).eq(light) for number, light in enumerate(lights)]
    soc.sync += output(platform, "trigger", "B11").eq(soc.core_is_busy)  # GP0
    soc.comb += [
        # The ESP32's GPIO0, without which it may reprogram the FPGA: on F1 from version 3.1, and on L2 before.
        platform.request("wifi_gpio0").eq(1),
        output(platform, "earlier_wifi_gpio0", "L2").eq(1),
    ]
    return soc


_CHIPS = {f"{size}F": ecp5.chip(size) for size in (25, 12, 45, 85)}
ULX3S = Board("ulx3s", Ecp5, _CHIPS, ecp5.clock_mhz, ULX3S_USB, _make_soc)
