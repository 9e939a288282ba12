"""docs/extending.md shows the example, and the example works."""

import re
import subprocess
import sys

import pytest

from tests.checkout import ROOT

EXAMPLE = ROOT / "examples" / "extending.py"


def test_the_page_quotes_the_example():
    excerpts = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "extending.md").read_text())
    assert len(excerpts) == 3
    assert all(excerpt in EXAMPLE.read_text() for excerpt in excerpts)


@pytest.mark.long
def test_the_new_unit_and_formula_give_right_results():
    lines = subprocess.run(
        [sys.executable, EXAMPLE], check=True, stdout=subprocess.PIPE, text=True
    ).stdout.splitlines()
    assert lines[0] == "self-test passed"
    cycles = [int(re.search(r"([\d,]+) cycles", line)[1].replace(",", "")) for line in lines[1:]]
    assert cycles[2] < 1_500_000  # so the complete method did not take over
    assert [re.sub(r" [\d,]+ cycles,", "", line) for line in lines[1:]] == [
        "window: right",
        "complete: right",
        "always-add-linear: right",
    ]
