"""Field elements whose operators emit instructions, and the conditions that select among them."""

import enum
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from ..isa import Flag, Op
from ..registers import PORT_BASE, Port
from .graph import Node
from .tracer import Tracer, Value, leaves, rebuilt

T = TypeVar("T")


class FieldKind(enum.StrEnum):
    PRIME = "prime"
    BINARY = "binary"


@dataclass(frozen=True, eq=False)
class Condition(Value):
    """True if its word is zero. It can only select, never branch."""

    def choose(self, if_true: T, if_false: T) -> T:
        pairs = zip(leaves(if_true), leaves(if_false), strict=True)
        return rebuilt(if_true, (self._select(a.node, b.node) for a, b in pairs))

    def __and__(self, other: "Condition") -> "Condition":
        return self.choose(other, self)

    def __or__(self, other: "Condition") -> "Condition":
        return self.choose(self, other)

    def __invert__(self) -> "Condition":
        return self.holding(self._select(self.tracer.load(Port.UNIT), self.tracer.load(Port.ZERO)))

    def __bool__(self) -> bool:
        raise TypeError("data cannot steer the sequencer: use Condition.choose()")

    def report(self, flag: Flag) -> None:
        self.tracer.flag(flag, self.node, if_zero=True)

    def require(self) -> None:
        self.tracer.flag(Flag.REJECTED, self.node, if_zero=False)

    def _select(self, a: Node, b: Node) -> Node:
        return a if a is b else self.tracer.emit(Op.IFZERO, self.node, a, b)


@dataclass(frozen=True, eq=False)
class Element(Value):
    """Mixes with small integers. Adding 0 and multiplying by 0 or 1 cost nothing."""

    field: "Field"

    def __add__(self, other: "Element | int") -> "Element":
        other = self._lift(other)
        if self._is(0) or other._is(0):
            return other if self._is(0) else self
        return self._apply(self.field.add, other)

    def __sub__(self, other: "Element | int") -> "Element":
        other = self._lift(other)
        if other._is(0) or self.field.subtract is self.field.add:
            return self + other
        return self._apply(self.field.subtract, other)

    def __neg__(self) -> "Element":
        return self.field.zero - self

    def __mul__(self, other: "Element | int") -> "Element":
        if isinstance(other, int):
            if self.field.subtract is self.field.add or other < 2:
                return self if other % 2 else self.field.zero
            half = self * (other // 2)
            return half + half + self * (other % 2)
        for a, b in ((self, other), (other, self)):
            if a._is(0) or b._is(1):
                return a
        if self.node is other.node:
            return self.field.square(self)
        return self._apply(self.field.multiply, other)

    __rmul__ = __mul__

    def __truediv__(self, other: "Element") -> "Element":
        """Gives 0 if `other` is 0."""
        return self.field.divide(self, other)

    def __pow__(self, exponent: int) -> "Element":
        if exponent == 1:
            return self
        if exponent % 2:
            return self ** (exponent - 1) * self
        root = self ** (exponent // 2)
        return root * root

    def inverse(self) -> "Element":
        """Maps 0 to 0."""
        return self.field.inverse(self)

    def is_zero(self) -> Condition:
        return Condition(self.tracer, self.field.canonical(self).node)

    def _apply(self, op: Op, other: "Element") -> "Element":
        return self.field.apply(op, self, other)

    def _lift(self, other: "Element | int") -> "Element":
        return self.field.one * other if isinstance(other, int) else other

    def _is(self, constant: int) -> bool:
        address = self.field.one_address if constant else PORT_BASE + Port.ZERO
        return self.node.op is Op.LOAD and (self.node.immediate, self.node.mask) == (address, 0)


class Field(ABC):
    """How one kind of field maps onto the units, and how its elements cross the ports."""

    kind: ClassVar[FieldKind]
    add: ClassVar[Op]
    subtract: ClassVar[Op]
    multiply: ClassVar[Op]

    def __init__(self, tracer: Tracer, one_address: int) -> None:
        self.tracer = tracer
        self.one_address = one_address

    @property
    def zero(self) -> Element:
        return self.word(Port.ZERO)

    @property
    def one(self) -> Element:
        return self._at(self.one_address)

    @property
    def scale(self) -> Element:
        """A factor for projective coordinates. It is never zero, and random if the driver has made it so."""
        return self.word(Port.SCALE) + self.word(Port.UNIT)

    def word(self, port: Port, index: int = 0) -> Element:
        """A port's word as it is, with no change of representation."""
        return Element(self.tracer, self.tracer.load(port, index), self)

    def input(self, port: Port, index: int = 0) -> Element:
        return self._enter(self.word(port, index))

    def inputs(self, port: Port, count: int) -> list[Element]:
        return [self.input(port, index) for index in range(count)]

    def scaled_input(self, port: Port, index: int, factor: Element) -> Element:
        """An input times a factor. The input's first product is with that, so a random factor hides it."""
        return self.word(port, index) * self._enter(factor)

    def output(self, *elements: Element) -> None:
        for index, element in enumerate(elements):
            self._store(PORT_BASE + Port.RESULT + index, self.canonical(self._leave(element)))

    @abstractmethod
    def set_up(self) -> None:
        """Configures the units, for the programs that follow."""

    @property
    def never(self) -> Condition:
        return Condition(self.tracer, self.tracer.load(Port.UNIT))

    def apply(self, op: Op, *operands: Element) -> Element:
        return Element(self.tracer, self.tracer.emit(op, *(operand.node for operand in operands)), self)

    def square(self, element: Element) -> Element:
        return self.apply(self.multiply, element, element)

    @abstractmethod
    def inverse(self, element: Element) -> Element: ...

    def divide(self, numerator: Element, denominator: Element) -> Element:
        return numerator * denominator.inverse()

    def canonical(self, element: Element) -> Element:
        """A word that is the same for all representatives of an element, and zero for zero."""
        return element

    def _enter(self, word: Element) -> Element:
        return word

    def _leave(self, element: Element) -> Element:
        return element

    def _at(self, address: int) -> Element:
        return Element(self.tracer, self.tracer.emit(Op.LOAD, immediate=address), self)

    def _store(self, address: int, element: Element) -> None:
        self.tracer.emit(Op.STORE, element.node, immediate=address)
