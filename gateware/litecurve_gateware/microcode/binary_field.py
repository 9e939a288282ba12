"""GF(2^m) on whichever units a profile has."""

from collections.abc import Collection

from ..form import MOST_SQUARINGS
from ..isa import Op, Parameter
from ..registers import PORT_BASE, Port
from .field import Element, Field, FieldKind
from .tracer import Table, Tracer

_UNROLLED_SQUARINGS = 5


class BinaryField(Field):
    """`bits` is the units' width. Units that have no BMOD work in that one field."""

    kind = FieldKind.BINARY
    add = subtract = Op.BADD
    multiply = Op.BMUL

    def __init__(self, tracer: Tracer, ops: Collection[Op], bits: int) -> None:
        super().__init__(tracer, PORT_BASE + Port.UNIT)
        self._ops, self._bits = ops, bits
        self._fuses = Op.BFUSED in ops  # then the compiler packs many squarings into an instruction
        self.marks_squares = False  # for a squarer that takes them in the program's usual field
        self._unscale = tracer.reserve() if Op.BSDIV in ops else 0  # x^-m

    def set_up(self) -> None:
        if Op.BMOD in self._ops:
            self.tracer.emit(Op.BMOD, self.tracer.load(Port.MODULUS))
        if Op.BSDIV in self._ops:
            self.tracer.fence()
            # Without its leading term, the polynomial is x^m.
            self._store(self._unscale, self.apply(Op.BSDIV, self.one, self.word(Port.MODULUS) ** 2))

    def square(self, element: Element) -> Element:
        if self.marks_squares:
            return self.apply(Op.BTWIN, element, element)
        return (
            self.apply(Op.BSQR, element) if self._fuses or Op.BSQR in self._ops else super().square(element)
        )

    def inverse(self, element: Element) -> Element:
        if Op.BINV in self._ops:
            return self.apply(Op.BINV, element)
        if Op.BSDIV in self._ops:
            return self.apply(Op.BSDIV, self._at(self._unscale), element)
        if Op.BDIV in self._ops:
            return self.one / element
        if self._fuses:
            return self._inverse_in_strides(element)
        return self.tracer.function("binary inverse", self._itoh_tsujii, element)

    def divide(self, numerator: Element, denominator: Element) -> Element:
        if Op.BDIV in self._ops:
            return self.apply(Op.BDIV, numerator, denominator)
        return super().divide(numerator, denominator)

    def fourth_root(self, element: Element) -> Element:
        """By m - 2 squarings. If m is not fixed, a loop of m rounds keeps what the last two began with."""
        if self._fuses:
            return self._squared(element, self._bits - 2)
        power, last_two = self.tracer.variable(element), Table(self.tracer, element, 2)
        with self.tracer.loop(Parameter.FIELD_ROUNDS):
            last_two.store(0, power.get(), counted=True)
            power.set(power.get() ** 2)
        return last_two.entry(1)

    def trace(self, element: Element) -> Element:
        if self._fuses:
            return self._trace_by_doubling(element)
        return self._sum_of_powers(element, 2, Parameter.FIELD_ROUNDS)

    def half_trace(self, element: Element) -> Element:
        """For odd m and an element c of trace 0, a root of t^2 + t = c."""
        return self._sum_of_powers(element, 4, Parameter.EXPONENT_ROUNDS)

    def _sum_of_powers(self, element: Element, exponent: int, terms: Parameter) -> Element:
        total = self.tracer.variable(self.zero)
        with self.tracer.loop(terms):
            total.set(total.get() ** exponent + element)
        return total.get()

    def _trace_by_doubling(self, element: Element) -> Element:
        """The sum of the first 2k powers comes from that of the first k."""
        total, k = element, 1
        for bit in f"{self._bits:b}"[1:]:
            total, k = self._squared(total, k) + total, 2 * k
            if bit == "1":
                total, k = total**2 + element, k + 1
        return total

    def _itoh_tsujii(self, element: Element) -> Element:
        """The power 2^m - 2, through powers 2^k - 1. For m = 163 it costs 9M + 162S."""
        return self._power_of_ones(element, self._bits - 1) ** 2

    def _inverse_in_strides(self, element: Element) -> Element:
        """The same power with more products, which a pipeline does beside the squarings that follow."""
        stride = max(k for k in range(1, MOST_SQUARINGS + 1) if (self._bits - 1) % k == 0)
        power = factor = self._power_of_ones(element, stride)
        for _ in range((self._bits - 1) // stride - 1):
            factor = self._squared(factor, stride)
            power *= factor
        return power**2

    def _power_of_ones(self, element: Element, ones: int) -> Element:
        """The power 2^ones - 1."""
        power, k = element, 1
        for bit in f"{ones:b}"[1:]:
            power, k = self._squared(power, k) * power, 2 * k
            if bit == "1":
                power, k = power**2 * element, k + 1
        return power

    def _squared(self, element: Element, times: int) -> Element:
        if self._fuses:
            return element ** (1 << times)
        rounds, rest = divmod(times, _UNROLLED_SQUARINGS)
        power = self.tracer.variable(element ** (1 << rest))
        if rounds:
            with self.tracer.loop(rounds):
                power.set(power.get() ** (1 << _UNROLLED_SQUARINGS))
        return power.get()
