"""When the link tries again and when it gives up, with a scripted device and a clock of its own."""

import random

import pytest
import serial

from litecurve import LinkError
from litecurve.link import framing, link
from litecurve.link.protocol import FLAG, ID_BYTES, MAX_FRAME_BYTES, REPLY, VERSION, Command, Status

LONGEST_HELLO = b"j" * (MAX_FRAME_BYTES - 22)  # all that a frame holds beside its header, timing and CRC
ONE_BYTE_IN = 500


class Line:
    """A serial port that takes as long as a real one. `respond` maps what is sent to what comes back."""

    is_open = True

    def __init__(self, respond, baudrate=115200, chatter=b""):
        self.respond, self.baudrate, self.chatter = respond, baudrate, chatter
        self.now, self.attempts, self.coming = 0.0, 0, b""

    @property
    def in_waiting(self):
        return self.baudrate // 500  # a fiftieth of a second

    def write(self, frame):
        self.attempts += 1
        self.coming += self.respond(frame)

    def read(self, size):
        self.now += 0.02
        self.coming = self.coming or self.chatter
        data, self.coming = self.coming[:size], self.coming[size:]
        return data

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def hello(self, patience=1):
        return link.Link(self, "COM9", patience, clock=self).request(Command.HELLO, bytes(32)).body


def answer(frame):
    request = framing.Decoder().feed(frame)[-1]
    if request and frame[-1] == FLAG:
        return framing.encode(bytes([VERSION, REPLY]) + request[2 : 2 + ID_BYTES] + bytes(8) + LONGEST_HELLO)
    return framing.encode(bytes([VERSION, REPLY | Status.BAD_FRAME.code]) + bytes(ID_BYTES + 8))


def test_the_longest_hello_gets_through_a_line_that_damages_one_byte_in_500():
    rng = random.Random(500)

    def damaged(frame):
        return bytes(byte ^ 4 * (rng.random() < 1 / ONE_BYTE_IN) for byte in frame)

    durations = []
    for _ in range(25):
        port = Line(lambda frame: damaged(answer(frame[:1] + damaged(frame[1:]))))
        assert port.hello() == LONGEST_HELLO
        durations.append(port.now)
    assert max(durations) > link.GIVE_UP_AFTER_SILENCE, "no try needed damaged replies to count as life"


def test_the_attempts_leave_one_failure_in_a_billion():
    request = framing.encode(bytes(2 + ID_BYTES + 32))  # zeros are escaped, so no HELLO is longer
    gets_through = (1 - 1 / ONE_BYTE_IN) ** (len(request) + len(answer(request)))
    assert (1 - gets_through) ** link.MAX_ATTEMPTS < 1e-9


def test_a_reply_may_take_longer_than_the_limit_on_silence():
    port = Line(answer, baudrate=1200)
    assert port.hello() == LONGEST_HELLO
    assert port.now > 2 * link.GIVE_UP_AFTER_SILENCE


@pytest.mark.parametrize(
    ("respond", "chatter", "message"),
    [
        (lambda _: b"", b"", "no answer"),
        (lambda frame: frame, b"", "only other data"),
        (lambda frame: frame[:-5] + b"x~", b"", "only other data"),
        (lambda _: b"", b"root@router:~# \r\n", "only other data"),
        (lambda _: b"", random.Random(0).randbytes(5000), "only other data"),
        (lambda _: b"", answer(framing.encode(b"..other id")), "only other data"),
    ],
    ids=[
        "silence",
        "an echo",
        "a damaged echo",
        "a shell",
        "another baud rate",
        "replies to another program",
    ],
)
def test_what_is_not_a_device_fails_quickly(respond, chatter, message):
    port = Line(respond, chatter=chatter)
    with pytest.raises(LinkError, match=message):
        port.hello()
    assert port.now < link.GIVE_UP_AFTER_SILENCE + 0.1


def test_a_line_that_damages_every_request_is_named():
    port = Line(lambda frame: answer(frame[:-3] + frame[-1:]))
    with pytest.raises(LinkError, match="frames keep arriving damaged; try another cable"):
        port.hello()
    assert port.attempts == link.MAX_ATTEMPTS


class SlowDevice(Line):
    """It works on the first request for a minute, with its flags far apart, and reads nothing meanwhile."""

    def __init__(self, gap, room):
        super().__init__(answer)
        self.gap, self.room, self.flags = gap, room, 0

    def write(self, frame):
        self.attempts, self.frame = self.attempts + 1, frame
        if self.attempts > self.room:
            raise serial.SerialTimeoutException

    def read(self, size):
        self.now += 0.02
        if self.now > 60:
            return answer(self.frame)
        is_due = self.now > self.gap * (self.flags + 1)
        self.flags += is_due
        return bytes([FLAG]) * is_due


@pytest.mark.parametrize(("gap", "most_attempts"), [(0.3, 1), (0.7, 3), (1.5, 5), (3, 9)])
@pytest.mark.parametrize("room", [1, 100])
def test_a_slow_device_is_waited_for_and_not_flooded_with_repeats(gap, most_attempts, room):
    port = SlowDevice(gap, room)
    assert port.hello(patience=3) == LONGEST_HELLO  # as once it is connected
    assert port.attempts <= most_attempts


class SlowReceiver(Line):
    """It takes seconds to take in each frame, in silence, and answers every repeat that has queued up."""

    def __init__(self):
        super().__init__(answer)
        self.queue, self.free_at = [], 0.0

    def write(self, frame):
        self.attempts, self.free_at = self.attempts + 1, max(self.free_at, self.now) + 3.5
        self.queue.append((self.free_at, answer(frame)))

    def read(self, size):
        self.now += 0.02
        return self.queue.pop(0)[1] if self.queue and self.queue[0][0] <= self.now else b""


def test_repeats_of_long_frames_do_not_pile_up_before_a_slow_device():
    port = SlowReceiver()
    connected = link.Link(port, "COM9", 3, clock=port)
    for _ in range(3):
        assert connected.request(Command.MORE, bytes(1200)).body == LONGEST_HELLO
    assert port.attempts <= 15


def test_a_board_that_goes_is_called_unplugged():
    def unplugged(_):
        raise OSError(5, "Input/output error")

    with pytest.raises(LinkError, match="COM9 was unplugged"):
        Line(unplugged).hello()
