"""A pipeline for one GF(2^m) that starts a product, with the sums and squares around it, in every cycle.

    cycle     1           2                 3                 4          5               6
    A * B     read, and   square B; first   last sums down,   sums up    reduce, add C,  write
              join        sums going down   small products               square
    C, early  read, join  square            square            square
    C, late                                                   read

So a factor must be six instructions old, but a late addend may be the result of the instruction just before.
It is its core's only unit, so moves and tests for zero take the same way. While it has no work, it holds zeros.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import Array, C, Cat, Module, Mux, Signal

from .. import form
from ..form import Form, Join
from ..isa import Op
from ..logic import Expression, any_of, delayed, gate, luts, register, shifted, wire, xor_of
from . import gf2m
from .contract import Context, Timing, Unit
from .mover import MOVES, Mover

REGISTERS = 32  # two LUT RAMs deep
LATENCY = 6
LATE_CYCLE = 4  # in which the last port is read
FETCH_CYCLES = 3  # from a FETCH until a pick may follow, beside one for each bit

_EARLY_SQUARINGS = (6, 6, 1)  # that C may get in cycles 2, 3 and 4
_LEAF_BITS = 8  # below this, Karatsuba's sums cost more LUTs than they save
_HELD_FACTOR_BITS, _HELD_PRODUCT_BITS = 32, 16  # the sizes at which cycles 2 and 3 end
_TESTED_AT_ONCE = 32  # bits, in three levels of LUTs


@dataclass(frozen=True)
class FusedBinaryUnit(gf2m.FixedFieldSpec):
    title = "fused multiplier"
    ops = (*(op for op in MOVES if op is not Op.PICK), Op.BFUSED)
    read_ports = 5

    def issue_cycles(self, op: Op) -> int:
        """Five ports serve six sources, as no form reads them all."""
        return 1

    def timing(self, op: Op, field_bits: int) -> Timing:
        return Timing(LATENCY, interval=1)

    def compute(self, op: Op, operands: Sequence[int], context: Context) -> int | None:
        if op is not Op.BFUSED:
            return Mover(self.width).compute(op, operands, context)

        def squared(value: int, times: int) -> int:
            for _ in range(times):
                value = gf2m.product(value, value, self.polynomial)
            return value

        def term(shape: form.Term, first: int, second: int) -> int:
            joined = (0, first, first ^ second, second if context.choice else first)
            return squared(joined[shape.join], shape.squarings)

        shape = Form.decode(context.immediate)
        a, b, c = map(term, shape.terms, operands[: form.TERMS], operands[form.TERMS :])
        return squared(gf2m.product(a, b, self.polynomial) ^ c, shape.squarings)

    def build(self) -> Unit:
        return FusedPipeline(self)


def grace(op: Op, immediate: int) -> tuple[int, ...]:
    """For each source, by how many cycles the instruction may begin before that is written."""
    early = set() if op in (Op.MOVE, Op.STORE) else {0, 1}
    if op is Op.BFUSED:
        early = Form.decode(immediate).early_sources
    return tuple(0 if source in early else LATENCY - 1 for source in range(op.sources))


class FusedPipeline(Unit):
    """Its `operands` are A, B, their second halves, and the late one. `reads` says when each counts.

    The sequencer has made each pick already, by the address that it read. It also keeps `result_address`.
    """

    def __init__(self, spec: FusedBinaryUnit) -> None:
        super().__init__(spec)
        self._polynomial = spec.polynomial
        self.issue_form = Signal(form.FORM_BITS, name="issue_form")
        self.loaded = Signal(spec.width, name="loaded")  # in cycle 4 of a LOAD
        # In cycle 3: whether the late operand is the result of the instruction one cycle ahead, and two.
        self.follows = [Signal(name="follows") for _ in range(2)]
        self.reads: list[Expression] = []

        a, b, early = self._early_terms()
        once, twice = (self._later(bit, 2, "squares_b") for bit in self.issue_form[form.FACTOR_BITS])
        b = luts(self, Mux(twice, self._squared(b, 2), self._squared(b, 1, once)), "power")
        size = max(_HELD_FACTOR_BITS, 1 << (spec.width - 1).bit_length())
        product = _product(self, [wire(self, size, "a", a)], [wire(self, size, "b", b)])
        product = _held(self, product[: 2 * spec.width - 1], "whole_product")
        product = luts(self, gf2m.reduced(self, product, self._polynomial), "reduced")

        total = luts(self, product ^ self._addend(early, self._test(a)), "total")
        squares = self._later(self.issue_form[form.RESULT_BITS], 5, "squares_result")
        self.sync += self.result.eq(self._squared(total, 1, squares))

        stage = delayed(self, self.issue, LATENCY, "stage")
        self.comb += [
            self.done.eq(stage[LATE_CYCLE]),
            self.idle.eq(~any_of(stage[1:])),
            *(ready.eq(1) for ready in self.ready.values()),
        ]

    def _early_terms(self) -> list[Signal]:
        a, b, c = (self.issue_form[bits] for bits in form.JOIN_BITS)
        is_squared = self.issue_form[form.ADDEND_BITS] != 0
        uses_a, uses_b, sums_a, sums_b, borrows_a, borrows_b = (
            self._later(self.issue & condition, 1, name)
            for name, condition in {
                "uses_a": (a != Join.NONE) | self._is(Op.IFZERO, Op.FLAGZ, Op.FLAGNZ),
                "uses_b": b != Join.NONE,
                "sums_a": a == Join.SUM,
                "sums_b": b == Join.SUM,
                "borrows_a": (c == Join.SUM) | (c != Join.NONE) & is_squared,
                "borrows_b": (c == Join.SUM) & is_squared | self._is(Op.IFZERO),
            }.items()
        )
        self.reads += [uses_a, uses_b, sums_a | borrows_a, sums_b | borrows_b]
        first_a, first_b, second_a, second_b = self.operands[:-1]
        terms = (
            gate(uses_a, first_a ^ gate(sums_a, second_a)),
            gate(uses_b, first_b ^ gate(sums_b, second_b)),
            gate(borrows_a, second_a) ^ gate(borrows_b, second_b),
        )
        return [_held(self, luts(self, term, "joined"), "term") for term in terms]

    def _test(self, a: Signal) -> Expression:
        """Raises the flags. Returns whether A is zero, in cycle 3."""
        parts = (a[start : start + _TESTED_AT_ONCE] != 0 for start in range(0, len(a), _TESTED_AT_ONCE))
        is_zero = wire(self, 1, "is_zero", _held(self, Cat(*parts), "nonzero_parts") == 0)
        if_zero, unless_zero = (self._later(self._is(op), 3, "tests") for op in (Op.FLAGZ, Op.FLAGNZ))
        flags = Cat(*(self._later(bit, 3, "flag") for bit in self.issue_immediate[: len(self.raised)]))
        self.sync += self.raised.eq(gate(Mux(is_zero, if_zero, unless_zero), flags))
        return is_zero

    def _addend(self, early: Expression, is_zero: Expression) -> Expression:
        """C, in cycle 5. IFZERO reads one candidate early and the other late, whichever it keeps."""
        chosen = self.issue_form[form.ADDEND_BITS]
        *long, short = (
            self._later(
                Array(C(each[i], 1) for each in map(_by_cycle, form.ADDEND_SQUARINGS))[chosen], 2, "squares_c"
            )
            for i in range(len(_EARLY_SQUARINGS))
        )
        for delay, (squares, times) in enumerate(zip(long, _EARLY_SQUARINGS, strict=False)):
            early = _held(
                self, self._squared(early, times, self._later(squares, delay, "squares_c")), "early"
            )

        is_late = (self.issue_form[form.JOIN_BITS[2]] != Join.NONE) & (chosen == 0)
        is_late = self._later(self.issue & is_late | self._is(Op.MOVE, Op.STORE, Op.IFZERO), 3, "is_late")
        selects, squares = self._later(self._is(Op.IFZERO), 3, "selects"), self._later(short, 1, "squares_c")
        takes_late, (by_one, by_two) = is_late & ~(selects & is_zero), self.follows
        self.reads.append(self._later(is_late, 1, "reads_late"))

        def taken(name: str, condition: Expression, word: Expression) -> Expression:
            return gate(self._later(condition, 1, f"takes_{name}"), word)

        plain = taken("early", ~squares & ~(selects & ~is_zero), early)
        plain = luts(
            self, plain ^ taken("loaded", self._later(self._is(Op.LOAD), 3, "loads"), self.loaded), "plain"
        )
        rest = luts(self, taken("square", squares, self._squared(early, _EARLY_SQUARINGS[-1])), "square")
        rest = luts(self, rest ^ taken("result", takes_late & ~by_one & by_two, self.result), "rest")
        late = taken("late", takes_late & ~by_one & ~by_two, self.operands[-1])
        addend = _held(self, luts(self, plain ^ rest ^ late, "joined"), "addend")
        return addend ^ taken("last", self._later(takes_late & by_one, 1, "follows_last"), self.result)

    def _is(self, *ops: Op) -> Expression:
        return any_of(self.selected[op] for op in ops)

    def _later(self, bit: Expression, cycles: int, name: str) -> Expression:
        return delayed(self, bit, cycles, name)[cycles]

    def _squared(self, value: Expression, times: int, only_if: Expression = None) -> Expression:
        """Two squarings take one level of LUTs. So does the choice, together with one more."""
        power = value
        for done in range(1, times + 1):
            power = gf2m.square(self, power, self._polynomial)
            power = power if done % 2 else luts(self, power, "fourth_power")
        return power if only_if is None else luts(self, Mux(only_if, power, value), "power")


def _by_cycle(squarings: int) -> list[bool]:
    """Which of _EARLY_SQUARINGS add up to these."""
    taken = []
    for times in _EARLY_SQUARINGS:
        taken.append(squarings >= times)
        squarings -= times * taken[-1]
    assert not squarings
    return taken


def _held(module: Module, value: Expression, name: str) -> Signal:
    held = register(len(value), name)
    module.sync += held.eq(value)
    return held


def _product(module: Module, a: list[Expression], b: list[Expression]) -> Expression:
    """Of the sum of `a` and that of `b`, two cycles later. Their length is a power of two."""
    size, half = len(a[0]), len(a[0]) // 2
    if size in (_HELD_FACTOR_BITS, _LEAF_BITS) and len(a) > 1:
        a, b = ([luts(module, xor_of(each), "sum")] for each in (a, b))
    if size == _HELD_FACTOR_BITS:
        a, b = ([_held(module, factor, "held_factor")] for (factor,) in (a, b))
    if size == _LEAF_BITS:
        (first,), (second,) = a, b
        pairs = [
            luts(module, gate(second[i], first) ^ shifted(gate(second[i + 1], first), 1), "pair")
            for i in range(0, size, 2)
        ]
        return luts(module, xor_of(shifted(pair, 2 * i) for i, pair in enumerate(pairs)), "product")

    (a_low, a_high), (b_low, b_high) = (
        ([term[:half] for term in each], [term[half:] for term in each]) for each in (a, b)
    )
    low, high = _product(module, a_low, b_low), _product(module, a_high, b_high)
    middle = _product(module, a_low + a_high, b_low + b_high)
    inner = xor_of([Cat(low[half:], 0, high[: half - 1]), low, high, middle])
    product = Cat(low[:half], luts(module, inner, "product"), high[half - 1 :])
    return _held(module, product, "held_product") if size == _HELD_PRODUCT_BITS else product
