"""The host and the real firmware, over a line that misbehaves."""

import os
import random
import socket

import pytest
import serial

import litecurve
from litecurve import LinkError
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve.link import framing, link, ports
from litecurve.link.protocol import MAX_FRAME_BYTES, REPLY, VERSION, Command, Status
from tests.host.link.relay import TOY, Relay


def exchange_is_right(device, curve, rng):
    private, peer = (
        rng.randrange(1, curve.n),
        reference.scalar_mult(curve, rng.randrange(1, 2**16), curve.generator),
    )
    key = device.import_key(curve, private)
    secret = key.exchange(encode_public(curve, peer))
    key.erase()
    return secret == shared_secret(curve, reference.scalar_mult(curve, private, peer))


def occupied(device):
    return [slot.number for slot in device.info().slots if slot.curve]


def damaging(seed, counts):
    rng = random.Random(seed)

    def damage(frame):
        if rng.random() >= 0.2:
            return frame
        counts.append(frame)
        at = rng.randrange(len(frame))
        head, tail = frame[:at], frame[at + 1 :]
        flipped = head + bytes([frame[at] ^ 1 << rng.randrange(8)]) + tail
        return rng.choice(
            [flipped, flipped, head + tail, head + tail, head + b"AT+CGMI\r\n" + tail, head, b""]
        )

    return damage


@pytest.mark.long
def test_exchanges_with_one_frame_in_five_damaged(address, monkeypatch, full):
    count = 200 if full else 50
    monkeypatch.setattr(link, "RETRY_AFTER_SILENCE", 0.15)
    monkeypatch.setattr(link, "RETRY_AFTER_DAMAGE", 0.01)
    rng, requests, replies = random.Random(1), [], []
    with (
        Relay(address, damaging(2, requests), damaging(3, replies)) as relay,
        litecurve.connect(relay.address) as device,
    ):
        assert all(exchange_is_right(device, TOY, rng) for _ in range(count))
        assert occupied(device) == []
    assert min(len(requests), len(replies)) > count // 2
    assert min(relay.traffic) >= 0x20, "a control byte crossed the wire"


@pytest.mark.full
def test_2000_exchanges_in_a_row(address):
    rng = random.Random(4)
    with litecurve.connect(address) as device:
        assert all(exchange_is_right(device, litecurve.load_curve("secp160r1"), rng) for _ in range(2000))
        assert occupied(device) == []


def test_a_key_agreement_is_one_round_trip(address, monkeypatch):
    monkeypatch.setattr(link, "RETRY_AFTER_SILENCE", 60)
    with Relay(address) as relay, litecurve.connect(relay.address) as device:
        key, frames = device.import_key(TOY, 5), []
        relay.filters["device"] = lambda frame: frames.append(frame) or frame
        key.exchange(encode_public(TOY, TOY.generator))
        assert len(frames) == 1


def test_connecting_over_tcp_when_one_byte_in_500_is_damaged(url, monkeypatch, full):
    rng, read, damaged = random.Random(500), ports.read_available, []

    def read_with_damage(port):
        data = read(port)
        noisy = bytes(byte ^ 4 * (rng.random() < 1 / 500) for byte in data)
        damaged.append(noisy != data)
        return noisy

    monkeypatch.setattr(ports, "read_available", read_with_damage)
    for _ in range(20 if full else 2):
        litecurve.connect(url).close()
    assert any(damaged)


def test_a_repeated_request_acts_once(address):
    with Relay(address) as relay, litecurve.connect(relay.address) as device:
        lost = iter([b"", b""])
        relay.filters["host"] = lambda frame: next(lost, frame)
        key = device.import_key(TOY, 5)
        assert occupied(device) == [key.slot]


def test_stale_replies_of_this_program_or_an_earlier_one_are_ignored(address):
    earlier = []

    def replay_all(frame):
        earlier.append(frame)
        return b"".join(earlier)

    with Relay(address, to_host=replay_all) as relay:
        for k in (5, 6):
            with litecurve.connect(relay.address) as device:
                assert device.scalar_mult(TOY, k, TOY.generator).value == reference.scalar_mult(
                    TOY, k, TOY.generator
                )


@pytest.mark.parametrize(
    "before", [b"\x00", b"AT\r\n" * 20, b"\x7e\x7d\x21half a frame\x7d", b"x" * 3 * MAX_FRAME_BYTES], ids=len
)
def test_the_firmware_finds_the_next_frame(address, before):
    with serial.Serial(address) as port:
        port.write(before)
    with litecurve.connect(address) as device:
        assert exchange_is_right(device, TOY, random.Random(0))


@pytest.mark.long
def test_ctrl_c_halfway_leaves_the_device_usable(address, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with litecurve.connect(address) as device:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(litecurve.link.ports, "read_available", interrupt)
            device.selftest()
        assert exchange_is_right(device, TOY, random.Random(0))


def raw_status(address, content):
    with serial.Serial(address, timeout=30) as port:
        port.write(framing.encode(content))
        decoder = framing.Decoder()
        while byte := port.read():
            if reply := next(filter(None, decoder.feed(byte)), None):
                return reply[1] ^ REPLY
    return None


@pytest.mark.parametrize(
    ("version", "code", "body", "status"),
    [
        (VERSION + 1, Command.STATE.code, b"", Status.BAD_VERSION),
        (VERSION, 0x7F, b"", Status.BAD_COMMAND),
        (VERSION, Command.STATE.code, b"x", Status.BAD_REQUEST),
        (VERSION, Command.KEY.code, b"\x08", Status.BAD_SLOT),
        (VERSION, Command.STATE.code, b"x" * MAX_FRAME_BYTES, Status.BAD_FRAME),
        (VERSION, Command.GENERATE.code, b"\xff\0\x01\x01\x80\0\0", Status.UNSUPPORTED),
        (VERSION, Command.GENERATE.code, b"\xff\0\x01\x00\x08\0\0\xfa\x01\x01", Status.BAD_CURVE),
        (VERSION, Command.GENERATE.code, b"\xff\0\x01\x00\x08\0\0\xfb\x01\x01", Status.NO_ORDER),
        (
            VERSION,
            Command.SCALAR_MULT.code,
            b"\0\0\x02\x01\x00\x08\0\0\xfb\x01\x01\x04\x04\0\x01",
            Status.BAD_SCALAR,
        ),
        (
            VERSION,
            Command.SCALAR_MULT.code,
            b"\0\0\x02\x01\x00\x08\0\0\xfb\x01\x01\x03\x05\0\x01",
            Status.BAD_ENCODING,
        ),
        (
            VERSION,
            Command.EXCHANGE_ONCE.code,
            b"\0\x01\0\x03\1\1\x05\1\1\x04\0\1\x03\x03\x01\0\0\0",
            Status.IDENTITY,
        ),
    ],
    ids=lambda value: value.name if isinstance(value, Status) else "",
)
def test_the_firmware_checks_what_the_host_package_never_sends(address, version, code, body, status):
    assert raw_status(address, bytes([version, code]) + b"any id.." + body) == status.code


def test_another_protocol_version_is_named(address):
    def newer(frame):
        return framing.encode(bytes([VERSION + 1]) + framing.Decoder().feed(frame)[-1][1:])

    with (
        Relay(address, to_host=newer) as relay,
        pytest.raises(LinkError, match="version 2, and this host 1; upgrade"),
    ):
        litecurve.connect(relay.address)


def test_a_missing_port(tmp_path):
    with pytest.raises(LinkError, match="there is no port"):
        litecurve.connect(tmp_path / "ttyUSB9")


def test_a_port_without_permission(address, monkeypatch):
    def refuse(path, *_):  # root is never refused
        raise PermissionError(13, "Permission denied", path)

    monkeypatch.setattr(serial.serialposix.os, "open", refuse)
    with pytest.raises(LinkError, match=r"no permission.*dialout"):
        litecurve.connect(address)


def test_a_tcp_port_where_nothing_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(LinkError, match="nothing listens"):
            litecurve.connect(f"socket://127.0.0.1:{unused.getsockname()[1]}")


def test_silence_and_an_echo_both_end(monkeypatch):
    monkeypatch.setattr(link, "GIVE_UP_AFTER_SILENCE", 0.3)
    silent, line = os.openpty()
    with pytest.raises(LinkError, match=r"no answer.*bitstream"):
        litecurve.connect(os.ttyname(line))
    os.close(silent), os.close(line)
    with pytest.raises(LinkError, match="only other data"):
        litecurve.connect("loop://")


def test_losing_the_line_and_closing(address):
    with Relay(address) as relay:
        device = litecurve.connect(relay.address)
    with pytest.raises(LinkError, match=r"program at /dev/pts/.* has ended"):
        device.info()
    device.close()
    with pytest.raises(LinkError, match="closed"):
        device.info()
