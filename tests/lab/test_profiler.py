"""`make.py profile`, against the hardware's counters."""

import re

import pytest
from click.testing import CliRunner

from litecurve_lab.commands import commands


def numbers(pattern, text):
    return [int(found.replace(",", "")) for found in re.findall(pattern, text)]


@pytest.mark.parametrize(
    "arguments", ["P-256", "g2-b83", pytest.param("--profile ecc-booth,bits=192", marks=pytest.mark.long)]
)
def test_the_compilers_account_adds_up_to_the_counters(arguments):
    text = CliRunner().invoke(commands, ["profile", *arguments.split()], catch_exceptions=False).stdout
    (counted,) = numbers(r"([\d,]+) core cycles", text)
    assert sum(numbers(r"([\d,]+) cycles, by the compiler", text)) == pytest.approx(counted, rel=0.03)
    assert 0 < sum(numbers(r"floor +([\d,]+)", text)) < counted
    assert 0 < sum(numbers(r"critical path +([\d,]+)", text)) < counted

    firmware = text[text.index("firmware:") :]
    (added,) = numbers(r"([\d,]+) cycles more", firmware)
    assert "lc_write_ports" in firmware
    assert added / 2 < sum(numbers(r"\n  \w+ +([\d,]+)", firmware)) < added


def test_a_curve_that_the_profile_lacks():
    result = CliRunner().invoke(commands, ["profile", "P-384"], catch_exceptions=False)
    assert result.exit_code == 1
    assert "takes up to 256 bits" in result.stderr
