"""Ahmadi et al.'s low-power datapath: one or two plain adders, for any odd p of up to n bits, with R = 2^n.

A unit is built for some of three jobs, and those that it is given share its adders and registers:

    job         adders    cycles, after the operands
    multiply    2         n steps of r = (r + v_i s + q p) / 2, and one subtraction
    add         2 or 1    1, or 2 if the one adder also has to reduce
    invert      1         6n + 2 for PINV, n for PHALVE; a second adder is cut off meanwhile

PINV is the first phase of Kaliski's Montgomery inverse, with three cycles a step. His loop ends after n to 2n
steps, depending on the operand. This one goes on doubling r modulo p, so that it always takes 2n.

Every adder input is gated by the step that uses it, so an idle unit holds still.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import C, If, Mux, Signal

from ...isa import Op
from ...logic import Expression, any_of, countdown, delayed, gate, register, shifted, signed_sum, wire
from ..contract import Context, ReducingMultiplier, Timing, Unit, keeps_settings

_NEVER = C(0, 1)


@dataclass(frozen=True)
class BitSerialUnit(ReducingMultiplier):
    bits: int
    multiplies: bool = False
    adds: bool = False
    inverts: bool = False
    adders: int = 2

    def __post_init__(self) -> None:
        if self.multiplies and self.adders != 2:
            raise ValueError("the bit-serial multiplier needs two adders")

    @property
    def title(self) -> str:
        return "add/subtract" if not self.multiplies else "combined unit" if self.adds else "multiplier"

    @property
    def ops(self) -> tuple[Op, ...]:
        return (
            Op.PMOD,
            *(Op.PMUL,) * self.multiplies,
            *(Op.PADD, Op.PSUB) * self.adds,
            *(Op.PINV, Op.PHALVE) * self.inverts,
        )

    @property
    def width(self) -> int:
        return self.bits

    @property
    def radix_bits(self) -> int:
        return self.bits

    def timing(self, op: Op, field_bits: int) -> Timing:
        n = self.bits
        cycles = {Op.PMOD: 2, Op.PMUL: n + 5, Op.PINV: 6 * n + 5, Op.PHALVE: n + 3}.get(op, 7 - self.adders)
        return Timing(cycles, cycles)

    @keeps_settings
    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        p, a, b = context.settings[Op.PMOD, 0], operands[0], operands[-1]
        if op is Op.PINV:
            return a and (pow(a, -1, p) << 2 * self.bits) % p
        if op in (Op.PADD, Op.PSUB):
            return (a + b if op is Op.PADD else a - b) % p
        return (a * b if op is Op.PMUL else a) * pow(2, -self.bits, p) % p

    def build(self) -> Unit:
        return _BitSerialUnit(self)


class _BitSerialUnit(Unit):
    def __init__(self, spec: BitSerialUnit) -> None:
        super().__init__(spec)
        self.n = n = spec.bits
        self.p = self.setting(Op.PMOD, n, "modulus")
        self.r, self.s, self.v = register(n + 2, "r"), register(n, "s"), register(n, "v")
        self.total = Signal(n + 2, name="total")  # the first adder's, in two's complement
        # Ungated, the bus would move the multiplexers in front of the registers while other units work.
        self.incoming = wire(self, n, "incoming", gate(any_of(self.arrives), self.operand))
        self.sync += If(self.arrives[1], self.s.eq(self.incoming))

        # Each job lists its steps as (when, left, right, whether to subtract), and when it finishes.
        self._steps: list[tuple[Expression, Expression, Expression, Expression]] = []
        self._finishes: list[Expression] = []
        multiplying, reducing = self._multiply() if spec.multiplies else (_NEVER, _NEVER)
        adding = self._add(spec.adders) if spec.adds else _NEVER
        if spec.inverts:
            self._invert()
            self._halve()
        if spec.adders == 2:
            self._second_adder(multiplying, adding | reducing, isolated=spec.inverts)

        left, right, subtracts = (any_of(gate(step[0], step[i]) for step in self._steps) for i in (1, 2, 3))
        self.comb += [
            self.total.eq(signed_sum(self, n + 2, left, right, wire(self, 1, "subtracts", subtracts))),
            self.result.eq(self.r),
        ]
        self.deliver(any_of(self._finishes), self.address)
        self.one_at_a_time(self.taken | self._starts(Op.PMOD))

    def _starts(self, *ops: Op) -> Expression:
        return self.arrives[0] & self.running(*ops)

    def _multiply(self) -> tuple[Expression, Expression]:
        """Returns when the second adder is to add q p, and when to subtract p."""
        steps = countdown(self, self.arrives[1] & self.running(Op.PMUL), self.n)
        reducing = delayed(self, steps.last, 1, "reducing")[1]
        self._steps.append((steps.active | reducing, self.r, gate(self.v[0], self.s), _NEVER))
        self._finishes.append(reducing)
        self.sync += [
            If(self._starts(Op.PMUL), self.v.eq(self.incoming), self.r.eq(0)),
            If(steps.active, self.v.eq(self.v[1:])),
        ]
        return steps.active, reducing

    def _add(self, adders: int) -> Expression:
        """Returns when a second adder is to reduce the sum."""
        subtracts = self.running(Op.PSUB)
        adding = delayed(self, self.arrives[1] & self.running(Op.PADD, Op.PSUB), 1, "adding")[1]
        self._steps.append((adding, self.r, self.s, subtracts))
        self.sync += If(self._starts(Op.PADD, Op.PSUB), self.r.eq(self.incoming))
        if adders == 2:
            self._finishes.append(adding)
            return adding
        fixing = delayed(self, adding, 1, "fixing")[1]
        self._steps.append((fixing, self.r, self.p, ~subtracts))
        self._finishes.append(fixing)
        self.sync += If(
            adding | (fixing & Mux(subtracts, self.r[-1], ~self.total[-1])), self.r.eq(self.total)
        )
        return _NEVER

    def _second_adder(self, multiplying: Expression, reducing: Expression, isolated: bool) -> None:
        total = wire(
            self, self.n + 2, "passed", gate(multiplying | reducing, self.total) if isolated else self.total
        )
        difference = self.running(Op.PSUB) if Op.PSUB in self.spec.ops else _NEVER
        modulus = gate(reducing | (multiplying & total[0]), self.p)
        fixed = signed_sum(self, self.n + 2, total, modulus, wire(self, 1, "lowers", reducing & ~difference))
        self.sync += [
            If(multiplying, self.r.eq(fixed[1:])),
            If(reducing, self.r.eq(Mux(Mux(difference, total[-1], ~fixed[-1]), fixed, total))),
        ]

    def _invert(self) -> None:
        """u stays odd, and p = u s + v r. A step orders u and v, makes v even and halves it, and doubles r."""
        r, s, v, u, total = self.r, self.s, self.v, register(self.n, "u"), self.total
        starts = self._starts(Op.PINV)
        steps = countdown(self, starts, 6 * self.n + 1, "inverting")
        compares, subtracts, accumulates, ends, was_odd, has_swapped, negates = (
            Signal(name=name)
            for name in ("compares", "subtracts", "accumulates", "ends", "was_odd", "has_swapped", "negates")
        )
        self._steps += [
            ((compares & v[0]) | subtracts, v, gate(v[0], u), ~_NEVER),
            (compares & ~v[0], r, self.p, ~_NEVER),  # an even v needs no comparison, so r is reduced instead
            (accumulates, gate(was_odd, r), s, _NEVER),
            (ends, self.p, r, ~_NEVER),
        ]
        self._finishes.append(ends)
        self.sync += [
            compares.eq(starts | accumulates),
            subtracts.eq(compares & ~steps.last),
            accumulates.eq(subtracts),
            ends.eq(steps.last),
            If(starts, v.eq(self.incoming), u.eq(self.p), r.eq(0), s.eq(1), has_swapped.eq(0), negates.eq(0)),
            # Each swap changes the result's sign, and the first makes it positive.
            If(
                compares & v[0] & total[-1],
                *(u.eq(v), v.eq(u), r.eq(s), s.eq(r)),
                *(has_swapped.eq(1), negates.eq(has_swapped ^ negates)),
            ),
            If((compares & ~v[0] & ~total[-1]) | (ends & negates), r.eq(total)),
            If(subtracts, v.eq(total[1:]), was_odd.eq(v[0])),
            If(accumulates, s.eq(total), r.eq(shifted(r, 1))),
        ]

    def _halve(self) -> None:
        steps = countdown(self, self._starts(Op.PHALVE), self.n, "halving")
        self._steps.append((steps.active, self.r, gate(self.r[0], self.p), _NEVER))
        self._finishes.append(steps.last)
        self.sync += [
            If(self._starts(Op.PHALVE), self.r.eq(self.incoming)),
            If(steps.active, self.r.eq(self.total[1:])),
        ]
