"""Orders and generators of toy curves, and the arithmetic that a Curve offers."""

import itertools

import pytest

from litecurve import Divisor, InvalidCurveError, InvalidKeyError, Point, UnsupportedError, load_curve
from litecurve.curves import reference, registry
from litecurve.curves.counting import completed
from litecurve.curves.curveentry import entry_of
from tests import vectors


def prime(p, **more):
    return load_curve({"field": {"type": "prime", "p": p}, **more})


@pytest.mark.parametrize("name", ["g2-p5", "g2-p7", "g2-b5", "g2-b7"])
def test_genus_2_orders_are_those_of_the_vectors(name):
    whole = vectors.genus2(name)["curve"]
    found, known = completed(load_curve({key: whole[key] for key in ("field", "f")})), load_curve(whole)
    assert (found.n, found.cofactor, len(found.generator.u)) == (known.n, known.cofactor, 3)


@pytest.mark.parametrize("name", vectors.TOY_FORM_NAMES)
def test_the_orders_of_curves_from_books_are_those_of_sagemath(name):
    curve = completed(load_curve(vectors.genus2_path(name)))
    assert curve.n * curve.cofactor == int(vectors.genus2(name)["group_order"], 16)


@pytest.mark.parametrize("name", ["g2-p13", pytest.param("g2-b13", marks=pytest.mark.long)])
def test_genus_2_orders_over_a_field_of_13_bits(name):
    whole = vectors.genus2(name)["curve"]
    found = completed(load_curve({key: whole[key] for key in ("field", "f")}))
    assert found.n * found.cofactor == int(whole["order"], 16)


@pytest.mark.parametrize("p", [79, 1039, pytest.param(65519, marks=pytest.mark.long)])
def test_the_order_of_a_group_that_is_far_from_cyclic(p):
    """For p = 4 mod 5 it is (Z / (p + 1))^2, so several multiples of any element's order are in range."""
    curve = completed(prime(p, f=[1, 0, 0, 0, 0, 1]))
    assert curve.n * curve.cofactor == (p + 1) ** 2


@pytest.mark.parametrize(
    ("name", "generator"),
    [("g2-p7", Divisor((126, 126, 1), (41, 10))), ("g2-b7", Divisor((123, 62, 1), (49, 37)))],
)
def test_a_toy_curves_generator_is_that_of_earlier_releases(name, generator):
    whole = vectors.genus2(name)["curve"]
    assert completed(load_curve({key: whole[key] for key in ("field", "f")})).generator == generator


def test_every_elliptic_curve_over_a_tiny_field_gets_its_order_and_a_generator():
    p, orders = 7, set()
    for a, b in itertools.product(range(p), repeat=2):
        if (4 * a**3 + 27 * b**2) % p:
            order = 1 + sum((y * y - x**3 - a * x - b) % p == 0 for x in range(p) for y in range(p))
            curve = completed(prime(p, a=a, b=b))
            assert curve.n * curve.cofactor == order
            assert curve.n == max(q for q in (2, 3, 5, 7, 11, 13) if order % q == 0)
            assert curve.generator and curve.multiply(curve.n, curve.generator) is None
            orders.add(order)
    assert {4, 8, 9} < orders  # in which n divides the cofactor


def test_a_given_generator_is_kept_if_its_order_is_prime():
    curve = completed(prime(23, a=1, b=1, gx=4, gy=0))
    assert (curve.generator, curve.n, curve.cofactor) == (Point(4, 0), 2, 14)
    with pytest.raises(InvalidCurveError, match="leave the generator out"):
        completed(prime(23, a=1, b=1, gx=3, gy=10))


def test_with_n_a_generator_is_found_at_any_size():
    entry = entry_of(load_curve("secp160r1"))
    curve = completed(load_curve(entry | {"gx": None, "gy": None}))
    assert curve.generator and curve.multiply(curve.n, curve.generator) is None


@pytest.mark.parametrize(
    ("p", "equation", "cause"),
    [
        (65537, {"a": 1, "b": 1}, "the limit is 16 bits"),
        (65537, {"f": [1, 1, 0, 0, 0, 1]}, "the limit is 16 bits"),
        (3, {"a": 2, "b": 2}, "only the identity"),
    ],
)
def test_what_cannot_be_counted_says_why(p, equation, cause):
    with pytest.raises(InvalidCurveError, match=cause):
        completed(prime(p, **equation))


@pytest.mark.parametrize("curve", [c for c in registry.NAMED_CURVES if not c.family.only_curve], ids=str)
def test_a_curves_entry_reads_back(curve):
    assert load_curve(entry_of(curve)) is curve


def test_the_group_law_of_a_textbook_curve():
    curve, p, q = prime(23, a=1, b=1), Point(3, 10), Point(9, 7)
    assert (curve.add(p, q), curve.multiply(2, p), curve.negate(p)) == (
        Point(17, 20),
        Point(7, 12),
        Point(3, 13),
    )
    assert (curve.add(p, curve.multiply(-1, p)), curve.add(None, q), curve.multiply(0, p)) == (None, q, None)


@pytest.mark.parametrize("name", ["B-163", "g2-b83", "g2-p81", "Ed25519"])
def test_the_three_operations_agree(name):
    curve = load_curve(name)
    g = curve.generator
    assert curve.add(curve.multiply(3, g), curve.negate(g)) == curve.add(g, g) != reference.identity(curve)


@pytest.mark.parametrize("element", [Point(3, 11), Point(26, 10), Divisor((1,), ()), (3, 10), "G", 3])
def test_what_is_not_on_the_curve_is_refused(element):
    curve = prime(23, a=1, b=1)
    for call in (curve.negate, lambda e: curve.add(None, e), lambda e: curve.multiply(2, e)):
        with pytest.raises(InvalidKeyError, match="is not on custom"):
            call(element)


def test_swapped_arguments_and_a_sum_on_x25519_are_refused():
    with pytest.raises(InvalidKeyError, match="the scalar comes first"):
        prime(23, a=1, b=1).multiply(Point(3, 10), 2)
    with pytest.raises(UnsupportedError):
        load_curve("X25519").add(9, 9)
