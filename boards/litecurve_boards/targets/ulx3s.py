"""Radiona's ULX3S."""

from litex_boards.platforms import radiona_ulx3s

from ..soc.flash import StorePlace
from .board import Board
from .families.ecp5 import ECP5, ecp5_chip
from .parts.usb import ULX3S_USB
from .pins import Pins, output


def _pins(fpga: str) -> Pins:
    platform = radiona_ulx3s.Platform(device=f"LFE5U-{fpga}")
    return Pins(
        platform,
        leds={light: platform.request("user_led", n) for n, light in enumerate(("passed", "failed", "busy"))},
        button=platform.request("rst"),  # F1
        trigger=output(platform, "trigger", "B11"),  # GP0
        store=StorePlace(),
        # The ESP32's GPIO0, without which it may reprogram the FPGA: on F1 from version 3.1, and on L2 before.
        high=(platform.request("wifi_gpio0"), output(platform, "earlier_wifi_gpio0", "L2")),
    )


_CHIPS = {f"{size}F": ecp5_chip(size, "CABGA381") for size in (25, 12, 45, 85)}
ULX3S = Board("ulx3s", ECP5, _CHIPS, ULX3S_USB, _pins)
