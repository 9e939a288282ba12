"""1BitSquared's iCEBreaker."""

from litex_boards.platforms import icebreaker

from ..soc.flash import StorePlace
from .board import Board
from .families.ice40 import ICE40, UP5K
from .parts.usb import ICEBREAKER_USB
from .pins import Pins, output


def _pins(fpga: str) -> Pins:
    platform = icebreaker.Platform()
    return Pins(
        platform,
        leds={"status": platform.request("user_ledg_n"), "failed": platform.request("user_ledr_n")},
        lit_level=0,
        button=~platform.request("user_btn_n"),
        trigger=output(platform, "trigger", "PMOD1A:0"),
        store=StorePlace(),
    )


ICEBREAKER = Board("icebreaker", ICE40, {"UP5K": UP5K}, ICEBREAKER_USB, _pins)
