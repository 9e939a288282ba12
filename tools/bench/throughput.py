"""What a host would see of an exchange, measured at the pins of a simulated ULX3S. Every secret is checked."""

import contextlib
import tempfile
from collections.abc import Iterator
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
from .reader import Results, Row

CURVES = ("P-256", "X25519", "B-163", "g2-b127", "g2-p127")
_NAME = f"wire/{ULX3S.name}"
_STREAM_LENGTHS = {"high": 8, "boot": 1}  # an exchange at the boot rate takes a million cycles
_REST_SECONDS = 0.001  # for the firmware to finish what follows a reply


class Pace(NamedTuple):
    seconds: float  # on a device at rest, from the request's first bit to the reply's last
    a_second: float  # exchanges, if each request begins as the last reply ends
    wire_bytes: float  # of such a request and its reply


@contextlib.contextmanager
def _powered() -> Iterator[testbench.Testbench]:
    with (
        tempfile.TemporaryDirectory() as folder,
        testbench.Testbench(TopLevel(ULX3S.name, Path(folder)), Path(folder)) as board,
    ):
        board.await_verdict()
        yield board


def pace(bridge: host.Bridge, key: litecurve.Key, private: int | bytes, stream_length: int) -> Pace:
    """Of one exchange, and of a stream that follows it at once."""
    board, curve = bridge.testbench, key.curve
    board.run(_REST_SECONDS)
    times, sizes = [board.now], []
    for number in range(1 + stream_length):
        peer = operations.key_pair(curve, f"peer {number}").public
        is_right = key.exchange(peer) == operations.expected_secret(curve, private, peer)
        operations.require_right(is_right, "shared secret", curve)
        board.run(0.5 / bridge.baudrate)  # a byte is taken in the middle of its stop bit
        times.append(board.now)
        sizes.append(board.bytes_moved)
    return Pace(
        times[1] - times[0], stream_length / (times[-1] - times[1]), (sizes[-1] - sizes[0]) / stream_length
    )


def _measure() -> Figures:
    figures: Figures = {name: {} for name in CURVES}
    with _powered() as board:
        bridge = host.Bridge(board)
        device = litecurve.Device(host.SeededLink(bridge, may_rise=True))
        keys = []
        for curve in map(litecurve.load_curve, CURVES):
            private, public = operations.key_pair(curve, 0)
            keys.append((device.import_key(curve, private), private))
            keys[-1][0].exchange(public)  # a first use may take longer
        for rate, length in _STREAM_LENGTHS.items():
            if rate == "boot":
                bridge = host.Bridge(board)
                device.connection.link = host.SeededLink(bridge)  # spares a HELLO at this rate
            for key, private in keys:
                found = pace(bridge, key, private, length)._asdict()
                figures[key.curve.name][rate] = found | {"baudrate": bridge.baudrate}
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
            "Curve|Baud rate|Bytes on the wire|One exchange|Exchanges a second",
            _row,
            ((curve, rate) for rate in _STREAM_LENGTHS for curve in CURVES),
        )
    }


def _row(results: Results, run: tuple[str, str]) -> Row:
    found = results.read(_NAME, *run)
    time = f"{1000 * found['seconds']:.2f} ms"
    return run[0], found["baudrate"], round(found["wire_bytes"]), time, round(found["a_second"])
