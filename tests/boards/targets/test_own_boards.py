"""Boards that a user describes in a file."""

import re
import struct

import pytest
from click.testing import CliRunner
from litex_boards.platforms import icebreaker

from litecurve_boards.bitstream.build import elaborated, target_for
from litecurve_boards.commands import commands
from litecurve_boards.commands.options import BoardChoice
from litecurve_boards.firmware import compiling
from tests.checkout import ROOT

ECP5_EXAMPLE, GOWIN_EXAMPLE = ROOT / "examples/own_board.py", ROOT / "examples/own_gowin_board.py"
BOARD = """
from litex_boards.platforms import {platform}
from litecurve_boards.soc.flash import StorePlace
from litecurve_boards.targets.board import Board
from litecurve_boards.targets.families.ecp5 import ECP5, ecp5_chip
from litecurve_boards.targets.families.ice40 import ICE40, UP5K
from litecurve_boards.targets.parts.usb import UsbLink
from litecurve_boards.targets.pins import Pins

usb = UsbLink(("--cable", "ft2232"), float, 115200)
BOARD = Board("mine", {family}, usb, lambda fpga: Pins({platform}.Platform(), {pins}))
"""
AN_ECP5, AN_ICE40 = 'ECP5, {"85F": ecp5_chip(85, "CABGA554")}', 'ICE40, {"UP5K": UP5K}'


def make(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def board_file(folder, platform, family, pins="store=StorePlace()"):
    (path := folder / "mine.py").write_text(BOARD.format(platform=platform, family=family, pins=pins))
    return path


def elaborate(path, folder, profile="hecc-binary"):
    target = target_for(BoardChoice().convert(str(path), None, None), profile=profile, output=folder)
    return target, elaborated(target)


@pytest.mark.parametrize(
    ("example", "pll", "constraints", "pin", "loader"),
    [
        (
            ECP5_EXAMPLE,
            "EHXPLLL",
            "lpf",
            'LOCATE COMP "serial_tx" SITE "B9"',
            "--cable cmsisdap --write-sram",
        ),
        (GOWIN_EXAMPLE, "rPLL", "cst", 'IO_LOC "serial_tx" M11', "--board tangprimer20k --write-sram"),
    ],
    ids=["ecp5", "gowin"],
)
def test_the_examples_are_built_as_far_as_verilog(tmp_path, example, pll, constraints, pin, loader):
    target, _ = elaborate(example, tmp_path)
    assert pll in (target.work / "litecurve.v").read_text()
    assert pin in (target.work / f"litecurve.{constraints}").read_text()
    assert loader in make("load", "--board", example, "--dry-run").stdout


@pytest.mark.long
def test_the_firmware_of_a_board_without_flash_pins_is_built(tmp_path):
    target, design = elaborate(GOWIN_EXAMPLE, tmp_path)
    assert design.store_offset is None
    assert compiling.build(target.profile, design.headers, tmp_path / "firmware").words


def test_a_board_may_have_another_crystal_and_a_flash_with_only_quad_pins(tmp_path):
    """The OrangeCrab's are those of 48 MHz and of `spiflash4x`; here it gets a UART on its header."""
    path = board_file(tmp_path, "gsd_orangecrab", AN_ECP5)
    with_uart = "(lambda p: p.add_extension(gsd_orangecrab.feather_serial) or p)(gsd_orangecrab.Platform())"
    path.write_text(path.read_text().replace("Pins(gsd_orangecrab.Platform()", f"Pins({with_uart}"))
    target, _ = elaborate(path, tmp_path)
    constraints = (target.work / "litecurve.lpf").read_text()
    sites = dict(re.findall(r'LOCATE COMP "spiflash_(\w+)" SITE "(\w+)"', constraints))
    assert sites == {"cs_n": "U17", "mosi": "U18", "miso": "T18", "wp": "R18", "hold": "N18"}
    assert re.search(r'FREQUENCY PORT "clk48" 48\b', constraints)
    assert target.profile.clock_mhz == 70


@pytest.mark.parametrize(
    ("platform", "family", "pins", "complaint"),
    [
        ("gsd_orangecrab", AN_ECP5, "", "Resource not found: serial"),
        ("radiona_ulx3s", AN_ECP5, "leds={'ready': None}", "choose from passed, failed, busy, status"),
        ("radiona_ulx3s", AN_ECP5, "store=StorePlace(0x1000000)", "within the first 16 MiB"),
        ("radiona_ulx3s", AN_ECP5, "store=StorePlace(0x3E0100)", "a multiple of 4 KiB"),
        ("icebreaker", AN_ICE40, "", "give its Pins a `store`"),
    ],
)
def test_a_mistake_in_the_pins_is_named_at_once(tmp_path, platform, family, pins, complaint):
    result = make("build", "--board", board_file(tmp_path, platform, family, pins))
    assert result.exit_code == 2
    assert complaint in result.stderr


@pytest.mark.long
def test_the_firmware_knows_a_clock_that_is_no_whole_number_of_megahertz(tmp_path, monkeypatch):
    monkeypatch.setattr(icebreaker.Platform, "default_clk_period", 1000 / 24.576)
    target, design = elaborate(board_file(tmp_path, "icebreaker", AN_ICE40), tmp_path, "small")
    assert (target.profile.clock_mhz, design.core_hz) == (21, 20_736_000)
    assert "#define SOC_CPU_HZ 0x13c6800" in design.headers["soc.h"]
    words = compiling.build(target.profile, design.headers, tmp_path / "firmware", design.core_hz).words
    assert b'"clock_hz":20736000' in struct.pack(f"<{len(words)}I", *words)
