"""The UART as the firmware sees it: two queues, and the choice between two rates."""

from typing import NamedTuple

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSR, CSRStatus
from migen import Cat, If, Memory, Mux, Signal
from migen.fhdl.specials import READ_FIRST


class Rates(NamedTuple):
    """In baud. A UART that has only one rate has a `high` of 0."""

    boot: int
    high: int = 0


class Phy(LiteXModule):
    """What moves a UART's bytes."""

    def __init__(self, rates: Rates) -> None:
        self.rates = rates
        self.source, self.sink = stream.Endpoint([("data", 8)]), stream.Endpoint([("data", 8)])
        self.is_high = Signal(name="rate_is_high")
        self.is_sending = Signal(name="is_sending")
        self.misframed = Signal(name="misframed")  # for one cycle, after a stop bit that was low


class _Queue(LiteXModule):
    """Bytes in a RAM. Each is overwritten once it has been taken, as it may be part of a key.

    A byte takes three cycles to leave. The RAM is never read while it is written, which spares a bypass.
    """

    def __init__(self, depth: int, name: str) -> None:
        self.sink, self.source = sink, source = stream.Endpoint([("data", 8)]), stream.Endpoint([("data", 8)])
        self.is_empty = Signal(name=f"{name}_is_empty")

        memory = Memory(8, depth, name=name)
        writer = memory.get_port(write_capable=True, async_read=True)
        reader = memory.get_port(has_re=True, mode=READ_FIRST)
        self.specials += memory, writer, reader

        # The top bits count laps, and so tell a full queue from an empty one.
        first, end = (Signal(max=2 * depth, name=f"{name}_{part}") for part in ("first", "end"))
        is_spent = Signal(name=f"{name}_is_spent")
        meet, adds, takes = first[:-1] == end[:-1], sink.valid & sink.ready, source.valid & source.ready
        self.comb += [
            self.is_empty.eq(meet & (first[-1] == end[-1])),
            sink.ready.eq(~meet | (first[-1] == end[-1])),
            writer.we.eq(adds | is_spent),
            writer.adr.eq(Mux(adds, end, first)),
            writer.dat_w.eq(Mux(adds, sink.data, 0)),
            reader.re.eq(~writer.we),
            reader.adr.eq(first),
            source.data.eq(reader.dat_r),
        ]
        self.sync += [
            If(adds, end.eq(end + 1)).Elif(is_spent, first.eq(first + 1), is_spent.eq(0)),
            If(reader.re, source.valid.eq(~self.is_empty)),
            If(takes, source.valid.eq(0), is_spent.eq(1)),
        ]


class Uart(LiteXModule):
    """Its queues hold a whole request and the end of a reply, so the CPU can work while those are on the line.

    Only the firmware raises the rate. A framing error lowers it at once, whatever the firmware is doing.
    """

    def __init__(self, phy: Phy, receive_queue_bytes: int, send_queue_bytes: int) -> None:
        self._rxtx = CSR(9, name="rxtx")  # a write sends a byte; a read takes one, or has bit 8 set
        self._txfull = CSRStatus(name="txfull", description="A byte written now would be lost.")
        self._txempty = CSRStatus(name="txempty", description="The last stop bit has left.")
        self._rxempty = CSRStatus(name="rxempty", description="No byte waits to be read.")
        self._high = CSR(name="high")  # 1 at the high rate, and 0 at the boot rate

        self.received = received = _Queue(receive_queue_bytes, "received")
        self.unsent = unsent = _Queue(send_queue_bytes, "unsent")
        self.has_byte = received.source.valid
        self.comb += [
            phy.source.connect(received.sink),
            received.source.ready.eq(self._rxtx.we),
            self._rxtx.w.eq(Cat(received.source.data, ~self.has_byte)),
            self._rxempty.status.eq(~self.has_byte),
            unsent.sink.valid.eq(self._rxtx.re),
            unsent.sink.data.eq(self._rxtx.r),
            unsent.source.connect(phy.sink),
            self._high.w.eq(phy.is_high),
        ]
        self.sync += [
            self._txfull.status.eq(~unsent.sink.ready),
            self._txempty.status.eq(unsent.is_empty & ~phy.is_sending),
            If(self._high.re, phy.is_high.eq(self._high.r)),
            If(phy.misframed, phy.is_high.eq(0)),
        ]
