"""What a board has around its FPGA, as far as LiteCurve uses it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from litex.build import generic_platform as io
from migen import C, ResetSignal, Signal

from litecurve.link.protocol import STORE_BYTES
from litecurve_gateware.logic import Expression

from ..soc.flash import StorePlace

LIGHTS = ("passed", "failed", "busy", "status")  # `status` shows every state on one LED
_FLASH_DATA = ("mosi", "miso", "wp", "hold")  # in the order of a quad flash's `dq`
_SECTOR_BYTES, _ADDRESSED_BYTES = 1 << 12, 1 << 24


@dataclass(eq=False)
class Pins:
    """The crystal is the platform's default clock, and the UART its `serial`. With a `store`, it has a flash too."""

    platform: Any
    _: KW_ONLY
    leds: Mapping[str, Signal] = field(default_factory=dict)  # by what each shows: one of LIGHTS
    lit_level: int = 1
    button: Expression = field(default_factory=lambda: C(0, 1))  # high while it is pressed
    trigger: Signal | None = None
    store: StorePlace | None = None
    high: Sequence[Signal] = ()
    high_after_reset: Sequence[Signal] = ()

    def __post_init__(self) -> None:
        if unknown := self.leds.keys() - LIGHTS:
            raise ValueError(f"a LED cannot show {unknown.pop()!r}; choose from {', '.join(LIGHTS)}")
        if self.store and self.store.offset not in range(
            0, _ADDRESSED_BYTES - STORE_BYTES + 1, _SECTOR_BYTES
        ):
            raise ValueError("the store must begin at a multiple of 4 KiB, and end within the first 16 MiB")
        platform = self.platform
        self.crystal_mhz: float = 1000 / platform.default_clk_period
        self.crystal_pin: str = _parts(platform, platform.default_clk_name)[0].identifiers[0]
        self.crystal = platform.request(platform.default_clk_name)
        self.serial = platform.request("serial")
        self.flash = _flash(platform) if self.store else None

    def driven(self, lights: Mapping[str, Expression], trigger: Expression) -> list[Any]:
        """The statements for every output but those of the UART and of the flash's bus."""
        high = [*self.high, *(getattr(self.flash, pin) for pin in ("wp", "hold") if hasattr(self.flash, pin))]
        return [
            *(led.eq(lights[name] == self.lit_level) for name, led in self.leds.items()),
            *([] if self.trigger is None else [self.trigger.eq(trigger)]),
            *(pin.eq(1) for pin in high),
            *(pin.eq(~ResetSignal()) for pin in self.high_after_reset),
        ]


def output(platform: Any, name: str, pin: str) -> Signal:
    """A pin of 3.3 V that the platform does not name."""
    platform.add_extension([(name, 0, io.Pins(pin), io.IOStandard("LVCMOS33"))])
    return platform.request(name)


def _parts(platform: Any, resource: str) -> Sequence[Any]:
    """Its pins or subsignals, and their settings. There are none if the platform lacks it."""
    return next((each[2:] for each in platform.constraint_manager.available if each[0] == resource), ())


def _flash(platform: Any) -> Any:
    """A flash with only quad pins is used a bit at a time, like any other."""
    if not _parts(platform, "spiflash") and (quad := _parts(platform, "spiflash4x")):
        (data,) = (part for part in quad if getattr(part, "name", None) == "dq")
        pins, *settings = data.constraints
        singles = (
            io.Subsignal(name, io.Pins(pin), *settings)
            for name, pin in zip(_FLASH_DATA, pins.identifiers, strict=True)
        )
        platform.add_extension([("spiflash", 0, *singles, *(part for part in quad if part is not data))])
    return platform.request("spiflash")
