"""One simulator, and programs that come and go."""

import os
import threading
import time

import pytest

import litecurve
from litecurve import LinkError
from litecurve.link import framing, ports
from litecurve.link.protocol import DEFAULT_BAUDRATE, FLAG, VERSION, Command


def test_keys_outlast_a_client_and_a_second_one_is_told_busy(either, monkeypatch):
    monkeypatch.setattr("litecurve.device.device.WAIT_SECONDS", 0.1)
    with litecurve.connect(either) as device:
        device.import_key("P-192", 3, slot=5, overwrite=True)
        with pytest.raises(LinkError, match="is busy; close the other"):
            litecurve.connect(either)
        assert device.info().selftest_passed
    with litecurve.connect(either) as device:
        assert device.key(5).curve.name == "P-192"


def test_a_second_client_waits_for_its_turn(either):
    threading.Timer(0.2, litecurve.connect(either).close).start()
    with litecurve.connect(either) as device:
        assert device.info().selftest_passed


def test_a_client_that_waits_costs_the_first_none_of_its_replies(address):
    with ports.open_port(address, DEFAULT_BAUDRATE) as first:
        first.write(request(Command.STATE, b"not lost"))
        while first.in_waiting < 20:
            time.sleep(0.01)
        with pytest.raises(LinkError, match="is busy"):
            ports.open_port(address, DEFAULT_BAUDRATE)
        assert frames_until(os.urandom(8), first.write, lambda: ports.read_available(first)) == [b"not lost"]


def request(command, request_id):
    return framing.encode(bytes([VERSION, command.code]) + request_id)


def frames_until(wanted_id, send, receive):
    """The id of every frame that comes before the wanted reply, or None for a damaged one."""
    decoder, ids, due = framing.Decoder(), [], 0
    while wanted_id not in ids:
        if time.monotonic() > due:  # the firmware drops a request that comes while it works
            send(request(Command.STATE, wanted_id))
            due = time.monotonic() + 1
        ids += [frame and frame[2:10] for frame in decoder.feed(receive()) if frame != b""]
    return ids[: ids.index(wanted_id)]


@pytest.mark.long
def test_the_reply_to_a_program_that_has_gone_reaches_no_other(either):
    with ports.open_port(either, DEFAULT_BAUDRATE) as gone:
        gone.write(request(Command.SELFTEST, os.urandom(8)))
        while FLAG not in ports.read_available(gone):  # it is at work
            pass
    with ports.open_port(either, DEFAULT_BAUDRATE) as port:
        assert frames_until(os.urandom(8), port.write, lambda: ports.read_available(port)) == []


def test_a_reply_that_was_left_unread_is_dropped(soc, address):
    with ports.open_port(address, DEFAULT_BAUDRATE) as gone:
        gone.write(request(Command.STATE, b"not read"))
        while gone.in_waiting < 20:
            time.sleep(0.01)
    for _ in range(2):  # the simulator has then seen the line close
        soc.ask("restarts")
    line = os.open(address, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)  # pyserial would flush it
    with open(line, "r+b", buffering=0) as port:
        assert not port.read(100)
