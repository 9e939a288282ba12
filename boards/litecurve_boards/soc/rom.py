"""The firmware's ROM in block RAM, for a CPU that has an instruction cache."""

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Cat, Memory, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from litecurve_gateware.logic import register, wire

_LINE_BITS = 3  # a line of the cache has eight words


class Rom(LiteXModule):
    """The CPU's `fetch` bus leads straight here, so filling the cache never waits for the main bus.

    That also keeps the block RAM's slow output out of the main bus's multiplexer, where it would set the clock:
    a constant goes to `bus` through a register. It takes the one read port for a cycle, even during a burst.
    """

    def __init__(self, size: int, fetch: wishbone.Interface) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.mem = Memory(32, size // 4, name="mem")
        port = self.mem.get_port(mode=READ_FIRST)
        self.specials += port
        self.autocsr_exclude = {"mem"}

        has_loaded, constant = Signal(name="has_loaded"), register(32, "constant")
        loads = wire(self, 1, "loads", bus.cyc & bus.stb & ~has_loaded & ~bus.ack)
        in_line = wire(self, _LINE_BITS, "word_in_line", fetch.adr[:_LINE_BITS] + fetch.ack)
        ends = fetch.ack & (fetch.cti != wishbone.CTI_BURST_INCREMENTING)
        self.comb += [
            port.adr.eq(Mux(loads, bus.adr, Cat(in_line, fetch.adr[_LINE_BITS:]))),
            fetch.dat_r.eq(port.dat_r),
            bus.dat_r.eq(constant),
        ]
        self.sync += [
            fetch.ack.eq(fetch.cyc & fetch.stb & ~loads & ~ends),
            has_loaded.eq(loads),
            constant.eq(port.dat_r),
            bus.ack.eq(has_loaded),
        ]
