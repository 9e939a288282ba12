"""Turns a SoC or a core into Verilog in a folder, with its ROMs left to be filled later.

Neither the simulator's build nor routing then depends on the firmware or the microcode.
"""

import random
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litex.build.gowin import GowinPlatform
from litex.build.gowin.common import gowin_special_overrides
from litex.soc.integration import export
from migen import Memory, Module
from migen.fhdl.tools import lower_specials

from litecurve_gateware.profile import Profile
from litecurve_gateware.rtl.core import Core
from litecurve_gateware.rtl.names import name_signals
from litecurve_gateware.rtl.pins import CLOCK, core_verilog

from ..common.c_header import header
from ..common.tools import digest
from .peripherals import TICK_BITS, Event
from .soc import LiteCurveSoC

TOP = "litecurve"
_CONSTRAINTS = ("lpf", "pcf", "cst")
_CORE_AIM_MHZ = 100  # more than any core reaches, so that the tools try alike on all


@dataclass(frozen=True)
class RomFile:
    """A file that the Verilog reads a ROM from. It starts out with random words, which can be found again."""

    name: str
    bits: int
    placeholder: tuple[int, ...]

    def padded(self, words: Sequence[int]) -> list[int]:
        return [*words, *[0] * (len(self.placeholder) - len(words))]

    def text(self, words: Sequence[int]) -> str:
        return "".join(f"{word:0{self.bits // 4}x}\n" for word in self.padded(words))


@dataclass(frozen=True)
class FlashPlace:
    """Where in the board's flash the SoC looks for its firmware."""

    offset: int


@dataclass(frozen=True)
class Netlist:
    sources: tuple[str, ...]  # relative to the folder
    fingerprint: str


@dataclass(frozen=True)
class Design(Netlist):
    firmware_rom: RomFile | FlashPlace
    microcode_rom: RomFile
    headers: dict[str, str]  # the addresses, for the firmware
    store_offset: int | None  # in the flash
    core_hz: int

    def roms(self, firmware: Sequence[int], microcode: Sequence[int]) -> dict[RomFile, Sequence[int]]:
        """What goes into block RAM."""
        pairs = ((self.firmware_rom, firmware), (self.microcode_rom, microcode))
        return {rom: words for rom, words in pairs if isinstance(rom, RomFile)}

    def image(self, bitstream: bytes, firmware: Sequence[int]) -> bytes:
        """What goes to the board: the bitstream, and behind it the firmware if that comes from flash."""
        if isinstance(self.firmware_rom, RomFile):
            return bitstream
        assert len(bitstream) <= self.firmware_rom.offset
        words = b"".join(word.to_bytes(4, "little") for word in firmware)
        return bitstream.ljust(self.firmware_rom.offset, b"\xff") + words


def elaborate(soc: LiteCurveSoC, folder: Path) -> Design:
    """`folder` must be an absolute path. The platform's constraints are written there too."""
    _name_signals(soc, soc.platform)
    firmware = placeholder("firmware", soc.rom.mem) if hasattr(soc.rom, "mem") else FlashPlace(soc.rom.offset)
    microcode = placeholder("microcode", soc.coprocessor.rom)
    soc.build(build_dir=str(folder), build_name=TOP, run=False)

    # The FPGA tools see only this folder.
    sources = [f"{TOP}.v"]
    for source in (Path(entry[0]) for entry in soc.platform.sources):
        if source.name not in sources:
            shutil.copyfile(source, folder / source.name)
            sources.append(source.name)

    addresses = {f"{name.upper()}_BASE": region.origin for name, region in soc.bus.regions.items()}
    for module, region in soc.csr.regions.items():
        addresses |= {
            f"{module}_{csr.name}".upper(): region.origin + 4 * i for i, csr in enumerate(region.obj)
        }
    facts = addresses | {f"EVENT_{event.name}": event.value for event in Event} | {"TICK_BITS": TICK_BITS}
    facts |= {"HIGH_BAUDRATE": soc.uart_phy.rates.high, "CPU_HZ": soc.sys_clk_freq}
    facts |= {"CORE_CYCLES": soc.clock_ratio.numerator, "CPU_CYCLES": soc.clock_ratio.denominator}
    if soc.flash:
        place = soc.flash.place
        facts |= {"STORE_OFFSET": place.offset, "LIFTS_PROTECTION": int(place.lifts_protection)}
    soc_header = header({f"SOC_{name}": value for name, value in facts.items()})
    headers = {"soc.h": soc_header, "regions.ld": export.get_linker_regions(soc.mem_regions)}
    fingerprint = _fingerprint(folder, sources)
    return Design(
        tuple(sources), fingerprint, firmware, microcode, headers, facts.get("STORE_OFFSET"), soc.core_hz
    )


def elaborate_core(profile: Profile, folder: Path) -> Netlist:
    """The core alone, with its bus on pins, for comparing architectures."""
    core = Core(profile)
    placeholder("microcode", core.rom)
    verilog = core_verilog(core, TOP)
    constraint = f'FREQUENCY PORT "{CLOCK.name}" {_CORE_AIM_MHZ} MHz;\n'
    for name, text in {
        f"{TOP}.v": verilog.main_source,
        f"{TOP}.lpf": constraint,
        **verilog.data_files,
    }.items():
        (folder / name).write_text(text)
    return Netlist((f"{TOP}.v",), _fingerprint(folder, [f"{TOP}.v"]))


def elaborate_module(top: Module, platform: Any, folder: Path) -> Netlist:
    """A design without a CPU, on a board's pins."""
    _name_signals(top, platform)
    platform.build(top, build_dir=str(folder), build_name=TOP, run=False)
    return Netlist((f"{TOP}.v",), _fingerprint(folder, [f"{TOP}.v"]))


def _name_signals(top: Module, platform: Any) -> None:
    """Synchronisers are replaced by the chip's logic first, as that brings signals of its own."""
    top.finalize()
    if isinstance(platform, GowinPlatform):
        overrides = gowin_special_overrides
    else:
        overrides = getattr(platform.toolchain, "special_overrides", {})
    for special in top._fragment.specials:
        special.platform = platform
    lower_specials(overrides, top._fragment)
    name_signals(top, ports=platform.constraint_manager.get_io_signals())


def placeholder(name: str, memory: Memory) -> RomFile:
    noise = random.Random(name)
    memory.name_override = name
    memory.init = [noise.getrandbits(memory.width) for _ in range(memory.depth)]
    return RomFile(f"{TOP}_{name}.init", memory.width, tuple(memory.init))


def _fingerprint(folder: Path, sources: list[str]) -> str:
    """Comments are left out, as they hold dates."""
    constraints = (path for kind in _CONSTRAINTS for path in folder.glob(f"{TOP}.{kind}"))
    texts = [path.read_text() for path in (*(folder / name for name in sources), *constraints)]
    return digest(*(re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", text) for text in texts))
