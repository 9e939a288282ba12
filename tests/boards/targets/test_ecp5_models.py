"""The two ECP5 cells that Yosys has no models of, alone under Icarus."""

import random
import subprocess

import pytest

from litecurve_boards.bitstream.pins.executable import MODELS

RAM_INPUTS = {"ADA": 14, "ADB": 14, "DIA": 18, "DIB": 18, "CSA": 3, "CSB": 3}
RAM_INPUTS |= {f"{pin}{port}": 1 for pin in ("CE", "OCE", "WE", "RST") for port in "AB"}
MULTIPLIER_INPUTS = {"A": 18, "B": 18, "C": 18, "SIGNEDA": 1, "SIGNEDB": 1, "SOURCEA": 1, "SOURCEB": 1}
CELLS = {
    "DP16KD": ("ecp5_block_ram.v", RAM_INPUTS, {"DOA": 18, "DOB": 18}, ("CLKA", "CLKB")),
    "MULT18X18D": ("ecp5_multiplier.v", MULTIPLIER_INPUTS, {"P": 36}, ()),
}


class RefusedError(Exception):
    pass


def simulate(cell, parameters, cycles, folder):
    """Gives the outputs after each cycle. An input that a cycle does not name is 0 in it."""
    model, inputs, outputs, clocks = CELLS[cell]
    pins = [f".{clock}(clock)" for clock in clocks] + [
        f".{name}{bit if width > 1 else ''}({name}[{bit}])"
        for name, width in (inputs | outputs).items()
        for bit in range(width)
    ]
    settings = ", ".join(f".{name}({value})" for name, value in parameters.items())
    lines = ["module test; reg clock = 0;"]
    lines += [f"reg [{width - 1}:0] {name} = 0;" for name, width in inputs.items()]
    lines += [f"wire [{width - 1}:0] {name};" for name, width in outputs.items()]
    lines += [f"{cell} {settings and f'#({settings})'} cell_({', '.join(pins)});", "initial begin"]
    for cycle in cycles:
        lines += [f"{name} = {cycle.get(name, 0)};" for name in inputs]
        lines += [f'#1 clock = 1; #1 clock = 0; $display("{" %d" * len(outputs)}", {", ".join(outputs)});']
    (folder / "test.v").write_text("\n".join([*lines, "end endmodule", ""]))
    for command in (["iverilog", "-g2012", "-o", "test", "test.v", MODELS / model], ["vvp", "-n", "test"]):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode or done.stderr:
            raise RefusedError(done.stdout + done.stderr)
    return [dict(zip(outputs, map(int, line.split()), strict=True)) for line in done.stdout.splitlines()]


def widths(a, b):
    return {"DATA_WIDTH_A": a, "DATA_WIDTH_B": b}


def write(address, data):
    return {"CEA": 1, "WEA": 1, "ADA": address, "DIA": data & 0x3FFFF, "DIB": data >> 18}


@pytest.mark.parametrize("width", [1, 2, 4])
def test_narrow_words_fill_eight_bits_of_a_byte_from_the_lowest(width, tmp_path):
    value, base = 0xB6_1D, 0x1230
    writes = [write(base + bit, value >> bit) for bit in range(0, 16, width)]
    *_, read = simulate("DP16KD", widths(width, 18), [*writes, {"CEB": 1, "ADB": base}], tmp_path)
    assert read["DOB"] == value >> 8 << 9 | value & 0xFF


def test_a_wide_write_changes_only_the_enabled_bytes(tmp_path):
    cycles = [write(0x40 | 0b1111, 2**36 - 1), write(0x40 | 0b0110, 0), {"CEB": 1, "ADB": 0x40}, {}]
    *_, read, held = simulate("DP16KD", widths(36, 36), cycles, tmp_path)
    assert read == held == {"DOA": 0x1FF, "DOB": 0x1FF << 9}


def test_the_output_register_delays_a_word_until_it_is_enabled(tmp_path):
    modes = {"REGMODE_A": '"OUTREG"', "REGMODE_B": '"OUTREG"'}
    cycles = [write(0, 5), {"CEB": 1, "OCEB": 1}, {}, {"OCEB": 1}]
    assert [read["DOB"] for read in simulate("DP16KD", widths(9, 9) | modes, cycles, tmp_path)] == [
        0,
        0,
        0,
        5,
    ]


@pytest.mark.parametrize(("mode", "shown"), [("NORMAL", 1), ("READBEFOREWRITE", 2), ("WRITETHROUGH", 3)])
def test_the_write_mode_decides_what_a_write_shows(mode, shown, tmp_path):
    cycles = [write(0, 1), write(8, 2), {"CEA": 1, "ADA": 0}, write(8, 3)]
    *_, last = simulate("DP16KD", widths(9, 9) | {"WRITEMODE_A": f'"{mode}"'}, cycles, tmp_path)
    assert last["DOA"] == shown


def test_a_word_that_is_being_written_reads_as_neither_old_nor_new(tmp_path):
    read = {"CEB": 1, "ADB": 0}
    cycles = [write(0b11, 1), write(0b11, 2) | read, write(0x10 | 0b11, 3) | read]
    _, during, after = simulate("DP16KD", widths(18, 18), cycles, tmp_path)
    assert during["DOB"] not in (1, 2)
    assert after["DOB"] == 2


@pytest.mark.parametrize("width", [1, 2, 4])
def test_a_narrow_word_collides_only_with_its_own_address(width, tmp_path):
    ones, read = 2**width - 1, {"CEB": 1, "ADB": 0}
    cycles = [write(0, ones), *[write(width, 0) | read] * 32, *[write(0, ones) | read] * 32]
    shown = [cycle["DOB"] for cycle in simulate("DP16KD", widths(width, width), cycles, tmp_path)]
    assert set(shown[1:33]) == {ones} != set(shown[33:])


def test_each_operand_is_signed_if_its_pin_says_so(tmp_path):
    rng = random.Random(1)
    cycles = [
        {name: rng.getrandbits(MULTIPLIER_INPUTS[name]) for name in ("A", "B", "SIGNEDA", "SIGNEDB")}
        for _ in range(64)
    ]
    for cycle, result in zip(cycles, simulate("MULT18X18D", {}, cycles, tmp_path), strict=True):
        a, b = (cycle[name] - (cycle[f"SIGNED{name}"] & cycle[name] >> 17) * 2**18 for name in "AB")
        assert result["P"] == a * b % 2**36


@pytest.mark.parametrize(
    ("cell", "parameters", "cycle", "complaint"),
    [
        ("DP16KD", widths(36, 18), {}, "widths"),
        ("DP16KD", widths(1, 1) | {"WRITEMODE_A": '"READBEFOREWRITE"'}, {}, "only from nine bits"),
        ("DP16KD", widths(9, 4) | {"WRITEMODE_B": '"READBEFOREWRITE"'}, {}, "only from nine bits"),
        ("DP16KD", {"REGMODE_B": '"OUTREG"'}, {}, "output registers"),
        ("DP16KD", {"CSDECODE_A": '"0b001"'}, {}, "chip select"),
        ("DP16KD", {"CLKAMUX": '"INV"'}, {}, "inverted clocks"),
        ("DP16KD", {"WEAMUX": '"INV"'}, {}, "WEAMUX"),
        ("DP16KD", {}, {"RSTB": 1}, "reset"),
        ("DP16KD", {}, {"CEB": 1, "WEB": 1}, "writes on port B"),
        ("MULT18X18D", {"REG_OUTPUT_CLK": '"CLK0"'}, {}, "REG_OUTPUT_CLK"),
        ("MULT18X18D", {}, {"SOURCEA": 1}, "shift chain"),
    ],
)
def test_a_mode_that_is_not_modelled_is_refused(cell, parameters, cycle, complaint, tmp_path):
    with pytest.raises(RefusedError, match=complaint):
        simulate(cell, parameters, [cycle], tmp_path)
