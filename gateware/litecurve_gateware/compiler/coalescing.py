"""Drops each MOVE whose two sides can share a register. It follows the colouring, so it cannot spoil that."""

from collections.abc import Mapping

from ..isa import Op
from ..microcode.graph import Location, Routine, blocks


def coalesce(
    routines: list[Routine],
    registers: dict[Location, int],
    neighbours: Mapping[Location, set[Location]],
    count: int,
) -> None:
    """Changes `registers`, within the first `count`. `neighbours` are the locations that are live together."""
    sharing = {location: {location} for location in registers}
    for block in (block for routine in routines for block, _ in blocks(routine.body)):
        for move in [node for node in block.nodes if node.op is Op.MOVE]:
            sides = move.location, move.sources[0].location
            together = sharing[sides[0]] | sharing[sides[1]]
            rivals = {rival for location in together for rival in neighbours[location]}
            taken = {registers[rival] for rival in rivals}
            candidates = (*(registers[side] for side in sides), *range(count))
            register = next((each for each in candidates if each not in taken), None)
            if register is not None and rivals.isdisjoint(together):
                registers |= dict.fromkeys(together, register)
                sharing |= dict.fromkeys(together, together)
                block.nodes.remove(move)
