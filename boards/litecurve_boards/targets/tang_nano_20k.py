"""Sipeed's Tang Nano 20K."""

from litex_boards.platforms import sipeed_tang_nano_20k

from ..soc.flash import StorePlace
from .board import Board
from .families.gowin import GOWIN, gowin_chip
from .parts.usb import TANG_NANO_20K_USB
from .pins import Pins, output


def _pins(fpga: str) -> Pins:
    platform = sipeed_tang_nano_20k.Platform(toolchain="apicula")
    return Pins(
        platform,
        leds={light: platform.request("led_n", n) for n, light in enumerate(("passed", "failed", "busy"))},
        lit_level=0,
        button=platform.request("btn", 0),  # S1
        trigger=output(platform, "trigger", "73"),
        store=StorePlace(lifts_protection=True),  # on this chip, openFPGALoader cannot lift it for good
        # Left undriven, these block writes. A constant high is reported to disturb the programmer.
        high_after_reset=(output(platform, "spiflash_wp", "57"), output(platform, "spiflash_hold", "63")),
    )


_CHIPS = {"GW2AR-18": gowin_chip("GW2AR-LV18QN88C8/I7")}
TANG_NANO_20K = Board("tangnano20k", GOWIN, _CHIPS, TANG_NANO_20K_USB, _pins)
