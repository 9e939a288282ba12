"""The compiler, on programs whose meaning is known, and on ones that it must refuse."""

import random
from dataclasses import replace

import pytest

from litecurve_gateware.isa import Instruction, Op, Parameter
from litecurve_gateware.microcode.compiler import compile_programs, compile_rom
from litecurve_gateware.microcode.field import BinaryField
from litecurve_gateware.microcode.graph import MicrocodeError
from litecurve_gateware.microcode.model import Model
from litecurve_gateware.microcode.programs import Program, Role
from litecurve_gateware.profiles import PROFILES, find_profile
from litecurve_gateware.registers import PORT_BASE, Port
from tests.gateware.fields import polynomial_product

STANDARD = PROFILES["standard"]
M, MODULUS = 163, 1 << 163 | 0xC9


def compiled(body, profile=STANDARD):
    def program(field):
        field.set_up()
        field.tracer.fence()
        body(field)

    return compile_programs(profile, (Program(Role.MULTIPLY, "TEST", BinaryField, program, M),))


def outputs(rom, inputs):
    model = Model(STANDARD, rom.instructions)
    model.parameters[Parameter.FIELD_BITS] = M
    model.ram[PORT_BASE + Port.MODULUS] = MODULUS ^ 1 << M
    model.ram[PORT_BASE + Port.ELEMENT : PORT_BASE + Port.ELEMENT + 4] = inputs
    model.run(0)
    return model.ram[PORT_BASE + Port.RESULT : PORT_BASE + Port.RESULT + 4]


def random_step(rng):
    """Four values from four, with shared terms, permutations and repeats among them."""
    recipe = [
        (rng.random() < 0.4, rng.randrange(4 + i), rng.randrange(4 + i)) for i in range(rng.randrange(14))
    ]
    picks = [rng.randrange(4 + len(recipe)) for _ in range(4)]

    def step(values, add, multiply):
        values = list(values)
        for is_product, a, b in recipe:
            values.append((multiply if is_product else add)(values[a], values[b]))
        return tuple(values[pick] for pick in picks)

    return step


@pytest.mark.parametrize("seed", range(60))
def test_loops_calls_and_variables_keep_their_meaning(seed):
    rng = random.Random(seed)
    first, second, third = (random_step(rng) for _ in range(3))
    traced = (lambda a, b: a + b, lambda a, b: a * b)
    plain = (lambda a, b: a ^ b, lambda a, b: polynomial_product(a, b, MODULUS))

    def body(field):
        state = field.tracer.variable(tuple(field.inputs(Port.ELEMENT, 4)))
        with field.tracer.loop(3):
            kept = state.get()
            state.set(first(kept, *traced))
            called = field.tracer.function("second", lambda values: second(values, *traced), state.get())
            state.set(third((*called[:2], *kept[2:]), *traced))
        with field.tracer.loop(2):
            state.set(first(state.get(), *traced))
        field.output(*state.get())

    values = inputs = [rng.getrandbits(M) for _ in range(4)]
    for _ in range(3):
        values = third((*second(first(values, *plain), *plain)[:2], *values[2:]), *plain)
    assert outputs(compiled(body), inputs) == list(first(first(values, *plain), *plain))


def test_sums_fuse_into_products_and_unused_work_goes():
    def body(field):
        a, b, c, e = field.inputs(Port.ELEMENT, 4)
        a.inverse()
        field.output(c + a * b + e)

    arithmetic = [i.op for i in compiled(body).instructions if i.op.name.startswith("B")]
    assert arithmetic == [Op.BMOD, Op.BMAC2]


def test_a_formula_cannot_branch_on_data():
    with pytest.raises(TypeError, match="cannot steer"):
        compiled(lambda field: field.output(field.one) if field.word(Port.ELEMENT).is_zero() else None)


def test_too_many_live_values():
    def body(field):
        powers = [field.word(Port.ELEMENT) ** exponent for exponent in range(1, 70)]
        field.tracer.fence()
        field.output(sum(powers[1:], powers[0]))

    with pytest.raises(MicrocodeError, match="more than 64 registers"):
        compiled(body)


def test_an_overflowing_rom():
    with pytest.raises(MicrocodeError, match="the ROM of `standard` holds 36"):
        compiled(lambda field: field.output(field.word(Port.ELEMENT) ** 15), replace(STANDARD, rom_words=36))


def test_the_listing_shows_every_word_under_its_routines_name():
    rom = compile_rom(STANDARD)
    lines = rom.listing().splitlines()
    assert [int(line.split()[1], 16) for line in lines if line.startswith(" ")] == rom.words()
    assert {f"{program.name}:" for program in rom.programs} <= set(lines)
    assert tuple(map(Instruction.decode, rom.words())) == rom.instructions


@pytest.mark.parametrize(
    "text", ["fast", "standard,w1", "standard,w1=0", "standard,digit=4", "standard,w1=17"]
)
def test_bad_profiles(text):
    with pytest.raises(ValueError, match=r"standard, wide|w1"):
        find_profile(text)


def test_profile_options():
    assert find_profile("standard, w2=14,w1=2") == replace(STANDARD, name="standard,w1=2,w2=14", w1=2, w2=14)
