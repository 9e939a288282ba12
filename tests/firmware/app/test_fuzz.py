"""A seeded mutation fuzzer for the frame parser, the commands and the driver, under ASan and UBSan."""

import random
import subprocess

import pytest

import litecurve
from litecurve.curves.encoding import encode_public
from litecurve.curves.families import FAMILIES
from litecurve.curves.registry import NAMED_CURVES
from litecurve.link import framing, wire
from litecurve.link.protocol import (
    FIRST_STORE_STATUS,
    ID_BYTES,
    MAX_FRAME_BYTES,
    ONLY_DERIVES,
    ONLY_SIGNS,
    REPLY,
    VERSION,
    Command,
    Status,
)
from litecurve_boards.firmware.known_answers import exchanged_curves
from litecurve_gateware.profiles import PROFILES
from tests import vectors
from tests.firmware.app.mutation import mutated
from tools.bench import papers

CURVES = [*NAMED_CURVES, *(litecurve.load_curve(vectors.genus2_path(name)) for name in ("g2-p5", "g2-b5"))]
# These need a failed self-test, a missing HELLO or a failing noise source, which other tests provide.
NOT_REACHED = {Status.SELFTEST_FAILED, Status.NOT_SEEDED, Status.NOISE_FAILED}
WITHOUT_STORE = [command for command in Command if not command.name.startswith("STORE_")]
ED25519 = litecurve.load_curve("Ed25519")
SIGNING = {
    "ecdsa": {Status.BAD_SIGNATURE, Status.INTERRUPTED, Status.CURVE_NOT_KEPT},
    "ed25519": {Status.WANTS_MESSAGE, Status.MESSAGE_CHANGED},
}


def oversized_curve(rng):
    """Well formed, with the longest orders that its header can claim to have."""
    family, bits = (
        rng.choice(list(FAMILIES.values())),
        rng.choice([1, 2, 8, 128, 163, 255, 256, 260, 521, 571]),
    )
    size, coefficients, coordinates = (bits + 7) // 8, len(family.coefficient_names), family.coordinates
    one = (1).to_bytes(size)
    field = (2**bits - 1).to_bytes(size) + (bytes(2 * size) + one + one)[-coefficients * size :]
    element = b"\4" * (coordinates > 1) + one * coordinates
    total = family.genus * size + rng.randint(2, 3)
    n = rng.choice([1, total - 1])
    private = one if coordinates == 1 else (1).to_bytes(n)
    return (
        bytes([family.code]) + bits.to_bytes(2) + bytes([n, total - n]) + field + element + b"\xff" * total,
        private,
        element,
    )


def valid_request(rng, handles, usual, erases, last_id):
    curve = rng.choice(rng.choice([CURVES, usual] * 4 + [[ED25519]] * 2))
    described, element = wire.pack_curve(curve, rng.random() < 0.9), wire.pack_element(curve, curve.generator)
    private = curve.family.pack_private(curve, curve.family.random_key(curve, rng)[0])
    if rng.random() < 0.2:
        described, private, element = oversized_curve(rng)
    if rng.random() < 0.25:
        element = rng.choice([b"\0", b"\4", b"\4", b"\7"]) + rng.choice([b"\0", b"\xff"]) * (len(element) - 1)
    if rng.random() < 0.05:
        private = bytes(len(private))
    slot, flag = bytes([rng.choice([*range(9), 0xFF, 0xFF])]), bytes([rng.random() < 0.7])
    handle, own_element = rng.choice(handles[-8:])
    bits = rng.choice([0, 1, 8, 224, 225, 255, 384, 385, 1184, 1185])
    options = bytes([flag[0] | rng.choice([0, 0, 0, ONLY_SIGNS, ONLY_DERIVES])])
    first = rng.choice([0, 3, 32, 64])
    message = (first + rng.choice([0, 0, 3, 32, 130])).to_bytes(4) + rng.randbytes(first)
    public = encode_public(curve, curve.generator) if rng.random() < 0.7 else element
    half = (curve.n.bit_length() + 7) // 8
    number = (rng.getrandbits(8 * half - 8) & ~0xFF | 1).to_bytes(half)
    claim = 2 * element + number if curve.family.takes_challenge else public + 2 * number
    bodies = {
        Command.SIGN: handle + message,
        Command.VERIFY: described + claim + message,
        Command.MORE: last_id + rng.randbytes(rng.choice([0, 3, 32, 64, 200])),
        Command.SIGN_ONCE: described + private + message,
        Command.PUBLIC_ONCE: described + private,
        Command.GOODBYE: b"",
        Command.USAGE: handle,
        Command.HELLO: rng.randbytes(32),
        Command.STATE: b"",
        Command.SELFTEST: b"",
        Command.NOISE: b"",
        Command.RATE: flag,
        Command.SCALAR_MULT: bytes([rng.randrange(8) * flag[0]])
        + bits.to_bytes(2)
        + described
        + (2**bits - 1).to_bytes((bits + 7) // 8)
        + element,
        Command.EXCHANGE_ONCE: flag + described + private + element,
        Command.IMPORT: slot + options + described + private,
        Command.GENERATE: slot + options + described,
        Command.KEY: slot,
        Command.PUBLIC: handle,
        Command.EXCHANGE: handle + flag + own_element,
        Command.ERASE: handle,
        Command.TENTATIVE: flag,
        Command.ERASE_SLOT: slot if rng.random() < 0.2 else b"\0",
    }
    usable = [command for command in WITHOUT_STORE if erases or "ERASE" not in command.name]
    command = rng.choice(
        usable + [Command.EXCHANGE_ONCE, Command.GENERATE] * 5
    )  # most rare statuses are theirs
    command = Command.MORE if any(last_id) and rng.random() < 0.5 else command
    return command, bodies[command], element


# The two papers bring the code that the others lack: digit recoding, a fixed field, a long quotient.
IN_CI = ("standard", "wide", "ecc-binary", "ecc-montgomery")


@pytest.mark.parametrize(
    "profile",
    [
        pytest.param(
            p, id=name, marks=[pytest.mark.long if name in IN_CI else pytest.mark.full] * (name != "standard")
        )
        for name, p in PROFILES.items()
    ],
)
def test_every_intact_request_gets_one_reply_and_no_memory_is_misused(profile, firmware, tmp_path, full):
    rng, stream, expected, handles = random.Random(profile.name), bytearray(), [], [(bytes(9), b"")]
    # Where most curves are refused, the slots would never fill.
    usual = exchanged_curves(profile) if profile.name in {*papers.CASES, "kummer", "small"} else CURVES
    last_id = bytes(ID_BYTES)
    for number in range(1, 200_000 if full else 20_000):
        command, body, element = valid_request(rng, handles, usual, number % 4000 < 3000, last_id)
        request_id = number.to_bytes(ID_BYTES)
        if command is not Command.MORE:
            last_id = (
                request_id
                if command in (Command.SIGN, Command.SIGN_ONCE, Command.VERIFY)
                else bytes(ID_BYTES)
            )
        if command in (Command.IMPORT, Command.GENERATE):
            handles.append((body[:1] + request_id, element))
        start = (
            bytes([VERSION, command.code])
            if rng.random() < 0.98
            else bytes([rng.randrange(3), rng.randrange(REPLY)])
        )
        content = start + request_id + mutated(body, rng)
        if len(content) + 4 <= MAX_FRAME_BYTES:
            expected.append(request_id)
        stream += framing.encode(content)
        if rng.random() < 0.1:
            stream += mutated(framing.encode(start + bytes(ID_BYTES) + body), rng)

    finished = subprocess.run(
        [firmware(profile.name)], cwd=tmp_path, input=stream, capture_output=True, check=False
    )
    assert finished.returncode == 0, finished.stderr.decode()
    frames = framing.Decoder().feed(finished.stdout)
    assert None not in frames
    replies = [frame for frame in frames if frame]
    assert [reply[2:10] for reply in replies if any(reply[2:10])] == expected
    reached = {reply[1] ^ REPLY for reply in replies}
    schemes = {support.scheme.name for support in profile.families if support.scheme}
    lacking = set().union(*(statuses for scheme, statuses in SIGNING.items() if scheme not in schemes))
    assert reached >= {
        status.code for status in set(Status) - NOT_REACHED - lacking if status.code < FIRST_STORE_STATUS
    }
