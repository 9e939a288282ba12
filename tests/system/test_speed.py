"""The cycle targets, on the hardware's counter. test_docs.py holds each exact count."""

import random

import pytest

import litecurve
from litecurve.curves import families, reference
from litecurve.curves.encoding import encode_public
from litecurve_gateware.isa import Op
from litecurve_gateware.profiles import PROFILES
from tests.small_curves import random_curve
from tests.tiers import on
from tools.bench import signatures


def cycles(device, name):
    curve = litecurve.load_curve(name)
    k = random.Random(name).randrange(1, curve.n)
    result = device.scalar_mult(curve, k, curve.generator)
    assert result.value == reference.scalar_mult(curve, k, curve.generator)
    return result.cycles


@pytest.mark.parametrize(
    ("profile", "name", "most"),
    [
        ("standard", "g2-b127", 40_000),
        ("standard", "g2-gs127", 58_000),
        ("standard", "g2-p127", 105_000),
        ("standard", "P-256", 40_000),
        ("standard", "X25519", 42_000),
        ("standard", "brainpoolP256r1", 61_000),
        ("standard", "secp256k1", 61_000),
        ("standard", "B-163", 30_000),
        on("small-prime", "P-256", 600_000),
        on("medium", "P-256", 450_000),  # 10 ms at 45 MHz
        on("wide", "P-384", 400_000),
        on("fast", "P-256", 24_000),  # 0.30 ms at 80 MHz
        on("fast", "brainpoolP256r1", 33_600),  # 0.42 ms
        on("fast", "X25519", 24_400),  # 0.305 ms; the chain of its ladder step rules out 0.25
        on("fast", "g2-gs127", 31_200),  # 0.39 ms, likewise
    ],
)
def test_each_target_is_met(connect, profile, name, most):
    assert cycles(connect(profile), name) <= most


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("g2-b127", 66_000),
        ("g2-gs127", 95_000),
        ("g2-p127", 155_000),
        ("P-256", 62_000),
        ("X25519", 52_000),
        ("brainpoolP256r1", 86_000),
    ],
)
def test_each_protected_exchange_meets_its_target_with_the_firmware(device, name, most):
    curve = litecurve.load_curve(name)
    device.generate_key(curve).exchange(encode_public(curve, curve.generator))
    assert device.last_timing.total_cycles <= most


@pytest.mark.parametrize(
    ("name", "targets"),
    [
        ("P-256", {"sign": (30_000, 150_000), "verify": (75_000, 95_000)}),
        ("Ed25519", {"sign": (35_000, 350_000), "verify": (80_000, 250_000)}),
    ],
)
def test_signatures_meet_their_targets(device, name, targets):
    counts = signatures.count(device, name)
    for operation, (core, total) in targets.items():
        assert counts[operation]["core"] <= core and counts[operation]["total"] <= total


def test_a_users_curve_is_as_fast_as_a_named_one(device):
    rng = random.Random(256)
    curve = random_curve(families.PRIME, 256, rng)
    k, point = rng.getrandbits(256), reference.random_element(curve, rng)
    result = device.scalar_mult(curve, k, point, bits=256)
    assert result.value == reference.scalar_mult(curve, k, point)
    assert result.cycles == cycles(device, "brainpoolP256r1")


def test_genus_2_beats_a_curve_over_any_prime_of_about_its_strength(device):
    assert max(cycles(device, "g2-b127"), cycles(device, "g2-gs127")) < cycles(device, "brainpoolP256r1")


@pytest.mark.parametrize(
    ("narrow", "broad", "ratio"), [("P-192", "brainpoolP256r1", 192 / 256), ("g2-b83", "g2-b113", 83 / 113)]
)
def test_cost_follows_the_work(device, narrow, broad, ratio):
    assert cycles(device, narrow) <= ratio * cycles(device, broad)


def test_a_product_is_ready_within_30_cycles():
    """test_core.py checks the RTL against this declared timing."""
    latencies = {unit.timing(Op.PMUL, 256).latency for unit in PROFILES["fast"].units if Op.PMUL in unit.ops}
    assert max(latencies) <= 30
