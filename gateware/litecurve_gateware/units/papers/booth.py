"""Javeed and Wang's unified add/subtract/multiply unit, modulo any odd p of up to K bits.

Three modular doublers in a row feed one modular adder/subtractor, so a cycle does z = 8z + digit * a, with a
radix-8 Booth digit from -4 to 4. Sums and differences borrow that adder. With n = ceil((K + 1) / 3):

    cycle      1      2           3          4 .. n+3        n+4
    product    a      b; 2a, 4a   3a         a digit each    write
    sum        z      a           z +- a     write
"""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import C, Cat, If, Mux

from ...isa import Op
from ...logic import Expression, any_of, countdown, delayed, gate, register, shifted, signed_sum, wire
from ..contract import Context, ReducingMultiplier, Timing, Unit, keeps_settings

_DIGIT_BITS = 3


@dataclass(frozen=True)
class BoothUnit(ReducingMultiplier):
    bits: int

    title = "add/subtract/multiply"
    ops = (Op.PMOD, Op.PADD, Op.PSUB, Op.PMUL)
    radix_bits = 0

    @property
    def width(self) -> int:
        return self.bits

    @property
    def digits(self) -> int:
        """A zero above the multiplier keeps it positive."""
        return self.bits // _DIGIT_BITS + 1

    def timing(self, op: Op, field_bits: int) -> Timing:
        cycles = {Op.PMOD: 2, Op.PMUL: self.digits + 5}.get(op, 5)
        return Timing(cycles, cycles)

    @keeps_settings
    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        a, b = operands
        return {Op.PADD: a + b, Op.PSUB: a - b, Op.PMUL: a * b}[op] % context.settings[Op.PMOD, 0]

    def build(self) -> Unit:
        return _BoothUnit(self)


class _BoothUnit(Unit):
    def __init__(self, spec: BoothUnit) -> None:
        super().__init__(spec)
        k, (first, second) = spec.bits, self.arrives
        self.p = self.setting(Op.PMOD, k, "modulus")
        multiplies = self.running(Op.PMUL)
        third = delayed(self, second, 1, "third")[1]
        steps = countdown(self, third & multiplies, spec.digits)

        z, b = self.result, register(_DIGIT_BITS * spec.digits + 1, "b")
        multiples = [register(k, f"times{i}") for i in range(1, 5)]
        doubled = [z]
        for _ in range(_DIGIT_BITS):
            doubled.append(self._doubled(doubled[-1]))

        # The digit is -4 b3 + 2 b2 + b1 + b0, and complementing those bits negates it.
        negative = b[-1]
        folded = wire(self, _DIGIT_BITS, "folded", Mux(negative, ~b[-4:-1], b[-4:-1]))
        digit = wire(self, _DIGIT_BITS, "magnitude", folded[1:] + folded[0])
        size = wire(self, _DIGIT_BITS, "size", Mux(steps.active, digit, Mux(multiplies, 2, 1)))
        total = self._sum(
            Mux(steps.active, doubled[-1], z),
            any_of(gate(size == i, multiple) for i, multiple in enumerate(multiples, 1)),
            wire(self, 1, "subtracts", Mux(steps.active, negative, self.running(Op.PSUB))),
        )

        self.sync += [
            If(first, z.eq(self.operand))
            .Elif(third & multiplies, z.eq(0))
            .Elif(third | steps.active, z.eq(total)),
            If(first | (second & ~multiplies), multiples[0].eq(self.operand)),
            If(second & multiplies, multiples[1].eq(doubled[1]), multiples[3].eq(doubled[2])),
            If(third & multiplies, multiples[2].eq(total)),
            If(second & multiplies, b.eq(shifted(self.operand, 1))).Elif(
                steps.active, b.eq(shifted(b, _DIGIT_BITS))
            ),
        ]
        self.deliver(steps.last | (third & ~multiplies), self.address)
        self.one_at_a_time(self.taken | (first & self.running(Op.PMOD)))

    def _doubled(self, value: Expression) -> Expression:
        k = len(self.p)
        twice = Cat(C(0, 1), value)
        less = wire(self, k + 2, "less", twice - self.p)
        return wire(self, k, "doubled", Mux(less[-1], twice, less))

    def _sum(self, a: Expression, b: Expression, subtracts: Expression) -> Expression:
        k = len(self.p)
        total = signed_sum(self, k + 2, a, b, subtracts)
        fixed = signed_sum(self, k + 2, total, self.p, wire(self, 1, "adds", ~subtracts))
        return wire(self, k, "total", Mux(Mux(subtracts, total[-1], ~fixed[-1]), fixed, total))
