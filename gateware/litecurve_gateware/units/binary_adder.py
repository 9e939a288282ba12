"""Addition in GF(2^m)."""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import If

from ..isa import Op
from ..logic import gate
from .contract import Context, Timing, Unit, UnitSpec


@dataclass(frozen=True)
class BinaryAdder(UnitSpec):
    bits: int

    title = "binary adder"
    ops = (Op.BADD,)

    @property
    def width(self) -> int:
        return self.bits

    def timing(self, op: Op, field_bits: int) -> Timing:
        return Timing(latency=4, interval=4)

    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        return operands[0] ^ operands[1]

    def build(self) -> Unit:
        unit = Unit(self)
        first, second = unit.arrives
        unit.sync += If(first | second, unit.result.eq(unit.operand ^ gate(second, unit.result)))
        unit.deliver(second, unit.address)
        unit.one_at_a_time(unit.taken)
        return unit
