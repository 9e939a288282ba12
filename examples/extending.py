"""Adds a genus-2 formula and a unit to `ecc-montgomery`, and measures both on the simulated SoC.

It needs the `fpga` extra. docs/extending.md walks through it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from migen import If, Mux

import litecurve
from litecurve_boards.sim.own_profile import simulate
from litecurve_gateware.isa import Op
from litecurve_gateware.logic import delayed, register, signed_sum
from litecurve_gateware.microcode.families import genus2
from litecurve_gateware.microcode.families.family import Method, Recoding, Support
from litecurve_gateware.microcode.field import Field
from litecurve_gateware.microcode.formulas import genus2_affine
from litecurve_gateware.microcode.formulas.genus2 import Mumford
from litecurve_gateware.microcode.formulas.genus2_affine import Affine
from litecurve_gateware.microcode.methods import Group, always_add, same
from litecurve_gateware.profiles import PROFILES
from litecurve_gateware.units.contract import Context, Timing, Unit, UnitSpec


def add(p: Affine, q: Affine) -> Affine:
    """On y^2 = f(x), by linear algebra, after Costello and Lauter (2011).

    The cubic l3 x^3 + l2 x^2 + l1 x + l0 equals v modulo u, for both divisors. It meets the curve twice more.
    """
    a, b = p.d, q.d
    m11, m12, r1 = (a.u1**2 - a.u0) - (b.u1**2 - b.u0), b.u1 - a.u1, a.v1 - b.v1
    m21, m22, r2 = a.u1 * a.u0 - b.u1 * b.u0, b.u0 - a.u0, a.v0 - b.v0
    det, n3, n2 = m11 * m22 - m12 * m21, r1 * m22 - m12 * r2, m11 * r2 - m21 * r1
    inverse = (det * n3).inverse()
    l3, l2, w = n3**2 * inverse, n2 * n3 * inverse, det**2 * inverse  # w is 1 / l3
    l1, l0 = a.v1 + l2 * a.u1 - l3 * (a.u1**2 - a.u0), a.v0 + l2 * a.u0 - l3 * (a.u1 * a.u0)

    u1 = 2 * l2 * w - w**2 - (a.u1 + b.u1)
    u0 = 2 * l1 * w + (l2 * w) ** 2 - a.u0 - b.u0 - a.u1 * b.u1 - (a.u1 + b.u1) * u1
    v1, v0 = l2 * u1 - l3 * (u1**2 - u0) - l1, (l2 - l3 * u1) * u0 - l0
    return Affine(Mumford(u1, u0, v1, v0), special=p.special | q.special | (det * n3).is_zero())


def linear_always_add(field: Field) -> None:
    curve, (base, _) = genus2.curve_of(field), genus2.divisor_of(field)
    group: Group[Affine, Affine] = Group(
        name="linear genus2",
        double=partial(genus2_affine.double, curve=curve),
        add=add,
        negate=partial(genus2_affine.negate, curve=curve),
        as_term=same,
        as_total=same,
        is_special=lambda p: p.special,
    )
    result = always_add(field.tracer, group, Affine(base, special=field.never), field.never)
    field.output(*result.d)


@dataclass(frozen=True)
class QuickAdder(UnitSpec):
    """Adds and reduces in one long cycle, which a slow clock has room for."""

    bits: int

    title = "quick adder"
    ops = (Op.PMOD, Op.PADD, Op.PSUB)

    @property
    def width(self) -> int:
        return self.bits

    def timing(self, op: Op, field_bits: int) -> Timing:
        return Timing(latency=5, interval=5)

    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int | None:
        if op is Op.PMOD:
            context.settings[op, 0] = operands[0]
            return None
        a, b = operands
        return (a + b if op is Op.PADD else a - b) % context.settings[Op.PMOD, 0]

    def build(self) -> Unit:
        unit = Unit(self)
        first, second = unit.arrives
        third = delayed(unit, second, 1, "third")[1]
        p, b = unit.setting(Op.PMOD, self.bits, "p"), register(self.bits, "b")
        subtracts = unit.running(Op.PSUB)
        total = signed_sum(unit, self.bits + 2, unit.result, b, subtracts)
        fixed = signed_sum(unit, self.bits + 2, total, p, unit.running(Op.PADD))
        unit.sync += [
            If(first, unit.result.eq(unit.operand)),
            If(second, b.eq(unit.operand)),
            If(third, unit.result.eq(Mux(Mux(subtracts, total[-1], ~fixed[-1]), fixed, total))),
        ]
        unit.deliver(third, unit.address)
        unit.one_at_a_time(unit.taken | (first & unit.running(Op.PMOD)))
        return unit


def main() -> None:
    original = PROFILES["ecc-montgomery"]
    multiplier, _ = original.arithmetic
    method = Method("always-add-linear", linear_always_add, Recoding.BITS, control=(Op.RESUME,))
    profile = replace(
        original,
        name="mine",
        arithmetic=(multiplier, QuickAdder(160)),
        families=(Support(genus2.PRIME_GENUS2, 160, (genus2.JACOBIAN_WINDOW, genus2.COMPLETE, method)),),
        rom_words=1536,
        cpu_rom_kib=48,
    )

    curve, k = litecurve.load_curve("g2-p81"), 0xC0FFEE**6
    with simulate(profile) as device:
        print("self-test", "passed" if device.selftest().passed else "FAILED")
        for name in device.info().methods:
            result = device.scalar_mult(curve, k, curve.generator, method=name)
            is_right = result.value == curve.multiply(k, curve.generator)
            print(f"{name}: {result.cycles:,} cycles, {'right' if is_right else 'WRONG'}")


if __name__ == "__main__":
    main()
