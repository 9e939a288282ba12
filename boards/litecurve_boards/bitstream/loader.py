"""Runs openFPGALoader, and turns its complaints into cures."""

import re
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from ..common.tools import BuildError, require
from ..targets.board import Board
from .image import Image

_PROGRAM = "openFPGALoader"
_OLDEST = (0, 10)  # Debian 12's
_NEWER = "install a later one, such as that of the OSS CAD Suite"
_REPLUG = "unplug the board, plug it in again without a hub, and repeat the command"

# It polls some chips for ever, and repeats its complaint for ever if the cable is pulled.
_ASK_SECONDS = 30
_READ_SECONDS = 10 * 60
_WRITE_SECONDS = 30 * 60
_MAX_OUTPUT_BYTES = 256 * 1024

# Before v1.0, a longer read with no JTAG between overruns a buffer, which aborts a hardened build of it.
_SHORT_READ_BYTES = 500

_IDCODES = {"12F": 0x21111043, "25F": 0x41111043, "45F": 0x41112043, "85F": 0x41113043, "GW2AR-18": 0x81B}
_WITHOUT_VERSION = 0x0FFFFFFF  # older loaders drop the top digit, which alone tells a 12F from a 25F

_NO_CHIP = f"the programmer answers, but the {{board}}'s chip does not; check --board, then {_REPLUG}"
_PROTECTED = "block protection is set"
_DID_NOT_START = r"(Refresh:|Wait for CDONE|Reset) FAIL"
# The first that matches is taken. The numbers are libftdi's.
_CURES = {
    r"cannot find board|not enabled at compile time": f"this {_PROGRAM} cannot drive the {{board}}; {_NEWER}",
    r"ftdi device: -3 |failed with: No device found": (
        "no {board} is attached; plug in its programming port, with a cable that carries data"
    ),
    r"ftdi device: -[48] |Check permissions": (
        "no permission to program the {board}; install the udev rules that `litecurve doctor` names, and plug "
        "it in again (over SSH, join the `plugdev` group)"
    ),
    r"ftdi device: -5 ": "the {board}'s programmer is busy; close the other program that uses it",
    r"more than one device": "several programmers like the {board}'s are attached; unplug the others",
    r"Error: no device found|TDO is stuck|Unknown device with IDCODE|Read ID failed|Jedec ID +: ff": _NO_CHIP,
    _PROTECTED: (
        "the {board}'s flash is write-protected, perhaps to keep a bootloader; to overwrite it all the same, "
        "add --unprotect-flash to the command that --dry-run prints"
    ),
    _DID_NOT_START: (
        "the {board}'s flash is written, but its chip did not start; unplug the board, plug it in again, and "
        "run `litecurve selftest`"
    ),
}
# With Gowin and iCE40 chips its status is 0 even after these.
_FAILED = re.compile(r"(^|[ :])(FAIL|Fail)$", re.MULTILINE)


def write_command(image: Image, to_flash: bool, *options: str) -> list[str]:
    usb = image.board.usb
    where = ("--write-flash", *usb.flash_options) if to_flash or not usb.loads_sram else ("--write-sram",)
    # An absolute path cannot be taken for an option.
    return [_PROGRAM, *usb.loader_options, *where, *options, str(image.path.resolve())]


def banner() -> str:
    """Its name and version."""
    return _run([require(_PROGRAM), "-V"], _ASK_SECONDS)[1].strip()


def check_version(board: Board, reads_flash: bool = False) -> None:
    if not (found := re.search(r"v(\d+)\.(\d+)", banner())):
        return
    version, reading = (int(found[1]), int(found[2])), board.usb.oldest_reading_loader
    if version < _OLDEST:
        raise BuildError(f"{_PROGRAM} {found[0]} is older than v{_OLDEST[0]}.{_OLDEST[1]}; {_NEWER}")
    if reads_flash and reading and version < reading:
        raise BuildError(
            f"{_PROGRAM} reads the {board.name}'s flash from v{reading[0]}.{reading[1]} on, and this is "
            f"{found[0]}; {_NEWER}"
        )


def detect(board: Board) -> list[str]:
    """Opens the programmer and, over JTAG, reads which of the board's chips it may be. It writes nothing."""
    status, output = _run([_PROGRAM, *board.usb.loader_options, "--detect"], _ASK_SECONDS)
    if status != 0:
        raise _failure(board, output)
    if not board.usb.loads_sram:
        return list(board.chips)
    if not (found := re.search(r"idcode +0x([0-9a-f]+)", output)):
        raise BuildError(_NO_CHIP.format(board=board.name))
    return _chips_with(board, int(found[1], 16))


def check_chip(image: Image) -> None:
    chips = detect(image.board)
    if image.fpga not in chips:
        raise _wrong_chip(image, chips)
    if len(chips) > 1:
        print(
            f"note: this {_PROGRAM} cannot tell a {' from a '.join(chips)} before it writes; "
            f"check that --fpga {image.fpga} is the chip",
            file=sys.stderr,
        )


def write(image: Image, to_flash: bool) -> None:
    status, output = _run(write_command(image, to_flash), _WRITE_SECONDS, shown=True)
    if found := re.search(r"hardware requires 0x([0-9a-f]+)", output):
        raise _wrong_chip(image, _chips_with(image.board, int(found[1], 16)))
    if status != 0 or _FAILED.search(output) or _cure(output):
        raise _failure(image.board, output)


def read_flash(board: Board, offset: int, size: int) -> bytes:
    """The chip then starts again from its flash."""
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "flash.bin")
        options = ("--dump-flash", "--offset", f"{offset:#x}", "--file-size", str(size), str(dump))
        status, output = _run([_PROGRAM, *board.usb.loader_options, *options], _READ_SECONDS)
        # Only the file tells whether it worked, as the status is 0 after a failed read too.
        found = dump.read_bytes() if dump.exists() else b""
    if not board.usb.loads_sram:
        if status < 0 and size > _SHORT_READ_BYTES:
            end = offset + size
            starts = range(offset, end, _SHORT_READ_BYTES)
            return b"".join(read_flash(board, at, min(_SHORT_READ_BYTES, end - at)) for at in starts)
        if size <= _SHORT_READ_BYTES and re.search(_DID_NOT_START, output):  # it waits 12 s for each piece
            raise BuildError(
                f"this {_PROGRAM} would take hours on a board that does not start; run `./make.py flash` first, "
                "or install v1.0 or later"
            )
    if len(found) != size:
        raise _failure(board, re.sub(_DID_NOT_START, "", output))
    return found


def write_flash(board: Board, offset: int, data: bytes, unprotect: bool) -> None:
    """Erases the blocks of 64 KiB that `data` touches. The caller must read it back, as a failure can be silent.

    A chip with no design in its flash does not start afterwards, which is no failure here.
    """
    own = dict.fromkeys((*board.usb.flash_options, *["--unprotect-flash"] * unprotect))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "flash.bin")
        file.write_bytes(data)
        options = ("--write-flash", *own, "--offset", f"{offset:#x}", str(file))
        status, output = _run([_PROGRAM, *board.usb.loader_options, *options], _WRITE_SECONDS)
    if _PROTECTED in output:
        raise BuildError(
            f"the {board.name}'s flash is write-protected, so nothing was written; add --unprotect-flash to lift "
            "that while writing"
        )
    if status != 0 and not re.search(_DID_NOT_START, output):
        raise _failure(board, output)


def _run(command: list[str], seconds: float, shown: bool = False) -> tuple[int, str]:
    output = bytearray()
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0
    ) as process:
        assert process.stdout
        watchdog = threading.Timer(seconds, process.kill)
        watchdog.start()
        try:
            while len(output) < _MAX_OUTPUT_BYTES and (chunk := process.stdout.read(4096)):
                output += chunk
                if shown:
                    print(chunk.decode(errors="replace"), end="", file=sys.stderr, flush=True)
            if len(output) >= _MAX_OUTPUT_BYTES or process.wait() == -signal.SIGKILL:
                raise BuildError(f"{_PROGRAM} was stuck, and has been stopped; {_REPLUG}")
        finally:
            watchdog.cancel()
            process.kill()
    return process.returncode, output.decode(errors="replace")


def _cure(output: str) -> str | None:
    return next((cure for pattern, cure in _CURES.items() if re.search(pattern, output)), None)


def _failure(board: Board, output: str) -> BuildError:
    if cure := _cure(output):
        return BuildError(cure.format(board=board.name))
    last_words = output.strip().rpartition("\n")[2] or "no message"
    return BuildError(f"{_PROGRAM} failed on the {board.name} ({last_words}); {_REPLUG}")


def _chips_with(board: Board, idcode: int) -> list[str]:
    """At least one. A chip that is not known here, on a user's board, may have any IDCODE."""
    chips = [
        fpga
        for fpga in board.chips
        if fpga not in _IDCODES or idcode in (_IDCODES[fpga], _IDCODES[fpga] & _WITHOUT_VERSION)
    ]
    if not chips:
        raise BuildError(
            f"the attached board is no {board.name}, as its chip has the IDCODE {idcode:#010x}; check --board"
        )
    return chips


def _wrong_chip(image: Image, chips: list[str]) -> BuildError:
    found = " or ".join(chips)
    return BuildError(f"the board's chip is a {found}, not a {image.fpga}; build with --fpga {found}")
