"""The 80 rounds of SHA-512 (FIPS 180-4), as a Wishbone slave of its own beside the core.

The CPU pads the message, keeps the state between blocks, and adds the rounds' result to it. So any number of hashes
can share the unit, and it holds nothing between two blocks.

All its storage is one chain of 32-bit registers, which needs no multiplexer to be loaded, turned or read:

    bus --> the schedule, 32 halves --> a, b, c, d --> e, f, g, h --> bus

A round works on the low halves of its words and then on the high ones, for two cycles each: one for the first sums,
and one for the last sums and the shift. So a block takes 320 cycles, whatever it holds.
"""

import enum
import itertools
from collections.abc import Sequence
from decimal import Context, Decimal

from litex.soc.interconnect import wishbone
from migen import Cat, If, Memory, Module, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from ..logic import Expression, gate, register, wire, xor_of

ROUNDS = 80
_BLOCK_WORDS, _STATE_WORDS = 16, 8


class Register(enum.IntEnum):
    """In words. Each 64-bit word passes low half first. While the rounds run, the unit holds back its answer."""

    DATA = (
        0  # takes h to a, and then the block. After the rounds it gives h to a, which leaves the unit wiped.
    )
    START = 1


def round_constants() -> list[int]:
    """The fractions of the cube roots of the first primes."""
    primes = (n for n in itertools.count(2) if all(n % divisor for divisor in range(2, n)))
    exact = Context(prec=40)
    roots = (exact.power(Decimal(prime), exact.divide(1, 3)) for prime in itertools.islice(primes, ROUNDS))
    return [int(exact.multiply(root, 1 << 64)) % (1 << 64) for root in roots]


class Sha512Unit(Module):
    def __init__(self) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")

        # Newest first. In either phase, the half that is due of word i lies at index 2i + 1.
        self.schedule = w = [register(32, "schedule") for _ in range(2 * _BLOCK_WORDS)]
        self.state = s = [register(32, "state") for _ in range(2 * _STATE_WORDS)]

        # `half` counts from 1, as it addresses the constants ahead of their use.
        half = Signal(max=2 * ROUNDS + 1, name="half")
        running, expands, writes = Signal(name="running"), Signal(name="expands"), Signal(name="writes")
        self._shifts, self._is_low = Signal(name="shifts"), half[0]
        accepts = wire(self, 1, "accepts", bus.cyc & bus.stb & ~bus.ack & ~running)
        starts = bus.ack & ~self._shifts & writes
        self.comb += bus.dat_r.eq(s[-1])
        self.sync += [
            bus.ack.eq(accepts),
            writes.eq(accepts & bus.we),
            self._shifts.eq(Mux(running, ~self._shifts, accepts & (bus.adr[0] == Register.DATA.value))),
            If(starts, running.eq(1), expands.eq(1), half.eq(1)).Elif(
                running & self._shifts,
                half.eq(half + 1),
                If(half == 2 * (ROUNDS - _BLOCK_WORDS), expands.eq(0)),  # zeros follow the last word
                If(half == 2 * ROUNDS, running.eq(0), half.eq(0)),
            ),
        ]

        a, b, c, d, e, f, g, h = s[1::2]
        first = self._sum(
            self._ahead(self._sum(self._constant(half), w[-1]), h),
            self._ahead(self._mixed(s, 4, (14, 18, 41)), e & f | ~e & g),
        )
        second = self._ahead(self._mixed(s, 0, (28, 34, 39)), a & b | c & (a | b))
        word = self._sum(
            self._ahead(self._mixed(w, 14, (1, 8), shift=7), self._mixed(w, 1, (19, 61), shift=6)),
            self._ahead(w[-1], w[13]),
        )
        coming_w = [gate(expands, word) | gate(writes, bus.dat_w), *w[:-1]]
        coming_s = [Mux(running, self._sum(first, second), w[-1]), *s[:-1]]
        coming_s[8] = Mux(running, self._sum(first, d), d)
        self.sync += If(self._shifts, Cat(*w, *s).eq(Cat(*coming_w, *coming_s)))

    def _constant(self, half: Signal) -> Signal:
        halves = [constant >> shift & 0xFFFFFFFF for constant in round_constants() for shift in (0, 32)]
        memory = Memory(32, 1 << len(half), init=halves, name="round_constants")
        port, constant = memory.get_port(mode=READ_FIRST), register(32, "round_constant")
        self.specials += memory, port
        self.comb += port.adr.eq(half)
        self.sync += constant.eq(port.dat_r)
        return constant

    def _sum(self, x: Expression, y: Expression) -> Expression:
        """Half of a sum. The low half leaves its carry for the high one."""
        carry, x, y = Signal(name="carry"), wire(self, 32, "augend", x), wire(self, 32, "addend", y)
        total = wire(self, 34, "total", Cat(carry, x) + Cat(carry, y), keep=True)
        self.sync += If(self._shifts, carry.eq(total[-1] & self._is_low))
        return total[1:-1]

    def _ahead(self, x: Expression, y: Expression) -> Signal:
        """The same, found in the cycle before the shift."""
        total = register(32, "early_sum")
        self.sync += total.eq(self._sum(x, y))
        return total

    def _mixed(
        self, chain: Sequence[Signal], index: int, rotations: Sequence[int], shift: int = 0
    ) -> Expression:
        """Half of the XOR of a word's rotations and its shift, all to the right."""
        before, due, after = chain[2 * index : 2 * index + 3]
        other = wire(self, 32, "other_half", Mux(self._is_low, before, after))
        doubled = wire(self, 96, "doubled", Cat(due, other, due))
        terms = [doubled[places : places + 32] for places in rotations]
        return xor_of(terms + ([Cat(due[shift:], gate(self._is_low, other[:shift]))] if shift else []))
