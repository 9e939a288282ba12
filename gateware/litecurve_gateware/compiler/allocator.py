"""Gives every location a register, by colouring the graph of those that are live together."""

from collections import Counter, defaultdict
from dataclasses import replace

from ..isa import REGISTERS, STACK_DEPTH, Op
from ..microcode.graph import Block, Branch, Item, Location, Loop, MicrocodeError, Node, Routine, blocks
from .coalescing import coalesce

_Neighbours = dict[Location, set[Location]]
_LOAD_LEAD = 6  # instructions by which a spilled value is fetched ahead


def allocate(programs: list[Routine], routines: list[Routine], count: int = REGISTERS) -> dict[Location, int]:
    """If the core has a `count` of registers below REGISTERS, the other words of that range take what does not fit."""
    all_blocks = [block for routine in routines for block, _ in blocks(routine.body)]
    neighbours = first_neighbours = _neighbours(programs)
    words: dict[Location, int] = {}
    while isinstance(registers := _coloured(neighbours, count), Location):
        # The victim is in the way of many, and seldom used.
        uses = Counter(
            each.location for block in all_blocks for node in block.nodes for each in (node, *node.sources)
        )
        near = {registers, *neighbours[registers]}
        rivals = [location for location in first_neighbours if location in near]
        victim = max(rivals, key=lambda rival: len(neighbours[rival]) / uses[rival], default=None)
        taken = {words.get(other) for other in first_neighbours[victim]} if victim else set()
        if victim is None or not (free := set(range(count, REGISTERS)) - taken):
            raise MicrocodeError(
                f"the programs need more than {REGISTERS} registers; split the largest formula"
            )
        words[victim] = min(free)
        for block in all_blocks:
            _spill(block, victim, words[victim])
        neighbours = _neighbours(programs)
    coalesce(routines, registers, neighbours, count)
    return registers


def _neighbours(programs: list[Routine]) -> _Neighbours:
    neighbours: _Neighbours = defaultdict(set)
    for program in programs:
        if _live_before(program.body, set(), neighbours, 0):
            raise MicrocodeError(f"program `{program.name}` reads a variable before it sets it")
    for location, others in list(neighbours.items()):
        for other in others:
            neighbours[other].add(location)
    return neighbours


def _coloured(neighbours: _Neighbours, count: int) -> dict[Location, int] | Location:
    """Or else the first location for which no register is left."""
    registers: dict[Location, int] = {}
    for location in sorted(neighbours, key=lambda location: -len(neighbours[location])):
        free = set(range(count)) - {registers.get(other) for other in neighbours[location]}
        if not free:
            return location
        registers[location] = min(free)
    return registers


def _spill(block: Block, location: Location, word: int) -> None:
    """A STORE follows each write of the location, and a LOAD comes before each read."""
    nodes: list[Node] = []
    stored_at = 0
    for node in block.nodes:
        if any(source.location is location for source in node.sources):
            load = Node(Op.LOAD, block, immediate=word, origin=node.origin)
            if node.op is Op.MOVE:
                node.op, node.sources, node.immediate = Op.LOAD, (), word
            else:
                node.sources = tuple(
                    load if source.location is location else source for source in node.sources
                )
                nodes.insert(max(stored_at, len(nodes) - _LOAD_LEAD), load)
        if node.location is location:
            # Its readers know the node by the old location, so a copy takes its place.
            value = node.sources[0] if node.op is Op.MOVE else replace(node, location=Location())
            nodes += [value] * (node.op is not Op.MOVE)
            nodes.append(Node(Op.STORE, block, (value,), word, origin=node.origin))
            stored_at = len(nodes)
        else:
            nodes.append(node)
    block.nodes = nodes


def _live_before(
    body: list[Item], after: set[Location], neighbours: _Neighbours, depth: int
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
