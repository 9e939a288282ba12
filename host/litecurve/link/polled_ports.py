"""pyserial's ports on Linux, waiting with `poll`. Its own use `select`, which fails on descriptors above 1,023."""

import array
import contextlib
import fcntl
import os
import select
import termios
from typing import Any

import serial
from serial.urlhandler import protocol_socket


class _Polled(serial.SerialBase):
    @property
    def in_waiting(self) -> int:
        count = array.array("i", [0])
        fcntl.ioctl(self.fileno(), termios.FIONREAD, count)
        return count[0]

    def read(self, size: int = 1) -> bytes:
        """Waits only for the first byte."""
        events, data = self._wait(select.POLLIN | select.POLLRDHUP, self.timeout), b""
        with contextlib.suppress(BlockingIOError):
            data = os.read(self.fileno(), size)
        if not data and events & ~select.POLLIN:
            raise serial.SerialException("the other end has gone")
        return data

    def write(self, data: Any) -> int:
        sent = 0
        while sent < len(data):
            if not self._wait(select.POLLOUT, self.write_timeout):
                raise serial.SerialTimeoutException
            with contextlib.suppress(BlockingIOError):
                sent += os.write(self.fileno(), data[sent:])
        return sent

    def _wait(self, events: int, seconds: float | None) -> int:
        """Those that came, with any error or hang-up."""
        poll = select.poll()
        poll.register(self.fileno(), events)
        return sum(came for _, came in poll.poll(seconds and 1000 * seconds))


class PolledTerminal(_Polled, serial.Serial):
    def open(self) -> None:
        """Tries the lock read-only first. The simulator takes any writer that closes for its client leaving."""
        probe = os.open(str(self.port), os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            fcntl.flock(probe, fcntl.LOCK_EX | fcntl.LOCK_NB)
            fcntl.flock(probe, fcntl.LOCK_UN)
            super().open()
        finally:
            os.close(probe)  # only now, so that a board sees its port opened once


class PolledSocket(_Polled, protocol_socket.Serial):
    def reset_input_buffer(self) -> None:
        if waiting := self.in_waiting:
            self.read(waiting)
