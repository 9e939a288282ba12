"""The firmware's ROM on an iCE40 UltraPlus, whose large RAMs a bitstream cannot fill, and its RAM beside it."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import C, Cat, ClockSignal, If, Instance, Mux, Signal

from litecurve_gateware.logic import wire

from ...soc.flash import FlashController

_WAKE = 0xAB000000  # the flash may have been left asleep
_READ = 0x03000000
_WAKING_SLOTS = 16
_QUARTER_BITS = 12  # of a word's address in a quarter of the memory, which is 16 KiB


class FlashRom(LiteXModule):
    """After each reset it copies `size` bytes from `offset` in an SPI flash. Until then the bus waits.

    Time passes in slots of 32 SPI bits, and a bit takes four cycles. The first slot wakes the flash, the 16th
    gives the read command, and each later one brings a word. Nothing else can write those words.

    The ROM takes up to three quarters of 64 KiB, and `ram_bus` reaches the last. That leaves two of the four large
    RAMs to the core. After the copy, the pins belong to the key store's `controller`, if there is one.
    """

    def __init__(self, pads: Any, offset: int, size: int, controller: FlashController | None = None) -> None:
        self.offset = offset
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.ram_bus = ram = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        quarters = -(-size >> 2 + _QUARTER_BITS)
        assert quarters <= 3

        # The slot counts up from -16, so its top bit is set before the words.
        time_bits = 7 + _QUARTER_BITS + 3
        time = Signal(time_bits, reset=(1 << time_bits) - (_WAKING_SLOTS << 7), name="boot_time")
        phase, bit, slot = time[:2], time[2:7], time[7:]
        loaded = wire(self, 1, "loaded", slot[_QUARTER_BITS:] == quarters)
        copying = wire(self, 1, "copying", ~slot[-1] & ~loaded)
        wakes, commands = (slot[-1] & (slot[:4] == number) for number in (0, _WAKING_SLOTS - 1))
        selected = wire(self, 1, "flash_selected", wakes | commands | copying)
        sent = wire(self, 32, "flash_command", Mux(wakes, C(_WAKE, 32), C(_READ | offset, 32)))

        nibble = Signal(4, name="flash_nibble")
        pads.cs_n.reset = 1
        self.sync += [
            If(~loaded, time.eq(time + 1)),
            pads.cs_n.eq(~selected),
            pads.clk.eq(selected & phase[1]),
            pads.mosi.eq(sent >> wire(self, 5, "flash_bit", ~bit)),
            If(phase == 2, nibble.eq(Cat(pads.miso, nibble))),
            *(each.ack.eq(each.cyc & each.stb & ~each.ack & loaded) for each in (bus, ram)),
        ]

        if controller:
            self.comb += controller.miso.eq(pads.miso)
            handed_over = (getattr(pads, pin).eq(getattr(controller, pin)) for pin in ("cs_n", "clk", "mosi"))
            self.sync += If(loaded, *handed_over)

        # A byte comes high nibble first.
        arrived = Cat(*(bit[2:] == position ^ 1 for position in range(8)))
        mask = wire(self, 8, "nibble_mask", Mux(loaded, Cat(*(ram.sel[i // 2] for i in range(8))), arrived))
        # The two buses are branches of one, so they have the same address.
        asked = bus.adr[:14] | Cat(C(0, _QUARTER_BITS), ram.cyc, ram.cyc)
        address = wire(self, 14, "address", Mux(loaded, asked, slot[:14]))
        data = wire(self, 32, "data", Mux(loaded, ram.dat_w, Cat(*[nibble] * 8)))
        writes = wire(self, 1, "writes", Mux(loaded, ram.cyc & ram.stb & ram.we, copying & (time[:4] == 15)))
        self.comb += ram.dat_r.eq(bus.dat_r)
        self.specials += [
            Instance(
                "SB_SPRAM256KA",
                i_CLOCK=ClockSignal(),
                i_STANDBY=0,
                i_SLEEP=0,
                i_POWEROFF=1,
                i_CHIPSELECT=1,
                i_ADDRESS=address,
                i_DATAIN=data[16 * half : 16 * half + 16],
                i_MASKWREN=mask[4 * half : 4 * half + 4],
                i_WREN=writes,
                o_DATAOUT=bus.dat_r[16 * half : 16 * half + 16],
            )
            for half in range(2)
        ]
