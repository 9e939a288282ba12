"""The least that a replay needs of a design."""

from litex.soc.interconnect import wishbone
from migen import If, Module, Signal


class Shell(Module):
    """A write of n makes it busy for n cycles. A read gives `readable`."""

    def __init__(self):
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.busy, self.left, self.readable = Signal(), Signal(8), Signal(32)
        self.comb += [self.busy.eq(self.left != 0), bus.dat_r.eq(self.readable)]
        self.sync += [
            bus.ack.eq(bus.cyc & bus.stb & ~bus.ack),
            If(bus.ack & bus.we, self.left.eq(bus.dat_w)).Elif(self.busy, self.left.eq(self.left - 1)),
        ]
