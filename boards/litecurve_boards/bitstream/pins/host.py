"""The host's end of a testbench: a USB bridge, and the real link on it.

The host's timeouts run on the board's time, so neither the simulator's speed nor the machine's load has a say.
"""

from typing import cast

import serial

from litecurve.link.link import Link, Reply
from litecurve.link.protocol import ID_BYTES, Command

from .testbench import Testbench

_POLL_SECONDS = 0.01


class Bridge:
    """As much of a serial port as `Link` uses. It adds no delay.

    It makes of each rate what the board's own bridge does, and then misses that by the fraction `error`.
    """

    is_open = True

    def __init__(self, testbench: Testbench, error: float = 0) -> None:
        self.testbench, self.error = testbench, error
        self.requests: list[bytes] = []
        self.baudrate = testbench.top.target.baudrate
        testbench.received.clear()

    @property
    def baudrate(self) -> int:
        return self._baudrate

    @baudrate.setter
    def baudrate(self, wanted: int) -> None:
        self._baudrate = wanted
        self.tune(self.testbench.top.target.board.usb.nearest_baudrate(wanted) * (1 + self.error))

    def tune(self, rate: float) -> None:
        self.testbench.tell("send_baud", rate)
        self.testbench.tell("receive_baud", rate)

    @property
    def in_waiting(self) -> int:
        return len(self.testbench.received)

    def write(self, frame: bytes) -> None:
        self.requests.append(frame)
        for byte in frame:
            self.testbench.tell("send", byte)

    def read(self, size: int) -> bytes:
        received = self.testbench.received
        self.testbench.run(_POLL_SECONDS, lambda: len(received) >= size)
        data = bytes(received[:size])
        del received[:size]
        return data


class SeededLink(Link):
    """Its ids and its entropy come from the testbench's seed, so that every run is the same."""

    def __init__(self, bridge: Bridge, patience: float = 1, may_rise: bool = False) -> None:
        super().__init__(cast(serial.SerialBase, bridge), "the board", patience, may_rise, bridge.testbench)
        self._rng = bridge.testbench.rng

    def next_id(self) -> bytes:
        return self._rng.randbytes(ID_BYTES)

    def request(self, command: Command, body: bytes, request_id: bytes | None = None) -> Reply:
        body = self._rng.randbytes(len(body)) if command is Command.HELLO else body
        return super().request(command, body, request_id)
