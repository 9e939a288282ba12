"""The formulas, run on integers, against textbook arithmetic."""

import itertools
import random
from dataclasses import dataclass

import pytest

import litecurve
from litecurve import Divisor, Point
from litecurve.curves import families, reference
from litecurve.curves.arithmetic.change import to_monic
from litecurve.curves.arithmetic.polynomials import padded
from litecurve.curves.families.genus2 import changed
from litecurve_gateware.microcode.formulas import (
    co_z,
    genus2,
    genus2_affine,
    genus2_binary,
    genus2_complete,
    genus2_prime,
    prime_affine,
    prime_weierstrass,
    x_only,
)
from litecurve_gateware.microcode.formulas.montgomery_model import WeierstrassModel
from tests import vectors
from tests.small_curves import random_curve, random_equation


class Numbers:
    def __init__(self, curve):
        self.arithmetic, self.binary = curve.field, curve.family.is_binary
        self.size = 1 << curve.field_bits if self.binary else curve.modulus
        self.zero, self.one = self.of(0, 1)

    def of(self, *values):
        return [Number(self, value) for value in values]

    def scale(self, rng):
        return Number(self, rng.randrange(1, self.size))


@dataclass(frozen=True)
class Number:
    field: Numbers
    value: int

    def _apply(self, operation, other):
        value = (
            other.value
            if isinstance(other, Number)
            else other % (2 if self.field.binary else self.field.size)
        )
        return Number(self.field, operation(self.value, value))

    def __add__(self, other):
        return self._apply(self.field.arithmetic.add, other)

    def __sub__(self, other):
        return self._apply(self.field.arithmetic.sub, other)

    def __mul__(self, other):
        return self._apply(self.field.arithmetic.mul, other)

    __rmul__ = __mul__

    def __neg__(self):
        return self.field.zero - self

    def __pow__(self, exponent):
        return self if exponent == 1 else self * self ** (exponent - 1)

    def inverse(self):
        return Number(self.field, self.value and self.field.arithmetic.inv(self.value))

    def __truediv__(self, other):
        return self * other.inverse()

    def is_zero(self):
        return Truth(self.value == 0)


@dataclass(frozen=True)
class Truth:
    holds: bool

    def choose(self, if_true, if_false):
        return if_true if self.holds else if_false

    def __and__(self, other):
        return Truth(self.holds and other.holds)

    def __or__(self, other):
        return Truth(self.holds or other.holds)

    def __invert__(self):
        return Truth(not self.holds)


class Genus2:
    def __init__(self, curve):
        self.numbers = Numbers(curve)
        group = reference.group_of(curve)
        h0, h1, h2 = padded(group.h, 3)
        self.curve = genus2.Curve(*self.numbers.of(*group.f[:4], h1, h0, h2))
        self.family = curve.family
        self.rng = random.Random(0)

    def general(self, divisor):
        weight, z = len(divisor.v), self.numbers.scale(self.rng)
        u, v = (*divisor.u[:weight][::-1], 0, 0), (0, 0, *divisor.v[::-1])
        d = genus2.Mumford(*self.numbers.of(*u[:2], *v[-2:]))
        return genus2_complete.General(d.scaled(z), z, Truth(weight < 2), Truth(weight == 0))

    def complete_sum(self, a, b):
        result = genus2_complete.add(self.general(a), self.general(b), self.curve)
        assert result.z.value
        weight = 0 if result.is_identity.holds else 1 if result.below_two.holds else 2
        return self.divisor(genus2_complete.affine(result), weight)

    def fast_sum(self, a, b):
        """None for a special case."""
        p, q = self.general(a), self.general(b)
        left, right = (genus2_affine.Affine(genus2_complete.affine(x), Truth(False)) for x in (p, q))
        double = genus2_binary.double if self.family is families.BINARY_GENUS2 else genus2_affine.double
        result = double(left, self.curve) if a == b else genus2_affine.add(left, right, self.curve)
        in_affine = None if result.special.holds else self.divisor(result.d, 2)
        if self.family is not families.PRIME_GENUS2:
            return in_affine
        w = self.numbers.scale(self.rng)
        p, q = (genus2_prime.Jacobian(x.d._replace(v1=x.d.v1 * w, v0=x.d.v0 * w), x.z, w) for x in (p, q))
        total = genus2_prime.as_total(p, self.curve)
        result = genus2_prime.double(total, self.curve) if a == b else genus2_prime.add(total, q, self.curve)
        assert result == genus2_prime.as_total(result.p, self.curve)
        special = genus2_prime.is_special(result).holds
        assert in_affine == (None if special else self.divisor(genus2_prime.affine(result.p), 2))
        return in_affine

    @staticmethod
    def divisor(d, weight):
        return Divisor((*(d.u0.value, d.u1.value)[:weight], 1), (d.v0.value, d.v1.value)[:weight])


@pytest.mark.parametrize("name", vectors.GENUS2_NAMES)
def test_genus2_sums_match_sagemath(name):
    law = Genus2(litecurve.load_curve(vectors.genus2_path(name)))
    for case in vectors.genus2_cases(name, "add") + vectors.genus2_cases(name, "double"):
        a, b, expected = (vectors.divisor(case.get(key, case.get("D"))) for key in ("A", "B", "result"))
        assert law.complete_sum(a, b) == expected, case["case"]
        if len(a.v) == len(b.v) == 2:
            assert law.fast_sum(a, b) in (
                [expected] if case["case"] == "generic" and len(name) > 6 else [expected, None]
            )


def whole_group(curve, rng):
    order, found = reference.group_of(curve).count(), {reference.identity(curve)}
    while len(found) < order:
        found.add(reference.add(curve, reference.random_element(curve, rng), rng.choice(list(found))))
    return sorted(found, key=repr)


@pytest.mark.parametrize(
    "family", [families.PRIME_GENUS2, families.BINARY_GENUS2], ids=lambda family: family.name
)
@pytest.mark.parametrize("bits", [2, pytest.param(3, marks=pytest.mark.full)])
def test_every_pair_of_divisors_on_tiny_curves(family, bits, full):
    rng = random.Random(bits)
    for _ in range(12 if full else 1):
        check_every_pair(random_curve(family, bits, rng))


def check_every_pair(curve):
    """Returns how many sums the fast formulas found."""
    law, elements, fast = Genus2(curve), list(reference.group_of(curve).elements()), []
    for a, b in itertools.product(elements, repeat=2):
        expected = reference.add(curve, a, b)
        assert law.complete_sum(a, b) == expected
        fast.append(law.fast_sum(a, b) if len(a.v) + len(b.v) == 4 else None)
        assert fast[-1] in (expected, None)
    return sum(map(bool, fast))


def monic_curve(modulus, is_binary, h_degree, rng):
    curve = random_equation(modulus, is_binary, h_degree, rng)
    return changed(curve, to_monic(curve.field, reference.group_of(curve).f))


@pytest.mark.parametrize("h_degree", [0, 1, 2])
@pytest.mark.parametrize(
    ("modulus", "is_binary"),
    [(0b111, True), (3, False), pytest.param(0b1011, True, marks=pytest.mark.full)],
)
def test_every_pair_of_divisors_for_any_h(modulus, is_binary, h_degree, full):
    """The device has these formulas only over binary fields. An odd one also shows a wrong sign."""
    rng = random.Random(f"{modulus} {h_degree}")
    curves = (monic_curve(modulus, is_binary, h_degree, rng) for _ in range(4 if full else 2))
    assert sum(map(check_every_pair, curves)) > 0


@pytest.mark.parametrize("h_degree", [0, 1, 2])
@pytest.mark.parametrize(("modulus", "is_binary"), [(0b111, True), (3, False)])
def test_the_equation_and_the_negative_for_any_h(modulus, is_binary, h_degree):
    curve = monic_curve(modulus, is_binary, h_degree, random.Random(h_degree))
    law, group = Genus2(curve), reference.group_of(curve)
    for u1, u0, v1, v0 in itertools.product(range(curve.field.size), repeat=4):
        d = genus2.Mumford(*law.numbers.of(u1, u0, v1, v0))
        assert genus2.contains(d, law.curve).holds == group.contains(Divisor((u0, u1, 1), (v0, v1)))
        assert genus2.contains_point(-d.u0, d.v0, law.curve).holds == group.contains(Divisor((u0, 1), (v0,)))
    for a in group.elements():
        negative = genus2_complete.affine(genus2_complete.negate(law.general(a), law.curve))
        assert law.divisor(negative, len(a.v)) == group.negate(a)


@pytest.mark.parametrize("bits", [2, 3, 4, 5])
def test_every_pair_of_points_on_tiny_curves(bits):
    rng, law = random.Random(bits), prime_weierstrass
    for _ in range(5):
        curve = random_curve(families.PRIME, bits, rng)
        numbers = Numbers(curve)
        (a,) = numbers.of(curve.coefficients[0])

        def jacobian(point, numbers=numbers, a=a):
            x, y, z = *numbers.of(*((point.x, point.y) if point else (1, 1))), numbers.scale(rng)
            return law.Jacobian(x * z**2, 2 * y * z**3, z * int(bool(point)), a * z**4)

        for p, q in itertools.product(whole_group(curve, rng), repeat=2):
            total = law.add_complete(jacobian(p), law.as_term(jacobian(q)), a)
            result = Point(*(number.value for number in law.affine(total))) if total.z.value else None
            assert result == reference.add(curve, p, q)

            first, second = (
                prime_affine.level(
                    prime_affine.Point(*numbers.of(*((r.x, r.y) if r else (1, 1))), Truth(not r))
                )
                for r in (p, q)
            )
            x, y, is_infinite = prime_affine.point(
                prime_affine.double(first, a) if p == q else prime_affine.add(first, second)
            )
            assert result == (None if is_infinite.holds else Point(x.value, y.value))


@pytest.mark.parametrize("bits", [3, 4, 5])
def test_doubling_and_adding_with_a_shared_z_is_right_or_leaves_z_zero(bits):
    rng = random.Random(bits)
    curve = random_curve(families.PRIME, bits, rng)
    numbers = Numbers(curve)
    for p, q in itertools.product(filter(None, whole_group(curve, rng)), repeat=2):
        first, second = (co_z.Pair(*numbers.of(r.x, 2 * r.y % curve.modulus)) for r in (p, q))
        z = numbers.scale(rng)
        pair, z = co_z.double_and_add(first.scaled(z), z, second)
        expected = reference.add(curve, reference.add(curve, p, p), q)
        assert (z.value == 0) == (p.x == q.x or expected is None)
        if z.value:
            x, y = prime_weierstrass.affine(prime_weierstrass.Jacobian(*pair, z, numbers.zero))
            assert Point(x.value, y.value) == expected


def test_the_weierstrass_model_leads_back_to_u_and_notices_a_wrong_point():
    curve, rng = litecurve.load_curve("X25519"), random.Random(0)
    numbers = Numbers(curve)
    model = WeierstrassModel(*numbers.of(9, *curve.coefficients))
    base = prime_weierstrass.jacobian(*model.base, model.weierstrass_a, numbers.scale(rng))
    x, y, z, _ = prime_weierstrass.double(prime_weierstrass.double(base))
    u, is_on_curve = model.back(co_z.Pair(x, y), z)
    assert (u.value, is_on_curve.holds) == (reference.scalar_mult(curve, 4, 9), True)
    assert not model.back(co_z.Pair(x + 1, y), z)[1].holds


def test_the_ladders_pair_is_tested_against_its_difference():
    curve, rng = litecurve.load_curve("X25519"), random.Random(0)
    field = Numbers(curve)
    (a,) = field.of(*curve.coefficients)

    def multiple(k, u, error=0):
        z = field.scale(rng)
        return x_only.Projective(z * reference.scalar_mult(curve, k, u) + error, z)

    for u in (9, 2):  # on the curve, and on its twist
        k, (x,) = rng.getrandbits(250), field.of(u)
        assert x_only.montgomery_differ_by(multiple(k, u), multiple(k + 1, u), x, a).holds
        assert not x_only.montgomery_differ_by(multiple(k, u), multiple(k + 2, u), x, a).holds
        assert not x_only.montgomery_differ_by(multiple(k, u, error=1), multiple(k + 1, u), x, a).holds
