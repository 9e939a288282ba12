"""Public keys by the comb, whose tables the core makes and keeps."""

import random
from dataclasses import replace

import pytest

import litecurve
from litecurve.curves import families, reference
from litecurve.curves.encoding import encode_public
from tests.small_curves import curve_with_cofactor

# The comb in genus 2 inverts twice in each round, and `standard` has the smallest inverter.
MOST_CYCLES = {"P-256": 30_000, "X25519": 30_000, "g2-b127": 42_000}


def public_key(device, curve, k):
    """Checks it, and returns its timing."""
    is_x25519 = curve.family is families.MONTGOMERY
    key = device.import_key(curve, k.to_bytes(32, "little") if is_x25519 else k)
    public, timing = key.public_bytes(), device.last_timing
    key.erase()
    k = k & 2**254 - 8 | 2**254 if is_x25519 else k
    assert public == encode_public(curve, reference.scalar_mult(curve, k, curve.generator))
    return timing


@pytest.mark.parametrize("name", ["P-256", "X25519", "g2-b127"])
def test_every_key_takes_the_same_short_time(device, name):
    curve, rng = litecurve.load_curve(name), random.Random(name)
    n = curve.n
    keys = (
        1,
        2,
        n - 1,
        n - 2,
        1 << n.bit_length() - 2,
        rng.randrange(n),
        2**256 - 1 if name == "X25519" else 3,
    )
    public_key(device, curve, 1)
    (timing,) = {public_key(device, curve, k) for k in keys}
    assert timing.core_cycles <= MOST_CYCLES[name]


@pytest.mark.long
@pytest.mark.parametrize("name", ["P-256", "X25519"])
def test_no_blinding_number_makes_the_first_rounds_add_an_entry_to_itself(device, name):
    """A start at the generator would do that on a prime curve, for one number in 32."""
    key, cycles = device.generate_key(name), set()
    key.public_bytes()  # which may make the table
    for _ in range(120):
        key.public_bytes()
        cycles.add(device.last_timing.core_cycles)
    key.erase()
    assert len(cycles) == 1


def test_each_family_keeps_its_table_through_other_work(device):
    curves = [litecurve.load_curve(name) for name in ("P-256", "X25519", "g2-b127")]
    for curve in curves:
        public_key(device, curve, 5)
    for name in ("secp160r1", "g2-b83", "g2-p81"):
        other = litecurve.load_curve(name)
        device.scalar_mult(other, 5, other.generator, "complete", bits=3)
    assert all(public_key(device, curve, 6).core_cycles <= MOST_CYCLES[curve.name] for curve in curves)


@pytest.mark.parametrize("name", ["secp160r1", "g2-b83"])
def test_another_generator_gets_a_table_of_its_own(device, name):
    curve = litecurve.load_curve(name)
    negated = replace(curve, generator=reference.scalar_mult(curve, curve.n - 1, curve.generator))
    public_key(device, curve, 7)
    first, second = (public_key(device, litecurve.load_curve(negated), 7).core_cycles for _ in range(2))
    assert second < first / 2
    assert public_key(device, curve, 7).core_cycles == first


@pytest.mark.parametrize(
    ("family", "bits", "cofactor"),
    [
        (families.PRIME, 4, 1),
        (families.PRIME, 7, 2),
        (families.BINARY_GENUS2, 3, 2),
        pytest.param(families.BINARY_GENUS2, 7, 2, marks=pytest.mark.long),
    ],
)
def test_toy_curves_meet_the_special_cases_and_are_right(device, full, family, bits, cofactor):
    rng = random.Random(bits)
    curve = curve_with_cofactor(family, bits, cofactor, rng)
    for k in rng.sample(range(1, curve.n), min(curve.n - 1, 100 if full else 4)):
        public_key(device, curve, k)
