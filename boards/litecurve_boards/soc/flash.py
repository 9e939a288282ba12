"""The SPI controller through which the firmware reaches the key store."""

from typing import NamedTuple

from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSR, CSRStorage
from migen import Cat, If, Signal

from ..common.store_image import USUAL_OFFSET


class StorePlace(NamedTuple):
    """Where the store begins in the flash.

    With `lifts_protection`, the firmware suspends the chip's write protection while it writes.
    """

    offset: int = USUAL_OFFSET
    lifts_protection: bool = False


class FlashController(LiteXModule):
    """Exchanges one byte at a time in SPI mode 0, high bit first. A bit takes four cycles:

        phase   0 1 2 3 0 1 2 3
        clk     ____/---\\___/---
        mosi    < bit 7 X bit 6 >
        miso            ^ is taken here, as the clock falls

    So a bit has a whole period for the way from `clk` through the chip to `miso`, which no tool times.
    """

    def __init__(self, place: StorePlace) -> None:
        self.place = place
        self._deselected = CSRStorage(reset=1, name="deselected", description="The level of chip select.")
        self._data = CSR(9, name="data")  # a write starts an exchange; a read has bit 8 set until it ends
        self.miso = Signal(name="miso")

        # It counts from 32 up to 64, which is 0.
        time, shifter = Signal(6, name="time"), Signal(8, name="shifter")
        phase, is_busy = time[:2], time[5]
        self.cs_n, self.clk, self.mosi = self._deselected.storage, phase[1], shifter[7]
        self.comb += self._data.w.eq(Cat(shifter, is_busy))
        self.sync += [
            If(is_busy, time.eq(time + 1)),
            If(phase == 3, shifter.eq(Cat(self.miso, shifter))),
            If(self._data.re, is_busy.eq(1), shifter.eq(self._data.r)),
        ]
