"""Keys whose maker never tells of them."""

import signal
import subprocess

import pytest

import litecurve
from litecurve.link import framing
from litecurve.link.protocol import Command, Status
from tests.host.cli.support import LITECURVE, clean_environment
from tests.host.link.relay import Relay


def used_slots(address):
    with litecurve.connect(address) as device:
        return [slot.number for slot in device.info().slots if slot.curve]


def test_only_the_keys_of_an_unfinished_block_go(address):
    with litecurve.connect(address) as device:
        device.import_key("K-163", 2, slot=0)
        with device.tentative_keys():
            device.import_key("K-163", 3, slot=1)
        with pytest.raises(ZeroDivisionError), device.tentative_keys():
            device.import_key("K-163", 4, slot=2)
            raise ZeroDivisionError
        assert device.connection.link.request(Command.TENTATIVE, b"\2").status is Status.BAD_REQUEST
    with litecurve.connect(address) as device:
        device.import_key("K-163", 5, slot=3)
    assert used_slots(address) == [0, 1, 3]


def test_a_keygen_that_is_killed_leaves_no_key(address):
    def kill_once_the_key_exists(frame):
        if framing.Decoder().feed(frame)[-1][1] == Command.PUBLIC.code:
            process.kill()
            return b""
        return frame

    with Relay(address, to_device=kill_once_the_key_exists) as relay:
        process = subprocess.Popen(
            [*LITECURVE, "-d", relay.address, "keygen", "K-163"], env=clean_environment()
        )
        assert process.wait() == -signal.SIGKILL
    assert used_slots(address) == []
