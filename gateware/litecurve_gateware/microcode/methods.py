"""Scalar methods. In all but `double_and_add`, the instructions that run depend on the public length alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from ..isa import Flag, Parameter
from .field import Condition
from .tracer import Table, Tracer

P = TypeVar("P")  # a running total
T = TypeVar("T")  # a term: an element prepared for being added
Pick = Callable[[Any, Any], Any]  # takes one of two like values, as the scalar says
WINDOW_BITS = 4


def same(value: T) -> T:
    """For a group whose terms are its totals."""
    return value


@dataclass(frozen=True)
class Group(Generic[P, T]):
    """A group law in some coordinates."""

    name: str
    double: Callable[[P], P]
    add: Callable[[P, T], P]
    negate: Callable[[T], T]
    as_term: Callable[[P], T]
    as_total: Callable[[T], P]
    # True from the first case that `double` or `add` does not cover. None if they cover all.
    is_special: Callable[[P], Condition] | None = None


def signed_window(tracer: Tracer, group: Group[P, T], base: P) -> P:
    """[k]base, from odd digits between -15 and 15, so that no step adds the identity.

    An odd k of L bits is the sum of (2 b[i+1] - 1) 2^i over i < L, given b[L] = 1, which the driver sets.
    So a window w of these bits stands for the digit 2w - 15. An even k is taken as k + 1, less one base.
    SCALAR_TOP is L, and SCALAR_ROUNDS counts the windows between the first and the last.
    """
    size = 1 << WINDOW_BITS
    total = tracer.variable(base)
    first = group.as_term(base)
    table = Table(tracer, first, size)
    table.store(size // 2, first)
    table.store(size // 2 - 1, group.negate(first))
    term = tracer.variable(first)

    def add() -> None:
        tracer.call(f"{group.name} add", lambda: total.set(group.add(total.get(), term.get())))

    def take_window() -> None:
        tracer.fetch(WINDOW_BITS)
        term.set(table.lookup())
        with tracer.loop(WINDOW_BITS):
            total.set(group.double(total.get()))
        add()

    def report_special() -> None:
        if group.is_special:
            group.is_special(total.get()).report(Flag.SPECIAL)

    total.set(group.double(base))
    tracer.begin(f"{group.name} table")
    term.set(group.as_term(total.get()))
    total.set(group.as_total(table.entry(size // 2)))
    with tracer.loop(size // 2 - 1):
        add()
        multiple = group.as_term(total.get())
        table.store(size - 1, multiple, counted=True)
        table.store(0, group.negate(multiple), counted=True)
    report_special()  # whichever entries the scalar goes on to use

    tracer.seek(Parameter.SCALAR_TOP)
    tracer.fetch(WINDOW_BITS)
    total.set(group.as_total(table.lookup()))
    with tracer.loop(Parameter.SCALAR_ROUNDS):
        tracer.begin(f"{group.name} windows")
        tracer.call(f"{group.name} step", take_window)

    tracer.begin(f"{group.name} closing")
    tracer.call(f"{group.name} step", take_window)
    if_odd = total.get()
    tracer.fetch(1)
    term.set(table.entry(size // 2 - 1))
    add()
    total.set(tracer.pick(1, total.get(), if_odd))
    report_special()
    return total.get()


def ladder(
    tracer: Tracer,
    identity: P,
    base: P,
    double: Callable[[P], P],
    add: Callable[[P, P], P],
    swaps: bool = False,
) -> tuple[P, P]:
    """[k]base and [k + 1]base by Montgomery's ladder. `add` may rely on its operands differing by `base`.

    If `swaps`, `add` gets what is doubled as its first operand, so that the two formulas can share work on it.
    """

    def step(doubled: P, summed: P, pick: Pick) -> tuple[P, P]:
        chosen = pick(doubled, summed)
        operands = (chosen, pick(summed, doubled)) if swaps else (doubled, summed)
        return double(chosen), add(*operands)

    return ladder_of_steps(tracer, identity, base, step)


def ladder_of_steps(
    tracer: Tracer, identity: P, base: P, step: Callable[[P, P, Pick], tuple[P, P]]
) -> tuple[P, P]:
    """The ladder, for a `step(p, q, pick)` that gives the double of `pick(p, q)`, and p + q.

    The pair is kept as (last double, last sum), so a step picks what to double and swaps nothing.
    SCALAR_TOP names a zero bit above the scalar, and SCALAR_ROUNDS is the scalar's length.
    """
    pair = tracer.variable((identity, base))
    tracer.seek(Parameter.SCALAR_TOP)
    tracer.fetch(1)
    with tracer.loop(Parameter.SCALAR_ROUNDS):
        tracer.begin("ladder")
        tracer.fetch(1)
        pair.set(step(*pair.get(), partial(tracer.pick, 0b11)))
    doubled, summed = pair.get()
    return tracer.pick(1, (doubled, summed), (summed, doubled))


def unrolled_ladder(
    tracer: Tracer, identity: P, base: P, double: Callable[[P], P], add: Callable[[P, P], P]
) -> tuple[P, P]:
    """The ladder with a window of steps in each round, so that they share one FETCH and can overlap in a pipeline.

    The scalar lies as for `signed_window`. So the bit above it is 1, and the pair begins swapped. Each round
    fetches the next one's bits, so that they come during its last sum. Those after the last round are not used.
    """
    pair = tracer.variable((base, identity))
    tracer.seek(Parameter.SCALAR_TOP)
    tracer.fetch(1 + WINDOW_BITS)
    for rounds in (2, Parameter.SCALAR_ROUNDS):
        with tracer.loop(rounds):
            tracer.begin("ladder")
            for bit in reversed(range(WINDOW_BITS)):
                p, q = pair.get()
                pair.set((double(tracer.pick(0b11 << bit, p, q)), add(p, q)))
            tracer.fetch(WINDOW_BITS)
    doubled, summed = pair.get()
    return tracer.pick(1 << WINDOW_BITS, (doubled, summed), (summed, doubled))


def masked_ladder(
    tracer: Tracer,
    identity: P,
    base: P,
    double: Callable[[P], T],
    add: Callable[[P, P], T],
    finish: Callable[[T], P],
) -> tuple[P, P]:
    """The ladder for a scalar that cannot be blinded: no selection follows its bits (after Itoh et al., 2003).

    For a random m whose lowest bit is zero, bit i of k ^ m says whether step i leaves (sum, double) rather than
    (double, sum). What it must double is then bit i of k ^ m >> 1. The driver writes that number, and the
    other from bit SCALAR_TOP up. SCALAR_ROUNDS is the length of k and of m.

    `double` and `add` leave their last products to `finish`, so that neither the swap nor the loop's jump
    waits for them.
    """
    pair = tracer.variable((identity, base))
    with tracer.loop(Parameter.SCALAR_ROUNDS):
        tracer.begin("ladder")
        tracer.stride()
        tracer.fetch(2)
        doubled, summed = double(tracer.pick(0b10, *pair.get())), add(*pair.get())
        first, second = tracer.pick(0b01, (doubled, summed), (summed, doubled))
        pair.set((finish(first), finish(second)))
    return pair.get()


def always_add(tracer: Tracer, group: Group[P, T], base: T, never: Condition) -> P:
    """[k]base, with a doubling and an addition for each of SCALAR_ROUNDS bits, whatever the bit.

    Until the first 1, the work is done on the base and thrown away. So only k = 0 meets the identity.
    """
    assert group.is_special is not None
    start = group.as_total(base)
    state = tracer.variable((start, ~never))
    with tracer.loop(Parameter.SCALAR_ROUNDS):
        tracer.begin("double")
        total, is_waiting = state.get()
        doubled = group.double(total)
        tracer.begin("add")
        summed = group.add(doubled, base)
        tracer.begin("select")
        tracer.resume()
        tracer.fetch(1)
        state.set(
            (is_waiting.choose(start, tracer.pick(1, doubled, summed)), tracer.pick(1, is_waiting, never))
        )
    total, is_waiting = state.get()
    (is_waiting | group.is_special(total)).report(Flag.SPECIAL)
    return total


def double_and_add(tracer: Tracer, group: Group[P, T], base: T, signed: bool) -> P:
    """[k]base in variable time: it adds only where a digit is not zero. For comparison, never for a key.

    The driver writes the SCALAR_ROUNDS digits below the leading 1 as pairs of bits: non-zero, and negative.
    """
    assert group.is_special is not None
    negative = group.negate(base) if signed else base
    total = tracer.variable(group.as_total(base))
    tracer.seek(Parameter.SCALAR_TOP)
    with tracer.loop(Parameter.SCALAR_ROUNDS):
        tracer.begin("double")
        tracer.fetch(2)
        total.set(group.double(total.get()))
        with tracer.branch(0b10):
            tracer.begin("add")
            total.set(group.add(total.get(), tracer.pick(0b01, base, negative)))
    group.is_special(total.get()).report(Flag.SPECIAL)
    return total.get()
