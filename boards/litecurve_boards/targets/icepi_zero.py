"""The Icepi Zero, from version 1.3 on. Earlier ones have the crystal on another pin."""

from litex.build import generic_platform as io
from litex.build.lattice import LatticeECP5Platform

from ..soc.flash import StorePlace
from .board import Board
from .families.ecp5 import ECP5, ecp5_chip
from .parts.usb import ICEPI_ZERO_USB
from .pins import Pins, output

_LEVEL = io.IOStandard("LVCMOS33")
_BUSES = {
    "serial": {"tx": "K15", "rx": "K16"},
    "spiflash": {"cs_n": "N8", "mosi": "T8", "miso": "T7", "wp": "M7", "hold": "N7"},
}
_LEDS = {"passed": "E13", "failed": "D14", "busy": "E12"}


class _Platform(LatticeECP5Platform):
    """The released litex_boards lacks it."""

    default_clk_name, default_clk_period = "clk50", 1000 / 50

    def __init__(self) -> None:
        buses = (
            (bus, 0, *(io.Subsignal(name, io.Pins(pin)) for name, pin in pins.items()), _LEVEL)
            for bus, pins in _BUSES.items()
        )
        crystal = ("clk50", 0, io.Pins("M1"), _LEVEL)
        button = ("button_n", 0, io.Pins("C4"), _LEVEL, io.Misc("PULLMODE=UP"))
        super().__init__("LFE5U-25F-6BG256C", [crystal, button, *buses], toolchain="trellis")


def _pins(fpga: str) -> Pins:
    platform = _Platform()
    return Pins(
        platform,
        leds={light: output(platform, f"{light}_led", pin) for light, pin in _LEDS.items()},
        button=~platform.request("button_n"),
        trigger=output(platform, "trigger", "R1"),  # GPIO 4 of the header
        store=StorePlace(),
    )


ICEPI_ZERO = Board("icepi-zero", ECP5, {"25F": ecp5_chip(25, "CABGA256")}, ICEPI_ZERO_USB, _pins)
