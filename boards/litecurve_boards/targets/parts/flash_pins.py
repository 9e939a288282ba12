"""The way to the flash that the FPGA starts from."""

from typing import Any

from migen import Instance


def connect_flash(master: Any, pads: Any) -> None:
    """`master` is a module with the bus's four signals. On an ECP5, only the cell USRMCLK reaches the clock's pin."""
    master.comb += pads.cs_n.eq(master.cs_n), pads.mosi.eq(master.mosi), master.miso.eq(pads.miso)
    if hasattr(pads, "clk"):
        master.comb += pads.clk.eq(master.clk)
    else:
        master.specials += Instance("USRMCLK", i_USRMCLKI=master.clk, i_USRMCLKTS=0)
