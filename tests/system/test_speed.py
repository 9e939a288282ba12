"""The cycle budgets, on the hardware's counter. docs/results.md has the exact counts."""

import random

import pytest

import litecurve
from litecurve.curves import families, reference
from litecurve.curves.encoding import encode_public
from litecurve_gateware.isa import Op
from litecurve_gateware.profiles import PROFILES
from tests import stores
from tests.flashed import flash_with, powered
from tests.small_curves import random_curve
from tests.tiers import on
from tools.bench import signatures
from tools.bench.cycles import GENERAL_PROFILES, count_core, count_scalar_mult, count_total, curves_of

# The most that `scalar_mult` may take, in thousands of cycles: its target, or a few per cent over what it takes.
_SMALL_PRIMES = {"secp160r1": 195, "P-192": 260, "P-224": 340, "P-256": 430, "X25519": 435}
_SMALL_PRIMES |= {"secp256k1": 430, "brainpoolP256r1": 430}
_BINARIES = {"K-163": 21.5, "B-163": 21.5, "g2-b83": 33.5, "g2-b113": 58, "g2-b127": 40}
BUDGETS = {
    "standard": {"secp160r1": 29.5, "P-192": 38.5, "P-224": 50, "P-256": 38.5, "X25519": 42}
    | {"secp256k1": 61, "brainpoolP256r1": 61, "g2-p81": 80, "g2-gs83": 82, "g2-p127": 99, "g2-gs127": 54.5}
    | {"K-163": 40, "B-163": 40, "g2-b83": 57, "g2-b113": 104, "g2-b127": 26, "qDSA": 54.5},
    "wide": {"P-384": 119, "P-521": 210, "brainpoolP384r1": 119, "brainpoolP512r1": 205}
    | {
        "K-233": 82,
        "B-233": 82,
        "K-283": 118,
        "B-283": 118,
        "K-409": 246,
        "B-409": 246,
        "K-571": 474,
        "B-571": 474,
    },
    "fast": {"secp160r1": 18, "P-192": 22.5, "P-224": 27.5, "P-256": 24, "X25519": 24.4}
    | {
        "secp256k1": 33.6,
        "brainpoolP256r1": 33.6,
        "g2-p81": 41.5,
        "g2-gs83": 42,
        "g2-p127": 56,
        "g2-gs127": 31.2,
        "qDSA": 31.2,
    },
    "kummer": {"g2-b127": 5.1},
    "medium": _SMALL_PRIMES | _BINARIES,
    "binary": _BINARIES,
    "small": {"g2-b83": 325, "g2-b113": 575, "g2-b127": 715},
    "small-prime": _SMALL_PRIMES | {"g2-p81": 585, "g2-gs83": 600, "g2-p127": 895, "g2-gs127": 880},
}
QUICK = ("P-384", "P-256", "X25519", "B-163", "g2-p81", "g2-b83")  # some for each program of each profile
MOST_FIRMWARE_CYCLES = 30_000  # of an exchange, but with long numbers or the smallest CPU


def case(profile, name, *more):
    return on(profile, name, *more, full=profile != "standard" and name not in QUICK, long=name not in QUICK)


def exchange_cycles(device, name):
    curve = litecurve.load_curve(name)
    device.generate_key(curve).exchange(encode_public(curve, curve.generator))
    return device.last_timing.total_cycles


def test_every_curve_of_a_profile_has_a_budget():
    assert {profile: set(curves_of(profile)) for profile in GENERAL_PROFILES} == {
        profile: set(budgets) for profile, budgets in BUDGETS.items()
    }


@pytest.mark.parametrize(
    ("profile", "name"), [case(each, name) for each in BUDGETS for name in BUDGETS[each]]
)
def test_each_request_is_right_and_within_its_budget(connect, profile, name):
    core, whole = count_core(connect(profile), name), count_total(connect(profile), name)
    budget = 1000 * BUDGETS[profile][name]
    assert core["scalar_mult"] <= budget
    # Blinding lengthens the scalar by up to two thirds. One core tests the subgroup by a second multiplication.
    assert core["public_key"] <= 1.75 * budget
    assert core["exchange"] <= (2.5 if (profile, name) == ("small-prime", "g2-gs127") else 1.9) * budget
    assert profile in ("wide", "small", "small-prime") or whole["firmware"] <= MOST_FIRMWARE_CYCLES


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("g2-gs127", 95_000),
        ("qDSA", 95_000),
        ("g2-p127", 155_000),
        ("P-256", 62_000),
        ("X25519", 48_000),
        ("brainpoolP256r1", 86_000),
    ],
)
def test_each_protected_exchange_meets_its_target_with_the_firmware(device, name, most):
    assert exchange_cycles(device, name) <= most


def test_genus_2_is_the_fastest_exchange_at_128_bits(device):
    assert exchange_cycles(device, "g2-b127") < exchange_cycles(device, "X25519")


@pytest.mark.parametrize(
    ("profile", "name", "sign", "verify"),  # each in thousands of cycles: of the core, and in all
    [
        on("standard", "P-256", (30, 60), (65, 85)),
        on("standard", "Ed25519", (43, 70), (66, 95)),
        on("standard", "qDSA", (78, 130), (120, 170)),
        case("standard", "secp160r1", (30, 60), (54, 72)),
        case("standard", "brainpoolP256r1", (40, 72), (98, 118)),
        case("fast", "P-256", (24, 145), (45, 83)),
        case("fast", "Ed25519", (25, 340), (42, 240)),
        case("fast", "qDSA", (48, 85), (72, 92)),
        case("small-prime", "P-256", (1400, 1650), (935, 1040)),
        case("wide", "P-384", (80, 130), (195, 225)),
        case("wide", "P-521", (130, 185), (336, 370)),
    ],
)
def test_signatures_are_right_and_within_their_budgets(connect, profile, name, sign, verify):
    counts = signatures.count(connect(profile), name)
    for operation, (core, total) in {"sign": sign, "verify": verify}.items():
        assert counts[operation]["core"] <= 1000 * core and counts[operation]["total"] <= 1000 * total


def test_a_stored_key_costs_little_more_from_its_second_use_and_so_does_a_long_message(tmp_path):
    with powered(flash_with(tmp_path, stores.region([]))) as (device, _):
        device.store.unlock(stores.PASSPHRASE)
        for name, most in (("P-256", 66_000), ("Ed25519", 77_000)):
            key = device.generate_key(name, label=name)
            key.sign(bytes(64))
            key.sign(bytes(64))
            assert device.last_timing.total_cycles <= most
        key.sign(bytes(8192))
        assert device.last_timing.total_cycles <= 800_000


def test_a_users_curve_is_as_fast_as_a_named_one(device):
    rng = random.Random(256)
    curve = random_curve(families.PRIME, 256, rng)
    k, point = rng.getrandbits(256), reference.random_element(curve, rng)
    result = device.scalar_mult(curve, k, point, bits=256)
    assert result.value == reference.scalar_mult(curve, k, point)
    assert result.cycles == count_scalar_mult(device, "brainpoolP256r1")


def test_an_elliptic_curve_is_fastest_below_128_bits(device):
    for elliptic, genus2 in (("B-163", "g2-b83"), ("P-224", "g2-b113")):
        assert count_scalar_mult(device, elliptic) < count_scalar_mult(device, genus2)


def test_genus_2_beats_a_curve_over_any_prime_of_about_its_strength(device):
    assert max(
        count_scalar_mult(device, "g2-b127"), count_scalar_mult(device, "g2-gs127")
    ) < count_scalar_mult(device, "brainpoolP256r1")


@pytest.mark.parametrize(
    ("narrow", "broad", "ratio"), [("P-192", "brainpoolP256r1", 192 / 256), ("g2-b83", "g2-b113", 83 / 113)]
)
def test_cost_follows_the_work(device, narrow, broad, ratio):
    assert count_scalar_mult(device, narrow) <= ratio * count_scalar_mult(device, broad)


def test_a_product_is_ready_within_30_cycles():
    """test_core.py checks the RTL against this declared timing."""
    latencies = {unit.timing(Op.PMUL, 256).latency for unit in PROFILES["fast"].units if Op.PMUL in unit.ops}
    assert max(latencies) <= 30
