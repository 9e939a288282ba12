"""`litecurve trace`. Its values come from the RTL, and are checked against the host's field arithmetic."""

import functools
import json
import re
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner
from vcd.reader import TokenKind, tokenize

from litecurve import load_curve
from litecurve.cli import main
from litecurve.curves.counting import completed
from litecurve.link import wire
from litecurve_boards.sim.recorder import Recorder
from litecurve_gateware.registers import PORT_BASE, Port
from litecurve_lab.trace import probe
from tests import vectors
from tests.checkout import ROOT
from tests.host.cli.support import done, refusal
from tests.tiers import on

SMALL = "hecc-binary"
EVERYTHING = ("--from", 0, "--lines", 200_000, "--json")


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    monkeypatch.delenv("LITECURVE_DEVICE", raising=False)
    monkeypatch.chdir(tmp_path)


def trace(*arguments, profile=SMALL):
    return CliRunner().invoke(
        main, ["-d", f"sim:{profile}", "trace", *map(str, arguments)], prog_name="litecurve"
    )


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    """The summary and the folder of one short run."""
    folder = tmp_path_factory.mktemp("traced")
    files = "--vcd", folder / "run.vcd", "--plot", folder / "run.svg"
    return json.loads(done(trace("--scalar", "0x2d", "--bits", 6, *EVERYTHING, *files))), folder


def check_values(summary):
    """Each sum and product is that of its operands, and the last words that are stored are the answer."""
    curve = load_curve(summary["curve"])
    field, checked, stored = curve.field, Counter(), {}
    for row in summary["instructions"]:
        name, values = row["instruction"].split()[0], [*row["operands"], row["result"]]
        if row["cycle"] >= summary["programs"][-1]["start"] or not row["operands"]:
            continue
        *operands, result = (value and int(value["value"], 16) for value in values)
        if name == "STORE":
            stored[int(re.search(r"\[(\d+)", row["instruction"])[1])] = operands[0]
        elif name[1:] in ("ADD", "SUB", "MUL", "MAC", "MAC2") and not any(v["is_plain"] for v in values):
            first = {"ADD": field.add, "SUB": field.sub}.get(name[1:], field.mul)(*operands[:2])
            assert result == functools.reduce(field.add, operands[2:], first), row
            checked[name] += 1
    answer = curve.multiply(int(summary["scalar"], 16), curve.generator)
    assert summary["result"] == wire.pack_element(curve, answer).hex()
    first = answer if isinstance(answer, int) else answer.u[1] if curve.family.genus == 2 else answer.x
    # The DSP multiplier's results leave as four times themselves.
    assert stored[PORT_BASE + Port.RESULT] in (first, field.mul(field.integer(4), first))
    return checked


def test_the_values_obey_the_field_and_end_in_the_answer(traced):
    summary, _ = traced
    assert (summary["scalar"], summary["bits"]) == ("2d", 6)
    assert {"BADD", "BMUL", "BMAC"} <= set(check_values(summary))


@pytest.mark.parametrize(
    ("profile", "curve"),
    [
        *(on("standard", curve, long=True) for curve in ("P-256", "g2-p81", "B-163")),
        on("small-prime", "secp160r1"),
        on("kummer", "g2-b127", full=True),
        on("fast", "X25519", full=True),
        *(on("medium", curve, full=True) for curve in ("P-192", "g2-b83")),
        on("hecc-lowpower", "g2-p81", full=True),
        on("ecc-booth", "P-192", full=True),
    ],
)
def test_each_kind_of_core_gives_its_values_out_of_montgomery_form(profile, curve):
    summary = json.loads(done(trace(curve, "--scalar", 45, "--bits", 6, *EVERYTHING, profile=profile)))
    assert check_values(summary).total() > 30 or profile == "kummer"  # which has only fused instructions


def test_the_cycles_are_those_of_the_cores_counter(traced, connect):
    summary, curve = traced[0], load_curve("g2-b83")
    rows, programs = summary["instructions"], summary["programs"]
    assert summary["cycles"] == connect(SMALL).scalar_mult(curve, 45, curve.generator, bits=6).cycles
    assert summary["cycles"] == sum(program["cycles"] for program in programs) == rows[-1]["cycle"] + 1
    assert [program["name"] for program in programs[-2:]] == ["binary genus2 window", "core wipe"]
    inversions = [row for row in rows if row["instruction"].startswith("BINV")]
    assert {row["unit"] for row in inversions} == {"multiplier/inverter"}
    inverting = sum(row["done"] - row["cycle"] for row in inversions)
    assert 0 < inverting < summary["units"]["multiplier/inverter"]["busy_cycles"] < summary["cycles"]


def test_the_waveform_has_names_and_every_issue_at_its_cycle(traced):
    summary, folder = traced
    scopes, names, now, issues = [], {}, {}, []
    with (folder / "run.vcd").open("rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.SCOPE:
                scopes.append(token.data.ident)
            elif token.kind is TokenKind.UPSCOPE:
                scopes.pop()
            elif token.kind is TokenKind.VAR:
                names[token.data.id_code] = ".".join([*scopes[1:], token.data.reference])
            elif token.kind.name in ("CHANGE_SCALAR", "CHANGE_VECTOR", "CHANGE_STRING"):
                now[name := names[token.data.id_code]] = token.data.value
                if name == "clock" and now[name] == "0" and now["binary_adder.issue"] == "1":
                    issues.append((now["cycle"], now["binary_adder.instruction"]))
    assert {"sequencer.pc", "bus.write_data", "operand_ram.write_data", "mover.value"} < set(names.values())
    assert issues == [
        (row["cycle"], row["instruction"].replace(", ", ",").replace("   ", "_"))
        for row in summary["instructions"]
        if row["unit"] == "binary adder"
    ]
    assert "multiplier/inverter" in (folder / "run.svg").read_text()


def test_the_manual_has_every_key(traced):
    summary, manual = traced[0], (ROOT / "docs" / "trace.md").read_text()
    row = next(row for row in summary["instructions"] if row["result"])
    parts = summary, summary["programs"][0], summary["units"]["mover"], row, row["result"], row["source"]
    assert [key for part in parts for key in part if f"`{key}`" not in manual] == []


def test_a_long_run_is_cut_with_notes(monkeypatch):
    monkeypatch.setattr(probe, "MAX_CYCLES", 1000)
    result = trace("--scalar", 3, "--lines", 12)
    assert re.search(r"(?m)^ +\d+ +\d+ +multiplier/inverter +BMAC .* double: denominator = ", done(result))
    assert len(re.findall(r"(?m)^ +\d+ ", result.stdout)) == 12
    assert re.search(r"Busy units in all 1,000 cycles\nmultiplier/inverter +\|.{64}\| +\d+%", result.stdout)
    assert "the trace is cut after 1,000 of" in result.stderr
    assert "the list is cut to 12 instructions of" in result.stderr
    assert list(Path().iterdir()) == []


@pytest.mark.long
def test_a_core_that_answers_unlike_the_soc_is_noticed(monkeypatch):
    assert trace("--bits", 4).exit_code == 0  # and what it builds first is not said again
    take = Recorder.take
    monkeypatch.setattr(
        Recorder,
        "take",
        lambda self: [each._replace(data=each.data ^ (not each.writes)) for each in take(self)],
    )
    assert "cannot trace the core" in refusal(trace("--bits", 4))


@pytest.mark.long
def test_a_start_past_the_end_is_refused():
    assert trace("--bits", 4).exit_code == 0
    assert "give an earlier --from" in refusal(trace("--bits", 4, "--from", 10**6))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *((("--scalar", text), "in hex after 0x") for text in ("-1", "ff", "010", "1.5", "", "9" * 5000)),
        (("--scalar", 16, "--bits", 4), "The scalar has 5 bits"),
        (("--vcd", "-"), "give --vcd a file"),
        (("--plot", "run.gif"), ".png or .svg"),
        (("--vcd", "a.svg", "--plot", "./a.svg"), "the same file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_wrong_usage(arguments, cause):
    assert cause in refusal(trace(*arguments), status=2)


@pytest.mark.long
def test_a_curve_in_another_form_is_shown_in_its_own_coordinates_with_the_change():
    path = vectors.genus2_path("b7-h-linear")
    result, curve = trace(path, "--scalar", 5, "--bits", 3, "--lines", 1), completed(load_curve(path))
    assert f"element  {curve.generator}\n  result   {curve.multiply(5, curve.generator)}\n" in done(result)
    assert re.search(r"values belong to Y\^2 \+ XY = X\^5 .*, where x = 96X \+ 37 and y = 68Y", result.stderr)
