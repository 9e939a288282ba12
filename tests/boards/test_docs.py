"""The docs' tables and figures are those of the code as it is."""

import json
from pathlib import Path

import pytest

from litecurve_boards import benchmark, doc_tables

ROOT = Path(__file__).parents[2]
CYCLES = json.loads((ROOT / doc_tables.RESULTS).read_text())["cycles"]


def test_generated_tables_are_current():
    stale = [page.name for page, text in doc_tables.refreshed(ROOT).items() if page.read_text() != text]
    assert not stale, "run ./make.py docs"


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.full] * (row["profile"] == "wide"))
        for name, row in CYCLES.items()
    ],
)
def test_cycle_counts_are_current(request, name):
    recorded = dict(CYCLES[name])
    device = request.getfixturevalue("wide_device" if recorded.pop("profile") == "wide" else "device")
    measured = benchmark.count_cycles(device, name)
    # The firmware's share moves a little with the version of GCC.
    assert measured.pop("exchange_total") == pytest.approx(recorded.pop("exchange_total"), abs=4000)
    assert measured == recorded, "run ./make.py bench"
