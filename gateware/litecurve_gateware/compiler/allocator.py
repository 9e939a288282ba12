"""Gives every location a register, by colouring the graph of those that are live together."""

from collections import defaultdict

from ..isa import REGISTERS, STACK_DEPTH
from ..microcode.graph import Block, Branch, Item, Location, Loop, MicrocodeError, Routine
from .coalescing import coalesce


def allocate(programs: list[Routine], routines: list[Routine]) -> dict[Location, int]:
    neighbours: dict[Location, set[Location]] = defaultdict(set)
    for program in programs:
        if _live_before(program.body, set(), neighbours, 0):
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
    coalesce(routines, registers, neighbours, REGISTERS)
    return registers


def _live_before(
    body: list[Item], after: set[Location], neighbours: dict[Location, set[Location]], depth: int
) -> set[Location]:
    """Walks backwards, noting what is live at each write. Two rounds of a loop show every overlap."""
    if depth > STACK_DEPTH:
        raise MicrocodeError(f"loops and calls nest more than {STACK_DEPTH} deep")
    live = set(after)
    for item in reversed(body):
        if isinstance(item, Block):
            for node in reversed(item.nodes):
                if node.op and node.op.writes:
                    live.discard(node.location)
                    neighbours[node.location] |= live
                live.update(source.location for source in node.sources)
        elif isinstance(item, Branch):
            live |= _live_before(item.body, live, neighbours, depth)
        else:
            for _ in range(2 if isinstance(item, Loop) else 1):
                live = _live_before(item.body, live, neighbours, depth + 1)
    return live
