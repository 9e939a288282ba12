"""Genus-2 curves in any form: their arithmetic, and the change of variables to the device's form."""

import itertools
import random

import pytest

from litecurve import Divisor, InvalidCurveError, InvalidKeyError, Point, UnsupportedError, load_curve
from litecurve.curves import families, reference
from litecurve.curves.arithmetic.change import Change
from litecurve.curves.arithmetic.fields import BinaryField
from litecurve.curves.counting import completed
from litecurve.curves.families.genus2 import GENERAL_BINARY_GENUS2, changed
from litecurve.keyfiles import format_public, parse_public
from litecurve.link import wire
from tests import vectors
from tests.small_curves import random_equation

TINY = [(3, False, -1), (3, False, 2), (7, False, 1)]
TINY += [(modulus, True, degree) for modulus in (0b11, 0b111, 0b1011) for degree in (0, 1, 2)]


def toy(name):
    return completed(load_curve(vectors.genus2_path(name)))


@pytest.mark.parametrize("name", vectors.FORM_NAMES)
def test_the_hosts_multiples_are_those_of_sagemath(name):
    curve = load_curve(vectors.genus2_path(name))
    for case in vectors.genus2_cases(name, "scalar_mult")[: None if name in vectors.TOY_FORM_NAMES else 5]:
        k, element, result = int(case["k"], 16), vectors.divisor(case["D"]), vectors.divisor(case["result"])
        assert curve.multiply(k, element) == result


@pytest.mark.parametrize(("modulus", "is_binary", "h_degree"), TINY)
def test_the_listed_elements_are_the_group_and_the_change_keeps_it(modulus, is_binary, h_degree):
    rng = random.Random(f"{modulus} {h_degree}")
    for _ in range(4):
        curve = random_equation(modulus, is_binary, h_degree, rng)
        group, numbers = reference.group_of(curve), range(curve.field.size)
        pairs = (
            Divisor((*c[:weight], 1), c[weight:])
            for weight in range(3)
            for c in itertools.product(numbers, repeat=2 * weight)
        )
        elements = list(filter(group.contains, pairs))
        assert sorted(map(repr, group.elements())) == sorted(map(repr, elements))
        form, change = curve.family.device_form(curve)
        assert form.family in (families.PRIME_GENUS2, families.BINARY_GENUS2, GENERAL_BINARY_GENUS2)
        change = change or Change(curve.field)
        move, back = change.divisor, change.inverse().divisor
        for a, b in zip(elements, rng.sample(elements, len(elements)), strict=True):
            assert back(form.add(move(a), move(b))) == curve.add(a, b)


@pytest.mark.parametrize("modulus", [0b111, 0b1011, 0b10011, 0b1000011, 2**127 + 3])
def test_the_fast_binary_form_is_found_behind_any_change(modulus):
    rng, field = random.Random(modulus), BinaryField(modulus)
    for _ in range(20):
        f0, f3, *numbers = (rng.randrange(1, field.size) for _ in range(8))
        fast = load_curve({"field": {"type": "binary", "modulus": modulus}, "f": [f0, 0, 1, f3, 0, 1]})
        hidden = changed(fast, Change.of(field, numbers))
        assert hidden.family.device_form(hidden)[0].family is families.BINARY_GENUS2


def test_the_rosenhain_form_of_a_named_curve_becomes_that_curve():
    curve = load_curve(vectors.genus2_path("g2-gs127-rosenhain"))
    assert curve.family.device_form(curve)[0] == load_curve("g2-gs127") != curve


def test_modulo_5_an_x4_term_leaves_only_the_hosts_arithmetic():
    entry = {"field": {"type": "prime", "p": 5}, "f": [1, 1, 0, 0, 1, 1]}
    curve = completed(load_curve(entry))
    assert curve.multiply(curve.n, curve.generator) == Divisor((1,), ())
    with pytest.raises(UnsupportedError, match="modulo 5 no shift of x removes one"):
        wire.pack_curve(curve, for_keys=False)
    cancelled = load_curve(entry | {"h": [0, 0, 1]})  # h^2 / 4 is -x^4
    assert cancelled.family.device_form(cancelled)[0].coefficients == (1, 1, 0, 0)


@pytest.mark.parametrize(
    ("name", "description"),
    [
        (
            "p1009-every-term",
            "63000a020103f102450178026502ba0402c6015e00fa0367c1cd1401bb0206035103b4027003e2",
        ),
        ("b7-h-linear", "64000702010333000129045612337903b312602544736f6f"),
    ],
)
def test_a_keys_description_stays_the_same_and_gives_the_users_curve_back(name, description):
    """Stores keep these bytes, so they must never change."""
    assert wire.pack_curve(toy(name), for_keys=True).hex() == description
    assert wire.unpack_curve(bytes.fromhex(description)) == toy(name)


def test_a_change_that_this_host_would_not_make_is_refused():
    description = wire.pack_curve(toy("p31-rosenhain"), for_keys=True)
    for change in ([0, 2, 1], [1, 31, 1], [2, 2, 1]):
        with pytest.raises(InvalidCurveError, match="change of variables"):
            wire.unpack_curve(description[:-3] + bytes(change))


def test_a_change_reduces_no_coordinate_that_is_out_of_range():
    curve = toy("p31-rosenhain")
    (u0, u1, _), v = curve.generator.u, curve.generator.v
    with pytest.raises(InvalidKeyError, match="out of range"):
        wire.pack_element(curve, Divisor((u0 + 31, u1, 1), v))


def test_a_key_file_has_the_users_coordinates_and_belongs_to_that_equation():
    curve = toy("p1009-every-term")
    public = curve.encode(curve.generator)
    text = format_public(curve, public, "pem")
    assert parse_public(text, curve) == (curve, public)
    with pytest.raises(InvalidKeyError, match="a user's curve"):
        parse_public(text, curve.family.device_form(curve)[0])


@pytest.mark.parametrize("name", ["P-256", "B-163", "X25519", "Ed25519", "g2-b83", "g2-p81"])
def test_decode_undoes_encode(name):
    curve = load_curve(name)
    element = curve.multiply(5, curve.generator)
    assert curve.decode(curve.encode(element)) == element


def test_encode_and_decode_refuse_what_is_not_on_the_curve():
    curve = load_curve({"field": {"type": "prime", "p": 23}, "a": 1, "b": 1})
    assert curve.encode(Point(3, 10)) == b"\4\3\x0a"
    assert curve.decode(curve.encode(Point(3, 10), compressed=True)) == Point(3, 10)
    for call, argument, cause in [
        (curve.encode, Point(3, 11), "is not on"),
        (curve.encode, None, "infinity"),
        (curve.decode, b"\4\3\x0b", "is not on"),
        (curve.decode, "04030a", "must be bytes"),
    ]:
        with pytest.raises(InvalidKeyError, match=cause):
            call(argument)


def test_decode_masks_and_reduces_on_x25519():
    assert load_curve("X25519").decode((2**256 - 10).to_bytes(32, "little")) == 9
