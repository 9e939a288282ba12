"""Records what Python code does to traced values, as routines of blocks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

from ..isa import RAM_WORDS, WIPED_WORDS, Flag, Op, Parameter
from ..registers import PORT_BASE, PORT_WORDS, Port
from .graph import Block, Branch, Item, Location, Loop, MicrocodeError, Node, Routine
from .origin import Origins

T = TypeVar("T")
_COMMUTATIVE = (Op.PADD, Op.PMUL, Op.BADD, Op.BMUL)


@dataclass(frozen=True, eq=False)
class Value:
    """A traced word. Formulas pass these around singly, or in tuples of any depth."""

    tracer: "Tracer"
    node: Node

    def holding(self, node: Node) -> Self:
        """A value of the same kind."""
        return replace(self, node=node)


def leaves(structure: Any) -> list[Value]:
    return [structure] if isinstance(structure, Value) else [v for part in structure for v in leaves(part)]


def rebuilt(template: T, nodes: Iterator[Node]) -> T:
    """A structure like `template` that holds these nodes."""
    shape: Any = template
    if isinstance(shape, Value):
        copy: Any = shape.holding(next(nodes))
    else:
        copy = getattr(shape, "_make", tuple)([rebuilt(part, nodes) for part in shape])
    result: T = copy
    return result


class Tracer:
    """Builds the routines of one ROM."""

    def __init__(self) -> None:
        self.routines: dict[str, Routine] = {}
        self.phase = ""
        self.origins = Origins()
        self._body: list[Item] = []
        self._known: dict[object, Node] = {}
        self._functions: dict[str, tuple[Variable[Any], Variable[Any]]] = {}
        self._shared: dict[str, list[Value]] = {}
        self._reserved = PORT_BASE + PORT_WORDS
        self._scratch = WIPED_WORDS
        self._kept: dict[str, range] = {}
        self._programs: set[str] = set()
        self._version = 0

    @property
    def block(self) -> Block:
        if not self._body or not isinstance(self._body[-1], Block):
            self.fence()
        block = self._body[-1]
        assert isinstance(block, Block)
        return block

    def fence(self) -> None:
        """Begins a new block. The scheduler moves nothing across."""
        self._body.append(Block(self.phase))

    def begin(self, phase: str) -> None:
        """Begins a new block, and names the phase of the routine from there on."""
        self.phase = phase
        self.fence()

    def emit(self, op: Op, *sources: Node, immediate: int = 0, mask: int = 0) -> Node:
        """Appends an instruction, unless the block has computed the same value already."""
        block, origin = self.block, self.origins.here()
        self._version += op in (Op.STORE, Op.FETCH)
        version = self._version if op in (Op.LOAD, Op.PICK) else 0
        key = (block, op, frozenset(sources) if op in _COMMUTATIVE else sources, immediate, mask, version)
        if not op.writes or key not in self._known:
            self._known[key] = Node(op, block, sources, immediate, mask, origin=origin)
            block.nodes.append(self._known[key])
        return self._known[key]

    def load(self, port: Port | int, index: int = 0) -> Node:
        return self.emit(Op.LOAD, immediate=PORT_BASE + port + index)

    def reserve(self, words: int = 1) -> int:
        """Aligned words of RAM that belong to no one program."""
        start = -(-self._reserved // words) * words
        self._reserved = start + words
        return start

    def scratch(self, words: int) -> int:
        """Aligned words of RAM for the program being traced, from the top down."""
        self._scratch = (self._scratch - words) // words * words
        if self._scratch < self._reserved:
            raise MicrocodeError(f"the tables need more than the {WIPED_WORDS} words of operand RAM")
        return self._scratch

    def kept(self, name: str, words: int) -> int:
        """The aligned words of this name that outlive the wipe."""
        if name not in self._kept:
            taken = {word for span in self._kept.values() for word in span}
            spans = (range(start, start + words) for start in range(WIPED_WORDS, RAM_WORDS, words))
            if not (free := next(filter(taken.isdisjoint, spans), None)):
                raise MicrocodeError(f"the kept tables need more than {RAM_WORDS - WIPED_WORDS} words")
            self._kept[name] = free
        return self._kept[name].start

    def fetch(self, bits: int) -> None:
        self.emit(Op.FETCH, immediate=bits)

    def seek(self, position: Parameter) -> None:
        self.emit(Op.SEEK, immediate=position)

    def resume(self) -> None:
        """Points the cursor at the bit that the innermost loop has come to, wherever an inversion left it."""
        self.emit(Op.RESUME)

    def stride(self) -> None:
        """The same, but the bits fetched from there lie SCALAR_TOP apart, upwards."""
        self.emit(Op.STRIDE)

    def pick(self, digit_mask: int, even: T, odd: T) -> T:
        """Chooses by the parity of some of the scalar bits fetched last."""
        pairs = zip(leaves(even), leaves(odd), strict=True)
        nodes = ((a.node, b.node) for a, b in pairs)
        return rebuilt(
            even, (a if a is b else self.emit(Op.PICK, a, b, immediate=digit_mask) for a, b in nodes)
        )

    def flag(self, flag: Flag, word: Node, if_zero: bool) -> None:
        self.emit(Op.FLAGZ if if_zero else Op.FLAGNZ, word, immediate=flag)

    def variable(self, initial: T) -> "Variable[T]":
        variable: Variable[T] = Variable(self)
        variable.set(initial)
        return variable

    @contextmanager
    def loop(self, rounds: int | Parameter) -> Iterator[None]:
        loop = Loop(rounds, origin=self.origins.here())
        self._body.append(loop)
        with self._inside(loop.body):
            yield

    @contextmanager
    def branch(self, digit_mask: int) -> Iterator[None]:
        """Only for a method that is marked as variable-time. Values leave it through variables."""
        branch = Branch(digit_mask, origin=self.origins.here())
        self._body.append(branch)
        with self._inside(branch.body):
            yield

    def program(self, name: str, body: Callable[[], None]) -> Routine:
        if name in self.routines:
            raise _name_taken(name)
        self._scratch = WIPED_WORDS
        self._programs.add(name)
        return self._routine(name, body)

    def call(self, name: str, body: Callable[[], None]) -> None:
        """Calls the subroutine of this name, which is traced from `body` the first time."""
        if name in self._programs:
            raise _name_taken(name)
        self._body.append(self.routines.get(name) or self._routine(name, body))

    def function(self, name: str, formula: Callable[..., T], *arguments: Any) -> T:
        """`formula(*arguments)` as a subroutine, so that the ROM holds it once."""
        inputs, outputs = self._functions.setdefault(name, (Variable(self), Variable(self)))
        inputs.set(arguments)
        self.call(name, lambda: outputs.set(formula(*inputs.get())))
        result: T = outputs.get()
        return result

    def share(self, name: str, values: Any) -> None:
        """For values that a subroutine closes over. Each later program puts its own where the first has them."""
        own, origin = leaves(values), self.origins.here()
        for first, value in zip(self._shared.setdefault(name, own), own, strict=True):
            if value is not first:
                place = first.node.location
                self.block.assigned[place], self.block.assigned_at[place] = value.node, origin

    def _routine(self, name: str, body: Callable[[], None]) -> Routine:
        routine = self.routines[name] = Routine(name)
        with self._inside(routine.body):
            self.phase = name
            body()
        return routine

    @contextmanager
    def _inside(self, body: list[Item]) -> Iterator[None]:
        outer, phase, self._body = self._body, self.phase, body
        yield
        self._body, self.phase = outer, phase


def _name_taken(name: str) -> MicrocodeError:
    return MicrocodeError(f"a subroutine has the name of the program `{name}`; rename it")


class Variable(Generic[T]):
    """State that a loop or a subroutine changes."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._locations: list[Location] = []

    def set(self, value: T) -> None:
        self._template = value
        self._locations = self._locations or [Location() for _ in leaves(value)]
        block, origin = self._tracer.block, self._tracer.origins.here()
        for location, leaf in zip(self._locations, leaves(value), strict=True):
            block.assigned[location], block.assigned_at[location] = leaf.node, origin

    def get(self) -> T:
        block, origin = self._tracer.block, self._tracer.origins.here()
        return rebuilt(
            self._template,
            (
                block.assigned.get(place)
                or block.incoming.setdefault(place, Node(None, block, location=place, origin=origin))
                for place in self._locations
            ),
        )


class Table(Generic[T]):
    """`size` entries in RAM, a power of two, written by public index and read by the scalar's digit."""

    def __init__(self, tracer: Tracer, template: T, size: int, columns: list[int] | None = None) -> None:
        self._tracer = tracer
        self._template = template
        self._size = size
        self._columns = columns or [tracer.scratch(size) for _ in leaves(template)]

    def store(self, index: int, entry: T, counted: bool = False) -> None:
        """If `counted`, the index is XORed with the number of rounds that the innermost loop has left."""
        for column, leaf in zip(self._columns, leaves(entry), strict=True):
            self._tracer.emit(Op.STORE, leaf.node, immediate=column + index, mask=(self._size - 1) * counted)

    def entry(self, index: int) -> T:
        return self._load(index, 0)

    def lookup(self, mirrored: bool = False) -> T:
        """If `mirrored`, by the digit's complement."""
        return self._load((self._size - 1) * mirrored, self._size - 1)

    def _load(self, index: int, mask: int) -> T:
        loads = (self._tracer.emit(Op.LOAD, immediate=column + index, mask=mask) for column in self._columns)
        return rebuilt(self._template, loads)
