"""A Gowin board that LiteCurve does not know: Sipeed's Tang Primer 20K, on its dock. See docs/own-board.md.

./make.py build --board examples/own_gowin_board.py
"""

from litex_boards.platforms import sipeed_tang_primer_20k

from litecurve_boards.targets.board import Board
from litecurve_boards.targets.families.gowin import GOWIN, gowin_chip
from litecurve_boards.targets.parts.usb import UsbLink
from litecurve_boards.targets.pins import Pins


def make_pins(fpga: str) -> Pins:
    platform = sipeed_tang_primer_20k.Platform(toolchain="apicula")
    leds = {"passed": platform.request("led", 4), "failed": platform.request("led", 5)}
    return Pins(platform, leds=leds, lit_level=0)


usb = UsbLink(("--board", "tangprimer20k"), nearest_baudrate=float, max_baudrate=115_200)
BOARD = Board("tangprimer20k", GOWIN, {"GW2A-18": gowin_chip("GW2A-LV18PG256C8/I7")}, usb, make_pins)
