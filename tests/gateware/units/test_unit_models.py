"""Each unit's model against Python's integers. test_core.py holds the RTL to these models."""

import random

import pytest

from litecurve.curves.arithmetic.primality import is_prime
from litecurve_gateware.isa import Op
from litecurve_gateware.rtl.core import write_order
from litecurve_gateware.units.contract import Context
from litecurve_gateware.units.divsteps import DivstepInverter, steps
from litecurve_gateware.units.modular_adder import ModularAdder
from litecurve_gateware.units.montgomery.multiplier import MontgomeryMultiplier
from litecurve_gateware.units.montgomery.schedule import DIGIT_BITS, SPECIAL_PRIMES, digits, general_constants
from litecurve_gateware.units.unified_binary import MultiplierInverter
from tests.gateware.fields import irreducible, odd_modulus, operand, polynomial_product


def test_montgomery_products_are_right_and_stay_below_4p():
    rng, unit = random.Random(1), MontgomeryMultiplier(521)
    for bits in range(2, 522):
        for _ in range(20):
            p = odd_modulus(bits, rng)
            settings = {(Op.PCONST, index): value for index, value in enumerate(general_constants(p))}
            a, b = operand(4 * p, rng), operand(4 * p, rng)
            result = unit.compute(Op.PMUL, [a, b], Context(bits, settings=settings))
            assert result < 4 * p
            assert (result << DIGIT_BITS * digits(bits)) % p == a * b % p


@pytest.mark.parametrize("field", SPECIAL_PRIMES)
def test_a_special_prime_gives_the_same_product_as_the_general_way(field):
    rng, unit, prime = random.Random(field), MontgomeryMultiplier(256), SPECIAL_PRIMES[field]
    p = prime.modulus

    def product(spec, constants, operands):
        settings = {(Op.PCONST, index): value for index, value in enumerate(constants)}
        return spec.compute(Op.PMUL, operands, Context(p.bit_length(), settings=settings))

    for _ in range(200):
        operands = [operand(4 * p, rng), operand(4 * p, rng)]
        special = product(unit.working_in(field), prime.constants, operands)
        assert special < 4 * p
        assert special % p == product(unit, general_constants(p), operands) % p


def test_the_inverter_is_right_up_to_the_sign():
    rng, unit = random.Random(2), DivstepInverter(521)
    cases = [(p, x) for p in range(3, 128, 2) if is_prime(p) for x in range(p)]
    cases += [(p, operand(p, rng)) for p in (2**127 - 1, 2**255 - 19, 2**521 - 1) for _ in range(20)]
    for p, x in cases:
        result = unit.compute(Op.PRECIP, [p], Context(p.bit_length(), settings={(Op.PHOLD, 0): 4 * x}))
        assert 0 <= result < p
        assert 4 * x * result % p in (1, p - 1) if x else result == 0


def test_the_inverter_takes_a_step_more_than_the_proven_bound():
    assert all(steps(bits) > (45907 * bits + 30179) // 19929 for bits in range(2, 1024))


@pytest.mark.parametrize("m", [1, 2, 5, 16, 17, 83, 163])
def test_binary_products_and_inverses(m):
    rng, unit = random.Random(m), MultiplierInverter(163, 3, 16)
    modulus, shift = irreducible(m, rng), 163 - m
    context = Context(m, settings={(Op.BMOD, 0): (modulus ^ 1 << m) << shift})
    for _ in range(50):
        a, b, c, e = values = [operand(1 << m, rng) for _ in range(4)]
        result = unit.compute(Op.BMAC2, [value << shift for value in values], context)
        assert result == (polynomial_product(a, b, modulus) ^ c ^ e) << shift
        inverse = unit.compute(Op.BINV, [a << shift], context) >> shift
        assert polynomial_product(a, inverse, modulus) == 1 if a else inverse == 0


def test_units_that_could_lose_a_result_are_refused():
    with pytest.raises(ValueError, match="may wait more than 0 cycles"):
        write_order([ModularAdder(64), ModularAdder(65)])


def test_bad_parameters_name_the_constraint():
    with pytest.raises(ValueError, match="w1 <= w2"):
        MultiplierInverter(83, 5, 4)
