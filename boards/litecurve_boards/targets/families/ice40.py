"""Lattice's iCE40 UltraPlus."""

from typing import Any

from litex.soc.cores.clock import iCE40PLL
from migen import C, Instance, Signal

from litecurve_gateware.logic import Expression
from litecurve_gateware.profile import Profile

from ...flows.ice40 import Ice40
from ..board import Chip
from ..parts.reset_timer import ResetTimer
from ..pins import Pins
from .family import Clocking, Family

_PLL_PAD = "35"  # a crystal on this pin reaches the PLL directly, and the logic only through the PLL's cell
_LEAST_DETECTOR_MHZ = 10
_ON_PAD = "SB_PLL40_PAD"


class Ice40Clocking(Clocking):
    crystals_mhz = _LEAST_DETECTOR_MHZ, 132
    clocks_mhz = range(18, 25)  # from the PLL's slowest to the CPU's fastest

    def __init__(self, pins: Pins, profile: Profile) -> None:
        super().__init__(pins, profile)
        self.running = self.pll.locked
        # Block RAM reads as zero for some microseconds after configuration.
        self.timer = ResetTimer(self.cd_sys.clk, self.running & ~pins.button, bits=10)
        self.comb += self.cd_sys.rst.eq(self.timer.waiting)

    @staticmethod
    def make_pll(pins: Pins) -> iCE40PLL:
        pll = iCE40PLL(_ON_PAD if pins.crystal_pin == _PLL_PAD else "SB_PLL40_CORE")
        pll.divr_range = 0, int(pins.crystal_mhz // _LEAST_DETECTOR_MHZ)
        return pll

    @staticmethod
    def output_hz(config: dict[str, Any], number: int) -> float:
        return float(config["clkout_freq"])

    def crystal_clock(self) -> Signal:
        """LiteX lacks the PLL's cell that also hands on its input."""
        if self.pll.primitive != _ON_PAD:
            return super().crystal_clock()
        self.pll.finalize()
        (cell,) = self.pll._fragment.specials
        (output,) = (item for item in cell.items if item.name == "PLLOUTGLOBAL")
        cell.of, output.name = "SB_PLL40_2_PAD", "PLLOUTGLOBALB"
        cell.items.append(Instance.Output("PLLOUTGLOBALA", crystal := Signal(name="crystal")))
        return crystal


def _lut(name: str, table: C, a: Signal, b: Expression, out: Signal) -> Instance:
    return Instance(
        "SB_LUT4", name=name, p_LUT_INIT=table, i_I0=a, i_I1=b, i_I2=0, i_I3=0, o_O=out, attr={"keep"}
    )


ICE40 = Family("ice40", Ice40, Ice40Clocking, _lut, boots_from_flash=True)
UP5K = Chip(("--up5k", "--package", "sg48"), ("small-prime", "small"))
