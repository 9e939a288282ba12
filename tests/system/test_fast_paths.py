"""The driver chooses a fast path from a curve's parameters, and it agrees with the general one."""

import random
from dataclasses import replace

import pytest

import litecurve
from litecurve import InvalidKeyError, UnsupportedError
from litecurve.curves import families, reference
from litecurve.curves.arithmetic.primality import is_irreducible, is_prime
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import encode_public, shared_secret

GS127 = litecurve.load_curve("g2-gs127")


def multiply(device, curve, method=None, bits=24):
    """Checks a random multiple, and returns its cycles."""
    rng = random.Random(0)
    k, element = rng.getrandbits(bits), reference.random_element(curve, rng)
    result = device.scalar_mult(curve, k, element, method, bits)
    assert result.value == reference.scalar_mult(curve, k, element)
    return result.cycles


def neighbour(curve):
    """The same equation, over the nearest other field of that length."""
    if curve.family.is_binary:
        modulus = next(filter(is_irreducible, range(curve.modulus + 2, curve.modulus + 1000, 2)))
    else:
        modulus = next(filter(is_prime, range(curve.modulus - 2, 0, -2)))
    return litecurve.load_curve(Curve("neighbour", curve.family, modulus, curve.coefficients))


@pytest.mark.parametrize(
    ("family", "modulus", "coefficients"),
    [
        (families.PRIME, litecurve.load_curve("P-256").modulus, (2, 3)),
        (families.PRIME, 2**255 - 19, (2, 3)),
        (families.PRIME, 2**127 - 1, (2, 3)),
        (families.PRIME_GENUS2, 2**127 - 1, (2, 3, 5, 7)),
        (families.BINARY_GENUS2, 2**127 + 3, (2, 0, 1, 7)),
    ],
)
def test_any_curve_over_a_special_field_is_faster_than_over_its_neighbour(
    device, family, modulus, coefficients
):
    curve = litecurve.load_curve(Curve("own", family, modulus, coefficients))
    assert multiply(device, curve) < 0.9 * multiply(device, neighbour(curve))


@pytest.mark.parametrize("name", ["g2-b83", "g2-b113", "g2-b127", "g2-gs127"])
def test_kummer_is_the_default_and_beats_the_windows(device, name):
    curve = litecurve.load_curve(name)
    default, kummer, window = (multiply(device, curve, method, 64) for method in (None, "kummer", "window"))
    assert default == kummer < window


def test_only_the_equation_of_g2_gs127_has_the_prime_ladder(device):
    bare = litecurve.load_curve(Curve("own", GS127.family, GS127.modulus, GS127.coefficients))
    assert multiply(device, bare) == multiply(device, bare, "kummer")
    other = litecurve.load_curve(replace(bare, coefficients=(*GS127.coefficients[:3], 1)))
    assert multiply(device, other) == multiply(device, other, "window")
    with pytest.raises(UnsupportedError, match="no method 'kummer'"):
        multiply(device, other, "kummer")


def test_the_squares_at_the_roots_tell_the_subgroup_of_g2_gs127(device):
    rng, key = random.Random(1), device.import_key(GS127, 3)
    elements = [reference.random_element(GS127, rng) for _ in range(5)]
    for outside in (
        d for d in elements if reference.scalar_mult(GS127, GS127.n, d) != reference.identity(GS127)
    ):
        with pytest.raises(InvalidKeyError, match="subgroup"):
            key.exchange(encode_public(GS127, outside))
        assert device.last_timing.core_cycles < 6000
    inside = reference.scalar_mult(GS127, 2, outside)
    secret = shared_secret(GS127, reference.scalar_mult(GS127, 3, inside))
    assert key.exchange(encode_public(GS127, inside)) == secret
