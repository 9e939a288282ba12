"""The papers' studies of energy: their cases, their arithmetic and their findings."""

import pytest

from litecurve_lab.figures import render
from tools.bench import studies
from tools.bench.reader import Results
from tools.bench.studies import ahmadi, case, keller, kim
from tools.bench.studies.case import a_cycle, measure_case, typical_scalar


def rows(table):
    """The cells of each line below the head."""
    return [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]


@pytest.mark.parametrize("length", [32, 81, 162])
def test_a_typical_scalar(length):
    k = typical_scalar(length)
    assert (k.bit_length(), k.bit_count()) == (length, length // 2)
    signed_digits = 0
    while k:
        if k % 2:
            k, signed_digits = k - (2 - k % 4), signed_digits + 1
        k //= 2
    assert signed_digits == length // 3


@pytest.mark.full
def test_a_case_counts_its_instructions():
    sparse, denser = (
        measure_case("hecc-binary", "g2-b83", "naf-affine", k, 8) for k in (0b10000001, 0b10010001)
    )
    assert denser["issues"]["BINV"] == sparse["issues"]["BINV"] + 1  # one more affine addition
    assert denser["toggles"] > sparse["toggles"]


def measured():
    return Results({job.name: {"stale": False, "figures": job.measure()} for job in studies.JOBS})


@pytest.fixture
def invented(monkeypatch):
    """Data whose tables can be worked out by hand."""

    def invent(profile, curve, method, k, bits):
        toggles = 4_000_000
        toggles //= 2 if "digit=16" in profile else 1
        toggles //= 2 if method == "naf-jacobian" and "divider=0" in profile else 1
        toggles *= 3 if "fermat" in profile else 1
        steps = {f"double: {step}": {"cycles": 2, "toggles": 200} for step in ahmadi._STEPS}
        steps["double: halving"]["toggles"] = 300 if "single" in profile else 500
        product = 500 if profile.endswith("word=20") else 1500
        return {
            "cycles": 1000,
            "toggles": toggles,
            "phases": steps,
            "parts": {"multiplier": {"toggles": product, "register_toggles": 50}},
            "issues": {"PMUL": 10},
        }

    monkeypatch.setattr(case, "measure_case", invent)
    return measured()


def test_the_tables_follow_the_data(invented):
    tables = {name: rows(table) for name, table in studies.tables(invented).items()}
    assert len(keller.JOBS) == 18
    assert ["`naf-jacobian`", "no", "2.0", "1", "2,000", "1.0", "1", "1,000"] in tables["keller energy"]
    assert [row[2] for row in tables["keller findings"]] == [
        *["`naf-jacobian`, no divider"] * 4,
        *("2.00", "in 9 of 9", "in 2 of 6"),
    ]
    assert tables["ahmadi ratios"][0][1:] == ["3.47", "3.00", "0.86", "3.00"]
    assert tables["ahmadi phases"][-1][1:] == ["2.09", "2.50", "1.41", "1.50"]
    assert [row[-3:] for row in tables["kim energy"][:2]] == [["150", "5", "3.00"], ["50", "5", "1.00"]]


def test_the_plots_are_small_and_the_same_each_time(invented):
    first, second = ([render(draw(invented), "svg") for draw in studies.PLOTS.values()] for _ in range(2))
    assert first == second
    assert [b"<svg" in plot and len(plot) < 50_000 for plot in first] == [True] * 3


@pytest.mark.full
def test_the_findings_that_the_papers_page_reports():
    results = measured()
    findings = rows(studies.tables(results)["keller findings"])
    assert [paper == ours for _, paper, ours in findings] == [False, True, False, False, False, True, True]

    def design(adder, inverse):
        return results.read(f"energy/hecc-lowpower,adder={adder},inverse={inverse}/always-add-affine")

    montgomery, fermat = design("separate", "montgomery"), design("separate", "fermat")
    assert 3 * montgomery["toggles"] < fermat["toggles"] < design("combined", "fermat")["toggles"]
    assert a_cycle(fermat) < a_cycle(montgomery)
    for phase in ("double: calculation", "double: halving"):
        assert a_cycle(design("single", "montgomery")["phases"][phase]) < a_cycle(montgomery["phases"][phase])
    least = min(kim.JOBS, key=lambda job: results.read(job.name, "parts", "multiplier", "toggles"))
    assert least.name == "energy/ecc-montgomery,word=40/window"
