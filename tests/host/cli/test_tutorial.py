"""docs/tutorial.md: its Python runs, and its commands print what it shows."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

import litecurve
from litecurve_gateware.microcode.formulas import genus2
from tests.checkout import ROOT
from tests.host.cli.support import done

PAGE = (ROOT / "docs" / "tutorial.md").read_text()


def blocks(kind):
    return re.findall(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)


def unscheduled(line):
    """Without what the compiler decides: a trace's cycles, its registers, and its chart of the units."""
    schedule = r"^[\d,]+ +[\d,]+  |[\d,]+ cycles$|cycles [\d,]+ to .*|(  +[\d,]+){2}$|\br\d+|\|.*\|$"
    return re.sub(schedule, "", line.strip()).split()


@pytest.fixture(autouse=True)
def _toy_curve(_isolated):
    Path("toy.json").write_text(*blocks("json"))


def test_the_python_gives_what_the_page_shows(address, monkeypatch):
    connect = litecurve.connect
    monkeypatch.setattr(litecurve, "connect", lambda _: connect(address))
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon")), {}, "tutorial", None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(examples)
    assert (failed, tried > 10) == (0, True)


def test_the_formula_is_quoted_as_it_is():
    assert blocks("py") == [inspect.getsource(genus2.divide)]


@pytest.mark.parametrize(
    "block",
    [
        pytest.param(b, id=b.split("\n")[0], marks=[pytest.mark.long] * ("-d sim" in b))
        for b in blocks("console")
    ],
)
def test_a_command_prints_the_lines_that_the_page_shows(bare, block):
    command, *shown = block.splitlines()
    printed = list(map(unscheduled, done(bare(*command.split()[2:])).splitlines()))
    assert [line for line in shown if line != "..." and unscheduled(line) not in printed] == []
