"""The core's RTL against the ISA model, and against its declared timing."""

import random
from dataclasses import replace

import pytest

from litecurve_gateware.compiler.model import Model
from litecurve_gateware.form import Form, Join, Term
from litecurve_gateware.isa import (
    RAM_WORDS,
    REGISTERS,
    WIPED_WORDS,
    Flag,
    Instruction,
    Op,
    Parameter,
    SpecialField,
)
from litecurve_gateware.microcode.families.kummer import QDSA
from litecurve_gateware.profiles import PROFILES, find_profile, general
from litecurve_gateware.registers import PORT_BASE, PORT_WORDS, Register
from litecurve_gateware.units import fused_binary
from litecurve_gateware.units.montgomery.schedule import SPECIAL_PRIMES
from tests.gateware.rtl.random_programs import RandomProgram
from tests.gateware.rtl.testbench import Testbench, build, link
from tools.bench.papers import VARIANTS

STANDARD = PROFILES["standard"]
HALT = Instruction(Op.HALT)
DUMPED = [start for start in range(0, WIPED_WORDS, PORT_WORDS) if start != PORT_BASE]


def variant(*marks, **sizes):
    name = ",".join(f"{key}={value}" for key, value in sizes.items())
    profile = general(clock_mhz=1, **sizes)
    # qDSA has one field, which these narrow units cannot hold.
    families = tuple(support for support in profile.families if support.family is not QDSA)
    return pytest.param(replace(profile, families=families), id=name, marks=marks)


# The papers' final designs run as whole SoCs in test_papers.py.
OTHERS = ("wide", "fast,multipliers=2", "binary", *(name for names in VARIANTS.values() for name in names))


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(STANDARD, id="standard"),
        variant(pytest.mark.full, prime_bits=70, binary_bits=83, w1=5, w2=14),
        variant(pytest.mark.full, prime_bits=36, binary_bits=40, w1=1, w2=1),
        variant(pytest.mark.full, prime_bits=54, binary_bits=40, w1=4, w2=4),
        variant(pytest.mark.full, prime_bits=89, binary_bits=40, w1=2, w2=32),
        *(
            pytest.param(find_profile(name), id=name, marks=pytest.mark.long)
            for name in ("small", "small-prime", "medium", "fast", "kummer")
        ),
        *(pytest.param(find_profile(name), id=name, marks=pytest.mark.full) for name in OTHERS),
    ],
)
def profile(request):
    return replace(request.param, rom_words=8192)  # room for the random programs, with targets of 13 bits


@pytest.fixture(scope="module")
def start(profile, tmp_path_factory):
    executable = build(profile, tmp_path_factory.mktemp("core"))
    return lambda code: Testbench(executable, profile, code)


def special_fields(profile):
    """Each with its length."""
    return [
        (modulus.bit_length() - (field not in SPECIAL_PRIMES), field)
        for field, modulus in profile.special_fields.items()
    ]


def dump(first, registers=REGISTERS):
    """A program that copies 32 words of RAM to the ports."""
    code = []
    for offset in range(PORT_WORDS):
        source = first + offset if first < registers else 0
        code += [Instruction(Op.LOAD, immediate=first + offset)] * (first >= registers)
        code.append(Instruction(Op.STORE, sources=(source,), immediate=PORT_BASE + offset))
    return lambda _: [*code, HALT]


def dumps(profile):
    return [dump(first, fused_binary.REGISTERS if profile.is_fused else REGISTERS) for first in DUMPED]


def read_ram(testbench, first_dump):
    words = {}
    for number, first in enumerate(DUMPED, first_dump):
        testbench.run(number)
        words |= {first + offset: testbench.read_port(offset) for offset in range(PORT_WORDS)}
    return words


def load(testbench, program):
    for parameter, value in program.parameters.items():
        testbench.write(Register.PARAMETER, value, parameter)
    for port, value in enumerate(program.ports):
        testbench.write_port(port, value)
    testbench.write_number(Register.SCALAR, program.scalar, 7)


def test_random_programs_match_the_model(start, profile, full):
    rng = random.Random(profile.width)
    widest = max(profile.prime_bits, profile.binary_bits)
    lengths = [1, 2, 3, 5, 14, 15, 16, 17, 32, 33, profile.binary_bits, profile.prime_bits]
    is_varied = profile.families[1:] or profile.is_fused
    lengths += [rng.randint(2, widest) for _ in range(100 if full else 20 if is_varied else 3)]
    fields = [(bits, SpecialField.NONE) for bits in lengths if bits] + 3 * special_fields(profile)
    if profile.has_serial_unit:
        fields += [(bits, SpecialField.ANY_PRIME) for bits in (2, 128, 129, 160, 161, 200, 255, *[256] * 5)]
    for bits, special in fields:
        program = RandomProgram(profile, bits, rng, special=special)
        if not program.kinds:
            continue
        code = link(program, *dumps(profile), start=rng.choice([64, 3900]))  # or across word 4,096
        model = Model(profile, [Instruction.decode(instruction.encode()) for instruction in code])
        model.ram[PORT_BASE : PORT_BASE + len(program.ports)] = program.ports
        model.scalar = program.scalar
        model.parameters |= program.parameters
        with start(code) as testbench:
            load(testbench, program)
            assert testbench.run(1) == model.run(1)
            ram = read_ram(testbench, 2)
        assert ram == {address: model.ram[address] for address in ram}, f"{bits} bits, {special.name}"


def test_time_does_not_depend_on_operands_or_the_scalar(start, profile):
    bits = min(support.bits for support in profile.families)
    programs = [RandomProgram(profile, bits, random.Random(seed), branches=False) for seed in range(4)]
    counts = set()
    with start(link(programs[0])) as testbench:
        for program in programs:
            program.parameters = programs[0].parameters
            load(testbench, program)
            testbench.run(1)
            counts.add(testbench.read(Register.CYCLES))
    assert len(counts) == 1


def test_units_keep_the_timing_that_they_declare(start, profile):
    usual = min(support.bits for support in profile.families), SpecialField.NONE
    for bits, special in (usual, *special_fields(profile)):
        check_timing(start, profile, bits, special)


def check_timing(start, profile, bits, special):
    configure = [Instruction(op, sources=(0,)) for op in profile.ops if op.configures]
    units = profile.units_in(special)

    def cycles(op, count, dependent):
        chain = [Instruction(op, 1 if dependent else i + 2, (1,) * op.sources) for i in range(count)]
        with start(link(lambda _: [*configure, HALT], lambda _: [*chain, HALT])) as testbench:
            testbench.write(Register.PARAMETER, bits, Parameter.FIELD_BITS)
            testbench.write(Register.PARAMETER, special, Parameter.SPECIAL_FIELD)
            testbench.run(1)
            testbench.run(2)
            return testbench.read(Register.CYCLES)

    if profile.is_fused:
        pytest.skip("its sequencer waits for nothing, so the random programs test its timing")
    for unit in (unit for unit in units if not special or special in unit.special_fields):
        for op in (op for op in unit.ops if op.writes):
            more = 8 + units.count(unit)  # one for each copy of the unit
            measured = [
                cycles(op, 9, True) - cycles(op, 8, True),
                cycles(op, more, False) - cycles(op, 8, False),
            ]
            declared = unit.timing(op, bits)
            # One inversion follows another a cycle later than a product would.
            assert measured == [declared.latency, declared.interval + (op is Op.BINV)], (op, special)


def test_a_wipe_leaves_the_kept_words(start, profile):
    if profile.ram_words == WIPED_WORDS:
        pytest.skip("this profile keeps nothing")
    address = RAM_WORDS - 1
    keep = [
        Instruction(Op.LOAD, 1, immediate=PORT_BASE),
        Instruction(Op.STORE, sources=(1,), immediate=address),
    ]
    with start(link(lambda _: [*keep, HALT], dump(address + 1 - PORT_WORDS))) as testbench:
        testbench.write_port(0, 0xC0FFEE)
        for program in (1, 0, 2):
            testbench.run(program)
        assert testbench.read_port(PORT_WORDS - 1) == 0xC0FFEE


@pytest.mark.parametrize("address", [PORT_BASE - 1, PORT_BASE + PORT_WORDS - 1, PORT_BASE + PORT_WORDS, 255])
def test_the_fused_cores_wipe_is_short_unless_a_store_has_left_the_ports(start, profile, address):
    if not profile.is_fused:
        pytest.skip("its wipe is always the same")
    spread = [
        Instruction(Op.LOAD, register, immediate=PORT_BASE) for register in range(fused_binary.REGISTERS)
    ]
    spread.append(Instruction(Op.STORE, sources=(0,), immediate=address))
    with start(link(lambda _: [*spread, HALT], *dumps(profile))) as testbench:
        testbench.write_port(0, 0xC0FFEE)
        testbench.run(1)
        cycles = [(testbench.run(0), testbench.read(Register.CYCLES))[1] for _ in range(2)]
        assert cycles == [45 if address - PORT_BASE in range(PORT_WORDS) else 269, 45]
        assert not any(testbench.read_port(port) for port in range(PORT_WORDS))
        assert not any(read_ram(testbench, 2).values())


def test_a_wipe_clears_both_rams(start, profile):
    program = RandomProgram(profile, 30, random.Random(0))
    pick = Instruction(Op.PICK, 2, (0, 1), 1)
    if Op.PICK not in profile.ops:
        pick = Instruction(
            Op.BFUSED, 2, (0, 0, 0, 0, 0, 1), Form(Term(), Term(), Term(Join.PICK), mask=1).encode()
        )
    any_bit_set = [
        Instruction(Op.LOAD, 1, immediate=PORT_BASE),
        Instruction(Op.SEEK, immediate=Parameter.SCALAR_TOP),
        *[
            Instruction(Op.FETCH, immediate=1),
            pick,
            Instruction(Op.FLAGNZ, sources=(2,), immediate=Flag.SPECIAL),
        ]
        * 200,
    ]
    with start(link(program, lambda _: [*any_bit_set, HALT], *dumps(profile))) as testbench:
        load(testbench, program)
        testbench.run(1)
        assert testbench.run(2) == Flag.SPECIAL
        testbench.run(0)
        assert not any(testbench.read_port(port) for port in range(PORT_WORDS))
        assert not any(read_ram(testbench, 3).values())
        testbench.write_port(0, 1)
        assert testbench.run(2) == Flag(0)
