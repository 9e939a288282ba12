"""A divider for one fixed GF(2^m), by the binary Euclidean algorithm in 2m - 1 steps.

Throughout, u / a = v / b = the quotient, and b is odd. A step makes a even and halves it, so b ends as 1.
Shantz's divider, which Keller and Marnane use, compares a with b. A counter of their degrees' difference
makes the same choice without a carry chain.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import C, If, Mux, Signal

from ...isa import Op
from ...logic import countdown, gate, register, wire
from .. import gf2m
from ..contract import Context, Timing, Unit


@dataclass(frozen=True)
class BinaryDivider(gf2m.FixedFieldSpec):
    title = "divider"
    ops = (Op.BDIV,)

    def timing(self, op: Op, field_bits: int) -> Timing:
        return Timing(2 * self.width + 3, 2 * self.width + 3)

    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        return gf2m.product(operands[0], gf2m.inverse(operands[1], self.polynomial), self.polynomial)

    def build(self) -> Unit:
        return _BinaryDividerUnit(self)


class _BinaryDividerUnit(Unit):
    def __init__(self, spec: BinaryDivider) -> None:
        super().__init__(spec)
        m, polynomial = spec.width, C(spec.polynomial)
        first, second = self.arrives
        steps = countdown(self, second, 2 * m - 1)

        a, b, u, v = register(m, "a"), register(m + 1, "b"), register(m, "u"), self.result
        lead = Signal((2 * m).bit_length() + 1, name="lead")  # of a's degree over b's, in two's complement
        swaps = wire(self, 1, "swaps", a[0] & lead[-1])
        even_a = wire(self, m + 1, "even_a", a ^ gate(a[0], b))
        next_u = wire(self, m, "next_u", u ^ gate(a[0], v))
        even_u = wire(self, m + 1, "even_u", next_u ^ gate(next_u[0], polynomial))
        self.sync += [
            If(first, u.eq(self.operand)),
            If(second, a.eq(self.operand), b.eq(polynomial), v.eq(0), lead.eq(2 ** len(lead) - 1)),
            If(
                steps.active,
                a.eq(even_a[1:]),
                u.eq(even_u[1:]),
                lead.eq(Mux(swaps, ~lead, lead - 1)),
                If(swaps, b.eq(a), v.eq(u)),
            ),
        ]
        self.deliver(steps.last, self.address)
        self.one_at_a_time(self.taken)
