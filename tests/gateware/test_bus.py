"""The core as a bus slave, which is the same in every profile."""

import pytest

from litecurve_gateware.isa import ENTRY_POINTS, Flag, Instruction, Op
from litecurve_gateware.profiles import PROFILES
from litecurve_gateware.registers import MAGIC, PORT_BASE, Register, Status
from tests.gateware.bench import Bench, build, link

HALT = Instruction(Op.HALT)


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    profile = PROFILES["hecc-lowpower"]  # the quickest to build
    executable = build(profile, tmp_path_factory.mktemp("core"))
    return lambda code: Bench(executable, profile, code)


def long_program(address):
    body = [Instruction(Op.LOAD, immediate=PORT_BASE + 3), Instruction(Op.REPEAT, immediate=address + 1)]
    return [Instruction(Op.LOOP, immediate=1000), *body, HALT]


def test_unknown_programs_are_refused(start):
    with start(link(long_program)) as bench:
        assert [bench.run(number) for number in (2, ENTRY_POINTS, ENTRY_POINTS + 1, 2**32 - 1)] == [None] * 4
        assert bench.run(1) == Flag(0)


def test_a_running_core_ignores_writes_and_hides_its_operands(start):
    with start(link(long_program)) as bench:
        bench.write_port(3, 0x1234)
        bench.write(Register.SELECT, 3)
        bench.write(Register.START, 1)
        assert bench.read(Register.STATUS) == Status.BUSY
        assert [bench.read_port(3) for _ in range(5)] == [0] * 5
        bench.write_port(3, 0x5678)
        bench.write(Register.START, 0)
        assert bench.interrupted()
        assert bench.read_port(3) == 0x1234


def test_partial_writes_and_unmapped_addresses_do_nothing(start):
    with start(link(long_program)) as bench:
        bench.write(Register.START, 1, select=0b0001)
        bench.write(Register.SCALAR, 0xFFFFFFFF)
        bench.write(Register.MAGIC, 1, word=255)
        assert bench.read(Register.STATUS) == 0
        assert bench.read(Register.MAGIC) == MAGIC
        assert not any(bench.read(Register.MAGIC, word) for word in range(5, 256))


def test_the_interrupt_follows_done_while_it_is_enabled(start):
    with start(link(long_program)) as bench:
        bench.run(1)
        bench.write(Register.IRQ_ENABLE, 0)
        assert not bench.interrupted(10)
        bench.write(Register.IRQ_ENABLE, 1)
        assert bench.interrupted(10)
        bench.write(Register.STATUS, 0)
        assert not bench.interrupted(10)


def test_a_reset_halfway_wipes_the_core(start):
    with start(link(long_program)) as bench:
        bench.write_port(3, 0x1234)
        bench.write(Register.START, 1)
        assert not bench.interrupted(100)
        bench.reset()
        assert bench.read_port(3) == 0
        assert bench.run(1) == Flag(0)
