"""What the driver offers beyond the firmware's needs, on the RTL of a small prime core."""

import ctypes
import random
from dataclasses import replace

import pytest

import litecurve
from litecurve.curves import families, reference
from litecurve.curves.encoding import shared_secret
from litecurve.link import wire
from litecurve.link.protocol import Status
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import find_profile
from tests.firmware.driver.system import BASE, BLINDERS, OK, Random, System
from tests.gateware.rtl.testbench import Testbench
from tests.small_curves import random_curve

PROFILE = find_profile("small-prime,families=prime+x25519")
WRONG_CORE, NO_RANDOM, PENDING, CORE_TAKEN = range(11, 15)
CURVE = litecurve.load_curve("secp160r1")
PEER = reference.scalar_mult(CURVE, 5, CURVE.generator)


@pytest.fixture
def system(library_and_bench):
    return System(*library_and_bench, CURVE, sleeps=True)


def test_a_call_that_does_not_block_leaves_the_waiting_to_the_caller(system):
    driver, (call, other) = system.driver, ((ctypes.c_uint64 * 256)() for _ in range(2))
    key = 0x123456789ABCDEF0FEDCBA987654321
    private = ctypes.create_string_buffer(CURVE.family.pack_private(CURVE, key))
    peer, secret = (
        ctypes.create_string_buffer(wire.pack_element(CURVE, PEER)),
        ctypes.create_string_buffer(20),
    )
    driver.litecurve_blind_next(system.core, BLINDERS)
    system.naps = 0
    driver.litecurve_start_raw_shared_secret(call, system.core, secret, system.curve, private, peer, False)
    for read_at_the_start in (private, peer):
        ctypes.memset(read_at_the_start, 0, len(read_at_the_start))

    polls = 0
    while (status := driver.litecurve_poll(call)) == PENDING:
        driver.litecurve_start_public_key(other, system.core, None, system.curve, private)
        assert driver.litecurve_poll(other) == CORE_TAKEN
        assert system.bench.interrupted()
        polls += 1
    assert (status, polls, system.naps) == (OK, 5, 0)
    assert secret.raw == shared_secret(CURVE, reference.scalar_mult(CURVE, key, PEER))
    assert driver.litecurve_poll(call) == OK
    for words in (key.to_bytes(20, "little")[:4], secret.raw[::-1][:4]):
        assert words not in bytes(call)


def test_random_numbers_belong_to_the_call_that_starts_next(system):
    driver, call = system.driver, (ctypes.c_uint64 * 256)()
    private, public = CURVE.family.pack_private(CURVE, 0x123456789ABCDEF), ctypes.create_string_buffer(41)

    def outcome(given_meanwhile):
        driver.litecurve_start_public_key(call, system.core, public, system.curve, private)
        driver.litecurve_blind_next(system.core, given_meanwhile)
        while (status := driver.litecurve_poll(call)) == PENDING:
            assert system.bench.interrupted()
        return status

    assert [outcome(BLINDERS), outcome(None), outcome(None)] == [NO_RANDOM, OK, NO_RANDOM]


def test_a_key_without_random_numbers_never_reaches_the_core(system):
    private, secret = CURVE.family.pack_private(CURVE, 77), ctypes.create_string_buffer(20)
    arguments = system.core, secret, system.curve, private, wire.pack_element(CURVE, PEER), False
    system.started.clear()
    assert system.driver.litecurve_raw_shared_secret(*arguments) == NO_RANDOM
    assert (system.started, any(secret.raw)) == ([0], False)  # the wipe alone


def decompress(system, curve, compressed):
    output = ctypes.create_string_buffer(1 + 2 * curve.field_bytes)
    return system.driver.litecurve_decompress(
        system.core, output, system.parse(curve), compressed
    ), output.raw


@pytest.mark.parametrize("name", ["P-256", "P-224"])  # p is 3 modulo 4, and 1 modulo 2^96
def test_a_compressed_key_gives_its_point(system, name):
    curve = litecurve.load_curve(name)
    for point in (curve.generator, reference.scalar_mult(curve, curve.n - 1, curve.generator)):
        compressed = bytes([2 + point.y % 2]) + point.x.to_bytes(curve.field_bytes)
        assert decompress(system, curve, compressed) == (OK, wire.pack_element(curve, point))


@pytest.mark.parametrize("seed", range(4))
def test_every_x_of_a_toy_curve(system, seed):
    curve = random_curve(families.PRIME, 3 + seed % 2, random.Random(seed))
    p, (a, b) = curve.modulus, curve.coefficients
    for x in range(p + 1):
        for parity in (0, 1):
            roots = [y for y in range(parity, p, 2) if (y * y - x**3 - a * x - b) % p == 0]
            status, output = decompress(system, curve, bytes([2 + parity, x]))
            if x == p or not roots:
                assert status == (Status.OUT_OF_RANGE if x == p else Status.NOT_ON_CURVE).code
            else:
                assert (status, output) == (OK, bytes([4, x, *roots]))


def test_only_a_prime_curves_tags_2_and_3_are_decompressed(system):
    assert decompress(system, CURVE, bytes([4]) + bytes(20))[0] == Status.BAD_ENCODING.code
    assert (
        decompress(system, litecurve.load_curve("X25519"), bytes([2]) + bytes(32))[0]
        == Status.UNSUPPORTED.code
    )


def generate(system, *draws):
    """Each draw is the random bytes, or None for a failure. The last one repeats."""
    left, key = list(draws), ctypes.create_string_buffer(21)

    def fill(_, address, size):
        drawn = left.pop(0) if left[1:] else left[0]
        ctypes.memmove(address, drawn or b"\1" * size, size)
        return drawn is None

    return system.driver.litecurve_generate_private(key, system.curve, Random(fill), None), int.from_bytes(
        key.raw
    )


def test_a_key_out_of_range_is_drawn_again_and_a_failed_source_gives_none(system):
    zero, order, good = (number.to_bytes(21) for number in (0, CURVE.n, 0xFE << 160 | 77))
    assert generate(system, zero, order, good) == (OK, 77)
    assert generate(system, order, None) == generate(system, order) == (NO_RANDOM, 0)


@pytest.mark.parametrize(
    "other",
    [find_profile("small-prime,families=prime"), replace(PROFILE, name="mine")],
    ids=["other microcode", "other name"],
)
def test_another_core_is_refused(system, parts, other):
    with Testbench(parts[1], PROFILE, compile_rom(other).instructions) as system.bench:
        assert system.driver.litecurve_init(system.core, ctypes.c_void_p(BASE), None, None) == WRONG_CORE
