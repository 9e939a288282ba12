"""The store's commands under ASan and UBSan, with mutated requests and a hostile flash."""

import functools
import random
import struct
import subprocess

import pytest

import litecurve
from litecurve.link import framing, wire
from litecurve.link.protocol import (
    FIRST_STORE_STATUS,
    FIRST_STORED,
    ID_BYTES,
    REPLY,
    TOKEN_BYTES,
    VERSION,
    Command,
    Needs,
    Status,
)
from tests import stores
from tests.firmware.app.mutation import mutated
from tests.stores import CELL, KEYS, cell_at

KEY = b"k" * 32
CURVES = [
    litecurve.load_curve(name) for name in ("P-256", "P-256", "Ed25519", "X25519", "K-163", "P-521", "B-571")
]
# Other tests provide these, but for a curve that is too large, which no profile here has.
NOT_REACHED = {
    Status.NO_FLASH,
    Status.FLASH_PROTECTED,
    Status.FLASH_FAILED,
    Status.KEY_TOO_LARGE,
    Status.RESET_REFUSED,
}


def key_parts(rng):
    return _key_parts(rng.randrange(20))


@functools.cache
def _key_parts(seed):
    curve, rng = CURVES[seed % len(CURVES)], random.Random(seed)
    private = curve.family.pack_private(curve, curve.family.random_key(curve, rng)[0])
    return wire.pack_curve(curve, for_keys=True), private, wire.pack_element(curve, curve.generator)


def hostile_region(rng, version):
    """Records are malformed before they are sealed, and altered afterwards with and without a good CRC."""
    region, handles, secrets = stores.region(key=KEY, version=version), [], []
    for position in range(rng.choice([3, 10, KEYS])):
        described, private, element = key_parts(rng)
        nonce, name = rng.randbytes(12), stores.name_field(f"key {position}")
        public = name + struct.pack("<33pBH", b"", 0, len(element)) + element + described
        if rng.random() < 0.3:
            size = rng.choice([0, 103, 104, 912, 912])
            public = (public[:100] + mutated(public[100:] + bytes(rng.choice([0, 500])), rng))[:size]
            private = private[: 912 - len(public)]
        cell = bytearray(stores.sealed_cell(KEY, nonce, public, private, name))
        if rng.random() < 0.2:
            cell[rng.choice([36, 37, 38, 39, 142, 143, rng.randrange(CELL)])] = rng.choice([0, 1, 3, 0xFF])
            cell = stores.with_crc(cell) if rng.random() < 0.7 else cell
        region[cell_at(position) : cell_at(position + 1)] = cell
        handles.append((bytes([FIRST_STORED + position]) + nonce[:ID_BYTES], element))
        secrets += [private] * (len(private) >= 16)
    for _ in range(rng.choice([0, 0, 1, 3])):
        start = rng.choice([0, cell_at(KEYS), cell_at(KEYS), cell_at(rng.randrange(2 * stores.BANK - 2))])
        size = rng.choice([1, 40, 2 * CELL])
        region[start : start + size] = rng.choice([rng.randbytes(size), bytes(size), b"\xff" * size])
    if rng.random() < 0.1:
        region[rng.choice([0, cell_at(KEYS)]) :] = rng.randbytes(stores.REGION)
    return region[: stores.REGION], handles, secrets


def request(rng, handles, token):
    handle, element = rng.choice(handles)
    described, private, _ = key_parts(rng)
    label = f"key {rng.randrange(60)}".encode()
    new = struct.pack("64s33p", label, b"key_id") + bytes([rng.choice([0, 0, 1, 0x10, 0x21])]) + described
    rare = {
        Command.STORE_LOCK: b"",
        Command.GOODBYE: b"",
        Command.HELLO: bytes(32),
        Command.STORE_RESET: rng.choice([b"", b"", KEY]),
        Command.STORE_CHANGE: 2 * KEY + stores.KDF_PARAMS,
    }
    bodies = {
        Command.STORE_STATE: b"",
        Command.STORE_SALT: b"",
        Command.STORE_CREATE: KEY + stores.KDF_PARAMS,
        Command.STORE_UNLOCK: KEY,
        Command.STORE_LIST: bytes([rng.choice([0, handle[0], 0x9F, 0xA0])]),
        Command.STORE_SUMMARIES: bytes([rng.choice([0, handle[0], 0x80, 0xA0])]),
        Command.STORE_READ: handle + bytes([rng.choice([0, 0, 1, 2, 3, 255])]),
        Command.STORE_IMPORT: new + private,
        Command.STORE_GENERATE: new,
        Command.PUBLIC: handle,
        Command.USAGE: handle,
        Command.EXCHANGE: handle + b"\0" + element,
        Command.SIGN: handle + rng.choice([32, 100]).to_bytes(4) + bytes(32),
        Command.ERASE: handle,
    }
    command, body = rng.choice(list((rare if rng.random() < 0.03 else bodies).items()))
    if command.needs & (Needs.LOGIN | Needs.LOGIN_IF_STORED | Needs.OPTIONAL_LOGIN) and rng.random() < 0.9:
        body += token
    return command, mutated(body, rng)[:1200] if rng.random() < 0.4 else body


def reply_to(running, number, command, body):
    running.stdin.write(framing.encode(bytes([VERSION, command.code]) + number.to_bytes(ID_BYTES) + body))
    running.stdin.flush()
    decoder, frames = framing.Decoder(), []
    while not frames:
        data = running.stdout.read1()
        assert data, running.stderr.read().decode()
        frames = [frame for frame in decoder.feed(data) if frame != b""]
    (reply,) = frames
    assert int.from_bytes(reply[2:10]) == number
    return reply


@pytest.mark.parametrize("profile", ["standard", pytest.param("wide", marks=pytest.mark.long)])
def test_every_request_is_answered_without_misusing_memory_or_showing_a_secret(
    profile, firmware, tmp_path, full
):
    rng, reached = random.Random(profile), set()
    for run in range(1000 if full else 50):
        region, handles, secrets = hostile_region(rng, version=2 if run % 10 == 0 else 1)
        (tmp_path / "region").write_bytes(region)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([firmware(profile)], cwd=tmp_path, **pipes) as running:
            token = bytes(TOKEN_BYTES)
            for number in range(100):
                command, body = request(rng, handles, token) if number else (Command.HELLO, bytes(32))
                reply = reply_to(running, number, command, body)
                assert not any(secret in reply for secret in (KEY, *secrets))
                reached.add((command, reply[1] ^ REPLY))
                if command in (Command.STORE_CREATE, Command.STORE_UNLOCK, Command.STORE_CHANGE):
                    token = reply[18:][:TOKEN_BYTES] or token
        assert running.returncode == 0
    # This core answers at random, so no signature passes its check.
    succeeded = {command for command, code in reached if code == Status.OK.code}
    assert succeeded | {Command.SIGN} == {command for command, _ in reached}
    expected = {status.code for status in set(Status) - NOT_REACHED if status.code >= FIRST_STORE_STATUS}
    assert {code for _, code in reached} >= expected
