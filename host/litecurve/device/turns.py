"""Programs take turns at a device: one has its port, and the others keep trying to open it."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from litecurve.errors import BusyError

T = TypeVar("T")

WAIT_SECONDS = 5.0
_RETRY_SECONDS = 0.005
GAP_SECONDS = 2 * _RETRY_SECONDS  # a program that leaves the port free for this long lets a waiting one in


def wait_for(connect: Callable[[], T], seconds: float | None = None) -> T:
    """Calls `connect` until the port is free, or raises BusyError after `seconds`, by default WAIT_SECONDS."""
    deadline = time.monotonic() + (WAIT_SECONDS if seconds is None else seconds)
    jitter = random.SystemRandom()  # so that no waiting program is always the last
    while True:
        try:
            return connect()
        except BusyError:
            if time.monotonic() >= deadline:
                raise
        time.sleep(jitter.uniform(_RETRY_SECONDS / 2, _RETRY_SECONDS))
