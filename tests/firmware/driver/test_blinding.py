"""The blinding of scalars and its random numbers, compiled for the host."""

import ctypes
import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

import litecurve
from litecurve.curves.registry import NAMED_CURVES
from litecurve.link import wire
from litecurve_boards.common.sources import FIRMWARE
from litecurve_boards.firmware.known_answers import named_curves
from litecurve_gateware.profiles import PROFILES
from tests.firmware.hosted import compile_for_host

WORDS = 60


@pytest.fixture(scope="module", params=[(), ("-D__riscv",)], ids=["multiplier", "no multiplier"])
def built(request, tmp_path_factory):
    application = [f"app/{name}.c" for name in ("random/random", "random/noise", "crypto/chacha20")]
    sources = [*application, *FIRMWARE.glob("driver/*/*.c"), Path(__file__).parents[1] / "noise_board.c"]
    folder = tmp_path_factory.mktemp("blinding")
    return compile_for_host(PROFILES["wide"], folder, sources, "-shared", "-fPIC", *request.param)


@pytest.fixture
def c(built, tmp_path):
    library = ctypes.CDLL(shutil.copy(built, tmp_path))
    library.random_take.restype = ctypes.POINTER(ctypes.c_char * 48)
    return library


def parsed(c, curve):
    view, description = (ctypes.c_uint64 * 256)(), wire.pack_curve(curve, for_keys=True)
    assert c.litecurve_parse_curve(view, description, ctypes.c_size_t(len(description))) == 0
    view.description = description  # which must outlive it
    return view


def blinded(c, view, k, r):
    key = ctypes.create_string_buffer(k.to_bytes(4 * WORDS, "little"), 4 * WORDS)
    c.lc_blind_scalar(key, view, r.to_bytes(4 * WORDS, "little"), 0)
    return int.from_bytes(key.raw, "little")


def wanted_bits(n):
    return max(64, max(map(len, re.findall("0+|1+", f"{n:b}"[1:]))) + 32)


def worst_bias(c, curve):
    """Of a bit of k + r n, but for the top 16, which only r sets. By chance, each has a deviation of 0.008."""
    rng, view, biases = random.Random(curve.name), parsed(c, curve), []
    length = curve.n.bit_length() + r_bits(c, curve) - 16
    for k in (rng.randrange(curve.n), curve.n // 3, curve.n // 2):
        scalars = [blinded(c, view, k, rng.getrandbits(32 * WORDS)) for _ in range(4096)]
        assert {scalar % curve.n for scalar in scalars} == {k}
        rows = np.frombuffer(b"".join(scalar.to_bytes(4 * WORDS, "little") for scalar in scalars), np.uint8)
        bits = np.unpackbits(rows.reshape(len(scalars), -1), axis=1, bitorder="little")
        biases.append(abs(bits[:, :length].mean(axis=0) - 0.5).max())
    return max(biases)


@pytest.mark.parametrize("curve", NAMED_CURVES, ids=lambda curve: curve.name)
def test_no_bit_of_a_blinded_key_is_biased(c, curve):
    assert r_bits(c, curve) == wanted_bits(curve.n)
    assert worst_bias(c, curve) < 0.045


def test_a_cofactor_of_3_leaves_no_bias_though_n_has_no_run(c):
    curve = replace(litecurve.load_curve("P-256"), n=(2**256 + 3**80) // 3 | 1)
    assert worst_bias(c, replace(curve, cofactor=3)) < 0.045
    assert worst_bias(c, curve) > 0.15


def test_every_profile_has_room_for_the_r_of_its_named_curves():
    for support in (support for profile in PROFILES.values() for support in profile.families):
        assert all(wanted_bits(curve.n) <= support.blinding_bits for curve in named_curves(support))


def r_bits(c, curve):
    """Of the longest r, whose sum must still be right."""
    r, k = divmod(blinded(c, parsed(c, curve), curve.n // 3, 2 ** (32 * WORDS) - 2), curve.n)
    assert k == curve.n // 3
    return r.bit_length()


@pytest.mark.parametrize("run", [1, 32, 33, 63, 64, 65, 200])
def test_r_is_32_bits_longer_than_a_run_of_zeros_or_ones_anywhere_and_at_least_64(c, run):
    curve, filler = litecurve.load_curve("P-256"), "01" * 128
    for start in range(254 - run):
        for bit, other in ("01", "10"):
            digits = f"1{filler[:start]}{other}{bit * run}{other}{filler}"[:256]
            assert r_bits(c, replace(curve, n=int(digits, 2))) == max(64, run + 32), start


@pytest.mark.parametrize(("n", "bits"), [(3, 64), (2**40 - 1, 71), (2**255 + 1, 286), (2**256 - 1, 287)])
def test_a_run_may_reach_the_end_of_n(c, n, bits):
    assert r_bits(c, replace(litecurve.load_curve("P-256"), n=n)) == bits


@pytest.mark.parametrize(("name", "family"), [("P-521", "PRIME"), ("K-571", "BINARY")])
def test_r_is_cut_to_the_room_that_the_gateware_leaves(c, name, family):
    curve = litecurve.load_curve(name)
    (support,) = (each for each in PROFILES["wide"].families if each.family.name == family)
    assert r_bits(c, replace(curve, n=(1 << curve.n.bit_length() - 1) + 1)) == support.blinding_bits


def meets_a_special_case(scalar, n):
    """Whether the signed windows ever add an element to itself or its negative."""
    odd = scalar | 1
    additions = [(odd, -1)] if scalar % 2 == 0 else []
    while odd > 16:
        digit = odd % 32 - 16
        additions.append((odd - digit, digit))
        odd = (odd - digit) // 16
    return any(total % n in (0, term % n, -term % n) for total, term in additions)


def test_a_key_near_zero_or_the_order_meets_no_special_case(c):
    curve, rng = litecurve.load_curve("g2-b83"), random.Random(0)
    view, keys = parsed(c, curve), [k % curve.n for k in range(-40, 41) if k]
    multipliers = [rng.getrandbits(59) << 5 | low for low in range(32)]
    assert any(meets_a_special_case(k + r * curve.n, curve.n) for k in keys for r in multipliers)
    assert not any(meets_a_special_case(blinded(c, view, k, r), curve.n) for k in keys for r in multipliers)


def test_only_a_key_near_zero_or_the_order_changes_a_sound_r(c):
    """n - k borrows through two words of this n."""
    curve = replace(litecurve.load_curve("P-256"), n=0xA5 << 248 | 1 << 96 | 5)
    view, multipliers = parsed(c, curve), [1 << 40 | low for low in range(1, 15)]
    distances = {1: True, 31: True, 32: False, 2**32 + 1: False, 2**64 + 7: False, 2**96 + 1: False}
    for distance, is_near in distances.items():
        for k in (distance, curve.n - distance):
            assert any(blinded(c, view, k, r) != k + r * curve.n for r in multipliers) == is_near


def test_chacha20_agrees_with_openssl(c):
    key, block = random.Random(20).randbytes(32), ctypes.create_string_buffer(64)
    c.chacha20_block(block, key, 1000, bytes(12))
    cipher = Cipher(algorithms.ChaCha20(key, (1000).to_bytes(16, "little")), mode=None)
    assert block.raw == cipher.encryptor().update(bytes(64))


def test_numbers_are_given_out_once_and_end_with_the_noise(c):
    """The samples are those of the start-up test, two seeds, and then three tries at a stuck source."""
    samples = ctypes.create_string_buffer(random.Random(0).randbytes(3 * 128), 6 * 128)
    ctypes.c_void_p.in_dll(c, "next_samples").value = ctypes.addressof(samples)
    ctypes.c_size_t.in_dll(c, "bytes_left").value = len(samples)
    count, given = ctypes.c_size_t(c.litecurve_random_words(parsed(c, litecurve.load_curve("P-256")))), []
    for number in range(40_000):
        if number % 3 == 1:  # the others stand for a request's second take
            c.random_refill()
        if not (numbers := c.random_take(count)):
            break
        given.append(numbers.contents.raw)
    assert 32_700 < len(set(given)) == len(given) <= 32_768
