"""The SoC that every board and the simulator share."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple

from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomainsRenamer, Module

from litecurve_gateware.profile import Profile
from litecurve_gateware.registers import WINDOW_BYTES
from litecurve_gateware.rtl import sha512
from litecurve_gateware.rtl.core import Core

from .cpu import cpu_of
from .crossing import CORE_DOMAIN, Crossing
from .flash import FlashController
from .peripherals import Event, Indicators, NoiseSampler, Sleeper
from .rom import Rom
from .uart import Phy, Uart

_CORE_ADDRESS = 0x8000_0000
_SLEEPER_ADDRESS = 0x9000_0000
SHA512_ADDRESS = 0xA000_0000
_RATIO_DENOMINATOR = 32  # no less than the divider from the PLL to a fast core
# Enough to keep the line busy while the CPU makes new random numbers. A SHA-512 unit makes them so much sooner
# that the queue can leave its block RAM to the unit's constants.
_SEND_QUEUE_BYTES = {False: 512, True: 64}


class Clocks(NamedTuple):
    """In hertz."""

    core: int
    cpu: int


class LiteCurveSoC(SoCCore):
    """A VexRiscv, its memories, a UART on `phy`, and the coprocessor, all on the profile's clocks.

    `clocking` gives the domain `sys`, and `core` too if the profile's core has a clock of its own.
    `hz` has their true rates, if those are not quite the profile's.
    The ROM and the RAM are block RAM, unless a board brings its own `memories`, with a `bus` and a `ram_bus`.
    It has a key store if the board sets `flash`.
    """

    flash: FlashController | None = None

    def __init__(
        self,
        platform: Any,
        profile: Profile,
        clocking: Module,
        phy: Phy,
        memories: Module | None = None,
        receive_queue_bytes: int = 2048,
        hz: Clocks | None = None,
    ) -> None:
        hz = hz or Clocks(profile.clock_mhz * 10**6, profile.cpu_mhz * 10**6)
        rom_bytes, ram_bytes = 1024 * profile.cpu_rom_kib, 1024 * profile.cpu_ram_kib
        has_own_rom = not memories and profile.cpu != "minimal"  # which has no cache
        super().__init__(
            platform,
            hz.cpu,
            cpu_type="vexriscv",
            cpu_variant=cpu_of(profile).variant,
            cpu_reset_address=0,
            integrated_rom_size=0 if memories or has_own_rom else rom_bytes,
            integrated_sram_size=0 if memories else ram_bytes,
            bus_bursting=not memories,  # a CPU then fills a line of its data cache in half the time
            bus_timeout=None,  # the sleeper holds a read for as long as it takes
            with_uart=False,
            with_timer=False,
            with_ctrl=False,
        )
        if memories or has_own_rom:
            self.rom = memories or Rom(rom_bytes, fetch=self.bus.masters.pop("cpu_bus0"))
            self.bus.add_slave("rom", self.rom.bus, SoCRegion(0, rom_bytes, mode="r"))
        if memories:
            self.bus.add_slave("sram", self.rom.ram_bus, SoCRegion(self.mem_map["sram"], ram_bytes))
        self.crg = clocking
        self.uart_phy = phy
        self.uart = Uart(phy, receive_queue_bytes, _SEND_QUEUE_BYTES[profile.has_sha512_unit])
        self.irq.add("unused")  # LiteX wants one interrupt

        self.coprocessor = core = Core(profile)
        self.core_hz = hz.core
        self.clock_ratio = Fraction(*hz).limit_denominator(_RATIO_DENOMINATOR)
        if profile.has_own_clock:
            ClockDomainsRenamer(CORE_DOMAIN)(self.coprocessor)
            self.crossing = core = Crossing(self.coprocessor)
        self.core_is_busy = core.busy
        self.sleeper = Sleeper(core.irq, self.uart.has_byte)
        self.sampler = NoiseSampler()
        self.indicators = Indicators()
        for name, bus, origin, size in (
            ("litecurve", core.bus, _CORE_ADDRESS, WINDOW_BYTES),
            ("sleeper", self.sleeper.bus, _SLEEPER_ADDRESS, 4 << len(Event)),
        ):
            self.bus.add_slave(name, bus, SoCRegion(origin, size, cached=False))
        if profile.has_sha512_unit:
            self.sha512 = sha512.Sha512Unit()
            region = SoCRegion(SHA512_ADDRESS, 4 * len(sha512.Register), cached=False)
            self.bus.add_slave("sha512", self.sha512.bus, region)

    def add_csr_bridge(self, **options: Any) -> None:
        """Unregistered, the way from the CPU to a CSR and back would limit the clock."""
        super().add_csr_bridge(**options | {"register": True})


@contextmanager
def quiet_litex() -> Iterator[None]:
    """LiteX logs some hundred lines for each SoC."""
    before = logging.root.manager.disable
    logging.disable(logging.INFO)
    try:
        yield
    finally:
        logging.disable(before)
