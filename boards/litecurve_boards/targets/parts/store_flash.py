"""Gives the key store the flash that the FPGA starts from."""

from typing import Any

from migen import Instance

from ...soc.flash import FlashController, StorePlace


def store_flash(pads: Any, place: StorePlace) -> FlashController:
    """`pads` has no `clk` on an ECP5, where only the cell USRMCLK reaches that pin."""
    flash = FlashController(place)
    flash.comb += pads.cs_n.eq(flash.cs_n), pads.mosi.eq(flash.mosi), flash.miso.eq(pads.miso)
    flash.comb += [getattr(pads, name).eq(1) for name in ("wp", "hold") if hasattr(pads, name)]
    if hasattr(pads, "clk"):
        flash.comb += pads.clk.eq(flash.clk)
    else:
        flash.specials += Instance("USRMCLK", i_USRMCLKI=flash.clk, i_USRMCLKTS=0)
    return flash
