"""Copies, selections and zero tests. A selection reads both candidates, whichever it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import If, Mux, Signal

from ..isa import Op
from ..logic import delayed
from .contract import Context, Timing, Unit, UnitSpec


@dataclass(frozen=True)
class Mover(UnitSpec):
    bits: int

    title = "mover"
    ops = (Op.MOVE, Op.LOAD, Op.STORE, Op.PICK, Op.IFZERO, Op.FLAGZ, Op.FLAGNZ)

    @property
    def width(self) -> int:
        return self.bits

    def timing(self, op: Op, field_bits: int) -> Timing:
        cycles = 4 if op in (Op.FLAGZ, Op.FLAGNZ) else op.issue_cycles + 2
        return Timing(cycles, cycles)

    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int | None:
        if op in (Op.FLAGZ, Op.FLAGNZ):
            if (operands[0] == 0) == (op is Op.FLAGZ):
                context.flags |= context.immediate
            return None
        if op is Op.IFZERO:
            return operands[2 if operands[0] else 1]
        return operands[context.choice if op is Op.PICK else 0]

    def build(self) -> Unit:
        return _MoverUnit(self)


class _MoverUnit(Unit):
    def __init__(self, spec: Mover) -> None:
        super().__init__(spec)
        first, second, third = self.arrives

        was_zero = Signal(name="was_zero")
        keeps_second = self.running(Op.IFZERO) | self.choice
        self.sync += [
            was_zero.eq(self.result == 0),
            If(first | (second & keeps_second) | (third & ~was_zero), self.result.eq(self.operand)),
        ]

        tested = delayed(self, first & self.running(Op.FLAGZ, Op.FLAGNZ), 2, "testing")[2]
        self.comb += If(tested & (was_zero == self.running(Op.FLAGZ)), self.raised.eq(self.immediate))

        copied = Mux(self.running(Op.PICK), second, first & self.running(Op.MOVE, Op.LOAD, Op.STORE))
        self.deliver(copied | third, self.address)
        self.one_at_a_time(self.taken | tested)
