"""Finding and opening serial ports."""

import contextlib
import errno
from typing import NamedTuple

import serial
from serial.tools import list_ports

from litecurve.errors import LinkError

MAX_BAUDRATE = 12_000_000
_POLL_SECONDS = 0.02
_WRITE_SECONDS = 5


class UsbBoard(NamedTuple):
    """Bridge chips share their ids with countless other devices, so the product's name must match too."""

    name: str
    vendor: int
    product: int
    product_text: str


USB_BOARDS = (UsbBoard("ulx3s", 0x0403, 0x6015, "ULX3S"),)


def attached_boards() -> list[tuple[str, UsbBoard]]:
    """The ports that look like a supported board. It opens none of them."""
    return [
        (port.device, board)
        for port in sorted(list_ports.comports())
        for board in USB_BOARDS
        if (port.vid, port.pid) == (board.vendor, board.product)
        and board.product_text in f"{port.product} {port.description}"
    ]


def only_board() -> str:
    found = [address for address, _ in attached_boards()]
    if len(found) > 1:
        raise LinkError(
            f"several boards are attached ({', '.join(found)}); name one with -d or LITECURVE_DEVICE"
        )
    if not found:
        raise LinkError(
            "no board found; attach one, or name its port with -d or LITECURVE_DEVICE (`sim` is the simulator)"
        )
    return found[0]


def open_port(address: str, baudrate: int) -> serial.SerialBase:
    """Opens a port or a pyserial URL, exclusively and with low latency."""
    if not isinstance(baudrate, int) or not 0 < baudrate <= MAX_BAUDRATE:
        raise LinkError(f"the baud rate must be a whole number from 1 to {MAX_BAUDRATE}, not {baudrate!r}")
    try:
        port = serial.serial_for_url(
            address, baudrate=baudrate, timeout=_POLL_SECONDS, write_timeout=_WRITE_SECONDS, exclusive=True
        )
    except (OSError, ValueError) as error:
        raise LinkError(_why_not_opened(address, error)) from None
    # FTDI bridges otherwise hold a short reply for 16 ms. Other ports have no such mode.
    with contextlib.suppress(AttributeError, NotImplementedError, ValueError):
        port.set_low_latency_mode(True)
    return port


def read_available(port: serial.SerialBase) -> bytes:
    """What has arrived, after a short wait for the first byte."""
    return port.read(max(1, port.in_waiting))  # type: ignore[attr-defined]


def _why_not_opened(address: str, error: Exception) -> str:
    # pyserial keeps the number only in the error that it was handling, and on Windows only in its text.
    number = getattr(error, "errno", None) or getattr(error.__context__, "errno", None)
    if number in (errno.EBUSY, errno.EWOULDBLOCK) or "PermissionError(13" in str(error):
        return f"{address} is busy; close the other program or connection that has it open"
    if number in (errno.EACCES, errno.EPERM):
        return (
            f"no permission to open {address}; join the `dialout` group, or install the udev rules "
            "that `litecurve doctor` names"
        )
    if number in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in str(error):
        return f"there is no port {address}; plug the board in, and see `litecurve doctor` for the ports"
    if number == errno.ECONNREFUSED:
        return f"nothing listens at {address}; start a device there with `litecurve sim --tcp PORT`"
    return f"cannot open {address} ({error}); name a serial port, a pyserial URL or `sim`"
