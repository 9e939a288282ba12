"""Replaying many scripts at once, against a plain evaluation of the netlist's truth tables."""

import functools
import random

import pytest
from migen import Cat, If, Memory, Module, Signal
from migen.fhdl.specials import READ_FIRST

from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.transfer import Transfer
from litecurve_lab.gates import replay
from litecurve_lab.gates.circuit import bus_inputs, bus_outputs, split
from litecurve_lab.gates.netlist import Kind, Netlist, bits_of, link
from litecurve_lab.gates.synthesis import ONE
from tests.lab.gates.shell import Shell

pytestmark = pytest.mark.long


class Design:
    """A RAM with both kinds of read port, and a sum. A write gives the busy cycles, an address and a word."""

    def __init__(self, path):
        self.path, self.shell, store = path, Shell(), Module()
        shell, bus, ram, time, total = self.shell, self.shell.bus, Memory(20, 8), Signal(8), Signal(20)
        writer = ram.get_port(write_capable=True, mode=READ_FIRST)
        clocked, direct = ram.get_port(has_re=True, mode=READ_FIRST), ram.get_port(async_read=True)
        store.specials += ram, writer, clocked, direct
        store.comb += [writer.we.eq(bus.ack & bus.we), Cat(writer.adr, writer.dat_w).eq(bus.dat_w[8:])]
        store.comb += [clocked.adr.eq(shell.left), clocked.re.eq(shell.busy), direct.adr.eq(time)]
        store.sync += time.eq(time + 1)  # it shows any cycle that a lane gains or loses while it waits
        store.sync += If(shell.busy, total.eq(total + (clocked.dat_r ^ direct.dat_r)))
        shell.comb += shell.readable.eq(total)
        parts = split(
            {"store": [store], "shell": [shell]}, bus_inputs(shell), [*bus_outputs(shell), shell.left]
        )
        path.write_bytes(link(parts, bus_inputs(shell), bus_outputs(shell), [shell.left]))
        self.netlist = Netlist(bus_inputs(shell))
        for number, part in enumerate(parts):
            self.netlist.add(number, part)
        self.counted = {net for net, driver in self.netlist.drivers.items() if driver.kind is not Kind.INPUT}
        self.counted -= set(bits_of(writer.dat_r))


class PlainRun:
    """One script, with every net worked out afresh in every cycle."""

    def __init__(self, design):
        self.design, self.netlist, self.words = design, design.netlist, [0] * 8
        self.state, self.toggles, self.cycle = {ONE: 1}, [], -1
        self.drive(sel=0b1111)
        self.values = self.settled()
        self.tick()

    def drive(self, **lines):
        for name, value in lines.items():
            nets = bits_of(getattr(self.design.shell.bus, name))
            self.state |= {net: value >> bit & 1 for bit, net in enumerate(nets)}

    def number(self, nets, value_of):
        return sum(value_of(self.netlist.source(net)) << bit for bit, net in enumerate(nets))

    def read(self, signal):
        return self.number(bits_of(signal), self.values.get)

    def output(self, net, value_of):
        driver = self.netlist.drivers[net]
        row = self.number(driver.inputs, value_of)
        if driver.kind in (Kind.GATE, Kind.REGISTER):
            return driver.table >> row & 1
        return self.words[row >> 1] >> driver.bit & 1 if row & 1 else self.state.get(net, 0)

    def settled(self):
        @functools.cache
        def value_of(net):
            is_logic = self.netlist.drivers[net].kind in (Kind.GATE, Kind.DIRECT_READ)
            return self.output(net, value_of) if is_logic else self.state.get(net, 0)

        return {net: value_of(net) for net in self.netlist.drivers}

    def tick(self, **lines):
        before, drivers = self.values, self.netlist.drivers
        clocked = (net for net in drivers if drivers[net].kind in (Kind.REGISTER, Kind.CLOCKED_READ))
        self.state |= {net: self.output(net, before.get) for net in clocked}
        ((_, port),) = self.netlist.writers()
        writes, address, word = (self.number(nets, before.get) for nets in port)
        if writes:
            self.words[address] = word
        self.drive(cyc=bool(lines), stb=bool(lines), **lines)
        self.values = self.settled()
        self.cycle += 1
        if self.read(self.design.shell.busy):
            self.toggles.append(sum(before[net] != self.values[net] for net in self.design.counted))

    def transfer(self, pause, writes, data):
        for _ in range(pause):
            self.tick()
        after, bus = self.cycle, self.design.shell.bus
        for _ in range(2):
            self.tick(we=writes, dat_w=data * writes)
        assert self.read(bus.ack)
        return Transfer(after, writes, 0, data if writes else self.read(bus.dat_r))


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    return Design(tmp_path_factory.mktemp("design") / "netlist")


@pytest.fixture(scope="module")
def cases(design):
    """Scripts that differ in their times, lengths, addresses and data, each with its toggles."""
    rng, found = random.Random(0), []
    for _ in range(13):
        run = PlainRun(design)
        kinds = [1, *rng.choices((0, 1, 1), k=rng.randrange(4, 9)), 0]
        script = [run.transfer(rng.randrange(8), kind, rng.getrandbits(32) & ~0xF8 | 1) for kind in kinds]
        found.append((script, run.toggles))
    return found


def test_one_lane_counts_what_the_truth_tables_give(design, cases):
    for script, toggles in cases:
        assert replay.replay(design.path, 2, script).toggles.sum(axis=1).tolist() == toggles


@pytest.mark.parametrize("has_vectors", [True, False])
def test_each_of_many_lanes_counts_what_the_truth_tables_give(design, cases, has_vectors, monkeypatch):
    if not has_vectors:
        monkeypatch.setattr(replay, "_vector_flags", tuple)
    scripts, expected = zip(*random.Random(0).choices(cases, k=600), strict=True)
    totals = replay.replay_many(design.path, scripts)
    assert tuple(toggles.tolist() for toggles in totals.toggles) == expected
    assert totals.probe.tolist() == replay.replay(design.path, 2, scripts[0]).probe.tolist()


def test_a_wrong_read_in_any_lane_is_an_error(design, cases):
    *most, last = script = cases[0][0]
    damaged = [*most, last._replace(data=last.data ^ 1)]
    with pytest.raises(BuildError, match=f"the netlist gave {last.data:#x}"):
        replay.replay_many(design.path, [script] * 77 + [damaged, script])
