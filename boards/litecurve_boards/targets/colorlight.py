"""Colorlight's i5 and i9, on the carrier with a DAPLink."""

from litex_boards.platforms import colorlight_i5

from ..soc.flash import StorePlace
from .board import Board
from .families.ecp5 import ECP5, ecp5_chip
from .parts.usb import COLORLIGHT_I5_USB, COLORLIGHT_I9_USB
from .pins import Pins, output

_MODULES = {"25F": ("i5", "7.0"), "45F": ("i9", "7.2")}  # with their versions
# The i5's chip has only 2 MiB. It is sold protected, and openFPGALoader protects it again after writing.
_STORE_PLACES = {"25F": StorePlace(0x1E0000, lifts_protection=True), "45F": StorePlace(lifts_protection=True)}


def _pins(fpga: str) -> Pins:
    platform = colorlight_i5.Platform(*_MODULES[fpga])
    return Pins(
        platform,
        leds={"status": platform.request("user_led_n")},
        lit_level=0,
        trigger=output(platform, "trigger", "pmode:0"),
        store=_STORE_PLACES[fpga],
    )


COLORLIGHT_I5 = Board("colorlight-i5", ECP5, {"25F": ecp5_chip(25, "CABGA381")}, COLORLIGHT_I5_USB, _pins)
COLORLIGHT_I9 = Board("colorlight-i9", ECP5, {"45F": ecp5_chip(45, "CABGA381")}, COLORLIGHT_I9_USB, _pins)
