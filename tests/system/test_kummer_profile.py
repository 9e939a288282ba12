"""The `kummer` profile through the public API."""

import random

import pytest

import litecurve
from litecurve import UnsupportedError, operations
from litecurve.curves import families, reference
from litecurve.curves.encoding import encode_public
from litecurve_boards.sim.seeded_soc import seeded_soc
from tests.small_curves import random_curve

pytestmark = pytest.mark.long

CURVE = litecurve.load_curve("g2-b127")


@pytest.fixture
def device(connect):
    yield connect("kummer")
    connect("kummer").erase_all()


def milliseconds(device, cycles):
    return 1000 * cycles / device.info().clock_hz


def test_it_passes_its_self_test(device):
    assert device.selftest().passed


def test_a_multiplication_takes_at_most_41_microseconds_whatever_the_scalar(device):
    scalars = (1, 2, CURVE.n - 1, random.Random(0).randrange(CURVE.n))
    results = {k: device.scalar_mult(CURVE, k, CURVE.generator) for k in scalars}
    assert all(
        found.value == reference.scalar_mult(CURVE, k, CURVE.generator) for k, found in results.items()
    )
    (cycles,) = {found.cycles for found in results.values()}
    assert milliseconds(device, cycles) <= 0.041


def test_a_protected_exchange_takes_at_most_140_microseconds():
    """On a SoC of its own, as what other tests leave in the data cache moves the time a little."""
    with seeded_soc("kummer", seed=0) as soc:
        timing = operations.exchange(soc.device, CURVE).checked_timing()
        assert milliseconds(soc.device, timing.total_cycles) <= 0.14


def test_an_exchanges_time_does_not_depend_on_the_key(device):
    """Its CPU has a data cache, which the first exchange with each key fills alike."""
    peer, cycles = encode_public(CURVE, CURVE.generator), set()
    for k in (1, CURVE.n - 1, *(random.Random(seed).randrange(CURVE.n) for seed in range(3))):
        key = device.import_key(CURVE, k, slot=0, overwrite=True)
        for _ in range(3):
            key.exchange(peer)
        cycles.add(device.last_timing.total_cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize("bits", [0, 1, 11, 12, 13, 16, 288])
def test_a_scalar_need_not_fill_whole_rounds(device, bits):
    k = random.Random(bits).getrandbits(bits) | 1 << bits >> 1
    found = device.scalar_mult(CURVE, k, CURVE.generator, bits=bits).value
    assert found == reference.scalar_mult(CURVE, k, CURVE.generator)


def test_it_takes_any_curve_of_its_form_over_its_field(device):
    rng = random.Random(127)
    for _ in range(3):
        curve = random_curve(families.BINARY_GENUS2, 127, rng, modulus=CURVE.modulus)
        element, k = reference.random_element(curve, rng), rng.getrandbits(40)
        for method in ("kummer", "complete"):
            found = device.scalar_mult(curve, k, element, method, bits=40).value
            assert found == reference.scalar_mult(curve, k, element)


@pytest.mark.parametrize("name", ["g2-b113", "P-256"])
def test_another_field_is_refused(device, name):
    with pytest.raises(UnsupportedError, match="kummer"):
        device.generate_key(name)
