"""The unified GF(2^m) multiplier/inverter of Fan, Batina and Verbauwhede, for any polynomial.

As in the paper, `w1` rows of the form S = x(S + s_m R) serve both Yan's inversion and the reduction of a
product, `w2 - w1` more rows only reduce, and both operations share the registers R, S, H and J. Two things
differ, because m and the polynomial are run-time data:

- Values are aligned at the top of the word, so that s_m is a fixed wire.
- A product takes its most significant digit first and reduces one cycle behind. The rows that only reduce
  then form a tree rather than a chain, with their quotient bits found from the polynomial's reciprocal.

With n = ceil(m / w2) and k = ceil(2m / w1):

    cycle       1        2        3 .. n+2         n+3       n+4
    product     H = b    J = a    a digit each     reduce    write      the next product may issue in cycle n
    inverse     J = a    S = J    3 .. k+2: steps  k+3: H    write

The paper's Add is a unit of its own, so that it runs beside a product.

In the field of x^127 + x + 1 a product can take several `lanes` of w2 bits in a cycle. With b cut into parts of
L = n w2 bits, lane i multiplies part i by a x^(iL). That factor costs one XOR for each bit that wraps around, and
the lanes' sum overflows no further than one lane's. So a further lane needs no rows that reduce.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from migen import C, Cat, If, Mux, Signal

from ..isa import MAX_SOURCES, RAM_WORDS, Op, SpecialField
from ..logic import DigitCounter, Expression, any_of, delayed, gate, register, shifted, wire, xor_of
from . import gf2m
from .contract import Context, Stream, Timing, Unit, UnitSpec, keeps_settings

_LEAST_DIGITS = 2  # the second addend arrives in cycle 4
# From this many rows on, the quotient bits would set the clock, so like C1 they are found a cycle ahead.
_LONG_DIGIT = 16
_TRINOMIAL_BITS = gf2m.degree(gf2m.TRINOMIAL_127)


@dataclass(frozen=True)
class MultiplierInverter(UnitSpec):
    """For m up to `bits`. A cycle takes `w1` steps of an inversion, or `w2` bits of a product.

    If it `has_squarer` beside it for the trinomial's field, it takes that unit's instruction in all other fields.
    """

    bits: int
    w1: int
    w2: int
    has_squarer: bool = False
    lanes: int = 1
    in_trinomial_field: bool = False

    title = "multiplier/inverter"
    stream = Stream(spacing=MAX_SOURCES, patience=MAX_SOURCES - 1)

    def __post_init__(self) -> None:
        if not 1 <= self.w1 <= self.w2 <= self.bits:
            raise ValueError(f"1 <= w1 <= w2 <= {self.bits} must hold, but w1 = {self.w1} and w2 = {self.w2}")

    @property
    def products(self) -> tuple[Op, ...]:
        return Op.BMUL, Op.BMAC, Op.BMAC2, *[Op.BTWIN] * (self.has_squarer and not self.in_trinomial_field)

    @property
    def ops(self) -> tuple[Op, ...]:
        return Op.BMOD, *self.products, Op.BINV

    @property
    def width(self) -> int:
        return self.bits

    def working_in(self, field: SpecialField) -> UnitSpec:
        return replace(self, in_trinomial_field=field is SpecialField.TRINOMIAL_127)

    @property
    def lane_bits(self) -> int:
        """L, above."""
        return self.w2 * max(_LEAST_DIGITS, -(-_TRINOMIAL_BITS // (self.lanes * self.w2)))

    def timing(self, op: Op, field_bits: int) -> Timing:
        if op in self.products:
            bits = self.lane_bits if self.in_trinomial_field and self.lanes > 1 else field_bits
            n = max(_LEAST_DIGITS, -(-bits // self.w2))
            return Timing(latency=n + 5, interval=max(n, MAX_SOURCES))
        k = -(-2 * field_bits // self.w1)
        return Timing(latency=k + 5, interval=k + 2)

    @keeps_settings
    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int:
        m = context.field_bits
        alignment = self.bits - m
        polynomial = context.settings[Op.BMOD, 0] >> alignment | 1 << m
        a, *others = (operand >> alignment for operand in operands)
        if op is Op.BINV:
            return gf2m.inverse(a, polynomial) << alignment
        result = gf2m.product(a, others[0], polynomial)
        for addend in others[1:]:
            result ^= addend
        return result << alignment

    def build(self) -> Unit:
        return _MultiplierInverterUnit(self)


def _rows(digit: Signal, factor: Expression) -> Expression:
    return xor_of(shifted(gate(digit[i], factor), i) for i in range(len(digit)))


class _MultiplierInverterUnit(Unit):
    def __init__(self, spec: MultiplierInverter) -> None:
        super().__init__(spec)
        self.bits, self.w1, self.w2 = bits, w1, w2 = spec.bits, spec.w1, spec.w2
        self.lanes = spec.lanes
        self._schedule(spec)

        # The leading 1 of the polynomial and of R is implied. S has room for a product's overflow.
        polynomial, r = register(bits, "polynomial"), register(bits, "r")
        s = register(bits + w2, "s")
        h = register(bits + _LEAST_DIGITS * w2, "h")
        j = register(bits + w1, "j")
        self.sync += If(self.configures, polynomial.eq(self.operand))

        self.c1, self.c2 = ([register(1, name) for _ in range(w1)] for name in ("c1", "c2"))
        next_r, next_s, next_h, next_j = self._unified_rows(r, s, h[: len(j)], j)
        coming_s = Signal(len(s), name="coming_s")
        reduced = wire(self, bits, "reduced", next_s[w1:] ^ self._reducing_rows(polynomial, s, coming_s))

        # An inversion brings its operand from J to the top of S as a product with x^(w2 - 1).
        digit = register(w2, "digit")
        window = wire(self, w2, "window", h[bits - w2 :] >> self.product_length.spare)
        product = _rows(digit, j[:bits])
        if spec.lanes > 1:
            window, further = self._lanes(spec, h, j, window)
            product ^= further
        self.sync += digit.eq(gate(self.taps, window) | shifted(self.loads_inverse, w2 - 1))

        # Steps past the 2m-th only shift H, and J starts as many places higher to make up for it.
        first_j = shifted(Cat(*(self.inverse_length.spare == i for i in range(w1))), bits)
        multiplied = product ^ shifted(gate(self.reduces, reduced), w2)
        coming_r = wire(self, len(r), "coming_r", Mux(self.inverts, next_r, polynomial))
        self.comb += coming_s.eq(Mux(self.inverts, next_s, multiplied))
        self._steer(coming_r, coming_s)
        self.sync += [
            r.eq(coming_r),
            s.eq(coming_s),
            If(self.inverts, h.eq(next_h), j.eq(next_j))
            .Elif(self.starts_inverse, h.eq(0), j.eq(first_j))
            .Else(
                If(self.loads_digits, h.eq(self.operand)).Elif(self.taps, h.eq(shifted(h, w2))),
                If(self.loads_inverse | self.arrives[1], j.eq(self.operand)),
            ),
        ]

        addend = register(bits, "addend")
        finishing = self.ends_product | self.ends_inverse
        self.sync += [
            If(
                self.starts_product | self.arrives[3],
                addend.eq(gate(self.adds, self.operand) ^ gate(self.arrives[3], addend)),
            ),
            If(finishing, self.result.eq(Mux(self.ends_inverse, h[:bits], reduced ^ addend))),
        ]
        working = Signal(max=RAM_WORDS, name="working")
        self.sync += If(self.starts_product | self.starts_inverse, working.eq(self.address))
        self.deliver(finishing, working)

    def _lanes(
        self, spec: MultiplierInverter, h: Signal, j: Signal, window: Expression
    ) -> tuple[Expression, Expression]:
        """The first lane's next digit, which in other fields is `window`, and the product of the further lanes."""
        alignment, length = self.bits - _TRINOMIAL_BITS, spec.lane_bits
        is_used = self.works_in(SpecialField.TRINOMIAL_127)
        digits = [
            wire(self, self.w2, "lane_window", h >> alignment + start + length - self.w2)
            for start in range(0, _TRINOMIAL_BITS, length)
        ]
        products = []
        for lane, coming in enumerate(digits[1:], start=1):
            digit = register(self.w2, "lane_digit")
            self.sync += digit.eq(gate(self.taps & is_used, coming))
            factor = wire(
                self,
                _TRINOMIAL_BITS + lane * length,
                "raised",
                shifted(j[alignment : self.bits], lane * length),
            )
            products.append(_rows(digit, gf2m.reduced(self, factor, gf2m.TRINOMIAL_127)))
        return Mux(is_used, digits[0], window), shifted(xor_of(products), alignment)

    def _schedule(self, spec: MultiplierInverter) -> None:
        """The control signals of the diagram above, each from a register because it has a word of loads."""
        first = self.arrives[0]
        self.configures = first & self.running(Op.BMOD)
        self.loads_digits = first & self.running(*spec.products)
        self.loads_inverse = first & self.running(Op.BINV)
        bits = self.field_bits
        if spec.lanes > 1:
            bits = Mux(self.works_in(SpecialField.TRINOMIAL_127), spec.lane_bits, bits)
        self.submodules.product_length = DigitCounter(
            self.configures, bits, self.w2, _LEAST_DIGITS, self.bits
        )
        self.submodules.inverse_length = DigitCounter(
            self.configures, shifted(self.field_bits, 1), self.w1, 1, 2 * self.bits
        )
        n, k = self.product_length.digits, self.inverse_length.digits

        self.taps, self.multiplies, self.reduces, self.adds, self.inverts = (
            Signal(name=name) for name in ("taps", "multiplies", "reduces", "adds", "inverts")
        )
        self.starts_product = delayed(self, self.arrives[1], 1, "starts_product")[1]
        self.starts_inverse = delayed(self, self.loads_inverse, 1, "starts_inverse")[1]
        left = Signal(max(len(n), len(k), self.w2.bit_length()), name="left")
        last = wire(self, 1, "last", left == 1)
        self.ends_product = delayed(self, self.taps & last, 2, "ends_product")[2]
        self.ends_inverse = delayed(self, self.inverts & last, 1, "ends_inverse")[1]
        self.sync += [
            If(self.loads_digits, left.eq(n), self.taps.eq(1))
            .Elif(self.starts_inverse, left.eq(k), self.inverts.eq(1))
            .Elif(self.configures, left.eq(self.w2))  # for the reciprocal to settle
            .Elif(left != 0, left.eq(left - 1), If(last, self.taps.eq(0), self.inverts.eq(0))),
            self.multiplies.eq(self.taps),
            self.reduces.eq(self.taps & ~self.arrives[1]),
            self.adds.eq(
                self.running(Op.BMAC, Op.BMAC2) & self.arrives[1] | self.running(Op.BMAC2) & self.arrives[2]
            ),
        ]

        # Bit i is clear if, in the coming cycle, the unified row i only pads the end of an inversion.
        enters_last = (self.starts_inverse & (k == 1)) | (self.inverts & (left == 2))
        padding = Cat(*(self.inverse_length.spare >= self.w1 - i for i in range(self.w1)))
        self.live_rows = wire(self, self.w1, "live_rows", ~gate(enters_last, padding))

        # A product frees the unit in cycle max(n, 4), an inversion in cycle k + 2.
        busy, was_busy = Signal(name="busy"), Signal(name="was_busy")
        counting = self.product_length.busy | self.inverse_length.busy
        frees = Mux(
            self.running(*spec.products),
            ~first & ~self.arrives[1] & (left <= 3),
            ~first & ~self.starts_inverse & ~counting & (left <= 2),
        )
        self.sync += [If(self.issue, busy.eq(1)).Elif(frees, busy.eq(0)), was_busy.eq(busy)]
        at_work = [busy, self.taps, self.multiplies, self.inverts, self.ends_product, self.ends_inverse]
        self.comb += [
            self.idle.eq(~any_of([*at_work, self.done])),
            self.ready[Op.BMOD].eq(self.idle),
            self.ready[Op.BINV].eq(~busy & ~was_busy),
            *(self.ready[op].eq(~busy) for op in spec.products if op is not Op.BTWIN),
        ]
        if spec.has_squarer:
            self.comb += self.ready[Op.BTWIN].eq(~busy & ~self.works_in(SpecialField.TRINOMIAL_127))

    def _unified_rows(self, r: Signal, s: Signal, h: Expression, j: Signal) -> tuple[Signal, ...]:
        """`w1` steps of Yan's algorithm. While C2 stays 0, R holds still and each step reduces S."""
        for c1, c2 in zip(self.c1, self.c2, strict=True):
            r, s, h, j = (
                wire(self, len(r), "row_r", Mux(c2, s[self.w2 - 1 : -1], r)),
                wire(self, len(s), "row_s", shifted(s[:-1] ^ shifted(gate(c1, r), self.w2 - 1), 1)),
                wire(self, len(h), "row_h", Mux(c2, j[1:], h[1:])),
                wire(self, len(j), "row_j", j ^ gate(c1, h)),
            )
        return r, s, h, j

    def _steer(self, coming_r: Signal, coming_s: Signal) -> None:
        """Finds each row's C1 and C2 a cycle ahead, from the top bits of what R and S are about to hold.

        Each has a word of loads, so a chain from one to the next would cross the unit once for every row.
        """
        # The paper's one-hot counter d is kept in binary, and only the values near zero are decoded.
        signs = [Signal(name="sign") for _ in range(self.w1)]
        distance = Signal((2 * self.bits + 2 * self.w1).bit_length(), name="distance")
        rises = wire(self, self.w1.bit_length(), "rises", sum(signs))
        moved = wire(self, len(distance), "moved", distance - self.w1 + shifted(rises, 1))
        self.sync += distance.eq(gate(self.inverts, moved))
        near = [self.inverts & (moved == i) for i in range(self.w1)]
        sign = self.starts_inverse | (self.inverts & signs[-1])
        near[0] |= self.starts_inverse

        r, s = [coming_r[-1 - i] for i in range(self.w1 - 1)], [coming_s[-1 - i] for i in range(self.w1)]
        for row in range(self.w1):
            c1 = wire(self, 1, "coming_c1", s[0] & self.live_rows[row])
            c2 = wire(self, 1, "coming_c2", c1 & sign)
            sign = wire(self, 1, "coming_sign", Mux(sign, ~c1, near[0]))
            near = [Mux(sign, near[i - 1] if i else 0, near[i + 1]) for i in range(len(near) - 1)]
            pairs = list(zip(r, s[1:], strict=False))
            r = [wire(self, 1, "top_r", Mux(c2, s_bit, r_bit)) for r_bit, s_bit in pairs[:-1]]
            s = [wire(self, 1, "top_s", s_bit ^ (c1 & r_bit)) for r_bit, s_bit in pairs]
            self.sync += self.c1[row].eq(c1), self.c2[row].eq(c2), signs[row].eq(sign)

    def _reducing_rows(self, polynomial: Signal, s: Signal, coming_s: Signal) -> Expression:
        """The multiple of the polynomial that clears the overflow bits which the unified rows leave."""
        reciprocal: list[Expression] = [C(1, 1)]
        for i in range(1, self.w2):
            bit = register(1, "reciprocal")
            self.sync += bit.eq(xor_of(polynomial[-t] & reciprocal[i - t] for t in range(1, i + 1)))
            reciprocal.append(bit)
        rows = []
        for i in range(self.w1, self.w2):
            quotient = Signal(name="quotient", reset_less=True)
            logic, source = (self.sync, coming_s) if self.w2 * self.lanes >= _LONG_DIGIT else (self.comb, s)
            logic += quotient.eq(xor_of(reciprocal[t] & source[t - i - 1] for t in range(i + 1)))
            places = self.w2 - 1 - i
            rows.append(shifted(gate(quotient, polynomial[: self.bits - places]), places))
        return xor_of(rows)
