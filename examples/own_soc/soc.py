"""Adds LiteCurve and its driver to a stock LiteX SoC, and runs main.c on it under Verilator.

It needs the `fpga` extra, Verilator and the RISC-V GCC. docs/integrating.md is the manual.
"""

import logging
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.soc.integration import export
from litex.soc.integration.common import get_mem_data
from litex.soc.integration.soc_core import SoCCore
from migen.genlib.io import CRG

from litecurve_boards import add_litecurve

HERE = Path(__file__).resolve().parent
SERIAL = {
    f"{way}_{part}": 8 if part == "data" else 1
    for way in ("source", "sink")
    for part in ("valid", "ready", "data")
}
PINS = [("clk", 0, Pins(1)), ("serial", 0, *(Subsignal(name, Pins(bits)) for name, bits in SERIAL.items()))]


class Simulation(GenericPlatform):
    """Stands in for a board: where that builds a bitstream, this builds a simulator."""

    def __init__(self) -> None:
        super().__init__("simulation", PINS, name="top")

    def build(self, soc: SoCCore, build_dir: str | Path, **_: object) -> Any:
        folder, verilog = Path(build_dir), self.get_verilog(soc.get_fragment(), name="top")
        files = {"top.v": verilog.main_source, "harness.cpp": (HERE / "harness.cpp").read_text()}
        for name, text in (files | verilog.data_files).items():
            (folder / name).write_text(text)

        cpu = [source for source, *_ in self.sources]
        options = "--cc --exe --build -Wno-fatal -Wno-lint -Wno-COMBDLY --top-module top"
        quick_build = ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
        run(folder, "verilator", *options.split(), *quick_build, *files, *cpu)
        return verilog.ns


def make_soc(folder: Path, **options: object) -> SoCCore:
    """`options` go to SoCCore, as bus_standard="axi-lite" would."""
    platform = Simulation()
    soc = SoCCore(
        platform, 50e6, cpu_variant="minimal", integrated_rom_size=0x10000, uart_name="sim", **options
    )
    soc.crg = CRG(platform.request("clk"))

    # These two lines are all that LiteCurve adds.
    core = add_litecurve(soc, "hecc-binary", origin=0xB000_0000)
    core.write_driver(folder / "driver")
    return soc


def load_firmware(soc: SoCCore, folder: Path) -> None:
    """LiteX's Builder writes the same three files, but also wants a libc; bios.py goes that way."""
    soc.finalize()
    (generated := folder / "generated").mkdir()
    csrs = export.get_csr_header(soc.csr.regions, soc.constants, with_access_functions=False)
    (generated / "csr.h").write_text(csrs)
    (generated / "mem.h").write_text(export.get_mem_header(soc.bus.regions))
    (generated / "regions.ld").write_text(export.get_linker_regions(soc.bus.regions))

    options = "-march=rv32i -mabi=ilp32 -Os -ffreestanding -nostdlib -Wall -Wextra -Werror -I. -Idriver -L."
    sources: list[str | Path] = [HERE / "main.c", HERE / "agreement.c", "driver/litecurve.c"]
    run(folder, "riscv64-unknown-elf-gcc", *options.split(), "-T", HERE / "link.ld", *sources, "-lgcc")
    run(folder, "riscv64-unknown-elf-objcopy", "-O", "binary", "a.out", "rom.bin")
    soc.rom.mem.init = get_mem_data(str(folder / "rom.bin"), soc.bus.data_width, endianness="little")


def simulate(folder: Path, *dialogue: str) -> int:
    """Runs what `Simulation` built there. harness.cpp explains the dialogue."""
    return subprocess.run([folder / "obj_dir" / "Vtop", *dialogue], cwd=folder).returncode


def run(folder: Path, *command: str | Path) -> None:
    try:
        process = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    except FileNotFoundError:
        sys.exit(f"error: {command[0]} is not installed")
    if process.returncode != 0:
        sys.exit(f"{process.stderr}error: {command[0]} failed")


def main() -> int:
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        soc = make_soc(folder)
        load_firmware(soc, folder)
        soc.build(build_dir=folder)
        return simulate(folder)


if __name__ == "__main__":
    sys.exit(main())
