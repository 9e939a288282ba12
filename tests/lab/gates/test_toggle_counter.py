"""Synthesis, linking and replay, on circuits whose toggles are known without them."""

import itertools
import operator
import random

import numpy as np
import pytest
from migen import Cat, If, Memory, Module, Signal
from migen.fhdl.specials import READ_FIRST, WRITE_FIRST

from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.transfer import Transfer
from litecurve_lab.gates.circuit import bus_inputs, bus_outputs, split
from litecurve_lab.gates.netlist import link
from litecurve_lab.gates.replay import replay
from litecurve_lab.power.trace import addresses
from tests.lab.gates.shell import Shell

pytestmark = pytest.mark.long


def count(folder, shell, modules, outputs, cycles, last_read):
    groups = {name: [module] for name, module in (modules | {"shell": shell}).items()}
    parts = split(groups, bus_inputs(shell), [*bus_outputs(shell), shell.left, *outputs])
    (folder / "netlist").write_bytes(link(parts, bus_inputs(shell), bus_outputs(shell), [shell.left]))
    transfers = [Transfer(0, 1, 0, cycles), Transfer(cycles + 10, 0, 0, last_read)]
    return replay(folder / "netlist", len(parts), transfers)


def johnson_counter(folder, last_read):
    """One of its four bits changes in each step, and with it one XOR of the parity's first level, and the second."""
    shell, counter, parity = Shell(), Module(), Module()
    state, odd = Signal(4), Signal()
    counter.sync += If(shell.busy, state.eq(Cat(~state[3], state[:3])))
    parity.comb += odd.eq((state[0] ^ state[1]) ^ (state[2] ^ state[3]))
    shell.comb += shell.readable.eq(state)
    return count(folder, shell, {"counter": counter, "parity": parity}, [odd], 10, last_read)


def test_a_johnson_counter_and_its_parity(tmp_path):
    counts = johnson_counter(tmp_path, last_read=0b0011)
    assert counts.probe.tolist() == list(range(10, 0, -1))
    assert counts.register_toggles[:, :2].tolist() == [[0, 0]] + [[1, 0]] * 9
    assert counts.toggles[:, 1].tolist() == [0] + [2] * 9


def test_a_read_that_differs_from_the_recording_is_an_error(tmp_path):
    with pytest.raises(BuildError, match="the netlist gave 0x3 at word 0, and the SoC 0x7"):
        johnson_counter(tmp_path, last_read=0b0111)


def test_random_gates_in_two_parts_that_feed_each_other(tmp_path):
    """A single 1 walks round a ring, so that most blocks of gates rest in most cycles."""
    rng, ring_bits, cycles = random.Random(1), 100, 150
    pairs = {}  # distinct, or Yosys would merge their gates
    while len(pairs) < 500:
        pairs[tuple(sorted(rng.sample(range(ring_bits + len(pairs)), 2)))] = None
    gates = [(rng.choice([operator.and_, operator.or_, operator.xor]), a, b) for a, b in pairs]
    owners = [rng.randrange(2) for _ in gates]

    shell, ring, halves = Shell(), Module(), [Module(), Module()]
    state = Signal(ring_bits, reset=1)
    ring.sync += If(shell.busy, state.eq(Cat(state[-1], state[:-1])))
    nets = [state[bit] for bit in range(ring_bits)]
    for owner, (function, a, b) in zip(owners, gates, strict=True):
        nets.append(Signal())
        halves[owner].comb += nets[-1].eq(function(nets[a], nets[b]))
    modules = {"first": halves[0], "second": halves[1], "ring": ring}
    counts = count(tmp_path, shell, modules, nets[ring_bits:], cycles, last_read=0)

    def settled(cycle):
        values = [int(bit == cycle % ring_bits) for bit in range(ring_bits)]
        for function, a, b in gates:
            values.append(function(values[a], values[b]))
        return values[ring_bits:]

    changes = np.diff([settled(cycle) for cycle in range(cycles)], axis=0) != 0
    for half in (0, 1):
        assert counts.toggles[1:, half].tolist() == changes[:, np.equal(owners, half)].sum(axis=1).tolist()


def table_reader(folder, words, **port_options):
    shell, table = Shell(), Module()
    memory = Memory(32, len(words), init=words)
    port = memory.get_port(**port_options)
    table.specials += memory, port
    table.comb += port.adr.eq(shell.left)
    shell.comb += shell.readable.eq(port.dat_r)
    return count(folder, shell, {"table": table}, [], len(words) - 1, last_read=words[0])


@pytest.mark.parametrize("clocked", [False, True])
def test_a_memory_toggles_at_its_read_port(tmp_path, clocked):
    words = [random.Random(address).getrandbits(32) for address in range(8)]
    counts = table_reader(tmp_path, words, async_read=not clocked, mode=READ_FIRST)
    seen = [words[0]] * (1 + clocked) + words[::-1]
    expected = [(before ^ after).bit_count() for before, after in itertools.pairwise(seen)][:7]
    assert counts.toggles[:, 0].tolist() == expected
    assert counts.register_toggles[:, 0].tolist() == (expected if clocked else [0] * 7)


def test_a_memory_port_with_no_model_is_refused(tmp_path):
    with pytest.raises(BuildError, match="READ_FIRST"):
        table_reader(tmp_path, [0] * 8, mode=WRITE_FIRST)


def test_a_cycle_goes_with_the_last_instruction_issued_in_its_own_program():
    stops, issues, wipes = 0x100, 0x400, 0x200
    first = [0, 1, 13 | issues, 14, 15, 23 | issues, 24 | stops]
    second = [0, 43 | wipes, 43 | wipes, 44 | stops]
    found = addresses(np.array(first + second, np.uint32), pc_bits=8)
    assert found.tolist() == [10] * 5 + [20] * 2 + [40] * 4
