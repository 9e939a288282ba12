"""Gives every location a register, by colouring the graph of those that are live together."""

from collections import defaultdict
from collections.abc import Iterator

from ..isa import REGISTERS, STACK_DEPTH
from .graph import Block, Item, Location, Loop, MicrocodeError, Node, Routine


def allocate(programs: list[Routine]) -> dict[Location, int]:
    neighbours: dict[Location, set[Location]] = defaultdict(set)
    for program in programs:
        live: set[Location] = set()
        for node in reversed(list(_unrolled(program.body, 0))):
            if node.op and node.op.writes:
                live.discard(node.location)
                neighbours[node.location] |= live
            live.update(source.location for source in node.sources)
        if live:
            raise MicrocodeError(f"program `{program.name}` reads a variable before it sets it")
    for location, others in list(neighbours.items()):
        for other in others:
            neighbours[other].add(location)

    registers: dict[Location, int] = {}
    for location in sorted(neighbours, key=lambda location: -len(neighbours[location])):
        free = set(range(REGISTERS)) - {registers.get(other) for other in neighbours[location]}
        if not free:
            raise MicrocodeError(
                f"the programs need more than {REGISTERS} registers; split the largest formula"
            )
        registers[location] = min(free)
    return registers


def _unrolled(body: list[Item], depth: int) -> Iterator[Node]:
    """There are no branches, so two rounds of each loop show every way in which lifetimes can overlap."""
    if depth > STACK_DEPTH:
        raise MicrocodeError(f"loops and calls nest more than {STACK_DEPTH} deep")
    for item in body:
        if isinstance(item, Block):
            yield from item.nodes
        else:
            yield from list(_unrolled(item.body, depth + 1)) * (2 if isinstance(item, Loop) else 1)
