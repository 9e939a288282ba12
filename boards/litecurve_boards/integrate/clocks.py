"""The clocks at which a profile is known to meet timing, on each kind of chip."""

from typing import NamedTuple

from litecurve_gateware.profile import Profile
from litecurve_gateware.profiles import PROFILES

from ..bitstream.build import target_for
from ..targets import BOARDS

# These profiles' own clock is that of a whole SoC on an iCE40, which says nothing about a faster chip.
# tests/boards/integrate/test_clocks.py routes each core to check its figure.
ECP5_CORE_MHZ = {"small": 75, "small-prime": 110}
# By the start of LiteX's name for the chip.
_OTHER_CHIPS = {"ice40": ("icebreaker", "an iCE40 UP5K"), "gw": ("tangnano20k", "a Gowin GW2AR-18")}


class KnownClock(NamedTuple):
    mhz: int
    fact: str


def known_clock(profile: Profile, device: str = "") -> KnownClock:
    """For the chip that LiteX calls `device`. Where LiteCurve has no build for its kind, that of an ECP5."""
    name = profile.name.partition(",")[0]
    if profile.file or name not in PROFILES:
        return KnownClock(profile.clock_mhz, f"`{profile.name}` declares a clock of {profile.clock_mhz} MHz")
    for start, (board_name, chip) in _OTHER_CHIPS.items():
        board = BOARDS[board_name]
        if device.lower().startswith(start) and name in board.chips[board.default_fpga].profiles:
            return _whole_soc(name, target_for(board, profile=profile).profile.clock_mhz, chip)
    if mhz := ECP5_CORE_MHZ.get(name):
        return KnownClock(mhz, f"The core of `{name}` alone meets {mhz} MHz on an ECP5 of speed grade 6")
    return _whole_soc(name, profile.clock_mhz, "an ECP5 of speed grade 6")


def _whole_soc(name: str, mhz: int, chip: str) -> KnownClock:
    return KnownClock(mhz, f"LiteCurve's own SoC runs `{name}` at {mhz} MHz on {chip}")
