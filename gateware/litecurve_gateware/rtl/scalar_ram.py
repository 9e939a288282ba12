"""The scalar's store. The bus writes it, and only the `digit` register ever reads it."""

from migen import Cat, If, Memory, Module, Mux, Signal
from migen.fhdl.specials import READ_FIRST, WRITE_FIRST

from ..isa import DIGIT_BITS, IMMEDIATE_BITS
from ..logic import register, wire


class ScalarRam(Module):
    """`words` words of 32 bits, read a bit a cycle as the cursor moves on. Fetching n bits takes n + 1 cycles.

    If its output `is_registered`, it can be a block RAM, and its path is shorter.
    """

    def __init__(self, words: int, is_registered: bool) -> None:
        self.words = words
        self.write = Signal(name="write")
        self.write_address = Signal(max=words, name="write_address")
        self.write_data = Signal(32, name="write_data")

        self.seek = Signal(name="seek")
        self.fetch = Signal(name="fetch")
        self.amount = Signal(IMMEDIATE_BITS, name="amount")  # the position to seek, or the bits to fetch
        self.begins_striding = Signal(
            name="begins_striding"
        )  # with `seek`: move up by `stride`, not down by 1
        self.stride = Signal(IMMEDIATE_BITS, name="stride")
        self.clear = Signal(name="clear")
        self.busy = Signal(name="fetching")
        self.digit = Signal(DIGIT_BITS, name="digit")

        memory = Memory(32, words, name="scalar_ram")
        writer, reader = (
            memory.get_port(write_capable=True, async_read=True),
            memory.get_port(async_read=not is_registered, mode=READ_FIRST if is_registered else WRITE_FIRST),
        )
        self.specials += memory, writer, reader
        self.memory = memory
        cursor = Signal(max=32 * words, name="cursor")
        self.comb += [
            writer.we.eq(self.write),
            writer.adr.eq(self.write_address),
            writer.dat_w.eq(self.write_data),
            reader.adr.eq(cursor[5:]),
        ]

        left = Signal(max=DIGIT_BITS + 1, name="bits_left")
        reading = wire(self, 1, "reading", left != 0)
        bit, has_bit = register(1, "bit"), Signal(name="has_bit")
        if is_registered:
            # The RAM's own register takes the place of the one in `bit`.
            place = register(5, "place")
            self.comb += bit.eq(reader.dat_r >> place)
            reads = place.eq(cursor)
        else:
            reads = bit.eq(reading & (reader.dat_r >> cursor[:5]))
        strides = Signal(name="strides")
        step = wire(self, len(cursor), "step", Mux(strides, self.stride, 32 * words - 1))
        self.sync += [
            If(self.seek, cursor.eq(self.amount), strides.eq(self.begins_striding)).Elif(
                reading, cursor.eq(cursor + step)
            ),
            If(self.fetch, left.eq(self.amount)).Elif(reading, left.eq(left - 1)),
            reads,
            has_bit.eq(reading),
            self.busy.eq(self.fetch | reading),
            If(self.clear, self.digit.eq(0)).Elif(has_bit, self.digit.eq(Cat(bit, self.digit))),
        ]
