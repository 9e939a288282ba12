"""Small pieces of logic that several modules share."""

from collections.abc import Iterable
from typing import Any

from migen import C, Cat, If, Module, Mux, Signal

Expression = Any  # a Migen value; Migen has no type annotations
ONE_LUT = "one_lut"


def register(bits: int, name: str) -> Signal:
    """A datapath register. It has no reset, which would be a net with thousands of loads."""
    return Signal(bits, name=name, reset_less=True)


def wire(module: Module, bits: int, name: str, value: Expression, keep: bool = False) -> Signal:
    """Names a value, so that it is computed once. `keep` stops Yosys from merging the adders around it."""
    signal = Signal(bits, name=name, attr={"keep"} if keep else None)
    module.comb += signal.eq(value)
    return signal


def luts(module: Module, value: Expression, name: str) -> Signal:
    """A word of which each bit needs at most one LUT. A flow that knows the attribute ONE_LUT maps it so.

    `keep` would not do: ABC still chains such LUTs more deeply, and Yosys loses logic if two kept signals share a bit.
    """
    signal = wire(module, len(value), name, value)
    signal.attr.add((ONE_LUT, 1))
    return signal


def gate(enable: Expression, value: Expression) -> Expression:
    """`value` or zero. Verilator simulates this form by words, and an AND with a replicated bit by bits."""
    return Mux(enable, value, C(0, len(value)))


def shifted(value: Expression, places: int) -> Expression:
    """`value << places` with an explicit width, which Verilog's shift does not have."""
    return Cat(C(0, places), value) if places else value


def any_of(terms: Iterable[Expression]) -> Expression:
    return _tree(list(terms), "__or__")


def xor_of(terms: Iterable[Expression]) -> Expression:
    return _tree(list(terms), "__xor__")


def _tree(terms: list[Expression], method: str) -> Expression:
    if len(terms) <= 1:
        return terms[0] if terms else C(0, 1)
    half = len(terms) // 2
    return getattr(_tree(terms[:half], method), method)(_tree(terms[half:], method))


def delayed(module: Module, pulse: Expression, cycles: int, name: str) -> list[Expression]:
    """Entry i is `pulse`, i cycles later."""
    taps = [pulse]
    for cycle in range(1, cycles + 1):
        taps.append(Signal(name=f"{name}{cycle}"))
        module.sync += taps[-1].eq(taps[-2])
    return taps


class Countdown(Module):
    """`active` is high for `cycles` cycles from the one after `start`, and `last` in the last of them."""

    def __init__(self, start: Expression, cycles: int, label: str = "steps") -> None:
        self.label = label
        self.active, self.last = Signal(name="active"), Signal(name="last")
        left = Signal(max=max(cycles + 1, 3), name="left")
        self.sync += If(start, left.eq(cycles), self.active.eq(1), self.last.eq(cycles == 1)).Elif(
            self.active, left.eq(left - 1), self.active.eq(~self.last), self.last.eq(left == 2)
        )


def countdown(module: Module, start: Expression, cycles: int, label: str = "steps") -> Countdown:
    counter = Countdown(start, cycles, label)
    module.submodules += counter
    return counter


def signed_sum(module: Module, bits: int, a: Expression, b: Expression, subtracts: Expression) -> Expression:
    """a + b or a - b in two's complement of `bits` bits, on one carry chain."""
    a, b = wire(module, bits, "augend", a), wire(module, bits, "addend", b)
    b = wire(module, bits, "signed_addend", Mux(subtracts, ~b, b))
    return wire(module, bits + 1, "chain", Cat(subtracts, a) + Cat(subtracts, b))[1:]


class DigitCounter(Module):
    """Finds the fewest digits of `size` bits, and at least `least`, that hold `bits` bits.

    It counts up from `start`, a cycle a digit. `spare` is the number of bits left over.
    """

    def __init__(self, start: Expression, bits: Expression, size: int, least: int, max_bits: int) -> None:
        most = max(least, -(-max_bits // size))
        self.digits = Signal(max=most + 1, reset=least, name="digits")
        self.spare = Signal(max=max(2, least * size), name="spare")
        self.busy = Signal(name="counting")

        held = Signal(max=most * size + 1, name="held")
        self.sync += (
            If(start, self.busy.eq(1), self.digits.eq(least), held.eq(least * size))
            .Elif(
                self.busy & (held < bits) & (self.digits != most),
                self.digits.eq(self.digits + 1),
                held.eq(held + size),
            )
            .Elif(self.busy, self.busy.eq(0), self.spare.eq(held - bits))
        )
