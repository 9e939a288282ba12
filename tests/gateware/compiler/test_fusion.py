"""Fused instructions: their encoding, and the pass that makes them, against Python's integers."""

import functools
import operator
import random

import pytest

from litecurve_gateware.compiler.analysis import analyse
from litecurve_gateware.compiler.model import Model
from litecurve_gateware.compiler.programs import Program, programs
from litecurve_gateware.compiler.rom import compile_programs, compile_rom
from litecurve_gateware.form import Form, Join, Term
from litecurve_gateware.isa import Instruction, Op, Parameter
from litecurve_gateware.microcode.field import FieldKind
from litecurve_gateware.microcode.jobs import Job
from litecurve_gateware.profiles import PROFILES, TRINOMIAL_127
from litecurve_gateware.registers import PORT_BASE, Port
from litecurve_gateware.units import fused_binary, gf2m
from tests.gateware.rtl.random_programs import random_form

KUMMER = PROFILES["kummer"]
SCALAR_BITS = 64


def compiled(body):
    return compile_programs(KUMMER, (Program("mine", Job.FAST_METHOD, FieldKind.BINARY, body, 127),))


def test_every_form_survives_its_encoding():
    rng = random.Random(0)
    for form in (random_form(rng) for _ in range(500)):
        instruction = Instruction(Op.BFUSED, 63, tuple(rng.choices(range(64), k=6)), form.encode())
        assert Instruction.decode(instruction.encode()) == instruction
        assert Form.decode(instruction.immediate) == form


def test_the_listing_spells_a_form():
    form = Form(Term(Join.PICK), Term(Join.SUM, 2), Term(Join.FIRST, 1), squarings=1, mask=6)
    instruction = Instruction(Op.BFUSED, 9, (1, 2, 3, 4, 5, 6), form.encode())
    assert str(instruction) == "BFUSED r9, ((r1 | r4) * (r2 + r5)^4 + r3^2)^2, digit & 6"


@pytest.mark.parametrize(
    ("a", "b", "c"),
    [
        (Join.SUM, Join.FIRST, Term(Join.SUM)),
        (Join.SUM, Join.FIRST, Term(Join.FIRST, 1)),
        (Join.FIRST, Join.SUM, Term(Join.SUM, 1)),
    ],
)
def test_a_form_that_needs_a_fifth_early_port_is_refused(a, b, c):
    with pytest.raises(ValueError, match="needs a read port"):
        Form(Term(a), Term(b), c)


class Integers:
    """What `random_formula` needs of a field."""

    def __init__(self, scalar):
        self.bits, self.digit = iter(f"{scalar:0{SCALAR_BITS}b}"), 0
        self.add = operator.xor

    def multiply(self, a, b):
        return gf2m.product(a, b, TRINOMIAL_127)

    def fetch(self):
        self.digit = self.digit << 1 | int(next(self.bits))

    def pick(self, mask, even, odd):
        return odd if (self.digit & mask).bit_count() % 2 else even


class Traced:
    def __init__(self, tracer):
        self.add, self.multiply, self.pick = operator.add, operator.mul, tracer.pick
        self.fetch = lambda: tracer.fetch(1)


def random_formula(seed, field, values):
    """Mostly of recent values, so that they are used once and can be fused."""
    rng, values = random.Random(seed), list(values)
    for _ in range(rng.randrange(4, 40)):
        i, j = (-min(len(values), 1 + int(rng.expovariate(0.5))) for _ in range(2))
        a, b = values[i], values[j]
        kind = rng.choices(["add", "multiply", "square", "pick", "fetch"], (5, 4, 3, 3, 1))[0]
        if kind == "square":
            for _ in range(rng.choice((1, 1, 1, 2, 3, 9, 17))):
                a = field.multiply(a, a)
            values.append(a)
        elif kind == "pick":
            values.append(field.pick(rng.choice((1, 3)), a, rng.choice(values)))
        elif kind == "fetch":
            field.fetch()
        else:
            values.append(getattr(field, kind)(a, b if i != j else rng.choice(values)))
    return [*values[-2:], *rng.sample(values, 2)]


@pytest.mark.parametrize("batch", [0, *(pytest.param(n, marks=pytest.mark.full) for n in range(1, 20))])
def test_random_formulas_give_what_integers_give(batch):
    for seed in range(60 * batch, 60 * batch + 60):

        def body(field, seed=seed):
            field.tracer.seek(Parameter.SCALAR_TOP)
            field.output(*random_formula(seed, Traced(field.tracer), field.inputs(Port.ELEMENT, 4)))

        rng, model = random.Random(seed), Model(KUMMER, compiled(body).instructions)
        inputs, model.scalar = [rng.getrandbits(127) for _ in range(4)], rng.getrandbits(SCALAR_BITS)
        model.parameters[Parameter.SCALAR_TOP] = SCALAR_BITS - 1
        model.ram[PORT_BASE + Port.ELEMENT : PORT_BASE + Port.ELEMENT + 4] = inputs
        model.run(0)
        results = model.ram[PORT_BASE + Port.RESULT :][:4]
        assert results == random_formula(seed, Integers(model.scalar), inputs), seed


def cycles(rom, entry=0, rounds=1):
    parameters = {Parameter.FIELD_BITS: 127, Parameter.SCALAR_ROUNDS: rounds}
    return analyse(KUMMER, rom, entry, parameters).cycles


def test_an_inversion_takes_at_most_100_cycles():
    copies = compiled(lambda field: field.output(*[field.word(Port.ELEMENT)] * 4))
    inverts = compiled(lambda field: field.output(*[field.word(Port.ELEMENT).inverse()] * 4))
    assert cycles(inverts) - cycles(copies) <= 100


def test_four_ladder_steps_take_a_cycle_for_each_product_and_one_for_their_bits():
    rom, entry = compile_rom(KUMMER), [program.job for program in programs(KUMMER)].index(Job.FAST_METHOD)
    assert cycles(rom, entry, rounds=2) - cycles(rom, entry, rounds=1) == 4 * 18 + 1


def test_values_beyond_the_registers_wait_in_the_ram():
    def body(field):
        powers = [field.word(Port.ELEMENT)]
        for _ in range(44):
            powers.append(powers[-1] * powers[0])
        held = field.tracer.variable(tuple(powers))
        with field.tracer.loop(2):
            held.set((*held.get()[1:], held.get()[0]))
        field.output(*held.get()[:3], functools.reduce(operator.add, held.get()))

    rom = compiled(body)
    model = Model(KUMMER, rom.instructions)
    model.ram[PORT_BASE + Port.ELEMENT] = 2
    model.run(0)
    assert model.ram[PORT_BASE + Port.RESULT :][:4] == [8, 16, 32, 2**46 - 2]
    assert max(instruction.dest for instruction in rom.instructions) < fused_binary.REGISTERS
