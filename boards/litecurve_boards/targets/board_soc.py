"""Puts the SoC on a board's pins."""

from migen import Signal

from litecurve_gateware.profile import Profile

from ..soc.flash import FlashController
from ..soc.soc import LiteCurveSoC
from ..soc.uart import Rates
from .board import Board
from .parts.flash_pins import connect_flash
from .parts.flash_rom import FlashRom
from .parts.noise import RingOscillators
from .parts.serial_pins import SerialPins
from .parts.status_light import StatusLight

_FIRMWARE_OFFSET = 0x20000  # the first block of the flash after an iCE40's bitstream of 104 KB


def make_soc(board: Board, fpga: str, profile: Profile, rates: Rates) -> LiteCurveSoC:
    pins, family = board.pins(fpga), board.family
    clocking = family.clocking(pins, profile)
    phy = SerialPins(pins.serial, clocking.hz.cpu, rates)
    flash = FlashController(pins.store) if pins.store else None
    if family.boots_from_flash:
        memories = FlashRom(pins.flash, _FIRMWARE_OFFSET, 1024 * profile.cpu_rom_kib, flash)
        # Block RAM is scarce there, and these profiles' requests are short.
        receive_queue_bytes = 512 if profile.has_serial_unit else 1024
        soc = LiteCurveSoC(pins.platform, profile, clocking, phy, memories, receive_queue_bytes, clocking.hz)
    else:
        soc = LiteCurveSoC(pins.platform, profile, clocking, phy, hz=clocking.hz)
        if flash:
            connect_flash(flash, pins.flash)
    if flash:
        soc.flash = flash
    soc.rings = RingOscillators(soc.sampler, family.lut, clocking.running, profile.cpu_mhz)

    was_busy = Signal(name="was_busy")
    soc.sync += was_busy.eq(soc.core_is_busy)
    lights = {"passed": soc.indicators.passed, "failed": soc.indicators.failed, "busy": was_busy}
    if "status" in pins.leds:
        soc.light = StatusLight(soc.indicators, soc.core_is_busy, profile.cpu_mhz)
        lights["status"] = soc.light.lit
    soc.comb += pins.driven(lights, trigger=was_busy)
    return soc
