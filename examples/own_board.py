"""A board that LiteCurve does not know: Muse Lab's iCESugar-Pro. docs/own-board.md explains each part.

./make.py build --board examples/own_board.py
"""

from litex_boards.platforms import muselab_icesugar_pro

from litecurve_boards.soc.flash import StorePlace
from litecurve_boards.targets.board import Board
from litecurve_boards.targets.families.ecp5 import ECP5, ecp5_chip
from litecurve_boards.targets.parts.usb import UsbLink
from litecurve_boards.targets.pins import Pins


def make_pins(fpga: str) -> Pins:
    platform = muselab_icesugar_pro.Platform()
    red, green = (platform.request("user_led_n", number) for number in (0, 1))
    return Pins(platform, leds={"passed": green, "failed": red}, lit_level=0, store=StorePlace())


usb = UsbLink(("--cable", "cmsisdap"), nearest_baudrate=float, max_baudrate=115_200)
BOARD = Board("icesugar-pro", ECP5, {"25F": ecp5_chip(25, "CABGA256")}, usb, make_pins)
