"""What the sequencer, the compiler and the ISA model may assume about a unit.

A `UnitSpec` describes a unit without building it. A `Unit` is its logic:

    cycle        0      1      2     ...    L-1     L
    ready[op]    1
    issue        1                                  (an instruction that reads the result)
    operand             a      b
    done                                     1      and stays high, with the result, until `taken`

`ready` must come from registers, and no timing may depend on an operand or on `choice`.

A unit with several `read_ports` gets as many `operands` in cycle 1, and makes the core's operand RAM a wide one.
That RAM reads every unit's result two cycles after `taken`, so `done` may come as much earlier.
The fused unit has a sequencer of its own, and fused_binary.py has its timing.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from migen import If, Module, Signal

from ..isa import IMMEDIATE_BITS, RAM_WORDS, Flag, Op, SpecialField
from ..logic import Expression, any_of, register

NOTICE_CYCLES = 2  # in a wide core, from `taken` until the result is read


@dataclass(frozen=True)
class Timing:
    """Cycles from an issue until its result can be read, and until the unit takes the next instruction."""

    latency: int
    interval: int


@dataclass(frozen=True)
class Stream:
    """How a pipelined unit delivers: results come `spacing` or more cycles apart, and can wait `patience`."""

    spacing: int
    patience: int


@dataclass
class Context:
    """What a modelled unit sees beside its operands."""

    field_bits: int = 0
    immediate: int = 0
    choice: bool = False
    flags: int = 0
    settings: dict[tuple[Op, int], int] = field(default_factory=dict)


Compute = Callable[[Any, Op, Sequence[int], Context], int | None]


def keeps_settings(compute: Compute) -> Callable[..., int | None]:
    """Adds the instructions that configure a unit to its model. Each leaves its operand in `context.settings`."""

    @wraps(compute)
    def model(spec: "UnitSpec", op: Op, operands: Sequence[int], context: Context) -> int | None:
        if not op.configures:
            return compute(spec, op, operands, context)
        context.settings[op, context.immediate if op is Op.PCONST else 0] = operands[0]
        return None

    return model


class UnitSpec(ABC):
    @property
    @abstractmethod
    def title(self) -> str:
        """Its name in tables."""

    @property
    @abstractmethod
    def ops(self) -> tuple[Op, ...]: ...

    @property
    def stream(self) -> Stream | None:
        """None if it takes no work while it holds a result."""
        return None

    @property
    def read_ports(self) -> int:
        return 1

    @property
    def is_serial(self) -> bool:
        """Whether it keeps its operands in a RAM of its own, and gets only their addresses."""
        return False

    @property
    def is_wide(self) -> bool:
        return self.read_ports > 1

    def issue_cycles(self, op: Op) -> int:
        """Its operands come at once if each has a port, and otherwise one a cycle."""
        return 1 if op.sources <= self.read_ports else op.sources

    @property
    @abstractmethod
    def width(self) -> int:
        """Bits of an operand."""

    @property
    def special_fields(self) -> dict[SpecialField, int]:
        """Those in which it is faster, with their moduli."""
        return {}

    def working_in(self, field: SpecialField) -> "UnitSpec":
        """The same unit, with the operations, timing and model that it has while that field is chosen."""
        return self

    @abstractmethod
    def timing(self, op: Op, field_bits: int) -> Timing: ...

    @abstractmethod
    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int | None:
        """The result, bit for bit, for the ISA model."""

    @abstractmethod
    def build(self) -> "Unit": ...


class ReducingMultiplier(UnitSpec):
    """A unit whose PMUL gives a * b / R below p, with one R for every modulus."""

    @property
    @abstractmethod
    def radix_bits(self) -> int:
        """R is 2 to this power."""

    @property
    def quotient_bits(self) -> int:
        """How many bits of -1/p it wants through PCONST."""
        return 0


class Unit(Module):
    """The ports of every unit, and the bookkeeping that follows an issue."""

    def __init__(self, spec: UnitSpec) -> None:
        self.spec = spec
        self.label = re.sub(r"\W+", "_", spec.title, flags=re.ASCII)  # its signals' names begin with this

        # Valid in the cycle of `issue`.
        self.issue = Signal(name="issue")
        self.selected = {op: Signal(name=f"selected_{op.name.lower()}") for op in spec.ops}
        self.issue_address = Signal(max=RAM_WORDS, name="issue_address")
        self.issue_immediate = Signal(IMMEDIATE_BITS, name="issue_immediate")
        self.issue_choice = Signal(name="issue_choice")

        self.operands = [Signal(spec.width, name="operand") for _ in range(spec.read_ports)]
        self.operand = self.operands[0]
        self.field_bits = Signal(IMMEDIATE_BITS, name="field_bits")
        self.special_field = Signal(max(SpecialField).bit_length(), name="special_field")
        self.taken = Signal(name="taken")

        self.ready = {op: Signal(name=f"ready_{op.name.lower()}") for op in spec.ops}
        self.idle = Signal(name="idle")
        self.done = Signal(name="done")
        self.result = Signal(spec.width, name="result", reset_less=True)
        self.result_address = Signal(max=RAM_WORDS, name="result_address")
        self.raised = Signal(len(Flag), name="raised")

        # Held from the cycle after `issue` until the next one.
        self.address = Signal(max=RAM_WORDS, name="address")
        self.immediate = Signal(IMMEDIATE_BITS, name="immediate")
        self.choice = Signal(name="choice")
        self._running = {op: Signal(name=f"running_{op.name.lower()}") for op in spec.ops}
        self.sync += If(
            self.issue,
            self.address.eq(self.issue_address),
            self.immediate.eq(self.issue_immediate),
            self.choice.eq(self.issue_choice),
            *(self._running[op].eq(self.selected[op]) for op in spec.ops),
        )

        # Entry i is high while operand i is on the bus.
        self.arrives = [Signal(name=f"arrives{i}") for i in range(max(map(spec.issue_cycles, spec.ops)))]
        self.sync += self.arrives[0].eq(self.issue)
        for i in range(1, len(self.arrives)):
            reads_more = self.running(*(op for op in spec.ops if spec.issue_cycles(op) > i))
            self.sync += self.arrives[i].eq(self.arrives[i - 1] & reads_more)

    def running(self, *ops: Op) -> Expression:
        """Whether the instruction issued last is one of these."""
        return any_of(self._running[op] for op in ops)

    def works_in(self, field: SpecialField) -> Expression:
        return self.special_field[field.bit_length() - 1]

    def setting(self, op: Op, bits: int, name: str) -> Signal:
        """A register that takes the operand of this configuring instruction."""
        value = register(bits, name)
        self.sync += If(self.arrives[0] & self.running(op), value.eq(self.operand))
        return value

    def deliver(self, finishing: Expression, address: Expression) -> None:
        """Raises `done` in the cycle after `finishing`, until the result is taken."""
        self.sync += If(finishing, self.done.eq(1), self.result_address.eq(address)).Elif(
            self.taken, self.done.eq(0)
        )

    def ready_to_configure(self) -> Expression:
        """While it is `idle`. A wide core looks a cycle late, as its many units would lengthen the path to an issue."""
        if not self.spec.is_wide:
            return self.idle
        was_idle = Signal(name="was_idle")
        self.sync += was_idle.eq(self.idle & ~self.issue)
        return was_idle

    def one_at_a_time(self, finished: Expression, is_usable: Expression = None) -> None:
        """Makes the unit ready only between `finished` and the next issue, and while it `is_usable`."""
        busy = Signal(name="busy")
        self.sync += If(self.issue, busy.eq(1)).Elif(finished, busy.eq(0))
        is_free = ~busy if is_usable is None else ~busy & is_usable
        self.comb += [self.idle.eq(~busy), *(ready.eq(is_free) for ready in self.ready.values())]
