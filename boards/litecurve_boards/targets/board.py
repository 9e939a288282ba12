"""What the build steps need to know of a board."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..common.tools import BuildError
from .families.family import Family
from .parts.usb import UsbLink
from .pins import Pins


@dataclass(frozen=True)
class Chip:
    arguments: tuple[str, ...]  # nextpnr's
    profiles: tuple[str, ...]  # those that fit; the first is the default
    slower_mhz: Mapping[str, int] = field(default_factory=dict)  # for profiles whose own clock it cannot meet
    options: Mapping[str, str] = field(default_factory=dict)  # for profiles that fit it only with one


@dataclass(frozen=True)
class Board:
    name: str
    family: Family
    chips: Mapping[str, Chip]  # each that it is sold with; the first is the default
    usb: UsbLink
    make_pins: Callable[[str], Pins]  # for a chip

    @property
    def default_fpga(self) -> str:
        return next(iter(self.chips))

    def pins(self, fpga: str) -> Pins:
        """New ones each time, as a design uses them up."""
        try:
            pins = self.make_pins(fpga)
        except Exception as error:  # a user's board may raise anything
            raise BuildError(
                f"the {self.name}'s pins are wrong ({type(error).__name__}: {error}); see docs/own-board.md"
            ) from None
        if self.family.boots_from_flash and not pins.store:
            raise BuildError(f"the {self.name} reads its firmware from the flash, so give its Pins a `store`")
        return pins
