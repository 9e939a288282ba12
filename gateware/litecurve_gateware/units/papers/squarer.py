"""A one-cycle squarer for one fixed GF(2^m)."""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import If

from ...isa import Op
from ...logic import register
from .. import gf2m
from ..contract import Context, Timing, Unit


@dataclass(frozen=True)
class Squarer(gf2m.FixedFieldSpec):
    title = "squarer"
    ops = (Op.BSQR,)

    def timing(self, op: Op, field_bits: int) -> Timing:
        return Timing(latency=3, interval=3)

    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        return gf2m.product(operands[0], operands[0], self.polynomial)

    def build(self) -> Unit:
        unit, a = Unit(self), register(self.width, "a")
        unit.sync += If(unit.arrives[0], a.eq(unit.operand))
        unit.comb += unit.result.eq(gf2m.square(unit, a, self.polynomial))
        unit.deliver(unit.arrives[0], unit.address)
        unit.one_at_a_time(unit.taken)
        return unit
