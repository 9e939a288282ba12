"""What a host would see of an exchange, measured at the pins of a simulated ULX3S. Every secret is checked."""

import contextlib
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import litecurve
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve.link import link
from litecurve_boards.bitstream.build import target_for
from litecurve_boards.bitstream.pins import host, testbench
from litecurve_boards.bitstream.pins.top_level import TopLevel
from litecurve_boards.common.tools import BuildError, digest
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


def pace(bridge: host.Bridge, key: litecurve.Key, private_scalar: int, stream_length: int) -> Pace:
    """Of one exchange, and of a stream that follows it at once."""
    board, curve, rng = bridge.testbench, key.curve, random.Random(key.curve.name)
    board.run(_REST_SECONDS)
    times, sizes = [board.now], []
    for _ in range(1 + stream_length):
        peer = reference.scalar_mult(curve, rng.getrandbits(32), curve.generator)
        secret = key.exchange(encode_public(curve, peer))
        if secret != shared_secret(curve, reference.scalar_mult(curve, private_scalar, peer)):
            raise BuildError(f"the board's secret on {curve.name} is wrong; run ./make.py test --long")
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
            private, scalar = curve.family.random_key(curve, random.Random(curve.name))
            keys.append((device.import_key(curve, private), scalar))
            keys[-1][0].exchange(encode_public(curve, curve.generator))  # a first use may take longer
        for rate, length in _STREAM_LENGTHS.items():
            if rate == "boot":
                device.connection.link = host.SeededLink(
                    bridge := host.Bridge(board)
                )  # spares a HELLO at this rate
            for key, scalar in keys:
                found = pace(bridge, key, scalar, length)._asdict()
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
