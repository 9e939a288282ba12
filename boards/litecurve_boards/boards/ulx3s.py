"""Radiona's ULX3S. LED 0 shows a passed self-test, LED 1 a failed one, LED 2 the core at work. F1 resets."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex.soc.cores.uart import RS232PHY
from litex_boards.platforms import radiona_ulx3s
from migen import ClockDomain

from litecurve_gateware.profile import Profile

from ..ecp5_noise import RingOscillators
from ..soc import LiteCurveSoC
from .board import Board

_CRYSTAL_HZ = 25e6
_BRIDGE_HZ = 3e6


class _Clocking(LiteXModule):
    def __init__(self, platform: Any, clock_hz: float) -> None:
        self.cd_sys = ClockDomain("sys")
        self.pll = ECP5PLL()
        self.comb += self.pll.reset.eq(platform.request("rst"))
        self.pll.register_clkin(platform.request("clk25"), _CRYSTAL_HZ)
        self.pll.create_clkout(self.cd_sys, clock_hz, margin=0)


def _make_soc(fpga: str, profile: Profile, baudrate: int) -> LiteCurveSoC:
    platform = radiona_ulx3s.Platform(device=f"LFE5U-{fpga}")
    clock_hz = profile.clock_mhz * 1e6
    phy = RS232PHY(platform.request("serial"), clock_hz, baudrate)
    soc = LiteCurveSoC(platform, profile, _Clocking(platform, clock_hz), phy)
    soc.rings = RingOscillators(soc.sampler.sampling)
    lights = (soc.indicators.passed, soc.indicators.failed, soc.coprocessor.busy)
    soc.sync += [platform.request("user_led", number).eq(light) for number, light in enumerate(lights)]
    soc.comb += [
        soc.sampler.noise.eq(soc.rings.noise),
        platform.request("wifi_gpio0").eq(1),  # or the ESP32 may reprogram the FPGA
    ]
    return soc


def _ft231x_baudrate(requested: int) -> float:
    """It divides 3 MHz by 1, 1.5, or a number from 2 to 16384 in eighths."""
    eighths = min(max(round(8 * _BRIDGE_HZ / requested), 16), 8 * 16384)
    return min(
        (_BRIDGE_HZ / divisor for divisor in (1, 1.5, eighths / 8)), key=lambda rate: abs(rate - requested)
    )


ULX3S = Board(
    name="ulx3s",
    fpgas={f"{size}F": (f"--{size}k", "--package", "CABGA381", "--speed", "6") for size in (12, 25, 45, 85)},
    default_fpga="25F",
    default_profile="standard",
    loader_name="ulx3s",
    bridge_baudrate=_ft231x_baudrate,
    make_soc=_make_soc,
)
