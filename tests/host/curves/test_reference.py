"""The reference arithmetic against SageMath, python-ecdsa, OpenSSL and brute force."""

import itertools
import random

import ecdsa
import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from litecurve.curves import families, reference
from litecurve.curves.arithmetic.fields import BinaryField, PrimeField, carryless_product
from litecurve.curves.arithmetic.primality import is_irreducible, is_prime
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Divisor, Point
from litecurve.curves.registry import named
from litecurve.errors import UnsupportedError
from tests import vectors
from tests.vectors import divisor

SMALL_FIELDS = [PrimeField(p) for p in (3, 5, 7, 17)] + [BinaryField(f) for f in (2, 3, 7, 11, 19, 31)]
TINY_MODULI = {False: (3, 5, 7), True: (0b11, 0b111, 0b1011)}
FAMILIES = [families.PRIME, families.BINARY, families.PRIME_GENUS2, families.BINARY_GENUS2]


def tiny_curves(family, count):
    rng = random.Random(family.code)
    for modulus in TINY_MODULI[family.is_binary]:
        size, found = (1 << modulus.bit_length() - 1) if family.is_binary else modulus, 0
        while found < count:
            coefficients = [rng.randrange(size) for _ in range(2 * family.genus)]
            if family is families.BINARY_GENUS2:
                coefficients[1:3] = 0, 1
            curve = Curve("tiny", family, modulus, coefficients)
            if not reference.group_of(curve).is_singular():
                found += 1
                yield curve


def every_element(curve):
    """By trying the curve equation on everything, which solves nothing."""
    field = range(curve.field.size)
    if curve.family.genus == 1:
        candidates = [None, *itertools.starmap(Point, itertools.product(field, field))]
    else:
        tuples = (c for weight in range(3) for c in itertools.product(field, repeat=2 * weight))
        candidates = [Divisor((*c[::2], 1), c[1::2]) for c in tuples]
    return [element for element in candidates if reference.contains(curve, element)]


@pytest.mark.parametrize("field", SMALL_FIELDS, ids=lambda field: f"q={field.size}")
def test_small_fields_exhaustively(field):
    elements = range(field.size)
    assert all(field.mul(a, field.inv(a)) == 1 for a in elements[1:])
    for a, b, c in itertools.product(elements, repeat=3):
        if a or b or c:
            zeros = [z for z in elements if field.add(field.mul(field.add(field.mul(a, z), b), z), c) == 0]
            assert field.roots(a, b, c) == zeros
    with pytest.raises(ZeroDivisionError):
        field.inv(0)


@pytest.mark.parametrize("modulus", [0x11B, 0x1F5, 0x1002B, named("B-163").modulus, named("B-571").modulus])
def test_binary_product_equals_shift_and_add(modulus):
    field, rng = BinaryField(modulus), random.Random(1)
    for _ in range(50):
        a, b, expected = rng.randrange(field.size), rng.randrange(field.size), 0
        for bit in f"{b:b}":
            expected = min(expected << 1, expected << 1 ^ modulus) ^ a * int(bit)
        assert field.mul(a, b) == expected


def test_primality():
    assert [n for n in range(-2, 600) if is_prime(n)] == [
        n for n in range(2, 600) if all(n % d for d in range(2, n))
    ]
    assert not is_prime(151 * 751 * 28351)  # a strong pseudoprime to the bases 2, 3, 5 and 7
    assert is_prime(2**521 - 1)


def test_irreducibility():
    products = {carryless_product(a, b) for a in range(2, 256) for b in range(2, 32)}
    assert [f for f in range(512) if is_irreducible(f)] == [f for f in range(2, 512) if f not in products]


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_group_laws_on_tiny_curves(family):
    rng = random.Random(2)
    for curve in tiny_curves(family, 3):
        elements, zero = every_element(curve), reference.identity(curve)
        assert reference.group_of(curve).count() == len(elements)
        assert {reference.random_element(curve, rng) for _ in range(15 * len(elements))} == set(elements)
        for a in elements:
            b, c = rng.choices(elements, k=2)
            ab, bc = reference.add(curve, a, b), reference.add(curve, b, c)
            assert reference.contains(curve, ab)
            assert reference.add(curve, ab, c) == reference.add(curve, bc, a)
            assert reference.scalar_mult(curve, len(elements), a) == zero
            assert reference.add(curve, a, reference.scalar_mult(curve, -1, a)) == zero


@pytest.mark.parametrize("name", vectors.GENUS2_NAMES)
def test_genus2_against_sage(name, full):
    data = vectors.genus2(name)
    curve = load_curve(data)
    for case in data["add"]:
        assert reference.add(curve, divisor(case["A"]), divisor(case["B"])) == divisor(case["result"])
    for case in data["double"]:
        assert reference.scalar_mult(curve, 2, divisor(case["D"])) == divisor(case["result"])
    for case in data["invalid"]:
        assert reference.contains(curve, divisor(case["D"])) == (case["reason"] == "not_in_subgroup")
    cases = data["scalar_mult"] + data["special_scalar_mult"] + (data["edge_scalars"] if curve.n else [])
    for case in cases if full else cases[:1]:
        assert reference.scalar_mult(curve, int(case["k"], 16), divisor(case["D"])) == divisor(case["result"])


@pytest.mark.parametrize("name", ["g2-p5", "g2-b5"])
def test_fibres_list_the_group_table(name):
    group = reference.group_of(load_curve(vectors.genus2_path(name)))
    q = group.field.size
    listed = {element for number in range(q * q + q + 1) for element in group.fibre(number)}
    assert listed == set(map(divisor, vectors.genus2(name)["group_table"]))


@pytest.mark.parametrize("theirs", [ecdsa.SECP160r1, ecdsa.NIST224p, ecdsa.SECP256k1, ecdsa.BRAINPOOLP384r1])
def test_prime_curves_against_python_ecdsa(theirs):
    curve = named(theirs.openssl_name)
    k = random.Random(3).randrange(curve.n)
    expected = theirs.generator * k
    assert reference.scalar_mult(curve, k, curve.generator) == Point(expected.x(), expected.y())


def test_ladder_against_openssl():
    curve, rng = named("X25519"), random.Random(4)
    for _ in range(8):
        private, u = rng.randbytes(32), reference.random_element(curve, rng)
        clamped = int.from_bytes(private, "little") & (2**254 - 8) | 2**254
        peer = X25519PublicKey.from_public_bytes(u.to_bytes(32, "little"))
        expected = X25519PrivateKey.from_private_bytes(private).exchange(peer)
        assert reference.scalar_mult(curve, clamped, u) == int.from_bytes(expected, "little")


def test_ladder_edges():
    curve = named("X25519")
    assert [reference.scalar_mult(curve, k, 9) for k in (0, 1, curve.n, curve.n + 1)] == [0, 9, 0, 9]
    assert reference.scalar_mult(curve, 3, 0) == 0
    with pytest.raises(UnsupportedError):
        reference.add(curve, 9, 9)


def test_contains_refuses_malformed_elements():
    g2, p256 = named("g2-p81"), named("P-256")
    u, v = g2.generator.u, g2.generator.v
    for element in (None, p256.generator, Divisor(u[:2], v), Divisor((*u[:2], 2), v), Divisor((), ())):
        assert not reference.contains(g2, element)
    for element in (g2.generator, 5, Point(p256.generator.x + p256.modulus, p256.generator.y)):
        assert not reference.contains(p256, element)


def test_divisors_compare_by_value():
    assert {Divisor([1, 2, 1], [3])} == {Divisor((1, 2, 1), (3, 0))}
    assert Divisor([1], [0]).v == ()
