"""Going up to the device's high baud rate, and back down to its boot rate.

The boot rate always works, as the device returns to it on hearing the first flag there. So a host in any doubt
simply repeats its request at the boot rate, and neither side needs a timer.
"""

import logging
import math
from collections.abc import Callable

import serial

from litecurve.link import advice, ports

# In requests. Each failure may cost half a second, so a line that keeps failing is tried ever more rarely.
FIRST_PAUSE = 16
PAUSE_GROWTH = 8
PROOF_OF_A_GOOD_LINE = 1024

_SETTLE_SECONDS = 0.002  # for the device's last stop bit, and for the bridge to take up its new rate
_RATE_BYTES = 4


class Rate:
    """A port's baud rate. It must be at the boot rate to begin with."""

    def __init__(self, port: serial.SerialBase, name: str, may_rise: bool) -> None:
        self._port = port
        self._name = name
        self._boot = port.baudrate
        self._requests = 0  # since the last change
        self._pause = 0 if may_rise else math.inf

    @property
    def is_high(self) -> bool:
        return self._port.baudrate != self._boot

    def before_request(self, ask: Callable[[bool], bytes], sleep: Callable[[float], None]) -> None:
        """Raises the rate if that is due. `ask` sends RATE, and gives the reply's body."""
        if not self.is_high and self._requests >= self._pause:
            self._rise(ask, sleep)
        self._requests += 1

    def fall_back(self) -> None:
        if self.is_high:
            was_good = self._requests >= PROOF_OF_A_GOOD_LINE
            self._lower(FIRST_PAUSE if was_good else max(FIRST_PAUSE, PAUSE_GROWTH * self._pause))

    def _rise(self, ask: Callable[[bool], bytes], sleep: Callable[[float], None]) -> None:
        high = int.from_bytes(ask(True)[:_RATE_BYTES])
        self._requests = 0
        if not self._boot < high <= ports.MAX_BAUDRATE:
            self._lower(math.inf)
            return
        try:
            ports.set_baudrate(self._port, high)
        except OSError as error:
            self._lower(math.inf)  # this raises if the port has gone; if not, the boot rate still works
            logging.getLogger("litecurve").warning(advice.stays_slow(self._name, high, self._boot, error))
            return
        sleep(_SETTLE_SECONDS)
        device_is_high = ask(False)[_RATE_BYTES:].startswith(b"\1")
        if self.is_high and not device_is_high:  # the port ignores its rate, as a bridge over TCP does
            self._lower(math.inf)

    def _lower(self, pause: float) -> None:
        self._requests, self._pause = 0, pause
        if self.is_high:
            ports.set_baudrate(self._port, self._boot)
