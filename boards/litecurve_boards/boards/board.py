"""What the build steps need to know of a board."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from litecurve_gateware.profile import Profile


@dataclass(frozen=True)
class Board:
    name: str
    fpgas: Mapping[str, tuple[str, ...]]  # each chip that it is sold with, and nextpnr's arguments for it
    default_fpga: str
    default_profile: str
    loader_name: str  # in openFPGALoader
    bridge_baudrate: Callable[[int], float]  # what the USB bridge makes of a requested rate
    make_soc: Callable[[str, Profile, int], Any]  # from chip, profile and baud rate
