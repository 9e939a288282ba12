"""The core as a bus slave, which is the same in every profile."""

import random

import pytest

from litecurve_gateware.isa import Flag, Instruction, Op, Parameter
from litecurve_gateware.profiles import PROFILES
from litecurve_gateware.registers import MAGIC, PORT_BASE, PORT_WORDS, WINDOW_BYTES, Register, Status
from tests.gateware.rtl.testbench import ENTRY_POINTS, Testbench, build, link

HALT = Instruction(Op.HALT)


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    profile = PROFILES["hecc-lowpower"]  # the quickest to build
    executable = build(profile, tmp_path_factory.mktemp("core"))
    return lambda code: Testbench(executable, profile, code)


def long_program(address):
    body = [Instruction(Op.LOAD, immediate=PORT_BASE + 3), Instruction(Op.REPEAT, immediate=address + 1)]
    return [Instruction(Op.LOOP, immediate=1000), *body, HALT]


def cycle(testbench, register, value=None, select=0b1111):
    """A whole cycle, which must be acknowledged in its third clock and no other."""
    early, data, late = (testbench.clock(register, value, select) for _ in range(3))
    assert (early, late) == (None, None)
    return data


def test_unknown_programs_are_refused(start):
    with start(link(long_program)) as testbench:
        assert [testbench.run(number) for number in (2, 32, 33, ENTRY_POINTS + 1, 2**32 - 1)] == [None] * 5
        assert testbench.run(1) == Flag(0)


def test_a_running_core_ignores_writes_and_hides_its_operands(start):
    with start(link(long_program)) as testbench:
        testbench.write_port(3, 0x1234)
        testbench.write(Register.SELECT, 3)
        testbench.write(Register.START, 1)
        assert testbench.read(Register.STATUS) == Status.BUSY
        assert [testbench.read_port(3) for _ in range(5)] == [0] * 5
        testbench.write_port(3, 0x5678)
        testbench.write(Register.START, 0)
        assert testbench.interrupted()
        assert testbench.read_port(3) == 0x1234


def test_partial_writes_and_unmapped_addresses_do_nothing(start):
    with start(link(long_program)) as testbench:
        testbench.write(Register.START, 1, select=0b0001)
        testbench.write(Register.SCALAR, 0xFFFFFFFF)
        testbench.write(Register.MAGIC, 1, word=255)
        assert testbench.read(Register.STATUS) == 0
        assert testbench.read(Register.MAGIC) == MAGIC
        assert not any(testbench.read(Register.MAGIC, word) for word in range(5, 256))


def test_the_interrupt_follows_done_while_it_is_enabled(start):
    with start(link(long_program)) as testbench:
        testbench.run(1)
        testbench.write(Register.IRQ_ENABLE, 0)
        assert not testbench.interrupted(10)
        testbench.write(Register.IRQ_ENABLE, 1)
        assert testbench.interrupted(10)
        testbench.write(Register.STATUS, 0)
        assert not testbench.interrupted(10)


def test_a_reset_halfway_wipes_the_core(start):
    with start(link(long_program)) as testbench:
        testbench.write_port(3, 0x1234)
        testbench.write(Register.START, 1)
        assert not testbench.interrupted(100)
        testbench.reset()
        assert testbench.read_port(3) == 0
        assert testbench.run(1) == Flag(0)


def test_an_unknown_program_ends_at_once_and_keeps_the_operands(start):
    with start(link(long_program)) as testbench:
        testbench.write_port(3, 0x1234)
        testbench.write(Register.START, 2)
        assert testbench.interrupted(10)
        assert testbench.read(Register.STATUS) == Status.DONE | Status.REFUSED
        assert testbench.read_port(3) == 0x1234


def test_a_start_while_busy_neither_restarts_nor_queues(start):
    with start(link(long_program)) as testbench:
        testbench.run(1)
        undisturbed = testbench.read(Register.CYCLES)
        testbench.write(Register.CYCLES, 0)
        testbench.write(Register.START, 1)
        for number in (0, 1, 2):
            testbench.write(Register.START, number)
        assert testbench.interrupted()
        assert testbench.read(Register.STATUS) == Status.DONE
        assert testbench.read(Register.CYCLES) == undisturbed


def test_every_partial_write_is_ignored_and_a_partial_read_gives_the_word(start):
    with start(link(long_program)) as testbench:
        for select in range(0b1111):
            assert cycle(testbench, Register.IRQ_ENABLE, 0, select) is not None
            assert cycle(testbench, Register.IRQ_ENABLE, select=select) == 1
            assert cycle(testbench, Register.MAGIC, select=select) == MAGIC


def test_no_unmapped_write_reaches_a_register_or_a_port(start):
    with start(link(long_program)) as testbench:
        testbench.write_port(3, 0x1234)
        testbench.write(Register.SELECT, 3)
        before = [testbench.read(Register.MAGIC, word) for word in range(WINDOW_BYTES // 4)]
        mapped = {register.offset // 4 for register in Register if register is not Register.MAGIC}
        mapped |= {Register.PARAMETER.offset // 4 + parameter for parameter in Parameter}
        mapped |= {Register.OPERAND.offset // 4 + word for word in range(testbench.words)}
        for word in set(range(WINDOW_BYTES // 4)) - mapped:
            testbench.write(Register.MAGIC, 0xFFFFFFFE, word)
        assert [testbench.read(Register.MAGIC, word) for word in range(WINDOW_BYTES // 4)] == before
        testbench.write(Register.STORE, 3)
        assert testbench.read_port(3) == 0


def test_port_numbers_wrap(start):
    with start(link(long_program)) as testbench:
        testbench.write_port(PORT_WORDS + 3, 0x1234)
        assert testbench.read_port(3) == testbench.read_port(2 * PORT_WORDS + 3) == 0x1234


def test_back_to_back_cycles_take_three_clocks_each(start):
    with start(link(long_program)) as testbench:
        assert [testbench.clock() for _ in range(9)] == [None, MAGIC, None] * 3


@pytest.mark.parametrize("lines", [{"cyc": False}, {"stb": False}])
def test_half_a_request_is_none(start, lines):
    with start(link(long_program)) as testbench:
        assert [testbench.clock(Register.START, 1, **lines) for _ in range(5)] == [None] * 5
        assert testbench.read(Register.STATUS) == 0


@pytest.mark.parametrize("clocks", [1, 2])
def test_an_abandoned_write_takes_effect_and_leaves_no_acknowledge_for_the_next_cycle(start, clocks):
    with start(link(long_program)) as testbench:
        for _ in range(clocks):
            testbench.clock(Register.IRQ_ENABLE, 0)
        assert testbench.clock(cyc=False, stb=False) is None
        assert cycle(testbench, Register.MAGIC) == MAGIC
        assert cycle(testbench, Register.IRQ_ENABLE) == 0


@pytest.mark.parametrize("reset_clocks", [1, 20])
@pytest.mark.parametrize("clocks_before", [0, 1])
def test_a_cycle_held_through_a_reset_is_answered_as_by_a_busy_core(start, clocks_before, reset_clocks):
    with start(link(long_program)) as testbench:
        for request in ((Register.IRQ_ENABLE, 1), (Register.START, 1), (Register.STATUS,)):
            resets = [False] * clocks_before + [True] * reset_clocks
            assert [testbench.clock(*request, reset=reset) for reset in resets] == [None] * len(resets)
            answer = cycle(testbench, *request)
            assert not testbench.interrupted(1000)
            assert testbench.read(Register.STATUS) == Status.DONE
            assert testbench.read(Register.CYCLES) < 1000  # the wipe alone
        assert answer == Status.BUSY


def test_random_noise_on_the_bus_never_stops_it_answering(start):
    rng = random.Random("bus")
    with start(link(long_program)) as testbench:
        for _ in range(300):
            for _ in range(rng.randrange(8)):
                value = rng.choice([None, 0, 1, rng.getrandbits(32)])
                lines = {"stb": rng.random() < 0.8, "cyc": rng.random() < 0.8, "reset": rng.random() < 0.01}
                testbench.clock(
                    rng.choice(list(Register)), value, rng.choice([15, rng.randrange(16)]), **lines
                )
            testbench.clock(cyc=False)
            assert cycle(testbench, Register.MAGIC) == MAGIC
            testbench.interrupted(rng.choice([0, 500]))
        testbench.reset()
        assert testbench.run(1) == Flag(0)
