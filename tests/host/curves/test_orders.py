"""A false cofactor, with which the device would skip its subgroup test, is always refused."""

import dataclasses
import itertools
import random

import pytest

from litecurve import InvalidCurveError, load_curve
from litecurve.curves import families, orders, reference
from litecurve.curves.arithmetic.primality import is_prime
from litecurve.curves.curve import Curve


def test_a_group_of_order_2n_cannot_claim_the_cofactor_1():
    entry = {
        "field": {"type": "prime", "p": 37},
        "f": [16, 7, 36, 7, 0, 1],
        "generator": {"u": [14, 8, 1], "v": [16, 24]},
        "n": 691,
    }
    assert load_curve(entry | {"cofactor": 2}).cofactor == 2
    with pytest.raises(InvalidCurveError, match="cofactor is wrong"):
        load_curve(entry | {"cofactor": 1})


def counted_curves(family, modulus, rng):
    size = 1 << modulus.bit_length() - 1 if family.is_binary else modulus
    while True:
        coefficients = [rng.randrange(size) for _ in family.coefficient_names]
        if family is families.BINARY_GENUS2:
            coefficients[1:3] = 0, 1
        curve = Curve("", family, modulus, coefficients)
        if not (group := reference.group_of(curve)).is_singular():
            yield curve, group, group.count()


@pytest.mark.parametrize(
    ("family", "modulus"),
    [(families.PRIME_GENUS2, 47), pytest.param(families.BINARY_GENUS2, 0x83, marks=pytest.mark.full)],
)
def test_a_small_cofactor_is_settled_without_luck(family, modulus, monkeypatch, full):
    """These groups are too large to be counted, and every random element is made to tell nothing."""
    rng, refused = random.Random(modulus), 0
    for curve, group, order in itertools.islice(counted_curves(family, modulus, rng), 60 if full else 8):
        low, high = orders.order_bounds(group)
        assert low <= order <= high
        n = next(order // h for h in itertools.count(1) if order % h == 0 and is_prime(order // h))
        elements = (group.scalar_mult(order // n, group.random_element(rng)) for _ in range(50))
        if (generator := next((g for g in elements if g != group.identity), None)) is None:
            continue
        curve = dataclasses.replace(curve, generator=generator, n=n, cofactor=order // n)
        assert load_curve(curve) == curve
        with monkeypatch.context() as patch:
            patch.setattr(type(group), "random_element", lambda group, _: group.identity)
            for cofactor in {1, 2, 4} - {order // n}:
                with pytest.raises(InvalidCurveError, match="cofactor") as refusal:
                    load_curve(dataclasses.replace(curve, cofactor=cofactor))
                refused += "cofactor is wrong" in str(refusal.value)
    assert refused, "the Hasse-Weil interval alone ruled out every false cofactor"


@pytest.mark.parametrize("genus", [1, 2])
def test_beyond_the_countable_a_small_cofactor_has_no_rival(genus):
    low, high = orders.hasse_weil_interval(orders._COUNTABLE, genus)
    assert 4 * high < 5 * low


def test_a_false_order_is_refused_without_a_generator():
    bare = dataclasses.replace(load_curve("g2-p81"), name="mine", generator=None)
    assert load_curve(bare) == bare
    other = next(n for n in itertools.count(bare.n + 2, 2) if is_prime(n))
    with pytest.raises(InvalidCurveError, match="cofactor is wrong"):
        load_curve(dataclasses.replace(bare, n=other))
