"""Joins the parts' gates and memories into one netlist, in the order and form that replay.cpp takes."""

import enum
import itertools
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

from migen import Memory, Signal
from migen.fhdl.specials import READ_FIRST

from litecurve_boards.common.tools import BuildError

from .circuit import Part
from .synthesis import CELL_TYPES, ONE, UNDEFINED, ZERO, CellType, synthesise

BLOCK_NETS = 64

Net = Hashable


class Kind(enum.IntEnum):
    INPUT = 0
    REGISTER = 1
    CLOCKED_READ = 2
    GATE = 3
    DIRECT_READ = 4


@dataclass(frozen=True, slots=True)
class Driver:
    """A cell with its truth table, or one bit of a memory's read port, whose inputs are the enable and address."""

    kind: Kind
    part: int = 0
    inputs: tuple[Net, ...] = ()
    table: int = 0
    memory: int = 0
    bit: int = 0


def _truth_table(cell: CellType) -> int:
    pins = range(len(cell.pins))
    return sum(cell.function(*(row >> pin & 1 for pin in pins)) << row for row in range(8))


_TABLES = {name: _truth_table(cell) for name, cell in CELL_TYPES.items()}


@cache
def _operands(table: int, pins: int) -> tuple[int, ...]:
    """The a, b, c and d for which a ^ ((b ^ c) & d) has this truth table, as places in (ZERO, ONE, *inputs)."""
    columns = (0x00, 0xFF, 0xAA, 0xCC, 0xF0)
    for a, b, c, d in itertools.product(range(2 + pins), repeat=4):
        if columns[a] ^ (columns[b] ^ columns[c]) & columns[d] == table:
            return a, b, c, d
    raise BuildError(f"the replay has no form for a cell with the truth table {table:#x}")


def _depth_first(logic: dict[Net, list[Net]]) -> dict[Net, int]:
    """A place for each gate soon after its sources, whose values are then still in the processor's cache."""
    places: dict[Net, int] = {}
    waiting = list(reversed(logic))
    while waiting:
        if unplaced := [net for net in logic[waiting[-1]] if net in logic and net not in places]:
            waiting += unplaced
        else:
            places.setdefault(waiting.pop(), len(places))
    return places


def link(
    parts: Sequence[Part], inputs: Sequence[Signal], outputs: Sequence[Signal], probed: Sequence[Signal]
) -> bytes:
    """`inputs` and `outputs` are those of circuit.py. The `probed` bits, 32 at most, are kept for each cycle."""
    netlist = Netlist(inputs)
    for number, part in enumerate(parts):
        netlist.add(number, part)
    return netlist.encode(len(parts), [*([signal] for signal in (*inputs, *outputs)), probed])


def bits_of(signal: Signal) -> list[Net]:
    return [(signal.duid, bit) for bit in range(len(signal))]


class Netlist:
    def __init__(self, inputs: Sequence[Signal]) -> None:
        outside = [ZERO, ONE, *(net for signal in inputs for net in bits_of(signal))]
        self.drivers: dict[Net, Driver] = dict.fromkeys(outside, Driver(Kind.INPUT))
        self._aliases: dict[Net, Net] = {}
        self.memories: list[Memory] = []

    def add(self, number: int, part: Part) -> None:
        shared: dict[str, Net] = {ZERO: ZERO, ONE: ONE, UNDEFINED: ZERO}
        for name, signal in part.ports.items():
            for bit, port_net in enumerate(bits_of(signal)):
                shared[f"{name}[{bit}]" if len(signal) > 1 else name] = port_net

        def net(name: str) -> Net:
            return shared.get(name) or f"{number} {name}"

        gates = synthesise(part)
        self._aliases |= {net(name): net(source) for name, source in gates.aliases.items()}
        for cell in gates.cells:
            kind = Kind.REGISTER if CELL_TYPES[cell.type].clocked else Kind.GATE
            inputs = tuple(map(net, cell.inputs))
            self.drivers[net(cell.output)] = Driver(kind, number, inputs, _TABLES[cell.type])
        for memory in part.memories:
            for port in memory.ports:
                self._add_read(number, port)
            self.memories.append(memory)

    def _add_read(self, part: int, port: Any) -> None:
        if port.we_granularity or not (port.async_read or port.mode == READ_FIRST):
            raise BuildError("a memory port has no model; use whole words, and READ_FIRST or async_read")
        kind = Kind.DIRECT_READ if port.async_read else Kind.CLOCKED_READ
        inputs = (*([ONE] if port.re is None else bits_of(port.re)), *bits_of(port.adr))
        for bit, net in enumerate(bits_of(port.dat_r)):
            self.drivers[net] = Driver(kind, part, inputs, memory=len(self.memories), bit=bit)

    def source(self, net: Net) -> Net:
        while net in self._aliases:
            net = self._aliases[net]
        return net if net in self.drivers else ZERO

    def writers(self) -> list[tuple[int, list[list[Net]]]]:
        """Each write port, with its memory's number: the enable, the address and the data."""
        return [
            (number, [bits_of(signal) for signal in (port.we, port.adr, port.dat_w)])
            for number, memory in enumerate(self.memories)
            for port in memory.ports
            if port.we is not None
        ]

    def _blocks(self, watched: Iterable[Net]) -> list[list[Net]]:
        """Nets of one kind and part, in an order in which one pass settles them."""
        drivers = self.drivers
        sources = {net: [self.source(source) for source in driver.inputs] for net, driver in drivers.items()}
        read = {*map(self.source, watched), *itertools.chain.from_iterable(sources.values())}
        logic = {net: sources[net] for net, driver in drivers.items() if driver.kind >= Kind.GATE}

        # A stage ends where a path leaves its part or meets a memory.
        stages: dict[Net, int] = defaultdict(int)
        try:
            for net in TopologicalSorter(logic).static_order():
                for source in logic.get(net, ()):
                    ours, theirs = drivers[net], drivers[source]
                    continues = ours.part == theirs.part and ours.kind is theirs.kind is Kind.GATE
                    stages[net] = max(stages[net], stages[source] + (not continues))
        except CycleError:
            raise BuildError("the core has a combinational loop; break it with a register") from None

        groups: dict[tuple[int, Kind, int, tuple[Net, ...]], list[Net]] = defaultdict(list)
        for net, driver in drivers.items():
            if driver.kind not in (Kind.CLOCKED_READ, Kind.DIRECT_READ):
                groups[stages[net], driver.kind, driver.part, ()].append(net)
            elif net in read:  # Migen gives a write port an output too
                groups[stages[net], driver.kind, driver.part, driver.inputs].append(net)
        blocks, places = [], _depth_first(logic)
        for key in sorted(groups, key=lambda key: key[:3]):
            nets = sorted(groups[key], key=lambda net: places.get(net, 0))
            blocks += [nets[first : first + BLOCK_NETS] for first in range(0, len(nets), BLOCK_NETS)]
        return blocks

    def encode(self, parts: int, terminals: Sequence[Sequence[Signal]]) -> bytes:
        """Words of 32 bits. A list is its length and then its items, and a net is its block's start plus its place."""
        ends = [[net for signal in group for net in bits_of(signal)] for group in terminals]
        writers = self.writers()
        blocks = self._blocks(itertools.chain(*ends, *(nets for _, port in writers for nets in port)))
        numbers = {
            net: index * BLOCK_NETS + place
            for index, block in enumerate(blocks)
            for place, net in enumerate(block)
        }

        def listed(nets: Sequence[Net]) -> list[int]:
            return [len(nets), *(numbers[self.source(net)] for net in nets)]

        words = array("I", [parts, len(blocks)])
        for block in blocks:
            first = self.drivers[block[0]]
            words.extend([first.kind, first.part, len(block)])
            if first.kind in (Kind.CLOCKED_READ, Kind.DIRECT_READ):
                bits = (self.drivers[net].bit for net in block)
                words.extend([first.memory, *listed(first.inputs[:1]), *listed(first.inputs[1:]), *bits])
            elif first.kind is not Kind.INPUT:
                for driver in map(self.drivers.__getitem__, block):
                    _, *choices = listed((ZERO, ONE, *driver.inputs))
                    words.extend(choices[place] for place in _operands(driver.table, len(driver.inputs)))
        words.append(len(self.memories))
        for memory in self.memories:
            contents = [word >> bit & 1 for word in memory.init or () for bit in range(memory.width)]
            words.extend([memory.width, memory.depth, len(contents), *contents])
        words.append(len(writers))
        for number, port in writers:
            words.extend([number, *(word for nets in port for word in listed(nets))])
        for nets in ends:
            words.extend(listed(nets))
        return words.tobytes()
