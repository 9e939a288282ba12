"""Tries each behaviour of block RAM and DSPs that the models in pins/ assume, at the SoC's clock.

The RAMs are plain memories, which the flow maps as it does the SoC's. A check sweeps its RAM once in a lap, and
repeats four laps for ever.
"""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from migen import C, Cat, ClockSignal, If, Instance, Memory, Module, Mux, Replicate, Signal
from migen.fhdl.specials import READ_FIRST, WRITE_FIRST

from litecurve_gateware.logic import Expression, delayed, register, wire, xor_of

from ...targets.families.family import Family

TIME_BITS = 16  # for four laps of the deepest RAM
ROM_WIDTH, ROM_DEPTH = 16, 1024
_PRODUCTS = 1024
_TAPS = (31, 21, 1, 0)  # of a shift register with the longest period


class _Cells(NamedTuple):
    block_bits: int  # without any ninth bits
    widths: tuple[int, ...]
    separate_width: int  # the narrowest at which a write disturbs no read of its neighbour
    multiplier_bits: int


_CELLS = {
    "ecp5": _Cells(16384, (1, 2, 4, 9, 18, 36), 1, 18),
    "gowin": _Cells(16384, (1, 2, 4, 9, 18, 36), 1, 32),
    "ice40": _Cells(4096, (2, 4, 8, 16), 16, 16),
}


def _pattern(address: Sequence[Any], width: int) -> list[Any]:
    """A word's bits, from those of its address, as numbers or as signals. Every address bit changes the word."""
    n = len(address)
    pairs = (address[i % n] ^ address[(i + 1 + i // n) % n] for i in range(width - 1))
    return [xor_of(address), *pairs]


def rom_words() -> list[int]:
    addresses = (
        [address >> i & 1 for i in range(ROM_DEPTH.bit_length() - 1)] for address in range(ROM_DEPTH)
    )
    return [sum(bit << i for i, bit in enumerate(_pattern(bits, ROM_WIDTH))) for bits in addresses]


class Check(Module):
    """`wrong` rises at the first wrong result, and stays high."""

    def __init__(self, label: str, behaviour: str, cause: str) -> None:
        self.label, self.behaviour, self.cause = label, behaviour, cause
        self.wrong = Signal(name="wrong")


class _Sweep(Check):
    def __init__(self, label: str, time: Signal, width: int, depth: int, behaviour: str, cause: str) -> None:
        super().__init__(label, behaviour, cause)
        bits = depth.bit_length() - 1
        self.width, self.depth = width, depth
        self.address, self.lap = time[:bits], time[bits : bits + 2]

    def word(self, address: Expression, inverted: Expression = 0) -> Signal:
        bits = _pattern([address[i] for i in range(len(address))], self.width)
        return wire(self, self.width, "word", Cat(*bits) ^ Replicate(inverted, self.width))

    def port(self, memory: Memory, mode: int = READ_FIRST, **options: Any) -> Any:
        port = memory.get_port(mode=mode, **options)
        self.specials += memory, port
        return port

    def ram(self, lane_bits: int = 0) -> tuple[Any, Any]:
        """Its writer, which follows the sweep, and its reader."""
        memory = Memory(self.width, self.depth, name=f"{self.label}_ram")
        writer = self.port(memory, write_capable=True, we_granularity=lane_bits)
        self.comb += writer.adr.eq(self.address)
        return writer, self.port(memory, has_re=True)

    def filled_ram(self, read_address: Expression, reads: Expression = 1) -> Signal:
        """Written in lap 0, and inverted in lap 2. It returns what is read in the laps between."""
        writer, reader = self.ram()
        self.comb += writer.we.eq(~self.lap[0]), writer.dat_w.eq(self.word(self.address, self.lap[1]))
        self.comb += reader.adr.eq(read_address), reader.re.eq(self.lap[0] & reads)
        return reader.dat_r

    def expect(self, found: Expression, wanted: Expression, when: Expression, latency: int = 1) -> None:
        for _ in range(latency):
            self.sync += (late := register(self.width, "wanted")).eq(wanted)
            wanted = late
        differences, counts = register(self.width, "differences"), delayed(self, when, latency + 1, "counts")
        self.sync += differences.eq(found ^ wanted), If(counts[-1] & (differences != 0), self.wrong.eq(1))


class Contents(_Sweep):
    """Its `rom` is filled after routing, as the firmware's and the microcode's are."""

    def __init__(self, time: Signal) -> None:
        cause = "the tools put a ROM's words in the wrong places of the bitstream"
        super().__init__("contents", time, ROM_WIDTH, ROM_DEPTH, "block RAM starts with its contents", cause)
        self.rom = Memory(ROM_WIDTH, ROM_DEPTH)
        reader = self.port(self.rom)
        self.comb += reader.adr.eq(self.address)
        self.expect(reader.dat_r, self.word(self.address), when=1)


def _stores(time: Signal, width: int, depth: int) -> Check:
    cause = "the tools wire or set up a RAM of this width wrongly, or the chip's power is weak"
    check = _Sweep(f"stores_{width}", time, width, depth, f"block RAM stores {width}-bit words", cause)
    backwards = wire(check, len(check.address), "backwards", ~check.address)  # or Yosys would use one port
    check.expect(check.filled_ram(backwards), check.word(backwards, check.lap[1]), check.lap[0])
    return check


def _holds(time: Signal) -> Check:
    """A ROM too, which is another kind of cell on a Gowin. Every fourth address is read."""
    cause = "the RAM's enables, CE and OCE, do not act as modelled"
    check = _Sweep("holds", time, ROM_WIDTH, ROM_DEPTH, "block RAM keeps its output between reads", cause)
    reads, last_read = check.address[:2] == 0, Cat(C(0, 2), check.address[2:])
    check.expect(
        check.filled_ram(check.address ^ 4, reads), check.word(last_read ^ 4, check.lap[1]), check.lap[0]
    )
    reader = check.port(Memory(ROM_WIDTH, ROM_DEPTH, rom_words(), name="holds_rom"), has_re=True)
    check.comb += reader.adr.eq(check.address), reader.re.eq(reads)
    check.expect(reader.dat_r, check.word(last_read), when=1)
    return check


def _write_lanes(check: _Sweep, enables: Signal, data: Signal, found: Signal) -> None:
    """Lap 0 writes whole words, lap 1 inverts the lanes that the address's low bits name, and the others read."""
    lanes, lap = check.address[: len(enables)], check.lap
    check.comb += enables.eq(Mux(lap[1], 0, Mux(lap[0], lanes, 2 ** len(enables) - 1)))
    check.comb += data.eq(check.word(check.address, lap[0]))
    inverted = Cat(*(Replicate(lanes[i], check.width // len(enables)) for i in range(len(enables))))
    check.expect(found, check.word(check.address) ^ inverted, lap[1])


def _bytes(time: Signal) -> Check:
    check = _Sweep(
        "bytes", time, 32, 256, "block RAM writes single bytes", "the byte enables do not act as modelled"
    )
    writer, reader = check.ram(lane_bits=8)
    check.comb += reader.adr.eq(check.address), reader.re.eq(check.lap[1])
    _write_lanes(check, writer.we, writer.dat_w, reader.dat_r)
    return check


def _beside_a_write(time: Signal, width: int, depth: int) -> Check:
    """The neighbour of an odd address was written in the cycle before, and that of an even one a lap before."""
    cause = "a write disturbs the other port for longer, or further, than modelled"
    check = _Sweep("beside", time, width, depth, "block RAM reads beside a write, and just after one", cause)
    (writer, reader), address, lap = check.ram(), check.address, check.lap
    check.comb += writer.we.eq(1), writer.dat_w.eq(check.word(address, lap[0]))
    check.comb += reader.adr.eq(address ^ 1), reader.re.eq(1)
    check.expect(reader.dat_r, check.word(address ^ 1, lap[0] == address[0]), lap != 0)
    return check


def _write_through(time: Signal, depth: int) -> Check:
    cause = "the RAM's write mode does not act as modelled"
    check = _Sweep("through", time, 4, depth, "block RAM shows the word that its one port writes", cause)
    port = check.port(Memory(4, depth, name="through_ram"), WRITE_FIRST, write_capable=True)
    word = check.word(check.address, check.lap[1])
    check.comb += port.adr.eq(check.address), port.we.eq(~check.lap[0]), port.dat_w.eq(word)
    check.expect(port.dat_r, word, when=1)
    return check


def _output_register(time: Signal) -> Check:
    cause = "the RAM's output register does not act as modelled; only `kummer` uses it"
    check = _Sweep("registered", time, 36, 512, "block RAM's output register adds a cycle", cause)
    check.sync += (held := register(36, "held")).eq(check.filled_ram(check.address ^ 1))
    check.expect(held, check.word(check.address ^ 1, check.lap[1]), check.lap[0], latency=2)
    return check


def _large_ram(time: Signal) -> Check:
    cause = "the large RAM, which holds the firmware, does not act as modelled"
    check = _Sweep("nibbles", time, 16, 16384, "the large RAM writes single nibbles", cause)
    enables, data, found = Signal(4, name="enables"), Signal(16, name="data"), Signal(16, name="found")
    awake = {"i_STANDBY": 0, "i_SLEEP": 0, "i_POWEROFF": 1, "i_CHIPSELECT": 1, "i_CLOCK": ClockSignal()}
    pins = {"i_ADDRESS": check.address, "i_DATAIN": data, "i_MASKWREN": enables, "i_WREN": ~check.lap[1]}
    check.specials += Instance("SB_SPRAM256KA", name="nibbles_ram", o_DATAOUT=found, **awake, **pins)
    _write_lanes(check, enables, data, found)
    return check


def _products(time: Signal, bits: int, is_signed: bool) -> Check:
    """The operands are the halves of a shift register. The products are folded into one word, as Python does too."""
    kind = "signed" if is_signed else "unsigned"
    cause = "the tools set the multiplier up wrongly, or it is slower than they assume"
    check = Check(kind, f"a DSP multiplies {kind} {bits}-bit numbers", cause)
    seed = random.Random(kind).getrandbits(2 * bits)
    state, folded = Signal(2 * bits, reset=seed, name="state"), Signal(2 * bits, name="folded")
    a, b = (Signal((bits, is_signed), name=name, reset_less=True) for name in "ab")
    product = register(2 * bits, "serial_unit_product")  # only under this name does every flow give it a DSP
    is_over = Signal(name="is_over")
    takes = delayed(check, ~is_over, 2, "takes")[-1]
    check.sync += [
        state.eq(Cat(xor_of(state[tap] for tap in _TAPS), state)),
        Cat(a, b).eq(state),
        product.eq(a * b),
        If(time == _PRODUCTS - 1, is_over.eq(1)),
        If(takes, folded.eq(Cat(folded[-1], folded[:-1]) ^ product)),
        check.wrong.eq(folded != _folded_products(seed, bits, is_signed)),
    ]
    return check


def _folded_products(state: int, bits: int, is_signed: bool) -> int:
    folded, modulus = 0, 4**bits
    for _ in range(_PRODUCTS):
        a, b = (half - (is_signed & half >> bits - 1) * 2**bits for half in divmod(state, 2**bits))
        folded = sum(divmod(2 * folded, modulus)) ^ a * b % modulus
        state = (2 * state + sum(state >> tap for tap in _TAPS) % 2) % modulus
    return folded


def checks_after_contents(family: Family, time: Signal) -> Iterator[Check]:
    cells = _CELLS[family.name]

    def depth(width: int) -> int:
        return cells.block_bits >> width.bit_length() - 1

    yield from (_stores(time, width, depth(width)) for width in cells.widths)
    yield from (_holds(time), _bytes(time))
    yield _beside_a_write(time, cells.separate_width, depth(cells.separate_width))
    yield _large_ram(time) if family.name == "ice40" else _write_through(time, depth(4))
    if family.name == "ecp5":
        yield from (_output_register(time), _products(time, cells.multiplier_bits, is_signed=True))
    yield _products(time, cells.multiplier_bits, is_signed=False)
