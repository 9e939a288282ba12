"""A message in parts, against a device that only collects them."""

import contextlib
import random

import pytest

from litecurve.errors import LinkError
from litecurve.link.link import MAX_BODY_BYTES, Reply, Timing
from litecurve.link.messages import request_with_message
from litecurve.link.protocol import Command, Status

FIRST_ID, HEAD = b"12345678", b"handle"
FIRST_ROOM, ROOM = MAX_BODY_BYTES - len(HEAD) - 4, MAX_BODY_BYTES - len(FIRST_ID)


class Collector:
    held = contextlib.nullcontext

    def __init__(self, wanted):
        self.wanted, self.parts = wanted, []

    def next_id(self):
        return FIRST_ID

    def request(self, command, body, request_id=None):
        assert len(body) <= MAX_BODY_BYTES
        assert body.startswith(FIRST_ID) if self.parts else request_id == FIRST_ID
        self.parts.append(body[len(FIRST_ID) if command is Command.MORE else len(HEAD) + 4 :])
        is_done = sum(map(len, self.parts)) >= self.wanted
        return Reply(Status.OK if is_done else Status.WANTS_MESSAGE, Timing(1, 2), b"")


@pytest.mark.parametrize("size", [FIRST_ROOM + 1, ROOM + 3, FIRST_ROOM + ROOM, 2 * ROOM, 70_000])
def test_no_part_is_empty_or_spans_two_readings(size):
    message, link = random.Random(size).randbytes(size), Collector(2 * size)
    reply = request_with_message(link, Command.SIGN, HEAD, message)
    assert b"".join(link.parts) == 2 * message and all(link.parts)
    assert size in (sum(map(len, link.parts[:count])) for count in range(len(link.parts)))
    assert reply.timing == Timing(len(link.parts), 2 * len(link.parts))


@pytest.mark.parametrize("size", [0, 3000])
def test_a_device_that_never_has_enough(size):
    with pytest.raises(LinkError, match="more than the whole message"):
        request_with_message(Collector(10**6), Command.SIGN, HEAD, bytes(size))
