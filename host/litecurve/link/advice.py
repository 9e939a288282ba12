"""What to tell the user when a port fails. The cure depends on whether a board or a program is behind it."""

import errno
import re

from litecurve.link import simulation

_PSEUDO_TERMINAL = re.compile(r"/dev/(pts/|ttys)\d+")


def means_busy(error: Exception) -> bool:
    return _number(error) in (errno.EBUSY, errno.EWOULDBLOCK) or "PermissionError(13" in str(error)


def means_bad_rate(error: Exception) -> bool:
    """With glibc 2.42 or later, pyserial 3.5 gets EINVAL for every rate that termios does not list."""
    if type(error) is OSError and not error.filename:  # from termios, and not from opening the file
        return error.errno == errno.EINVAL
    return bool(re.search("custom baud rate|non-standard baudrates", str(error)))


def bad_rate(address: str, baudrate: int) -> str:
    return (
        f"this system cannot set {address} to {baudrate} baud; build the bitstream for a standard rate, "
        "such as 115200 or 1000000, and give the same --baudrate here"
    )


def stays_slow(name: str, high: int, boot: int, error: OSError) -> str:
    return (
        f"this system cannot set {name} to {high} baud ({error}), so it stays at {boot}; "
        "load a newer bitstream, or give --keep-baudrate to skip the attempt"
    )


def not_opened(address: str, error: Exception) -> str:
    number = _number(error)
    if number in (errno.EACCES, errno.EPERM):
        return (
            f"no permission to open {address}; join the `dialout` group, or install the udev rules "
            "that `litecurve doctor` names"
        )
    if number == errno.EMFILE or beyond_select(error):
        return too_many_files(address)
    if _PSEUDO_TERMINAL.fullmatch(address):
        return f"there is no port {address}, so its simulator has ended; `litecurve sim` starts another"
    if number in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in str(error):
        return f"there is no port {address}; plug the board in, and see `litecurve doctor` for the ports"
    if number == errno.EIO:
        return f"{address} has failed ({error}); unplug the device and plug it in again"
    if number == errno.ECONNREFUSED:
        return f"nothing listens at {address}; start a device there with `litecurve sim --tcp PORT`"
    return f"cannot open {address} ({error}); name a serial port, a pyserial URL or `sim`"


def busy(name: str) -> str:
    return f"{name} is busy; close the other program or connection that has it open"


def beyond_select(error: Exception) -> bool:
    """Whether pyserial has met a descriptor above 1,023."""
    return "out of range in select" in str(error)


def too_many_files(name: str) -> str:
    return f"this program has too many files open to use {name}; close some, or connect before opening them"


def lost(name: str, error: OSError) -> str:
    if simulation.profile_of(name):
        return f"the simulator `{name}` has ended, and its keys with it; connect again to start another"
    if _is_program(name):
        return f"the simulator or other program at {name} has ended; start it, and connect again"
    return f"{name} was unplugged or has stopped ({error}); plug it in or start it, and connect again"


def stalled(name: str) -> str:
    if simulation.profile_of(name) or _is_program(name):
        return f"{name} takes no data; restart the simulator or other program behind it, and connect again"
    return f"{name} takes no data; unplug the device and plug it in again"


def too_damaged(name: str) -> str:
    return f"{name} answers, but its frames keep arriving damaged; try another cable, or a lower baud rate"


def no_answer(name: str, baudrate: int, heard: bool) -> str:
    if simulation.profile_of(name):
        return f"the simulator `{name}` has stopped answering; connect again to start another"
    running = "check that the simulator there is running; if it is a bridge, " if _is_program(name) else ""
    rate = f"that it was built for {baudrate} baud"
    if heard:
        return f"only other data came from {name}; {running}check the cable, that it is a LiteCurve device, and {rate}"
    return f"no answer from {name}; {running}check that the LiteCurve bitstream is loaded, and {rate}"


def _number(error: Exception) -> int | None:
    """pyserial keeps it only in the error that it was handling, and on Windows only in its text."""
    return getattr(error, "errno", None) or getattr(error.__context__, "errno", None)


def _is_program(name: str) -> bool:
    return name.startswith("socket://") or bool(_PSEUDO_TERMINAL.fullmatch(name))
