"""What a host would see of a request, measured at the pins of a simulated ULX3S. Every answer is checked."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import litecurve
from litecurve import operations
from litecurve.link import link
from litecurve_boards.bitstream.build import target_for
from litecurve_boards.bitstream.pins import host, testbench
from litecurve_boards.bitstream.pins.top_level import TopLevel
from litecurve_boards.common.tools import digest
from litecurve_boards.targets.parts import serial_pins
from litecurve_boards.targets.ulx3s import ULX3S

from . import identity
from .job import Figures, Job
from .peers import SIGNERS, Signer
from .reader import Results, Row

REQUESTS = (
    *((name, "exchange") for name in ("P-256", "X25519", "B-163", "g2-b127", "g2-p127")),
    *((name, operation) for name in ("P-256", "Ed25519") for operation in ("sign", "verify")),
)
CURVES = tuple(dict.fromkeys(name for name, _ in REQUESTS))
_AT_BOOT_RATE = REQUESTS[0]  # the line sets the pace there, so one request shows it
_NAME = f"wire/{ULX3S.name}"
_STREAM_LENGTHS = {"high": 8, "boot": 1}  # an exchange at the boot rate takes a million cycles
_REST_SECONDS = 0.001  # for the firmware to finish what follows a reply


class Pace(NamedTuple):
    seconds: float  # on a device at rest, from the request's first bit to the reply's last
    a_second: float  # requests, if each begins as the last reply ends
    wire_bytes: float  # of such a request and its reply


@contextlib.contextmanager
def _powered() -> Iterator[testbench.Testbench]:
    with (
        tempfile.TemporaryDirectory() as folder,
        testbench.Testbench(TopLevel(ULX3S.name, Path(folder)), Path(folder)) as board,
    ):
        board.await_verdict()
        yield board


def checked_request(
    device: litecurve.Device, curve: litecurve.Curve, operation: str
) -> Callable[[int], None]:
    """Makes the request with that number, after a first one, which may take longer."""
    private, public = operations.key_pair(curve, 0)
    key = device.import_key(curve, private)
    signature = key.sign(operations.MESSAGE) if operation == "verify" else b""

    def request(number: int) -> None:
        if operation == "exchange":
            peer = operations.key_pair(curve, f"peer {number}").public
            is_right = key.exchange(peer) == operations.expected_secret(curve, private, peer)
            operations.require_right(is_right, "shared secret", curve)
        elif operation == "sign":
            is_right = operations.is_right_signature(curve, private, key.sign(operations.MESSAGE))
            operations.require_right(is_right, "signature", curve)
        else:
            device.verify(curve, public, signature, operations.MESSAGE)

    request(-1)
    return request


def pace(bridge: host.Bridge, request: Callable[[int], None], stream_length: int) -> Pace:
    """Of one request, and of a stream that follows it at once."""
    board = bridge.testbench
    board.run(_REST_SECONDS)
    times, sizes = [board.now], []
    for number in range(1 + stream_length):
        request(number)
        board.run(0.5 / bridge.baudrate)  # a byte is taken in the middle of its stop bit
        times.append(board.now)
        sizes.append(board.bytes_moved)
    return Pace(
        times[1] - times[0], stream_length / (times[-1] - times[1]), (sizes[-1] - sizes[0]) / stream_length
    )


def _figures(bridge: host.Bridge, request: Callable[[int], None], rate: str) -> Figures:
    return pace(bridge, request, _STREAM_LENGTHS[rate])._asdict() | {"baudrate": bridge.baudrate}


def _measure() -> Figures:
    figures: Figures = {name: {} for name in CURVES}
    with _powered() as board:
        bridge = host.Bridge(board)
        device = litecurve.Device(host.SeededLink(bridge, may_rise=True))
        for name, operation in REQUESTS:
            request = checked_request(device, litecurve.load_curve(name), operation)
            figures[name][operation] = {"high": _figures(bridge, request, "high")}
            device.erase_all()
        name, operation = _AT_BOOT_RATE
        request, bridge = checked_request(device, litecurve.load_curve(name), operation), host.Bridge(board)
        device.connection.link = host.SeededLink(bridge)  # spares a HELLO at this rate
        figures[name][operation]["boot"] = _figures(bridge, request, "boot")
    return figures


def _identity() -> str:
    profile = target_for(ULX3S).profile.name
    soc = (part(profile) for part in (identity.simulated_soc, identity.microcode, identity.firmware))
    line = identity.code(__file__, serial_pins.__file__, host.__file__, link.__file__)
    return digest(*soc, str(target_for(ULX3S).rates), identity.curves(*CURVES), line)


JOBS = (Job(_NAME, _identity, _measure),)


def tables(results: Results) -> dict[str, str]:
    return {
        "throughput": results.table(
            "Curve|Request|Baud rate|Bytes on the wire|One request|Requests a second",
            _row,
            [*((*request, "high") for request in REQUESTS), (*_AT_BOOT_RATE, "boot")],
        ),
        "signers": results.table("Curve|Request|Design|Theirs|Ours|Theirs / ours|Source", _signer, SIGNERS),
    }


def _row(results: Results, run: tuple[str, str, str]) -> Row:
    found = results.read(_NAME, *run)
    time = f"{1000 * found['seconds']:.2f} ms"
    return *run[:2], found["baudrate"], round(found["wire_bytes"]), time, round(found["a_second"])


def _signer(results: Results, peer: Signer) -> Row:
    """A token's time includes its interface, so it stands beside ours at the pins."""
    cycles = results.read("signatures/standard", peer.curve, peer.operation, "total")
    if peer.is_token:
        ours = 1000 * results.read(_NAME, peer.curve, peer.operation, "high", "seconds")
        shown = f"{ours:.2f} ms at the pins"
    elif peer.unit == "ms":
        ours = cycles / target_for(ULX3S).profile.clock_mhz / 1000
        shown = f"{ours:.2f} ms"
    else:
        ours, shown = cycles, f"{cycles:,} cycles"
    theirs, ratio = (
        f"{peer.qualifier}{peer.figure:,g} {peer.unit}",
        f"{peer.qualifier}{peer.figure / ours:.3g}",
    )
    return peer.curve, peer.operation, peer.design, theirs, shown, ratio, peer.source
