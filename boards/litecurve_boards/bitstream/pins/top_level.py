"""A board's build, by default that of its first profile, from the Verilog that the FPGA tools get."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

from litecurve_gateware.compiler.rom import compile_rom

from ...firmware import compiling
from ...targets import BOARDS
from ...targets.parts import noise
from .. import build
from .executable import compiled
from .wiring import WIRINGS

FLASH_FILE = "flash.bin"


class TopLevel:
    """Unless `real_pace`, one counter is shorter, so that a noise sample takes about 1 us instead of 10."""

    def __init__(self, name: str, folder: Path, real_pace: bool = False, profile: str | None = None) -> None:
        self.wiring = WIRINGS[name]
        self.target = build.target_for(BOARDS[name], profile=profile, output=folder)
        pace = noise.LEAST_SAMPLE_MICROSECONDS if real_pace else 1
        with mock.patch.object(noise, "LEAST_SAMPLE_MICROSECONDS", pace):
            self.design = build.elaborated(self.target)
        built, work = self.target.profile, self.target.work
        self.firmware = compiling.build(built, self.design.headers, work / "firmware").words
        self.microcode = compile_rom(built).words()
        self.executable = self._compile()

    def _compile(self) -> Path:
        verilog = "".join((self.target.work / name).read_text() for name in self.design.sources)
        verilog = re.sub(
            r"(?m)^(SB_)?LUT4 #", f"{self.wiring.family}_ring_lut #", verilog
        )  # only the rings name LUTs
        options = ("-MAKEFLAGS", "OPT_FAST=-O2")
        return compiled(self.wiring, verilog, "!fpga.sys_rst", options, self.target.work)

    def install(self, folder: Path, program: Sequence[int], flash_bytes: int) -> None:
        """Writes the memories' contents where the testbench runs, with the words of `program` as the firmware."""
        for contents in self.target.work.glob("*.init"):
            shutil.copy(contents, folder)
        for rom, words in self.design.roms(program, self.microcode).items():
            (folder / rom.name).write_text(rom.text(words))
        flash, image = folder / FLASH_FILE, self.design.image(b"", program)
        kept = flash.read_bytes()[len(image) :] if flash.exists() else b""
        flash.write_bytes((image + kept).ljust(flash_bytes, b"\xff"))
