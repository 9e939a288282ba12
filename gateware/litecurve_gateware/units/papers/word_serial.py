"""Kim, Kim and Yoo's Montgomery multiplier: two word multipliers, A and B, for any odd modulus p.

With s words, a product has s stages of s + 1 cycles. Stage i finds t = (t + x * y_i + q * p) / 2^word:

    slot    0          1                        2            ..  s                 0 of the next stage
    A       x_0 y_i                             x_1 y_i      ..  x_(s-1) y_i
    B                  q = (t_0 + A) * (-1/p)   q p_0        ..  q p_(s-2)         q p_(s-1)
    sum                                         column 0     ..  column s-2        column s-1

So four words of 40 bits take 20 cycles. The next product's operands arrive during the last two of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import Array, Cat, If, Mux, Signal

from ...isa import RAM_WORDS, Op
from ...logic import Expression, any_of, countdown, delayed, gate, register, shifted, wire
from ..contract import Context, ReducingMultiplier, Stream, Timing, Unit, keeps_settings


@dataclass(frozen=True)
class WordSerialMultiplier(ReducingMultiplier):
    bits: int
    word: int

    title = "multiplier"
    ops = (Op.PMOD, Op.PCONST, Op.PMUL)

    def __post_init__(self) -> None:
        if self.bits % self.word:
            raise ValueError(f"the word size must divide {self.bits}, and {self.word} does not")

    @property
    def width(self) -> int:
        return self.bits

    @property
    def radix_bits(self) -> int:
        return self.bits

    @property
    def quotient_bits(self) -> int:
        return self.word

    @property
    def cycles(self) -> int:
        words = self.bits // self.word
        return words * (words + 1)

    @property
    def stream(self) -> Stream:
        return Stream(spacing=self.cycles, patience=1)

    def timing(self, op: Op, field_bits: int) -> Timing:
        return Timing(latency=self.cycles + 5, interval=self.cycles)

    @keeps_settings
    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        p = context.settings[Op.PMOD, 0]
        return operands[0] * operands[1] * pow(2, -self.bits, p) % p

    def build(self) -> Unit:
        return _WordSerialUnit(self)


class _WordSerialUnit(Unit):
    def __init__(self, spec: WordSerialMultiplier) -> None:
        super().__init__(spec)
        w, s = spec.word, spec.bits // spec.word
        first, second = self.arrives
        p, minus_inverse = self.setting(Op.PMOD, spec.bits, "modulus"), self.setting(Op.PCONST, w, "quotient")

        def words(value: Signal) -> Expression:
            return Array(value[i * w : (i + 1) * w] for i in range(s))

        steps, occupied = (
            countdown(self, second, spec.cycles),
            countdown(self, self.issue, spec.cycles - 1, "occupied"),
        )
        slot, is_first = Signal(max=s + 1, name="slot"), Signal(name="first_stage")
        ends_stage, finds_q = wire(self, 1, "ends_stage", slot == s), wire(self, 1, "finds_q", slot == 1)
        x, y, y_word = register(spec.bits, "x"), register(spec.bits, "y"), register(w, "y_word")
        x_index, column = (Signal(max=max(s, 2), name=name) for name in ("x_index", "column"))
        product_a = register(2 * w, "product_a")
        self.sync += [
            If(steps.active, slot.eq(Mux(ends_stage, 0, slot + 1)), x_index.eq(Mux(ends_stage, 0, slot))),
            If(steps.active & ~finds_q, product_a.eq(words(x)[x_index] * y_word)),
            If(second | ends_stage, y_word.eq(y), y.eq(y >> w), is_first.eq(second)),
            If(first & self.running(Op.PMUL), y.eq(self.operand)),
            If(second, x.eq(self.operand)),
        ]

        # B and the sum run a cycle behind A. The first stage takes t as zero, since it still holds a result.
        sums, sums_last, sums_first_stage, finishing = (
            delayed(self, pulse, 1, name)[1]
            for pulse, name in (
                (slot != 0, "sums"),
                (ends_stage, "sums_last"),
                (is_first, "sums_first_stage"),
                (steps.last, "finishing"),
            )
        )
        self.sync += column.eq(x_index)
        t, t_top = [register(w, f"t{i}") for i in range(s)], register(1, "t_top")
        q, carry = register(w, "q"), register(w + 2, "carry")
        lowest = wire(self, w, "lowest", gate(~is_first, t[0]) + product_a[:w])
        left = wire(self, w, "left", Mux(finds_q, lowest, q))
        right = wire(self, w, "right", Mux(finds_q, minus_inverse, words(p)[column]))
        product_b = wire(self, 2 * w, "product_b", left * right)
        old = wire(
            self, w + 1, "old", gate(~sums_first_stage, Array(t)[column] | shifted(t_top & sums_last, w))
        )
        total = wire(self, 2 * w + 1, "total", product_a + old + carry + product_b)
        self.sync += [
            If(finds_q, q.eq(product_b), carry.eq(0)).Elif(sums, carry.eq(total[w:])),
            *(If(sums & (column == j), t[j - 1].eq(total)) for j in range(1, s)),
            If(sums_last, Cat(t[-1], t_top).eq(total[w:])),
        ]

        whole = wire(self, spec.bits + 1, "whole", Cat(*t, t_top))
        less = wire(self, spec.bits + 2, "less", whole - p)
        self.comb += self.result.eq(Mux(less[-1], whole, less))

        working, leaving = (Signal(max=RAM_WORDS, name=name) for name in ("working", "leaving"))
        self.sync += If(second, working.eq(self.address)), leaving.eq(working)
        self.deliver(finishing, leaving)
        self.comb += [
            self.idle.eq(~any_of([occupied.active, second, steps.active, finishing, self.done])),
            self.ready[Op.PMOD].eq(self.idle),
            self.ready[Op.PCONST].eq(self.idle),
            self.ready[Op.PMUL].eq(~occupied.active),
        ]
