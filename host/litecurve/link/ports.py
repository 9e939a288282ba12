"""Finding and opening serial ports."""

import contextlib
import os
import sys
import weakref
from collections.abc import Callable, Iterator
from typing import NamedTuple

import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from litecurve.errors import BusyError, LinkError
from litecurve.link import advice

if sys.platform == "win32":
    _TERMIOS_ERRORS = ()
else:
    import termios

    _TERMIOS_ERRORS = (termios.error,)

MAX_BAUDRATE = 12_000_000
_POLL_SECONDS = 0.02
_WRITE_SECONDS = 5
_FT231X, _FT2232, _DAPLINK = (0x0403, 0x6015), (0x0403, 0x6010), (0x0D28, 0x0204)
_opened: "weakref.WeakSet[serial.SerialBase]" = weakref.WeakSet()


class UsbBoard(NamedTuple):
    """Bridge chips share their ids with countless other devices, so the product's name must match too."""

    ids: tuple[int, int]  # vendor and product
    product_names: tuple[str, ...]  # a part of each


USB_BOARDS = {
    "ulx3s": UsbBoard(_FT231X, ("ULX3S",)),
    "colorlight-i5": UsbBoard(_DAPLINK, ("DAPLink",)),
    "icepi-zero": UsbBoard(_FT231X, ()),  # its bridge keeps the factory's name
    "icebreaker": UsbBoard(_FT2232, ("iCEBreaker",)),
    "tangnano20k": UsbBoard(_FT2232, ("20K's FRIEND", "USB Debugger")),  # by the age of its bridge's firmware
}


def attached_boards() -> list[str]:
    """The ports that look like a supported board's UART. It opens none of them."""
    return [port.device for port in sorted(list_ports.comports()) if board_at(port) and is_uart(port)]


def board_at(port: ListPortInfo) -> str | None:
    text = f"{port.product} {port.description}"
    for name, board in USB_BOARDS.items():
        if (port.vid, port.pid) == board.ids and any(part in text for part in board.product_names):
            return name
    return None


def bridge_ports(board: str) -> list[ListPortInfo]:
    """The ports of every bridge of the kind that this board has, whatever their names."""
    return [port for port in sorted(list_ports.comports()) if (port.vid, port.pid) == USB_BOARDS[board].ids]


def is_uart(port: ListPortInfo) -> bool:
    """An FT2232 shows two ports, and the first is the one that programs the board."""
    if (port.vid, port.pid) != _FT2232:
        return True
    if port.location and ":" in port.location:  # Linux ends it with the interface's number
        return port.location.endswith(".1")
    # FTDI's Windows driver adds the channel to the serial number, and macOS to the port's name.
    name = port.serial_number if port.device.startswith("COM") else port.device
    return (name or "").endswith(("1", "B"))


def only_board() -> str:
    found = attached_boards()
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
        with _as_os_errors():
            port = _opener(address)(
                address,
                baudrate=baudrate,
                timeout=_POLL_SECONDS,
                write_timeout=_WRITE_SECONDS,
                exclusive=True,
            )
    except (OSError, ValueError, NotImplementedError) as error:
        if advice.means_busy(error):
            raise BusyError(advice.busy(address)) from None
        if advice.means_bad_rate(error):
            raise LinkError(advice.bad_rate(address, baudrate)) from None
        raise LinkError(advice.not_opened(address, error)) from None
    # FTDI bridges otherwise hold a short reply for 16 ms. Other ports have no such mode.
    with contextlib.suppress(AttributeError, NotImplementedError, ValueError):
        port.set_low_latency_mode(True)  # type: ignore[attr-defined]
    _opened.add(port)
    return port


def set_baudrate(port: serial.SerialBase, baudrate: int) -> None:
    """Raises OSError unless the port takes it. Even then, `port.baudrate` is that rate from now on."""
    try:
        with _as_os_errors():
            port.baudrate = baudrate
    except (ValueError, NotImplementedError) as error:
        raise OSError(str(error)) from None


def read_available(port: serial.SerialBase) -> bytes:
    """What has arrived, after a short wait for the first byte."""
    return port.read(max(1, port.in_waiting))  # type: ignore[attr-defined]


@contextlib.contextmanager
def _as_os_errors() -> Iterator[None]:
    """pyserial lets `termios.error` through when it configures or flushes a port, and that is no OSError."""
    try:
        yield
    except _TERMIOS_ERRORS as error:
        raise OSError(*error.args) from None


def _opener(address: str) -> Callable[..., serial.SerialBase]:
    if sys.platform == "linux":  # elsewhere `poll` is missing, or cannot wait for a terminal
        from litecurve.link.polled_ports import PolledSocket, PolledTerminal

        if address.startswith("socket://"):
            return PolledSocket
        if "://" not in address:
            return PolledTerminal
    return serial.serial_for_url


def _let_go_after_fork() -> None:
    """A child's copy of a port would keep it locked, and closing that copy would end the parent's connection."""
    for port in _opened:
        if port.is_open:
            port.close = lambda: None  # type: ignore[method-assign]
            with contextlib.suppress(OSError), open(os.devnull) as nothing:
                os.dup2(nothing.fileno(), port.fileno(), inheritable=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_let_go_after_fork)
