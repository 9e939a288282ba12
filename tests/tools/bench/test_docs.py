"""How the docs' tables and plots are made and marked. The record is only their input here, whatever it says.

`./make.py docs --check` holds the pages to the record.
"""

import io
import shutil

from PIL import Image

from litecurve_boards.bitstream.build import rom_use
from litecurve_boards.targets import BOARDS
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES
from tests.checkout import ROOT
from tools.bench import pages, record, reference_tables, routed, speed_tables
from tools.bench.jobs import JOBS
from tools.bench.reader import LEFT_OUT, MARK, STALE_PLOT, STALE_ROW, Results

ENTRIES = record.load(ROOT)


def marked(*stale):
    return {name: entry | {"stale": name in stale} for name, entry in ENTRIES.items()}


def test_the_tables_of_commands_registers_and_profiles_follow_the_code():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    shown = {name: text for name, text in reference_tables.tables().items() if f"table: {name} -->" in manual}
    assert {"commands", "registers"} < shown.keys()
    assert [name for name, text in shown.items() if f"{text}<!-- end" not in manual] == [], "./make.py docs"


def test_every_job_has_a_name_of_its_own():
    assert len({job.name for job in JOBS}) == len(JOBS)


def test_each_board_has_a_route_and_each_routed_profile_fits_its_chip():
    assert {soc.board for soc in routed.SOCS} == BOARDS.keys()
    assert [
        soc for soc in routed.SOCS if soc.profile not in soc.target.board.chips[soc.target.fpga].profiles
    ] == []


def test_the_room_in_a_rom_is_what_its_contents_leave():
    profile = PROFILES["hecc-binary"]
    use = rom_use(profile, [0] * 10, compile_rom(profile))
    assert (use["firmware_bytes"], use["firmware_bytes_free"]) == (40, 1024 * profile.cpu_rom_kib - 40)
    assert 0 < use["microcode_words"] == profile.rom_words - use["microcode_words_free"]


def test_every_row_of_figures_can_be_marked():
    fresh, stale = (pages.tables(Results(marked(*names))) for names in ((), ENTRIES))
    unmeasured = pages.tables(Results({}))
    measured = [name for name in fresh if LEFT_OUT in unmeasured[name]]
    assert {"headline", "boards", "faults", "kim energy", "papers", "roms"} < set(measured)
    for name in measured:
        rows = [row for row in stale[name].splitlines()[2:] if row.startswith("|")]
        assert [row for row in rows if not row.split(" | ")[0].endswith(MARK)] == []
        assert (STALE_ROW in stale[name], MARK in fresh[name]) == (bool(rows), False)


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


def test_the_headline_sets_blinded_beside_blinded():
    counts = {"P-256": {"scalar_mult": 1000, "exchange": 2000}}
    results = Results({f"cycles/{name}": {"stale": False, "figures": counts} for name in PROFILES})
    rows = [row.split(" | ") for row in speed_tables.tables(results)["headline"].splitlines()]
    assert [(row[1], row[2], row[-1].partition(":")[0]) for row in rows if row[0] == "| P-256"] == [
        ("not blinded", "1,000", "906,000"),
        ("blinded", "2,000", "670,089"),
    ]
