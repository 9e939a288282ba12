"""Requests and replies over a port that may lose, damage or invent bytes."""

import contextlib
import itertools
import os
import secrets
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NoReturn, Protocol

import serial

from litecurve.errors import BusyError, LinkError
from litecurve.link import advice, framing, ports
from litecurve.link.protocol import FLAG, ID_BYTES, MAX_FRAME_BYTES, REPLY, VERSION, Command, Status
from litecurve.link.rate import Rate

_HEADER_BYTES = 2 + ID_BYTES
_TIMING_BYTES = 8
_HEARTBEATS = 3  # two flags also meet between frames
_SHORT_FRAME_BYTES = 256  # a device sends no flags while it receives
_STATUSES = {REPLY | status.code: status for status in Status}
_COMPLAINT = bytes([VERSION, REPLY | Status.BAD_FRAME.code]) + bytes(ID_BYTES)
_CONNECT_THERE = "call connect() in the process that uses it, or use threads, which may share one"

MAX_BODY_BYTES = MAX_FRAME_BYTES - _HEADER_BYTES - framing.CRC_BYTES
BUSY_NOTICE = b"busy"  # the frame with which `litecurve sim --tcp` turns a second client away

# A working device sends a flag every 65,536 cycles, so these limits are on silence, whatever the device's speed.
RETRY_AFTER_DAMAGE = 0.05
RETRY_AFTER_SILENCE = 0.5
SLOWEST_RETRY = 4.0  # for a device that is at work, but so slow that its flags are far apart
RETRY_AFTER_RISING = 0.1  # the first request at the high rate is a trial, which should fail quickly
GIVE_UP_AFTER_SILENCE = 4.0
GIVE_UP_ONCE_CONNECTED = 12.0  # the device is known to be there, so a run of lost frames is likelier
GIVE_UP_ON_LAST = 2.0
# If one byte in 500 is damaged, the longest exchange gets through once in 20 attempts, and 500 all but never fail.
MAX_ATTEMPTS = 500
MAX_SECONDS = 300.0  # against a port that sends flags for ever; the longest simulated request takes a tenth


@dataclass(frozen=True)
class Timing:
    """Cycles of the core's clock. `total_cycles` runs from request received to reply ready."""

    core_cycles: int
    total_cycles: int

    def __add__(self, other: "Timing") -> "Timing":
        return Timing(self.core_cycles + other.core_cycles, self.total_cycles + other.total_cycles)


@dataclass(frozen=True)
class Reply:
    status: Status
    timing: Timing
    body: bytes
    was_repeated: bool = False  # the request


class Clock(Protocol):
    def monotonic(self) -> float: ...
    def sleep(self, seconds: float, /) -> None: ...


class Link:
    """One request at a time, from any thread. A request keeps its id when it is repeated, so it acts once."""

    def __init__(
        self,
        port: serial.SerialBase,
        name: str,
        patience: float = 1,
        may_rise: bool = False,
        clock: Clock = time,
    ) -> None:
        """`patience` stretches the limit on silence, for a device that shares this machine's processors.

        With `may_rise`, the link uses the device's high baud rate whenever that works.
        """
        self._port = port
        self._rate = Rate(port, name, may_rise)
        self._clock = clock
        self._name = name
        self._give_up_after = patience * GIVE_UP_AFTER_SILENCE
        self._has_failed = False
        self._answered_id = bytes(ID_BYTES)  # as in a complaint, and in no request
        self._lock = threading.RLock()
        self._process = os.getpid()
        # A random start keeps a reply to an earlier program from answering this one.
        self._ids = itertools.count(secrets.randbits(8 * ID_BYTES - 1) + 1)

    def __reduce__(self) -> NoReturn:
        raise LinkError(
            f"the connection to {self._name} cannot be copied or sent to another process; {_CONNECT_THERE}"
        )

    @property
    def baudrate(self) -> int:
        return self._port.baudrate

    def close(self) -> None:
        if os.getpid() == self._process:
            with self._lock:
                self._port.close()

    def next_id(self) -> bytes:
        """A new id, for a caller that must know it before the request is sent."""
        self._refuse_other_process()
        return next(self._ids).to_bytes(ID_BYTES)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Other threads' requests wait until the block ends."""
        self._refuse_other_process()  # before the lock, which a fork may have copied while it was held
        with self._lock:
            yield

    def require_open(self) -> None:
        if not self._port.is_open:
            raise LinkError(f"the connection to {self._name} is closed; connect again")

    def request(self, command: Command, body: bytes, request_id: bytes | None = None) -> Reply:
        with self.held(), self._naming_failures():
            # Never between a request and its repeat, as the device knows only its last request again.
            if command not in (Command.MORE, Command.GOODBYE):  # nor in a message, or for no further use
                self._rate.before_request(self._ask_rate, self._clock.sleep)
            return self._exchange(command, body, request_id or self.next_id(), RETRY_AFTER_SILENCE)

    def send_last(self, command: Command, body: bytes) -> None:
        """Before `close`. A device that has gone is not waited for, and is no error."""
        with contextlib.suppress(LinkError), self.held():
            if not self._has_failed:
                self._give_up_after = GIVE_UP_ON_LAST
                self.request(command, body)

    @contextlib.contextmanager
    def _naming_failures(self) -> Iterator[None]:
        self.require_open()
        self._has_failed = False
        try:
            yield
        except (LinkError, OSError, ValueError) as error:
            self._has_failed = True
            if isinstance(error, serial.SerialTimeoutException):
                raise LinkError(advice.stalled(self._name)) from None
            if isinstance(error, OSError):
                raise LinkError(advice.lost(self._name, error)) from None
            if advice.beyond_select(error):
                raise LinkError(advice.too_many_files(self._name)) from None
            raise

    def _refuse_other_process(self) -> None:
        """A forked child would repeat its parent's ids, and each could take the other's replies."""
        if os.getpid() != self._process:
            raise LinkError(
                f"the connection to {self._name} belongs to process {self._process}, "
                f"and cannot be used after a fork; {_CONNECT_THERE}"
            )

    def _ask_rate(self, rises: bool) -> bytes:
        return self._exchange(Command.RATE, bytes([rises]), self.next_id(), RETRY_AFTER_RISING).body

    def _exchange(self, command: Command, body: bytes, request_id: bytes, fall_back_after: float) -> Reply:
        frame = framing.encode(bytes([VERSION, command.code]) + request_id + body)
        started = alive = retry_at = self._clock.monotonic()
        on_wire = 0.0
        decoder = framing.Decoder()
        attempts, heard, answered, is_at_work = 0, False, False, False
        silence = RETRY_AFTER_SILENCE
        while (now := self._clock.monotonic()) < min(
            alive + on_wire + self._give_up_after, started + MAX_SECONDS
        ):
            if self._rate.is_high:  # at a rate that fails, noise may go on for ever
                retry_at = min(retry_at, alive + on_wire + fall_back_after)
            if now >= retry_at:
                if attempts == MAX_ATTEMPTS:
                    break
                is_repeat = attempts > 0
                if is_repeat:
                    self._rate.fall_back()
                # Repeats would fill the line of a device that is at work, or slow to take in a long frame.
                if is_at_work or (is_repeat and len(frame) > _SHORT_FRAME_BYTES):
                    silence = min(2 * silence, SLOWEST_RETRY)
                on_wire = 10 * len(frame) / self._port.baudrate
                self._write(frame, is_repeat)
                attempts += 1
                sent = now + on_wire
                retry_at = sent + silence
            if not (data := ports.read_available(self._port)):
                continue
            now, heard = self._clock.monotonic(), True
            for content in decoder.feed(data):
                if content and (reply := self._parse(content, request_id)):
                    self._give_up_after = max(self._give_up_after, GIVE_UP_ONCE_CONNECTED)
                    self._answered_id = request_id
                    return replace(reply, was_repeated=attempts > 1)
                damaged = content is None or _is_complaint(content)
                if damaged:
                    silence = RETRY_AFTER_SILENCE
                elif content and _is_reply_to(self._answered_id, content):
                    # The device is still answering the repeats of the last request.
                    alive, silence = now, min(2 * silence, SLOWEST_RETRY)
                retry_at = max(sent, now) + (RETRY_AFTER_DAMAGE if damaged else silence)
            is_at_work = decoder.flags_in_a_row > bool(decoder.latest)  # one more than ends a frame
            retry_at = max(retry_at, now + RETRY_AFTER_DAMAGE)  # on a slow line, more may be on its way
            # The signs of life are flags on their own, and any part of an answer. An echo or other text is none.
            if _is_reply_to(request_id, decoder.latest) or _is_complaint(decoder.latest):
                alive, answered = now, True
            elif FLAG in data and decoder.flags_in_a_row >= _HEARTBEATS:
                alive = now
        if answered and attempts == MAX_ATTEMPTS:
            raise LinkError(advice.too_damaged(self._name))
        raise LinkError(advice.no_answer(self._name, self._port.baudrate, heard))

    def _write(self, frame: bytes, is_repeat: bool) -> None:
        try:
            self._port.write(frame)
        except serial.SerialTimeoutException:
            # If repeats have filled the line, only silence tells whether the device has stopped.
            if not is_repeat:
                raise

    def _parse(self, content: bytes, request_id: bytes) -> Reply | None:
        """The reply, if this frame is the one to our request."""
        if content == BUSY_NOTICE:
            raise BusyError(advice.busy(self._name))
        if not _is_reply_to(request_id, content):
            return None
        if content[0] != VERSION:
            cure = (
                "upgrade the litecurve package"
                if content[0] > VERSION
                else "build and load its bitstream again"
            )
            raise LinkError(
                f"{self._name} speaks protocol version {content[0]}, and this host {VERSION}; {cure}"
            )
        rest = content[_HEADER_BYTES:]
        if content[1] not in _STATUSES or len(rest) < _TIMING_BYTES:
            raise LinkError(
                f"{self._name} sent a reply that this host does not know; upgrade the litecurve package"
            )
        timing = Timing(int.from_bytes(rest[:4]), int.from_bytes(rest[4:_TIMING_BYTES]))
        return Reply(_STATUSES[content[1]], timing, rest[_TIMING_BYTES:])


def _is_reply_to(request_id: bytes, frame: bytes) -> bool:
    return frame[2:_HEADER_BYTES] == request_id and bool(frame[1] & REPLY) and len(frame) <= MAX_FRAME_BYTES


def _is_complaint(frame: bytes) -> bool:
    """Whether the device says that a request came damaged."""
    return frame.startswith(_COMPLAINT) and len(frame) <= MAX_FRAME_BYTES
