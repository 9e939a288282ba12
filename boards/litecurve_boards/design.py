"""Turns a SoC into Verilog in a folder, with both ROMs left to be filled later.

Neither the simulator's build nor routing then depends on the firmware or the microcode.
"""

import random
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from litex.soc.integration import export

from .headers import header
from .peripherals import TICK_BITS, Event
from .soc import LiteCurveSoC
from .tools import digest

TOP = "litecurve"


@dataclass(frozen=True)
class RomFile:
    """A file that the Verilog reads a ROM from. It starts out with random words, which can be found again."""

    name: str
    bits: int
    placeholder: tuple[int, ...]

    def text(self, words: list[int] | tuple[int, ...]) -> str:
        padded = [*words, *[0] * (len(self.placeholder) - len(words))]
        return "".join(f"{word:0{self.bits // 4}x}\n" for word in padded)


@dataclass(frozen=True)
class Design:
    sources: tuple[str, ...]  # relative to the folder
    fingerprint: str
    firmware_rom: RomFile
    microcode_rom: RomFile
    headers: dict[str, str]  # the addresses, for the firmware


def elaborate(soc: LiteCurveSoC, folder: Path) -> Design:
    """`folder` must be an absolute path. The platform's constraints are written there too."""
    roms = []
    for name, memory in (("firmware", soc.rom.mem), ("microcode", soc.coprocessor.rom)):
        noise = random.Random(name)
        memory.name_override = name
        memory.init = [noise.getrandbits(memory.width) for _ in range(memory.depth)]
        roms.append(RomFile(f"{TOP}_{name}.init", memory.width, tuple(memory.init)))
    soc.finalize()
    soc.build(build_dir=str(folder), build_name=TOP, run=False)

    # The FPGA tools see only this folder.
    sources = [f"{TOP}.v"]
    for source in (Path(entry[0]) for entry in soc.platform.sources):
        if source.name not in sources:
            shutil.copyfile(source, folder / source.name)
            sources.append(source.name)
    texts = [path.read_text() for path in (*(folder / name for name in sources), *folder.glob("*.lpf"))]
    fingerprint = digest(
        *(re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", text) for text in texts)
    )  # comments hold dates

    addresses = {f"{name.upper()}_BASE": region.origin for name, region in soc.bus.regions.items()}
    for module, region in soc.csr.regions.items():
        addresses |= {
            f"{module}_{csr.name}".upper(): region.origin + 4 * i for i, csr in enumerate(region.obj)
        }
    facts = addresses | {f"EVENT_{event.name}": event.value for event in Event} | {"TICK_BITS": TICK_BITS}
    soc_header = header({f"SOC_{name}": value for name, value in facts.items()})
    headers = {"soc.h": soc_header, "regions.ld": export.get_linker_regions(soc.mem_regions)}
    return Design(tuple(sources), fingerprint, roms[0], roms[1], headers)
