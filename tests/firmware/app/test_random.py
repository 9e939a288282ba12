"""The firmware's SHA-256 and DRBG, compiled for the host."""

import ctypes
import hashlib
import random
from pathlib import Path

import pytest

from litecurve_gateware.profiles import PROFILES
from tests.firmware.hosted import compile_for_host


@pytest.fixture(scope="module")
def c(tmp_path_factory):
    sources = [
        "app/crypto/sha256.c",
        "app/crypto/drbg.c",
        "driver/core/number.c",
        Path(__file__).parents[1] / "noise_board.c",
    ]
    folder = tmp_path_factory.mktemp("random")
    return ctypes.CDLL(compile_for_host(PROFILES["standard"], folder, sources, "-shared", "-fPIC"))


def sized(data):
    return data, ctypes.c_size_t(len(data))


def test_sha256_at_every_padding_length(c):
    state, digest = ctypes.create_string_buffer(256), ctypes.create_string_buffer(32)
    for length in range(200):
        message = random.Random(length).randbytes(length)
        c.sha256_start(state)
        c.sha256_add(state, *sized(message[:7]))
        c.sha256_add(state, *sized(message[7:]))
        c.sha256_finish(state, digest)
        assert digest.raw == hashlib.sha256(message).digest()


def generate(c, state, size):
    output = ctypes.create_string_buffer(size)
    c.drbg_generate(state, *sized(output))
    return output.raw


# RFC 6979 publishes the outputs of HMAC_DRBG, seeded with a private key and a hash (its section 3.3).
@pytest.mark.parametrize(
    ("message", "k"),
    [
        (b"sample", "a6e3c57dd01abe90086538398355dd4c3b17aa873382b0f24d6129493d8aad60"),
        (b"test", "d16b6ae827f17175e040871a1c7ec3500192c4c92677336ec2537acaee0008e0"),
    ],
)
def test_drbg_against_rfc_6979_a_2_5(c, message, k):
    private = bytes.fromhex("c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721")
    state = ctypes.create_string_buffer(512)
    c.drbg_instantiate(state, *sized(private + hashlib.sha256(message).digest()))
    assert generate(c, state, 32).hex() == k


def test_drbg_against_rfc_6979_a_1_which_needs_three_draws(c):
    seed = bytes.fromhex(
        "009a4d6792295a7f730fc3f2b49cbc0f62e862272f" + "01795edf0d54db760f156d0dac04c0322b3a204224"
    )
    state = ctypes.create_string_buffer(512)
    c.drbg_instantiate(state, *sized(seed))
    draws = [int.from_bytes(generate(c, state, 21)) >> 5 for _ in range(3)]
    assert draws[2] == 0x23AF4074C90A02B3FE61D286D5C87F425E6BDD81B
