"""The high baud rate and the way back from it, at each board's pins."""

import random

import pytest

import litecurve
from litecurve.device.device import Device
from litecurve.link import framing, link, rate
from litecurve.link.protocol import DEFAULT_BAUDRATE, ID_BYTES, MAX_FRAME_BYTES, VERSION, Command, Status
from litecurve_boards.bitstream.pins.host import Bridge, SeededLink
from tests.boards.targets.agreement import CURVE, PEER, public_key, secret
from tests.boards.targets.choice import boards
from tools.bench import throughput

HIGH = {
    "ulx3s": 3_000_000,
    "colorlight-i5": 1_000_000,
    "colorlight-i9": 1_000_000,
    "icepi-zero": 3_000_000,
    "icebreaker": 1_500_000,
    "tangnano20k": 3_000_000,
}
# The queue of `small-prime` is short. Its longest request verifies a digest of 64 bytes on a new curve of 256 bits.
LONGEST_FRAMES = {"icebreaker": 410}
BOTH = ["icebreaker", "ulx3s"]


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    """Silence costs as much to simulate as work."""
    monkeypatch.setattr(link, "RETRY_AFTER_SILENCE", 0.03)
    monkeypatch.setattr(link, "RETRY_AFTER_RISING", 0.02)
    monkeypatch.setattr(link, "RETRY_AFTER_DAMAGE", 0.02)


def connected(bridge):
    return Device(SeededLink(bridge, may_rise=True))


def agrees(key):
    return key.exchange(public_key(CURVE, 5)) == secret(CURVE, 5, public_key(CURVE, PEER))


def repeats(bridge):
    return len(bridge.requests) - len(set(bridge.requests))


def occupied(device):
    return [slot.number for slot in device.info().slots if slot.curve]


class Poor(Bridge):
    """Once it has a `fault`, that spoils the high rate."""

    fault = None

    @property
    def active_fault(self):
        return self.fault if self.baudrate != DEFAULT_BAUDRATE else None

    def write(self, frame):
        if self.active_fault in ("send_baud", "receive_baud"):
            self.testbench.tell(self.fault, 0.85 * self.baudrate)
        is_cut = self.active_fault == "long requests" and len(frame) > 40
        super().write(frame[:32] + frame[-4:] if is_cut else frame)
        self.requests[-1], self._room = frame, 32

    def read(self, size):
        data = super().read(size)
        if self.active_fault == "long replies":
            data, self._room = data[: self._room], max(0, self._room - len(data))
        return data


class Fixed(Bridge):
    def tune(self, _):
        super().tune(DEFAULT_BAUDRATE)


@boards(in_ci=BOTH)
@pytest.mark.parametrize("error", [0, -0.03, 0.03])
def test_both_ends_go_to_the_highest_rate_and_stay_there(name, board, error):
    bridge = Bridge(board, error)
    device = connected(bridge)
    assert agrees(device.import_key(CURVE, PEER))
    assert (device.baudrate, repeats(bridge), board.badly_framed) == (HIGH[name], 0, 0)


@boards(in_ci=["icebreaker"])
def test_a_host_of_one_rate_needs_no_repeat_after_a_killed_one(board):
    for error in (-0.02, 0.02):
        killed = Bridge(board)
        slot = connected(killed).import_key(CURVE, PEER).slot
        killed.write(killed.requests[-1][:20])
        board.run(0.001)
        bridge = Bridge(board, error)
        assert agrees(Device(SeededLink(bridge)).key(slot))
        assert (bridge.baudrate, repeats(bridge)) == (DEFAULT_BAUDRATE, 0)


@boards(in_ci=["icebreaker"])
def test_a_host_may_come_while_the_killed_one_s_request_still_runs(name, board):
    killed = Bridge(board)
    slot = connected(killed).import_key(CURVE, PEER).slot
    killed.write(framing.encode(bytes([VERSION, Command.SELFTEST.code]) + bytes(ID_BYTES)))
    board.run(0.001)
    device = connected(Bridge(board))
    assert agrees(device.key(slot))
    assert device.baudrate == HIGH[name]


@boards(in_ci=["icebreaker"])
@pytest.mark.parametrize("fault", ["send_baud", "receive_baud", "long requests", "long replies"])
def test_a_poor_bridge_costs_a_repeat_which_acts_once(name, board, fault):
    bridge = Poor(board)
    device = connected(bridge)
    assert device.baudrate == HIGH[name]
    bridge.fault = fault
    key = device.import_key(CURVE, PEER)
    assert (device.baudrate, repeats(bridge)) == (DEFAULT_BAUDRATE, 1)
    assert occupied(device) == [key.slot]
    assert agrees(key)

    later = connected(bridge)
    assert agrees(later.key(key.slot))
    assert later.baudrate == DEFAULT_BAUDRATE


@boards(in_ci=["icebreaker"])
def test_a_bridge_whose_rate_is_fixed_needs_no_repeat(board):
    bridge = Fixed(board)
    device = connected(bridge)
    assert agrees(device.import_key(CURVE, PEER))
    assert (device.baudrate, repeats(bridge)) == (DEFAULT_BAUDRATE, 0)


@boards(in_ci=["icebreaker"])
def test_a_lost_reply_to_rate_still_ends_at_the_high_rate(name, board):
    class Deaf(Bridge):
        def read(self, size):
            return super().read(size) * (len(self.requests) > 1)

    bridge = Deaf(board)
    assert (connected(bridge).baudrate, repeats(bridge)) == (HIGH[name], 1)


def glitch(board):
    """The line is low for 90 microseconds, while the host sends nothing."""
    board.tell("send_baud", 100_000)
    board.tell("send", 0)
    board.run(0.001)


def reset(board):
    board.press_button()
    board.await_verdict()


@boards(lambda wiring: wiring.button, in_ci=["icebreaker"])
@pytest.mark.parametrize("mishap", [glitch, reset])
def test_the_host_follows_the_device_down_and_later_goes_up_again(name, board, mishap, monkeypatch):
    monkeypatch.setattr(rate, "FIRST_PAUSE", 2)
    bridge = Bridge(board)
    device = connected(bridge)
    mishap(board)
    bridge.baudrate = HIGH[name]
    key = device.import_key(CURVE, PEER)
    assert device.baudrate == DEFAULT_BAUDRATE
    assert occupied(device) == [key.slot]
    assert agrees(key)
    assert device.baudrate == HIGH[name]


@boards(in_ci=BOTH)
def test_the_longest_frame_is_not_overrun_while_the_cpu_makes_random_numbers(name, board):
    """It follows HELLO, after which all of them are made anew. Only an intact frame gets this status."""
    bridge = Bridge(board, 0.03)
    line = SeededLink(bridge, may_rise=True)
    Device(line)
    body = random.Random(0).randbytes(LONGEST_FRAMES.get(name, MAX_FRAME_BYTES) - 6 - ID_BYTES)
    assert line.request(Command.STATE, body).status is Status.BAD_REQUEST
    assert (bridge.baudrate, repeats(bridge)) == (HIGH[name], 0)


@pytest.mark.long
@pytest.mark.parametrize("name", ["ulx3s"])
def test_p256_takes_at_most_1_6_ms_and_streams_at_600_a_second(board):
    bridge, curve = Bridge(board), litecurve.load_curve("P-256")
    request = throughput.checked_request(connected(bridge), curve, "exchange")
    pace = throughput.pace(bridge, request, stream_length=16)
    assert pace.seconds <= 1.6e-3
    assert pace.a_second >= 600
