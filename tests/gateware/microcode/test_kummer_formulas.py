"""The Kummer formulas, run on integers, against textbook arithmetic."""

import itertools
import random
from functools import reduce

import pytest

from litecurve import Divisor
from litecurve.curves import families, reference
from litecurve_boards.firmware import kummer_surface
from litecurve_gateware.microcode.formulas import genus2, kummer_binary, kummer_maps
from tests.gateware.microcode.test_formulas import Genus2, Numbers, whole_group
from tests.small_curves import random_curve


class BinarySurface:
    def __init__(self, curve):
        self.numbers, self.rng = Numbers(curve), random.Random(0)
        f0, _, _, f3 = self.numbers.of(*curve.coefficients)
        c = reduce(lambda power, _: power**2, range(curve.field_bits - 2), f0)
        self.surface = kummer_binary.Surface(f3, c)

    def mumford(self, divisor):
        return genus2.Mumford(*self.numbers.of(*divisor.u[1::-1], *divisor.v[::-1]))

    def point(self, divisor):
        scale = self.numbers.scale(self.rng)
        if len(divisor.v) == 2:
            return kummer_binary.embed(self.mumford(divisor), self.surface, scale)[0]
        if not divisor.v:
            return kummer_binary.identity(scale)
        (u0,) = self.numbers.of(divisor.u[0])
        return kummer_binary.point(self.numbers.zero, scale * self.surface.c, scale * u0, scale * u0**2)


def normalised(point):
    lead = next(coordinate for coordinate in point if coordinate.value)
    return [(coordinate / lead).value for coordinate in point]


@pytest.mark.parametrize("bits", [2, pytest.param(3, marks=pytest.mark.full)])
def test_every_pair_of_divisors_on_tiny_binary_curves(bits, full):
    rng, law, recovered = random.Random(bits), kummer_binary, 0
    for _ in range(4 if full else 1):
        curve = random_curve(families.BINARY_GENUS2, bits, rng)
        on, group = BinarySurface(curve), whole_group(curve, rng)
        for q in group:
            doubled = law.double(on.point(q), on.surface)
            assert normalised(doubled) == normalised(on.point(reference.add(curve, q, q)))
        for p, q in itertools.product((p for p in group if len(p.v) == 2 and p.u[0]), group):
            base, r = on.mumford(p), reference.add(curve, p, q)
            total = law.add(on.point(q), on.point(r), law.embed(base, on.surface, on.numbers.one)[1])
            assert normalised(total) == normalised(on.point(reference.add(curve, q, r)))

            result, is_void = law.recover(base, on.point(q), on.point(r), on.surface)
            same, _ = law.recover(base, on.point(q), on.point(r), on.surface, at_once=True)
            if is_void.holds:
                assert q != p and r != reference.identity(curve)
            else:
                assert Genus2.divisor(result, 2) == Genus2.divisor(same, 2) == q
                recovered += 1
    assert recovered


def roots_of_f():
    roots = kummer_maps.Roots(*Numbers(kummer_surface.CURVE).of(*kummer_surface.surface_words()[:4]))
    return [root.value for root in (*roots, roots.fifth)]


def two_torsion():
    """All 16 elements, from the identity up."""
    p, roots = kummer_surface.CURVE.modulus, roots_of_f()
    return [
        reference.identity(kummer_surface.CURVE),
        *(Divisor((-root % p, 1), (0,)) for root in roots),
        *(Divisor((a * b % p, -(a + b) % p, 1), (0, 0)) for a, b in itertools.combinations(roots, 2)),
    ]


def test_the_surfaces_roots_are_those_of_the_named_curve():
    curve, roots = kummer_surface.CURVE, roots_of_f()
    assert len(set(roots)) == 5
    for root in roots:
        assert (root**5 + sum(f * root**i for i, f in enumerate(curve.coefficients))) % curve.modulus == 0
