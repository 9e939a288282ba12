"""Genus-2 curves in the forms that books print, on the device."""

import random
from dataclasses import replace

import pytest

from litecurve import Divisor, InvalidCurveError, InvalidKeyError, UnsupportedError, kat, load_curve
from litecurve.curves import reference
from litecurve.curves.arithmetic.change import Change
from litecurve.curves.counting import completed
from litecurve.curves.encoding import shared_secret
from litecurve.curves.families.genus2 import changed
from litecurve.link import wire
from litecurve.link.protocol import Command
from tests import stores, vectors
from tests.flashed import flash_with, powered
from tests.small_curves import random_equation

FAST = [name for name in vectors.FORM_NAMES if name.startswith("p") or name == "b7-h-linear"]
GENERAL = [name for name in vectors.FORM_NAMES if name not in FAST]


def tiered(names):
    return [
        pytest.param(name, marks=[pytest.mark.long] * (name not in vectors.TOY_FORM_NAMES)) for name in names
    ]


def toy(name):
    return completed(load_curve(vectors.genus2_path(name)))


def disguised(name):
    """A named curve in variables that give it every term."""
    curve, rng = load_curve(name), random.Random(name)
    change = Change.of(curve.field, [rng.randrange(1, curve.field.size) for _ in range(6)])
    return load_curve(replace(changed(curve, change), name="disguised"))


@pytest.fixture
def binary_device(connect):
    yield (device := connect("binary"))
    device.erase_all()


def failures(device, name):
    outcomes = {each.place: each.run(device) for each in kat.read_vectors(str(vectors.genus2_path(name)))}
    return {
        place: reason for place, (outcome, reason) in outcomes.items() if outcome is not kat.Outcome.PASSED
    }


@pytest.mark.parametrize("name", tiered(FAST))
def test_sagemaths_multiples_after_a_change_of_variables(device, name):
    assert failures(device, name) == {}


@pytest.mark.long
@pytest.mark.parametrize("name", GENERAL)
def test_sagemaths_multiples_by_the_general_formulas(binary_device, name):
    assert failures(binary_device, name) == {}


@pytest.mark.full
@pytest.mark.parametrize("name", vectors.FORM_NAMES)
def test_wide_takes_every_form(wide_device, name):
    assert failures(wide_device, name) == {}


@pytest.mark.full
def test_every_vector_of_the_rosenhain_form(device):
    assert failures(device, "g2-gs127-rosenhain") == {}


def check_every_peer(device, curve):
    """Each element is refused or gives the right secret, of either weight. Returns the secrets."""
    group, key, secrets = reference.group_of(curve), device.import_key(curve, k := curve.n - 1), []
    assert curve.decode(key.public_bytes()) == curve.multiply(k, curve.generator)
    for peer in set(group.elements()) - {group.identity}:
        if curve.multiply(curve.n, peer) == group.identity:
            secrets.append(curve.multiply(k, peer))
            assert key.exchange(peer) == shared_secret(curve, secrets[-1])
        else:
            with pytest.raises(InvalidKeyError, match="not in the subgroup"):
                key.exchange(peer)
    key.erase()
    return secrets


@pytest.mark.long
def test_a_secret_of_weight_1_is_told_from_one_whose_u1_is_zero(device):
    """In the device's coordinates both are `0 u0`, but they change back differently."""
    curve = toy("p7-with-h")
    _, change = curve.family.device_form(curve)
    on_device = [change.divisor(secret).u for secret in check_every_peer(device, curve)]
    assert {len(u) for u in on_device if len(u) == 2 or u[1] == 0} == {2, 3}


@pytest.mark.long
@pytest.mark.parametrize(("h_degree", "cofactor"), [(0, 1), (1, 4), (2, 2), (2, 4), (2, 6)])
def test_the_subgroup_test_of_the_general_form(binary_device, h_degree, cofactor):
    """The trace that serves the fast form's cofactor of 2 would be wrong here."""
    rng = random.Random(f"{h_degree} {cofactor}")
    curves = (completed(random_equation(0b1011, True, h_degree, rng)) for _ in range(1000))
    curve = next(c for c in curves if c.cofactor == cofactor and c.n > 3 and not _is_fast(c))
    assert len(check_every_peer(binary_device, curve)) == curve.n - 1


def _is_fast(curve):
    return len(curve.family.device_form(curve)[0].coefficients) == 4


@pytest.mark.long
@pytest.mark.parametrize("method", ["window", "complete"])
def test_the_general_formulas_take_constant_time(binary_device, method):
    curve, rng = load_curve(vectors.genus2_path("b83-h-quadratic")), random.Random(0)
    cycles = set()
    for k in (0x8001, 0xFFFF, 0x35, rng.getrandbits(16)):
        element = reference.random_element(curve, rng)
        result = binary_device.scalar_mult(curve, k, element, method, bits=16)
        assert result.value == curve.multiply(k, element)
        cycles.add(result.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize("name", ["g2-b127", pytest.param("g2-p127", marks=pytest.mark.long)])
def test_a_key_keeps_its_equation_and_the_speed_of_the_devices_form(device, name):
    named, curve = load_curve(name), disguised(name)
    slot = device.import_key(curve, 5).slot
    key, peer = device.key(slot), curve.add(curve.generator, curve.generator)
    assert key.curve == device.info().slots[slot].curve == curve
    assert curve.decode(key.public_bytes()) == curve.multiply(5, curve.generator)
    assert key.exchange(peer) == shared_secret(curve, curve.multiply(5, peer))
    cycles = device.last_timing.core_cycles
    assert device.exchange_once(curve, 5, peer) == key.exchange(curve.encode(peer))
    device.exchange_once(named, 5, named.generator)
    assert device.last_timing.core_cycles == cycles


def test_a_key_whose_change_has_no_room_names_a_profile_that_has(device):
    fast = load_curve({"field": {"type": "binary", "modulus": 1 << 131 | 0x10D}, "f": [5, 0, 1, 7, 0, 1]})
    curve = changed(fast, Change(fast.field, 3, 5, 7))
    element = reference.random_element(curve, random.Random(0))
    assert device.scalar_mult(curve, 9, element, bits=4).value == curve.multiply(9, element)
    with pytest.raises(UnsupportedError, match="up to 128 bits; use the profile `binary`"):
        device.capabilities.require_keys(curve)


def test_a_bad_peer_is_refused_after_a_change(device):
    curve = toy("p1009-every-term")
    key, (u, (v0, v1)) = device.generate_key(curve), (curve.generator.u, curve.generator.v)
    for v, cause in [((v0 ^ 1, v1), "not on the curve"), ((v0 + 1009, v1), "out of range")]:
        with pytest.raises(InvalidKeyError, match=cause):
            key.exchange(Divisor(u, v))


def test_a_slot_with_a_change_that_cannot_be_undone_is_listed_but_not_used(device):
    description = wire.pack_curve(toy("p31-rosenhain"), for_keys=True)
    device.connection.request(Command.GENERATE, b"\0\0" + description[:-3] + bytes(3))
    assert device.info().slots[0].curve is not None
    with pytest.raises(InvalidCurveError, match=r"change of variables.*erase it"):
        device.key(0)


@pytest.mark.long
@pytest.mark.parametrize(
    ("profile", "curve"),
    [("binary", lambda: toy("b8-every-term")), ("standard", lambda: disguised("g2-p127"))],
    ids=["general", "changed"],
)
def test_a_stored_key_keeps_its_equation_beyond_the_power(tmp_path, profile, curve):
    flash, curve = flash_with(tmp_path, stores.CLAIM), curve()
    public = curve.multiply(5, curve.generator)
    with powered(flash, profile) as (device, _):
        device.store.create(stores.PASSPHRASE)
        assert device.import_key(curve, 5, label="own").listed_public == curve.encode(public)
    with powered(flash, profile) as (device, _):
        device.store.unlock(stores.PASSPHRASE)
        (listed,), key = device.store.keys().values(), device.key("own")
        assert (key.curve, listed.curve) == (curve, curve)
        assert key.public_bytes() == listed.listed_public == curve.encode(public)
        assert key.exchange(curve.generator) == shared_secret(curve, public)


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
