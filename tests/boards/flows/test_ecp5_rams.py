"""The ECP5 flow's rewrites of RAMs. test_netlists.py runs whole netlists that have had them."""

import copy

import pytest

from litecurve_boards.flows.ecp5 import in_whole_digits
from litecurve_boards.flows.ecp5_fast_clock import copy_addresses
from litecurve_boards.flows.ecp5_rams import absorb_registers, allow_write_modes
from litecurve_boards.soc.elaboration import RomFile

CLOCK, WORD, HELD, OTHER = 2, 3, 4, 5


def cell(kind, parameters, **pins):
    directions = {pin: "output" if pin[0] in "QZ" or pin[:2] == "DO" else "input" for pin in pins}
    connections = {pin: bits if isinstance(bits, list) else [bits] for pin, bits in pins.items()}
    return {"type": kind, "parameters": parameters, "port_directions": directions, "connections": connections}


def flip_flop(parameters=(), **pins):
    plain = {"CEMUX": "1 ", "CLKMUX": "CLK", "REGSET": "RESET"}
    return cell(
        "TRELLIS_FF", plain | dict(parameters), **{"CLK": CLOCK, "DI": WORD, "Q": HELD, "LSR": "0"} | pins
    )


def module(**cells):
    return {"cells": cells, "ports": {}, "netnames": {}}


def block_ram():
    return cell(
        "DP16KD", {"REGMODE_A": "NOREG", "REGMODE_B": "NOREG"}, CLKA=CLOCK, CLKB="0", DOA0=WORD, DOA1=9
    )


def test_a_rom_of_66_bits_reaches_ecpbram_in_whole_digits_with_no_constant_column():
    rom = RomFile("microcode", 66, (0,) * 64)
    old, new = (in_whole_digits(rom, words).split() for words in (rom.placeholder, [1, 2**65]))
    assert {len(line) for line in old + new} == {17}
    assert [int(a, 16) ^ int(b, 16) for a, b in zip(old, new, strict=True)] == rom.padded([1, 2**65])
    assert {int(line, 16) >> 66 for line in old} == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("width", "asked", "mode"),
    [
        (1, "READBEFOREWRITE", "NORMAL"),
        (4, "READBEFOREWRITE", "NORMAL"),
        (4, "WRITETHROUGH", "WRITETHROUGH"),
        (9, "READBEFOREWRITE", "READBEFOREWRITE"),
    ],
)
def test_no_port_under_nine_bits_reads_before_it_writes(width, asked, mode):
    settings = {f"DATA_WIDTH_{port}": f"{width:032b}" for port in "AB"}
    ram = cell("DP16KD", settings | {"WRITEMODE_A": asked, "WRITEMODE_B": asked})
    allow_write_modes(module(ram=ram))
    assert (ram["parameters"]["WRITEMODE_A"], ram["parameters"]["WRITEMODE_B"]) == (mode, mode)


def test_a_block_ram_takes_in_a_plain_flip_flop():
    design = module(ram=block_ram(), held=flip_flop())
    absorb_registers(design)
    (ram,) = design["cells"].values()
    assert (ram["connections"]["DOA0"], ram["connections"]["OCEA"]) == ([HELD], ["1"])
    assert set(ram["parameters"].values()) == {"OUTREG"}


@pytest.mark.parametrize(
    "behind",
    [
        {"held": flip_flop({"CEMUX": "CE"}, CE=OTHER)},
        {"held": flip_flop({"REGSET": "SET"})},
        {"held": flip_flop(LSR=OTHER)},
        {"held": flip_flop(CLK=OTHER)},
        {"held": flip_flop(), "also": cell("LUT4", {}, A=WORD, Z=OTHER)},
        {"held": flip_flop(), "beside": cell("LUT4", {}, A=9, Z=OTHER)},
    ],
)
def test_it_leaves_anything_else(behind):
    design = module(ram=block_ram(), **behind)
    before = copy.deepcopy(design)
    absorb_registers(design)
    assert design == before


@pytest.mark.parametrize(("columns", "groups"), [(8, 1), (32, 4)])
def test_only_a_wide_rams_address_is_copied_and_its_two_halves_share_the_copies(columns, groups):
    rams = {
        f"ram.{number}": cell("TRELLIS_DPR16X4", {}, RAD=[HELD, OTHER], DI=[100 + number % columns])
        for number in range(2 * columns)
    }
    design = module(address=flip_flop(), **rams)
    copy_addresses(design)
    addresses = [ram["connections"]["RAD"][0] for ram in rams.values()]
    inputs = {
        each["connections"].get("Q", [None])[0]: each["connections"]["DI"]
        for each in design["cells"].values()
    }
    assert addresses[:columns] == addresses[columns:] == sorted(addresses[:columns])
    assert [inputs[address] for address in set(addresses)] == [[WORD]] * groups
