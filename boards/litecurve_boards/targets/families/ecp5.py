"""Lattice's ECP5."""

from typing import Any

from litex.soc.cores.clock import ECP5PLL
from migen import C, Instance, Signal
from migen.genlib.resetsync import AsyncResetSynchronizer

from litecurve_gateware.logic import Expression
from litecurve_gateware.profile import Profile
from litecurve_gateware.profiles import PROFILES
from litecurve_gateware.rtl.names import give_name

from ...flows.ecp5 import Ecp5
from ..board import Chip
from ..pins import Pins
from .family import Clocking, Family

_OVER_28_DSPS = ("wide", "fast")


class _Pll(ECP5PLL):
    # LiteX would feed the VCO back undivided, through an output that takes at most 400 MHz.
    clko_div_range = (2, ECP5PLL.clko_div_range[1])

    def compute_config(self) -> dict[str, Any]:
        """LiteX truncates the feedback's divider, which can then be one too small."""
        config: dict[str, Any] = super().compute_config()
        fed_back_hz = self.clkin_freq / config["clki_div"] * config["clkfb_div"]
        return config | {f"clko{config['clkfb']}_div": round(config["vco"] / fed_back_hz)}

    def do_finalize(self) -> None:
        """LiteX leaves these names to Migen's guess, which changes with Python's version."""
        super().do_finalize()
        for role in ("clkin", "reset", "stdby", "locked"):
            give_name(getattr(self, role), role)
        give_name(self.params["o_LOCK"], "locked")
        for output, hz, *_ in self.clkouts.values():
            give_name(output, "clkout" if hz else "pll")  # one with no frequency only feeds back


class Ecp5Clocking(Clocking):
    crystals_mhz = 10, 400
    clocks_mhz = range(4, 400)
    makes_two_clocks = True

    def __init__(self, pins: Pins, profile: Profile) -> None:
        super().__init__(pins, profile)
        pins.platform.add_period_constraint(pins.crystal, pins.platform.default_clk_period)
        self.running = self.pll.locked
        self.comb += self.pll.reset.eq(pins.button)
        self.specials += [AsyncResetSynchronizer(domain, ~self.running) for domain in self.domains]

    @staticmethod
    def make_pll(pins: Pins) -> ECP5PLL:
        return _Pll()

    @staticmethod
    def output_hz(config: dict[str, Any], number: int) -> float:
        return float(config[f"clko{number}_freq"])


def _lut(name: str, table: C, a: Signal, b: Expression, out: Signal) -> Instance:
    return Instance("LUT4", name=name, p_INIT=table, i_A=a, i_B=b, i_C=0, i_D=0, o_Z=out, attr={"keep"})


ECP5 = Family("ecp5", Ecp5, Ecp5Clocking, _lut)


def ecp5_chip(size: int, package: str) -> Chip:
    """Of the slowest grade. `size` is in thousands of LUTs."""
    profiles = tuple(name for name in PROFILES if size > 25 or name not in _OVER_28_DSPS)
    options = {"fast": "multipliers=2"} if size == 45 else {}  # it has 72 DSPs
    return Chip((f"--{size}k", "--package", package, "--speed", "6"), profiles, options=options)
