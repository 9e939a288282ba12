"""The compiler's intermediate form: routines of straight-line blocks, loops, branches and calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..isa import Op, Parameter
from .origin import Origin


class MicrocodeError(Exception):
    """A program that this profile cannot hold or run."""


class Location:
    """A register that has no number yet."""


@dataclass(eq=False)
class Node:
    """One instruction and its result. With no `op`, it is what `location` holds when the block begins."""

    op: Op | None
    block: "Block"
    sources: tuple["Node", ...] = ()
    immediate: int = 0
    mask: int = 0
    location: Location = field(default_factory=Location)
    after: set["Node"] = field(default_factory=set)  # must issue first, though no value passes
    origin: Origin | None = None


@dataclass(eq=False)
class Block:
    phase: str  # what `litecurve power` files its cycles under
    nodes: list[Node] = field(default_factory=list)
    incoming: dict[Location, Node] = field(default_factory=dict)
    assigned: dict[Location, Node] = field(default_factory=dict)
    assigned_at: dict[Location, Origin] = field(default_factory=dict)


@dataclass(eq=False)
class Loop:
    rounds: int | Parameter
    body: list["Item"] = field(default_factory=list)
    origin: Origin | None = None


@dataclass(eq=False)
class Branch:
    """Runs only if the scalar's `digit & mask` has odd parity, which shows in the time."""

    mask: int
    body: list["Item"] = field(default_factory=list)
    origin: Origin | None = None


@dataclass(eq=False)
class Routine:
    name: str
    body: list["Item"] = field(default_factory=list)


Item = Block | Loop | Branch | Routine  # a routine within a body is a call


def blocks(body: list[Item], repeated: bool = False) -> Iterator[tuple[Block, bool]]:
    """A body's own blocks, each with whether it is all that a loop holds."""
    for item in body:
        if isinstance(item, Block):
            yield item, repeated and len(body) == 1
        elif not isinstance(item, Routine):
            yield from blocks(item.body, repeated=isinstance(item, Loop))
