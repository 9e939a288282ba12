"""The listing, and the Python that it names."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from litecurve_boards.commands.building import listing as command
from litecurve_gateware.compiler.listing import listing
from litecurve_gateware.compiler.pacing import PAUSE
from litecurve_gateware.compiler.programs import programs
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.compiler.source import source_of
from litecurve_gateware.isa import Op
from litecurve_gateware.microcode.formulas import genus2
from litecurve_gateware.profiles import PROFILES

STANDARD = PROFILES["standard"]


def comments(name):
    return [line.partition("; ")[2] for line in listing(compile_rom(STANDARD), name).splitlines()]


def test_it_shows_every_word_under_its_routines_name():
    rom = compile_rom(STANDARD)
    lines = listing(rom).splitlines()
    assert [int(line.split()[1], 16) for line in lines if line.startswith(" ")] == rom.words()
    assert {f"{program.name}:" for program in programs(STANDARD)} <= set(lines)


@pytest.mark.parametrize("profile", ["standard", "kummer", "ecc-binary"])
def test_every_instruction_that_a_formula_asked_for_has_its_expression(profile):
    rom = compile_rom(PROFILES[profile])
    bare = {
        instruction.op
        for instruction, origin in zip(rom.instructions, rom.origins, strict=True)
        if not (origin and source_of(origin).expression) and instruction != PAUSE
    }
    assert bare <= {Op.JUMP, Op.CALL, Op.RETURN, Op.HALT, Op.REFUSE}


def test_an_instruction_names_its_formula_line_and_variable():
    lines = Path(genus2.__file__).read_text().splitlines()
    line = 1 + lines.index("    cofactor, t = z0 - z1 * modulo.u1, z1 * modulo.u0")
    assert {
        f"genus2.py:{line} divide: z1 * modulo.u1, for cofactor",
        f"genus2.py:{line} divide: cofactor = z0 - z1 * modulo.u1",
        f"genus2.py:{line} divide: t = z1 * modulo.u0",
        f"genus2.py:{line + 1} divide: s1 = k1 * z0 - k0 * z1",
    } < set(comments("prime genus2 add"))


def test_only_the_last_instruction_of_an_expression_gives_its_variable():
    texts = [text.partition(": ")[2] for text in comments("prime genus2 window")]
    assert texts.count("u0 = d.u0 * z**4") > 0
    assert "field.inputs(Port.COEFFICIENT, 4), for f0, f1, f2, f3" in texts
    assert not [text for text in texts if text.startswith("f0, f1")]
    assert texts.count("tracer.loop(WINDOW_BITS)") == 2  # its LOOP and its REPEAT


def test_a_program_comes_with_what_it_calls_however_it_is_spelled():
    result = CliRunner().invoke(command, ["Prime", "genus2-window"])
    routines = "prime genus2 window", "prime genus2 add", "prime genus2 step", "prime inverse"
    assert tuple(re.findall(r"(?m)^(\w.*):$", result.stdout)) == routines


def test_an_unknown_program_gets_the_names():
    result = CliRunner().invoke(command, ["prime windo"])
    assert result.exit_code == 2
    assert "did you mean 'prime window'?" in result.stderr
    assert all(program.name in result.stderr for program in programs(STANDARD))
