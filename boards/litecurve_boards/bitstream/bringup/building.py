"""Builds the image with the tools, the settings and the clock of the board's default build."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...common.tools import BuildError, step
from ...flows import ecp5_rams
from ...flows.ecp5 import Ecp5
from ...flows.flow import Flow, Roms
from ...soc.elaboration import Netlist, elaborate_module, placeholder
from ...soc.soc import quiet_litex
from ...targets.board import Board
from ..build import Target, check_spares_store, locked, target_for
from ..image import Image
from . import cell_checks
from .design import BringUp

NAME = "bringup"
_PLL_CLOCK = re.compile("sys_clk|start_clk|clkout")  # as nextpnr names it


class _Ecp5WithRamRegisters(Ecp5):
    def rewrite(self, module: dict[str, Any]) -> None:
        super().rewrite(module)
        ecp5_rams.absorb_registers(module)


@dataclass(frozen=True)
class Elaborated:
    design: BringUp
    netlist: Netlist
    roms: Roms
    flow: Flow


def bringup_target(board: Board, fpga: str | None = None, folder: Path | None = None) -> Target:
    return target_for(board, fpga, output=folder or Path("build", f"{board.name}-{NAME}"))


def image_of(target: Target) -> Image:
    return replace(target.image, profile=NAME)


def elaborated(target: Target) -> Elaborated:
    pins, flow = target.board.pins(target.fpga), target.flow
    target.work.mkdir(parents=True, exist_ok=True)
    with quiet_litex():
        design = BringUp(target.board.family, pins, target.profile, target.rates)
        rom = placeholder("contents", design.contents.rom)
        netlist = elaborate_module(design, pins.platform, target.work)
    if isinstance(flow, Ecp5):
        flow = _Ecp5WithRamRegisters(flow.chip, flow.clock_mhz)
    return Elaborated(design, netlist, {rom: cell_checks.rom_words()}, flow)


def build(target: Target) -> BringUp:
    with locked(target), step("Building the image (under two minutes, and one more on first use)"):
        target.bitstream.unlink(missing_ok=True)
        made = elaborated(target)
        flow, design = replace(made.flow, clock_mhz=target.profile.cpu_mhz), made.design
        seed, routed = flow.route(made.netlist, target.work, target.seeds)
        flow.checked_fmax(routed)
        # Only on an ECP5 does nextpnr know the crystal's own frequency.
        on_crystal = (clock for name, clock in routed["fmax"].items() if not _PLL_CLOCK.search(name))
        if any(clock["achieved"] * 10**6 < design.crystal_hz for clock in on_crystal):
            raise BuildError("the board's crystal is too fast for this image, so `bringup` cannot check it")
        packed = flow.pack(target.work, seed, made.roms)
        if design.store and not target.board.usb.loads_sram:
            check_spares_store(design.store.offset, len(packed) // flow.characters_per_byte)
        image_of(target).write(packed)
    return design
