"""The docs' figures are those of the code as it is, and they meet their targets."""

import io
import itertools
import shutil

import pytest
from PIL import Image

from litecurve_gateware.isa import Op
from litecurve_gateware.profiles import find_profile
from tests.checkout import ROOT
from tests.tiers import on
from tools.bench import bench, cycles, pages, paper_jobs, papers, record, routed, signatures
from tools.bench.jobs import JOBS
from tools.bench.paper_tables import core_of, cycles_of
from tools.bench.reader import LEFT_OUT, MARK, STALE_PLOT, STALE_ROW, Results

ENTRIES = record.load(ROOT)
RESULTS = Results(ENTRIES)
CASES = [case for cases in papers.CASES.values() for case in cases]
QUICK = ("P-384", "P-256", "X25519", "B-163", "g2-p81", "g2-b83")  # some for each program of each profile
STALE = "run ./make.py bench"


def marked(*stale):
    return {name: entry | {"stale": name in stale} for name, entry in ENTRIES.items()}


def test_generated_tables_are_current():
    stale = [page.name for page, text in pages.refreshed(ROOT).items() if page.read_text() != text]
    assert not stale, "run ./make.py docs"


def test_every_job_has_a_name_of_its_own_and_figures():
    assert sorted(job.name for job in JOBS) == list(ENTRIES), STALE
    assert not [name for name, text in pages.tables(RESULTS).items() if LEFT_OUT in text]


@pytest.mark.long
def test_the_marks_follow_the_code():
    outdated = {job.name for job in bench.outdated(ROOT, JOBS)}
    assert {name for name, entry in ENTRIES.items() if entry["stale"]} == outdated, "run ./make.py docs"


@pytest.mark.long
def test_the_plots_have_the_footnotes_that_the_marks_ask_for():
    def has_footnote(plot):
        return STALE_PLOT.encode() in plot

    drawn = dict(pages.redrawn(ROOT))
    assert set(drawn) == set((ROOT / record.PLOTS).iterdir())
    assert not [
        path.name for path, plot in drawn.items() if has_footnote(plot) != has_footnote(path.read_bytes())
    ]


def test_every_row_of_figures_can_be_marked():
    fresh, stale = (pages.tables(Results(marked(*names))) for names in ((), ENTRIES))
    unmeasured = pages.tables(Results({}))
    measured = [name for name in fresh if LEFT_OUT in unmeasured[name]]
    assert {"headline", "boards", "faults", "kim energy", "papers"} < set(measured)
    for name in measured:
        *rows, _, legend = stale[name].splitlines()[2:]
        assert legend == STALE_ROW
        assert {row.split(" | ")[0][-1] for row in rows} == {MARK}
        assert MARK not in fresh[name]


def test_new_firmware_marks_only_the_rows_that_count_it():
    tables = pages.tables(Results(marked("totals/fast")))
    rows = {name: [row for row in text.splitlines() if f"{MARK} |" in row] for name, text in tables.items()}
    assert {name for name in rows if rows[name]} == {"cycles"}
    assert all("`fast`" in row for row in rows["cycles"])


def test_a_plot_says_so_while_a_figure_in_it_is_stale(tmp_path, monkeypatch):
    def plots_with(*stale):
        with record.editing(tmp_path) as entries:
            entries.update(marked(*stale))
        drawn = dict(pages.redrawn(tmp_path))
        for path, plot in drawn.items():
            path.write_bytes(plot)
        return {path.name: plot for path, plot in drawn.items()}

    def pixels(png):
        return Image.open(io.BytesIO(png)).tobytes()

    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.setattr(pages.plots, "PLOTS", {"kim-sweep": pages.plots.PLOTS["kim-sweep"]})
    monkeypatch.setattr(pages.studies, "PLOTS", {})
    fresh, stale = plots_with(), plots_with("spa", "gates/ecc-montgomery,word=10")
    assert {name for name, plot in stale.items() if STALE_PLOT.encode() in plot} == {
        "spa.png",
        "kim-sweep.svg",
    }
    assert len(pixels(stale["spa.png"])) > len(pixels(fresh["spa.png"]))
    again = plots_with()
    assert (again["kim-sweep.svg"], pixels(again["spa.png"])) == (
        fresh["kim-sweep.svg"],
        pixels(fresh["spa.png"]),
    )


@pytest.mark.parametrize("name", ["area-time", "ecc-or-hecc", "fan-sweep"])
def test_no_label_of_a_plot_covers_another(name):
    figure = pages.plots.PLOTS[name](RESULTS)
    figure.draw_without_rendering()
    pairs = itertools.combinations([text for axes in figure.axes for text in axes.texts], 2)
    assert not [(a, b) for a, b in pairs if a.get_window_extent().overlaps(b.get_window_extent())]


def test_the_headline_sets_blinded_beside_blinded():
    rows = [row.split(" | ") for row in pages.tables(Results(marked()))["headline"].splitlines()]
    ours = RESULTS.read("cycles/standard", "P-256")
    assert [(row[1], row[2], row[-1].partition(":")[0]) for row in rows if row[0] == "| P-256"] == [
        ("not blinded", f"{ours['scalar_mult']:,}", "906,000"),
        ("blinded", f"{ours['exchange']:,}", "670,089"),
    ]


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        on(profile, name, full=profile != "standard" and name not in QUICK, long=name not in QUICK)
        for profile in cycles.GENERAL_PROFILES
        for name in cycles.curves_of(profile)
    ],
)
def test_cycle_counts_are_current(connect, profile, name):
    core, whole = cycles.count_core(connect(profile), name), cycles.count_total(connect(profile), name)
    assert core == {key: RESULTS.read(f"cycles/{profile}", name, key) for key in core}, STALE
    # The firmware's share moves a little with the version of GCC.
    assert whole == pytest.approx(RESULTS.read(f"totals/{profile}", name), abs=4000), STALE
    assert profile in ("wide", "small", "small-prime") or whole["firmware"] <= 30_000


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        on(profile, name, full=profile != "standard" and name not in QUICK, long=name not in QUICK)
        for profile in signatures.SIGNING_PROFILES
        for name in signatures.curves_of(profile)
    ],
)
def test_the_signatures_cycle_counts_are_current(connect, profile, name):
    for operation, counts in signatures.count(connect(profile), name).items():
        recorded = RESULTS.read(f"signatures/{profile}", name, operation)
        assert counts == {"core": recorded["core"], "total": pytest.approx(recorded["total"], rel=0.1)}, STALE


@pytest.mark.long
@pytest.mark.parametrize(
    "case",
    [pytest.param(c, id=c.name, marks=[pytest.mark.full] * (c not in papers.FINAL.values())) for c in CASES],
)
def test_the_papers_cycle_counts_are_current(connect, case):
    assert paper_jobs.count_case(connect(case.profile), case) == cycles_of(RESULTS, case), STALE


@pytest.mark.parametrize("case", [case for case in CASES if case.published], ids=lambda case: case.name)
def test_no_paper_is_faster(case):
    assert cycles_of(RESULTS, case) <= case.published * (1 + case.allowance)


def test_luts_times_time_is_least_at_the_w1_that_the_papers_page_names():
    def cost(case):
        core = core_of(RESULTS, case)
        return core["luts"] * cycles_of(RESULTS, case) / core["fmax_mhz"]

    costs = {case.profile: cost(case) for case in papers.FAN if case.method == "naf-affine"}
    assert min(costs, key=costs.get) == "hecc-binary,w1=2"
    assert costs["hecc-binary,w1=3"] < 1.05 * costs["hecc-binary,w1=2"]


@pytest.mark.long
def test_a_product_takes_kims_20_cycles():
    profile = papers.FINAL["ecc-montgomery"].profile
    measured = paper_jobs.count_operation(find_profile(profile), "secp160r1", Op.PMUL)
    assert measured == RESULTS.read(f"operation/{profile}"), STALE
    assert measured["interval"] == 20


@pytest.mark.parametrize("route", routed.SOCS, ids=lambda route: route.name)
def test_each_board_and_profile_was_routed_at_its_clock(route):
    soc = RESULTS.read(route.name)
    assert soc["fmax_mhz"] >= soc["clock_mhz"] == route.target.profile.clock_mhz, STALE
    assert ENTRIES[route.name]["stale"] or soc["untimed_cells"] == 0


def test_the_clock_is_met_with_two_seeds_of_three():
    soc = RESULTS.read("route/ulx3s/standard")
    assert soc["fpga"] == "25F"
    assert sorted(soc["fmax_by_seed"].values())[-2] >= soc["clock_mhz"] >= 75


def test_the_small_prime_core_is_small():
    core = RESULTS.read("route/core/small-prime")
    assert core["luts"] <= 3000 and core["dsps"] <= 8
