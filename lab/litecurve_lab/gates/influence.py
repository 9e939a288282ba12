"""Finds the nets that others can change, when some nets are known to be 0 or 1."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from .netlist import Driver, Kind, Net, Netlist
from .synthesis import ONE, ZERO

Known = Mapping[Net, int]


class Influence:
    """A memory's contents are one more net, which its number names."""

    def __init__(self, netlist: Netlist) -> None:
        self._netlist = netlist
        self._readers: dict[Net, list[Net]] = defaultdict(list)
        for net, driver in netlist.drivers.items():
            for source in self._inputs(driver):
                self._readers[source].append(net)
            if driver.kind in (Kind.CLOCKED_READ, Kind.DIRECT_READ):
                self._readers[driver.memory].append(net)
        for number, port in netlist.writers():
            for source in (net for nets in port for net in nets):
                self._readers[netlist.source(source)].append(number)

    def given(self, values: Known, already: Known | None = None) -> Known:
        """These values, and those of the gates that they decide. `already` is an earlier result to add to."""
        fresh = values if already else {ZERO: 0, ONE: 1, **values}
        known, waiting = {**(already or {}), **fresh}, list(fresh)
        while waiting:
            for net in self._readers[waiting.pop()]:
                is_open = net not in known and self._kind(net) is Kind.GATE
                if is_open and (value := self.outcome(net, known)) is not None:
                    known[net] = value
                    waiting.append(net)
        return known

    def outcome(self, net: Net, known: Known) -> int | None:
        """A gate's value or a register's next one, if `known` decides it."""
        driver = self._netlist.drivers[net]
        values = {driver.table >> row & 1 for row in self._possible_rows(driver, known)}
        return values.pop() if len(values) == 1 and driver.kind in (Kind.GATE, Kind.REGISTER) else None

    def in_one_cycle(self, sources: Iterable[Net], known: Known) -> set[Net]:
        """The logic that `sources` can change, and the registers and memories at which it ends."""
        reached: set[Net] = set()
        waiting = list(sources)
        while waiting:
            source = waiting.pop()
            for net in self._readers[source]:
                if net not in reached and self._can_change(source, net, known):
                    reached.add(net)
                    waiting += [] if self.holds_state(net) else [net]
        return reached

    def in_any_time(self, sources: Iterable[Net], known: Known, ends: Iterable[Net] = ()) -> set[Net]:
        """`known` must hold in every cycle. No path goes through it, or through `ends`."""
        barred = {*known, *ends}
        reached = set(sources) - barred
        waiting = list(reached)
        while waiting:
            source = waiting.pop()
            for net in self._readers[source]:
                if net not in reached and net not in barred and self._can_change(source, net, known):
                    reached.add(net)
                    waiting.append(net)
        return reached

    def holds_state(self, net: Net) -> bool:
        return self._kind(net) not in (Kind.GATE, Kind.DIRECT_READ)

    def _kind(self, net: Net) -> Kind | None:
        """None for a memory."""
        driver = self._netlist.drivers.get(net)
        return driver.kind if driver else None

    def _inputs(self, driver: Driver) -> list[Net]:
        return [self._netlist.source(net) for net in driver.inputs]

    def _can_change(self, source: Net, net: Net, known: Known) -> bool:
        if self._kind(net) not in (Kind.GATE, Kind.REGISTER):
            return True
        driver = self._netlist.drivers[net]
        inputs = self._inputs(driver)
        if not any(other in known for other in inputs):
            return True
        return any(
            (driver.table >> row ^ driver.table >> (row ^ 1 << pin)) & 1
            for row in self._possible_rows(driver, known)
            for pin, other in enumerate(inputs)
            if other == source
        )

    def _possible_rows(self, driver: Driver, known: Known) -> list[int]:
        """Of its truth table."""
        values = [known.get(net) for net in self._inputs(driver)]
        rows = range(1 << len(values))
        return [
            row for row in rows if all(value in (None, row >> pin & 1) for pin, value in enumerate(values))
        ]
