"""When the host raises its baud rate and lowers it, with a scripted device and a clock of its own."""

import itertools

import pytest
from click.testing import CliRunner

import litecurve
from litecurve.cli import main
from litecurve.link import framing, link, rate
from litecurve.link.protocol import DEFAULT_BAUDRATE, FLAG, ID_BYTES, REPLY, VERSION, Command, Status
from tests.host.cli.support import done
from tests.host.link.relay import Relay
from tests.host.link.test_patience import Line

HIGH = 3_000_000


class Board(Line):
    """It is its own port. `heard` has each request's code, and the port's rate then."""

    def __init__(self, high=HIGH):
        super().__init__(self.answer)
        self.high = high
        self.is_high, self.works, self.heard = False, True, []
        self.link = link.Link(self, "COM9", may_rise=True, clock=self)

    def answer(self, frame):
        request = framing.Decoder().feed(frame)[-1]
        self.heard.append((request[1], self.baudrate))
        if self.baudrate == DEFAULT_BAUDRATE:
            self.is_high = False
        elif not (self.is_high and self.works):
            return b""
        body = b""
        if request[1] == Command.RATE.code:
            body = self.high.to_bytes(4) + bytes([self.is_high])
            self.is_high |= bool(request[-1])
        header = bytes([VERSION, REPLY | Status.OK.code]) + request[2 : 2 + ID_BYTES] + bytes(8)
        return framing.encode(header + body)

    def rates(self, requests):
        """That at which each was answered."""
        return [self.link.request(Command.STATE, b"") and self.baudrate for _ in range(requests)]


def spells(rates):
    return [(baudrate, len(list(run))) for baudrate, run in itertools.groupby(rates)]


def test_the_rate_is_raised_once_and_outlasts_a_pause():
    board = Board()
    assert board.rates(2) == [HIGH, HIGH]
    board.sleep(3600)
    assert (board.rates(1), board.attempts) == ([HIGH], 5)


@pytest.mark.parametrize("high", [0, 2**32 - 1])
def test_a_device_with_no_high_rate_is_asked_once(high):
    board = Board(high=high)
    assert (set(board.rates(200)), board.attempts) == ({DEFAULT_BAUDRATE}, 201)


def test_a_port_that_refuses_the_rate_is_asked_once_and_named(caplog):
    class Refusing(Board):
        def __setattr__(self, name, value):
            super().__setattr__(name, value)  # first, as pyserial does
            if (name, value) == ("baudrate", HIGH):
                raise ValueError("Failed to set custom baud rate")

    board = Refusing()
    assert (set(board.rates(200)), board.attempts) == ({DEFAULT_BAUDRATE}, 201)
    (warning,) = caplog.messages
    assert (
        f"cannot set COM9 to {HIGH} baud (Failed to set custom baud rate), so it stays at 115200" in warning
    )


@pytest.mark.parametrize("chatter", [b"", b"noise", b"no" + bytes([FLAG]) + b"ise"])
def test_a_rate_that_never_works_fails_quickly_and_is_tried_ever_more_rarely(chatter):
    board = Board()
    board.works, board.chatter = False, chatter
    board.rates(1)
    assert board.now < 2 * link.RETRY_AFTER_RISING
    assert set(board.rates(1200)) == {DEFAULT_BAUDRATE}
    assert board.heard.count((Command.RATE.code, HIGH)) == 4  # after 0, 16, 128 and 1,024 more requests


def test_nothing_comes_between_a_request_and_its_repeat():
    board = Board()
    board.rates(1)
    board.works, board.heard = False, []
    board.rates(1)
    assert board.heard == [(Command.STATE.code, HIGH), (Command.STATE.code, DEFAULT_BAUDRATE)]


def test_a_line_that_has_worked_for_long_is_forgiven():
    board, pauses = Board(), []
    board.rates(1)
    for good_requests in (1, 1, rate.PROOF_OF_A_GOOD_LINE):
        board.rates(good_requests)
        board.is_high = False  # as after a reset
        pauses.append(spells(board.rates(200))[0])
    assert pauses == [(DEFAULT_BAUDRATE, 17), (DEFAULT_BAUDRATE, 129), (DEFAULT_BAUDRATE, 17)]


@pytest.mark.parametrize(("keep", "first"), [(False, Command.RATE), (True, Command.HELLO)])
def test_keep_baudrate_sends_no_rate(address, keep, first):
    def first_command(run):
        with Relay(address) as relay:
            run(relay.address)
        return next(filter(None, framing.Decoder().feed(relay.traffic)))[1]

    def from_the_shell(port):
        arguments = ["-d", port, *["--keep-baudrate"] * keep, "info"]
        assert "115200 baud" in done(CliRunner().invoke(main, arguments))

    assert first_command(lambda port: litecurve.connect(port, keep_baudrate=keep).close()) == first.code
    assert first_command(from_the_shell) == first.code
