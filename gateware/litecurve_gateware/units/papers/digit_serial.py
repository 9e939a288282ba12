"""Keller and Marnane's digit-serial multiplier, for one fixed GF(2^m). It takes the top digit first.

With n = ceil(m / digit):

    cycle    1    2    3 .. n+2        n+3
             a    b    a digit each    write      the next product may issue in cycle n + 1
"""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import If, Signal

from ...isa import RAM_WORDS, Op
from ...logic import any_of, countdown, delayed, gate, register, shifted, wire, xor_of
from .. import gf2m
from ..contract import Context, Stream, Timing, Unit


@dataclass(frozen=True)
class DigitSerialMultiplier(gf2m.FixedFieldSpec):
    digit: int

    title = "multiplier"
    ops = (Op.BMUL,)

    @property
    def digits(self) -> int:
        return -(-self.width // self.digit)

    @property
    def stream(self) -> Stream:
        return Stream(spacing=self.digits + 1, patience=1)

    def timing(self, op: Op, field_bits: int) -> Timing:
        return Timing(latency=self.digits + 4, interval=self.digits + 1)

    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        return gf2m.product(operands[0], operands[1], self.polynomial)

    def build(self) -> Unit:
        return _DigitSerialUnit(self)


class _DigitSerialUnit(Unit):
    def __init__(self, spec: DigitSerialMultiplier) -> None:
        super().__init__(spec)
        first, second = self.arrives
        steps, occupied = (
            countdown(self, second, spec.digits),
            countdown(self, self.issue, spec.digits, "occupied"),
        )
        begins = delayed(self, second, 1, "begins")[1]

        a, b = register(spec.width, "a"), register(spec.digits * spec.digit, "b")
        rows = (shifted(gate(b[i - spec.digit], a), i) for i in range(spec.digit))
        carried = shifted(gate(~begins, self.result), spec.digit)
        total = wire(self, len(carried), "total", xor_of([carried, *rows]))
        working = Signal(max=RAM_WORDS, name="working")
        self.sync += [
            If(first, a.eq(self.operand)),
            If(
                steps.active,
                b.eq(shifted(b, spec.digit)),
                self.result.eq(gf2m.reduced(self, total, spec.polynomial)),
            ),
            If(second, b.eq(self.operand), working.eq(self.address)),
        ]
        self.deliver(steps.last, working)
        self.comb += [
            self.idle.eq(~any_of([occupied.active, steps.active, self.done])),
            self.ready[Op.BMUL].eq(~occupied.active),
        ]
