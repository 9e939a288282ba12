"""Each board's way to the host: its programmer and its serial bridge."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

_DAPLINK_HZ = 36e6  # the bus clock of an STM32F103's UART


@dataclass(frozen=True)
class UsbLink:
    loader_options: tuple[str, ...]  # how openFPGALoader reaches the board
    nearest_baudrate: Callable[[int], float]  # what the bridge makes of a requested rate
    max_baudrate: int
    bridge: str | None = (
        None  # the host's name for its serial bridge; without one, --device must name the port
    )
    flash_options: tuple[str, ...] = ()
    loads_sram: bool = True  # false if the programmer is wired to the flash, and not to a JTAG port
    user_image_offset: int | None = None  # where a bootloader expects the design, if the board may have one
    oldest_reading_loader: tuple[int, int] | None = None  # if older ones can only write its flash


def _ftdi_baudrate(clock_hz: float, requested: int) -> float:
    """It divides its clock by 1, 1.5, or a number from 2 to 16384 in eighths."""
    eighths = min(max(round(8 * clock_hz / requested), 16), 8 * 16384)
    return min(
        (clock_hz / divisor for divisor in (1, 1.5, eighths / 8)), key=lambda rate: abs(rate - requested)
    )


def _daplink_baudrate(requested: int) -> float:
    return _DAPLINK_HZ / round(_DAPLINK_HZ / requested)


# An FT231X.
ULX3S_USB = UsbLink(
    ("--board", "ulx3s"), partial(_ftdi_baudrate, 3e6), 3_000_000, "ulx3s", user_image_offset=0x200000
)

# Wired like the ULX3S. The loader knows this board's own name only from version 1.0.
ICEPI_ZERO_USB = replace(ULX3S_USB, bridge="icepi-zero", user_image_offset=None)

# A DAPLink, which buffers only 512 bytes. The flash is sold locked, and the loader locks it again afterwards.
COLORLIGHT_I5_USB = UsbLink(
    ("--board", "colorlight-i5"),
    _daplink_baudrate,
    1_000_000,
    "colorlight-i5",
    flash_options=("--unprotect-flash",),
)
# On the same carrier.
COLORLIGHT_I9_USB = replace(COLORLIGHT_I5_USB, loader_options=("--board", "colorlight-i9"))

# An FT2232H. There is no --verify, as the loader's long SPI reads overrun one of its buffers.
ICEBREAKER_USB = UsbLink(
    ("--board", "ice40_generic"), partial(_ftdi_baudrate, 12e6), 12_000_000, "icebreaker", loads_sram=False
)

# A BL616 that poses as an FT2232D. `--board tangnano20k` means just this cable, and Debian 12's loader lacks it.
TANG_NANO_20K_USB = UsbLink(
    ("--cable", "ft2232"),
    partial(_ftdi_baudrate, 3e6),
    3_000_000,
    "tangnano20k",
    oldest_reading_loader=(0, 12),
)
