"""Starts a simulated SoC on a pseudo-terminal. This module is light: LiteX loads only to build, and elsewhere."""

import contextlib
import errno
import os
import socket
import subprocess
import sys
import threading
import tty
import weakref
from pathlib import Path

from litecurve.errors import DeviceError, LinkError, UnsupportedError
from litecurve.link import advice

from ..common.cache import cached
from ..common.cleanup import cleanup
from ..common.sources import sources_digest
from ..common.tools import digest
from .flash_file import opened_flash
from .tcp_relay import relay

EXECUTABLE, FIRMWARE_ELF, STATE = "soc", "firmware.elf", "state.json"
# The folders that an image is made from. A change to any other, such as the CLI, needs no new one.
_MADE_FROM = (
    "litecurve_gateware",
    "litecurve.curves",
    "litecurve.link",
    *(f"litecurve_boards.{name}" for name in ("common", "soc", "firmware", "sim")),
)


def start(profile: str, flash: Path | None = None) -> "Simulator":
    """The entry point that the host package finds. The file `flash` keeps the board's flash."""
    with opened_flash(flash) if flash else contextlib.nullcontext() as descriptor:
        return Simulator(image_of(profile), flash=descriptor)


def image_of(profile: str) -> Path:
    """The folder that this profile's simulator runs in. It is built if any source has changed."""

    def make(work: Path) -> Path:
        # In another process, as importing LiteX would change this program's logging.
        command = [sys.executable, "-P", "-m", "litecurve_boards.sim", profile, str(work / "image")]
        with contextlib.ExitStack() as afterwards, cleanup() as (group, _):
            builder = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, process_group=group
            )
            reason = afterwards.enter_context(builder).communicate()[0].strip()
        if builder.returncode != 0:
            raise UnsupportedError(f"cannot build the simulator: {reason or 'it stopped early; try again'}")
        return work / "image"

    try:
        own = (
            [Path(profile).read_bytes().hex()] if profile.endswith(".py") and Path(profile).is_file() else []
        )
        return cached(f"image-{digest(profile, *own, sources_digest(*_MADE_FROM))}", make)
    except OSError as error:
        cure = (
            "close some files" if error.errno == errno.EMFILE else "set LITECURVE_CACHE to a writable folder"
        )
        raise UnsupportedError(f"cannot build the simulator: {error}; {cure}") from None


class Simulator:
    """The process ends when its input closes, which happens however this program ends."""

    def __init__(
        self,
        image: Path,
        noise: str = "/dev/urandom",
        recording: tuple[Path, Path] | None = None,
        flash: int | None = None,
    ) -> None:
        """Each byte of the file `noise` gives a sample in its lowest bit. harness.cpp says what `recording` gets.

        `flash` is a descriptor from `opened_flash`.
        """
        try:
            device_end, self._host_end = os.openpty()  # held open, so that the line outlasts each client
        except OSError as error:
            raise UnsupportedError(_cannot_run(error)) from None
        tty.setraw(self._host_end)
        self.address = os.ttyname(self._host_end)
        try:
            self._process = subprocess.Popen(
                [
                    image / EXECUTABLE,
                    str(device_end),
                    str(-1 if flash is None else flash),
                    noise,
                    *(recording or ()),
                ],
                cwd=image,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[device_end] if flash is None else [device_end, flash],
                start_new_session=True,  # Ctrl-C is for the owner to handle
            )
        except OSError as error:
            os.close(self._host_end)
            raise UnsupportedError(_cannot_run(error)) from None
        finally:
            os.close(device_end)
        self.pid = self._process.pid
        self._servers: list[socket.socket] = []
        self._end = weakref.finalize(self, _end, os.getpid(), self._process, self._host_end, self._servers)

    def listen(self, port: int) -> str:
        try:
            server = socket.create_server(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            raise LinkError(
                f"cannot listen on TCP port {port} ({error}); choose another, or 0 for any"
            ) from None
        self._servers.append(server)
        threading.Thread(target=relay, args=(server, os.dup(self._host_end)), daemon=True).start()
        return f"socket://127.0.0.1:{server.getsockname()[1]}"

    def ask(self, *command: object) -> str:
        """The answer of the harness's probe, which comes once the firmware is idle."""
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(" ".join(map(str, command)).encode() + b"\n")
            self._process.stdin.flush()
        if not (answer := self._process.stdout.readline()):
            raise DeviceError("the simulator has ended; start it again")
        return answer.decode().strip()

    def wait(self) -> None:
        if self._process.wait() != 0 and self._end.alive:
            raise DeviceError(f"the simulator ended with status {self._process.returncode}; start it again")

    def close(self) -> None:
        self._end()


def _cannot_run(error: OSError) -> str:
    if error.errno == errno.EMFILE:
        return advice.too_many_files("the simulator")
    return f"cannot run the simulator ({error}); it needs a pseudo-terminal, and a cache folder that may hold programs"


def _end(owner: int, process: "subprocess.Popen[bytes]", host_end: int, servers: list[socket.socket]) -> None:
    if os.getpid() == owner:  # a forked child has only a copy of this object
        for server in servers:
            with contextlib.suppress(OSError):  # its relay may have closed it
                server.shutdown(socket.SHUT_RDWR)
        process.kill()
        process.communicate()
        os.close(host_end)
