"""Genus-2 curves in the forms that books print, on the device."""

import pytest

from litecurve import UnsupportedError, kat, load_curve
from tests import vectors

FAST = [name for name in vectors.FORM_NAMES if name.startswith("p") or name == "b7-h-linear"]
GENERAL = [name for name in vectors.FORM_NAMES if name not in FAST]


def tiered(names):
    return [
        pytest.param(name, marks=[pytest.mark.long] * (name not in vectors.TOY_FORM_NAMES)) for name in names
    ]


def failures(device, name):
    outcomes = {each.place: each.run(device) for each in kat.read_vectors(str(vectors.genus2_path(name)))}
    return {
        place: reason for place, (outcome, reason) in outcomes.items() if outcome is not kat.Outcome.PASSED
    }


@pytest.mark.parametrize("name", tiered(FAST))
def test_sagemaths_multiples_after_a_change_of_variables(device, name):
    assert failures(device, name) == {}


def test_the_rosenhain_form_is_as_fast_as_the_named_curve(device):
    own, named = load_curve(vectors.genus2_path("g2-gs127-rosenhain")), load_curve("g2-gs127")
    result = device.scalar_mult(own, 0xC0FFEE, own.generator, bits=24)
    assert result.value == own.multiply(0xC0FFEE, own.generator)
    assert result.cycles == device.scalar_mult(named, 0xC0FFEE, named.generator, bits=24).cycles
    assert device.capabilities.methods_for(own) == device.capabilities.methods_for(named)


def test_a_profile_without_the_general_formulas_names_one_that_has_them(device):
    curve = load_curve(vectors.genus2_path("b7-no-x2"))
    with pytest.raises(UnsupportedError, match="use the profile `binary` or `wide`"):
        device.scalar_mult(curve, 1, next(curve.family.arithmetic(curve).elements()))


@pytest.mark.parametrize("name", ["P-256", "X25519", "g2-b83"])
def test_exchange_takes_an_element(device, name):
    curve = load_curve(name)
    key = device.generate_key(curve)
    public = key.public_bytes()
    assert key.exchange(curve.generator) == curve.family.secret(curve, curve.decode(public))
