"""The compiler, on programs whose meaning is known, and on ones that it must refuse."""

import random
from dataclasses import replace

import pytest

from litecurve_boards.soc.cpu import Cpu, cpu_of
from litecurve_gateware.compiler.model import Model
from litecurve_gateware.compiler.programs import Program
from litecurve_gateware.compiler.rom import compile_programs, compile_rom
from litecurve_gateware.isa import Instruction, Op, Parameter
from litecurve_gateware.microcode.families import binary
from litecurve_gateware.microcode.families.family import Support
from litecurve_gateware.microcode.field import FieldKind
from litecurve_gateware.microcode.graph import MicrocodeError
from litecurve_gateware.microcode.jobs import Job
from litecurve_gateware.profiles import PROFILES, find_profile
from litecurve_gateware.registers import PORT_BASE, Port
from litecurve_gateware.units.modular_adder import ModularAdder
from litecurve_gateware.units.unified_binary import MultiplierInverter
from tests.gateware.fields import polynomial_product
from tools.bench.papers import FINAL

STANDARD = PROFILES["standard"]
M, MODULUS = 163, 1 << 163 | 0xC9


def compiled(body, profile=STANDARD):
    set_up = Program("set up", Job.SET_UP, FieldKind.BINARY, lambda field: field.set_up(), M)
    return compile_programs(profile, (set_up, Program("test", Job.FAST_METHOD, FieldKind.BINARY, body, M)))


def outputs(rom, inputs):
    model = Model(STANDARD, rom.instructions)
    model.parameters[Parameter.FIELD_BITS] = M
    model.ram[PORT_BASE + Port.MODULUS] = MODULUS ^ 1 << M
    model.ram[PORT_BASE + Port.ELEMENT : PORT_BASE + Port.ELEMENT + 4] = inputs
    model.run(0)
    model.run(1)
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


def test_a_multiplier_must_say_which_kind_it_is():
    """Or the driver would not know which constants it needs."""

    class Unknown(ModularAdder):
        ops = (*ModularAdder.ops, Op.PMUL)

    with pytest.raises(MicrocodeError, match="must be a ReducingMultiplier"):
        compile_rom(replace(PROFILES["fast"], arithmetic=(Unknown(258),)))


def test_a_profile_names_its_cpu_whatever_its_units():
    small = PROFILES["small"]
    assert cpu_of(small) == cpu_of(replace(small, arithmetic=STANDARD.arithmetic)) == Cpu("minimal", "rv32i")
    assert cpu_of(replace(STANDARD, arithmetic=small.arithmetic)) == Cpu("lite", "rv32im")


def test_every_word_decodes_to_its_instruction():
    rom = compile_rom(STANDARD)
    assert tuple(map(Instruction.decode, rom.words())) == rom.instructions


def test_a_branch_needs_a_sequencer_that_has_one():
    def body(field):
        with field.tracer.branch(1):
            field.output(field.one)

    with pytest.raises(MicrocodeError, match="uses SKIP"):
        compiled(body)


def test_only_variable_time_methods_bring_a_branch():
    assert [name for name, profile in PROFILES.items() if Op.SKIP in profile.ops] == [
        "hecc-binary",
        "ecc-binary",
    ]


def test_a_variable_time_method_cannot_be_the_default():
    with pytest.raises(ValueError, match="constant-time"):
        Support(binary.BINARY, 163, (*binary.VARIABLE_TIME, binary.LADDER_LOPEZ_DAHAB))


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("quick", "standard, wide"),
        ("standard,w1", r"w1=1\.\.32"),
        ("standard,w1=0", "w1="),
        ("standard,w1=2,w1=3", "each once"),
        ("standard,digit=4", "w1="),
        ("standard,w1=17,w2=16", "w1 <= w2"),
        ("ecc-binary,digit=4", r"digit=1\|16"),
        ("hecc-lowpower,adder=", "separate"),
    ],
)
def test_bad_profiles(text, cure):
    with pytest.raises(ValueError, match=cure):
        find_profile(text)


def test_profile_options():
    profile = find_profile("standard, w2=14,w1=2")
    assert profile.name == "standard,w1=2,w2=14"
    assert MultiplierInverter(163, 2, 14, has_squarer=True, lanes=3) in profile.units


@pytest.mark.parametrize("paper", FINAL)
def test_a_papers_profile_is_its_final_design(paper):
    assert replace(find_profile(FINAL[paper].profile), name=paper) == PROFILES[paper]
