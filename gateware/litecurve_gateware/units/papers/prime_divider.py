"""Javeed and Wang's divider modulo any prime of up to K bits: the binary Euclidean algorithm, in 2K - 2 steps.

Throughout, u / a = v / b = the quotient, and b is odd. A step makes a even and halves it, so b ends as 1.
Once a is zero, the remaining steps leave v as it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import If, Mux

from ...isa import Op
from ...logic import countdown, gate, register, shifted, wire
from ..contract import Context, Timing, Unit, UnitSpec, keeps_settings


@dataclass(frozen=True)
class PrimeDivider(UnitSpec):
    bits: int

    title = "divider"
    ops = (Op.PMOD, Op.PDIV)

    @property
    def width(self) -> int:
        return self.bits

    def timing(self, op: Op, field_bits: int) -> Timing:
        cycles = 2 * self.bits + 2 if op is Op.PDIV else 2
        return Timing(cycles, cycles)

    @keeps_settings
    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        p = context.settings[Op.PMOD, 0]
        return operands[1] and operands[0] * pow(operands[1], -1, p) % p

    def build(self) -> Unit:
        return _PrimeDividerUnit(self)


class _PrimeDividerUnit(Unit):
    def __init__(self, spec: PrimeDivider) -> None:
        super().__init__(spec)
        k, (first, second) = spec.bits, self.arrives
        p = self.setting(Op.PMOD, k, "modulus")
        steps = countdown(self, second, 2 * k - 2)

        a, b, u, v = register(k, "a"), register(k, "b"), register(k, "u"), self.result
        gap = wire(self, k + 1, "gap", a - b)
        swaps = wire(self, 1, "swaps", a[0] & gap[k])
        even_a = wire(self, k, "even_a", Mux(a[0], Mux(gap[k], b - a, gap), a))
        next_v = wire(self, k, "next_v", Mux(swaps, u, v))
        next_u = wire(self, k + 1, "next_u", Mux(swaps, v, u) - gate(a[0], next_v))

        # One multiple of p makes the difference both even and positive.
        multiple = wire(self, k + 1, "multiple", Mux(next_u[0], p, gate(next_u[k], shifted(p, 1))))
        even_u = wire(self, k + 1, "even_u", next_u + multiple)
        self.sync += [
            If(first & self.running(Op.PDIV), u.eq(self.operand)),
            If(second, a.eq(self.operand), b.eq(p), v.eq(0)),
            If(steps.active, a.eq(even_a[1:]), u.eq(even_u[1:]), v.eq(next_v), If(swaps, b.eq(a))),
        ]
        self.deliver(steps.last, self.address)
        self.one_at_a_time(self.taken | (first & self.running(Op.PMOD)))
