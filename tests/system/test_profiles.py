"""The profiles beside `standard`, through the public API, against textbook arithmetic."""

import random

import pytest

import litecurve
from litecurve import UnsupportedError
from litecurve.curves import families, reference
from litecurve_lab.faults import campaign
from tests.small_curves import random_curve
from tests.system.agreement import assert_right_in_one_time

pytestmark = pytest.mark.long


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        ("fast", "P-256"),
        pytest.param("fast,multipliers=2", "P-256", marks=pytest.mark.full),
        pytest.param("fast", "g2-p127", marks=pytest.mark.full),
        ("small-prime", "P-256"),
        ("medium", "B-163"),
        pytest.param("binary", "B-163", marks=pytest.mark.full),
        pytest.param("binary", "g2-b127", marks=pytest.mark.full),
        ("small", "g2-b83"),
    ],
)
def test_key_agreement_is_right_and_takes_one_time(connect, profile, name):
    device, curve, rng = connect(profile), litecurve.load_curve(name), random.Random(name)
    peer = reference.scalar_mult(curve, rng.getrandbits(32), curve.generator)
    top = 1 << curve.n.bit_length() - 2
    assert_right_in_one_time(device, curve, peer, (top + 5, top - 1))


def test_x25519_on_fast_takes_one_time(connect):
    curve = litecurve.load_curve("X25519")
    results = {k: connect("fast").scalar_mult(curve, k, 9) for k in (0, 1, 2**254, 2**255 - 1)}
    assert all(result.value == reference.scalar_mult(curve, k, 9) for k, result in results.items())
    assert len({result.cycles for result in results.values()}) == 1


@pytest.mark.parametrize(
    ("profile", "family", "widest"),
    [
        ("fast", families.PRIME, 256),
        ("fast", families.PRIME_GENUS2, 128),
        ("small-prime", families.PRIME, 256),
        ("small-prime", families.PRIME_GENUS2, 128),
        ("medium", families.PRIME, 256),
        ("medium", families.BINARY, 163),
        ("medium", families.BINARY_GENUS2, 163),
        ("small", families.BINARY_GENUS2, 127),
    ],
)
def test_random_curves_match_textbook_arithmetic(connect, full, profile, family, widest):
    """The tiny ones meet the special cases."""
    device, rng = connect(profile), random.Random(profile)
    for bits in [2, 3, 4, 17, widest] + [rng.randint(2, widest) for _ in range(30 * full)]:
        curve = random_curve(family, bits, rng)
        for _ in range(3 if bits < 8 else 1):
            element, k = reference.random_element(curve, rng), rng.getrandbits(12)
            result = device.scalar_mult(curve, k, element, bits=12).value
            assert result == reference.scalar_mult(curve, k, element), (curve, k, element)


@pytest.mark.parametrize(("profile", "name"), [("fast", "B-163"), ("medium", "g2-p127"), ("small", "K-163")])
def test_a_family_that_is_left_out_is_refused(connect, profile, name):
    with pytest.raises(UnsupportedError, match=profile):
        connect(profile).generate_key(name)


@pytest.mark.parametrize(
    ("profile", "name"), [("fast", "P-256"), ("kummer", "g2-b127"), ("medium", "secp160r1")]
)
def test_the_guard_leaves_no_wrong_secret_and_no_hang(profile, name):
    counts = campaign(profile, litecurve.load_curve(name), 100)
    assert [(part["wrong"], part["hung"]) for part in counts.values()] == [(0, 0), (0, 0)]
    assert all(part["refused"] for part in counts.values())
