"""Resuming, choosing and marking, with jobs that measure nothing."""

import json
import multiprocessing
import os
import signal

import pytest
from click.testing import CliRunner

from litecurve_boards.common.tools import BuildError
from tools.bench import bench, jobs, pages, record
from tools.bench.commands import commands
from tools.bench.job import Illustrated, Job
from tools.bench.reader import LEFT_OUT, STALE_ROW, Results

NAMES = ("cycles/small", "cycles/smaller", "route/core/a,w=1", "route/board/small")


class Design:
    """Stands for a checkout. A job's identity is its entry in `versions`, and it meets its entry in `events`."""

    def __init__(self, root):
        self.root, self.measured, self.events = root, [], {}
        self.versions = dict.fromkeys(NAMES, "1")
        self.jobs = [self.job(name) for name in NAMES]

    def job(self, name):
        def measure():
            self.events.pop(name, lambda: None)()
            self.measured.append(name)
            return {"value": f"version {self.versions[name]}"}

        return Job(name, lambda: self.versions[name], measure)

    def command(self, *arguments):
        self.measured.clear()
        return CliRunner().invoke(commands, arguments, catch_exceptions=False)

    def table(self):
        return (self.root / "README.md").read_text().splitlines()[3:-1]


def raising(error):
    def event():
        raise error

    return event


@pytest.fixture
def design(tmp_path, monkeypatch):
    def tables(results):
        return {"all": results.table("Job|Value", lambda own, name: (name, own.read(name, "value")), NAMES)}

    (tmp_path / record.PLOTS).mkdir(parents=True)
    (tmp_path / record.RESULTS).write_text("{}")
    (tmp_path / "README.md").write_text("<!-- table: all -->\n<!-- end -->\n")
    found = Design(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(jobs, "JOBS", found.jobs)
    monkeypatch.setattr(pages, "tables", tables)
    return found


def test_a_job_is_measured_again_only_when_its_identity_changes(design):
    assert design.command("bench").exit_code == 0
    assert design.measured == list(NAMES)
    assert "4 up to date, 0 to measure" in design.command("bench").stderr
    assert design.measured == []
    design.versions[NAMES[2]] = "2"
    design.command("bench")
    assert design.measured == [NAMES[2]]
    assert record.load(design.root)[NAMES[2]] == {
        "identity": "2",
        "stale": False,
        "figures": {"value": "version 2"},
    }


def test_ctrl_c_loses_only_the_job_in_hand(design):
    design.events[NAMES[1]] = raising(KeyboardInterrupt())
    stopped = design.command("bench")
    assert stopped.exit_code != 0
    assert f"Stopped in {NAMES[1]}, with 3 left" in stopped.stderr
    design.command("bench")
    assert design.measured == list(NAMES[1:])


def in_processes(*works):
    processes = [multiprocessing.get_context("fork").Process(target=work) for work in works]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def test_a_kill_loses_only_the_job_in_hand(design):
    design.events[NAMES[2]] = lambda: os.kill(os.getpid(), signal.SIGKILL)
    assert in_processes(lambda: bench.run(design.root, design.jobs)) == [-signal.SIGKILL]
    design.events.clear()
    design.command("bench")
    assert design.measured == list(NAMES[2:])


@pytest.mark.parametrize("error", [BuildError("timing is not met"), ZeroDivisionError("a fault of ours")])
def test_a_failed_job_keeps_its_old_figure_and_stops_no_other(design, error):
    design.command("bench")
    design.versions = dict.fromkeys(NAMES, "2")
    design.events[NAMES[0]] = raising(error)
    ended = design.command("bench")
    assert (ended.exit_code, design.measured) == (1, list(NAMES[1:]))
    assert str(error) in ended.stderr
    assert ended.stderr.splitlines()[-1].endswith(f"failed, as said above: {NAMES[0]}")
    assert design.table()[:2] == [f"| {NAMES[0]} † | version 1 |", f"| {NAMES[1]} | version 2 |"]


def test_a_job_whose_design_does_not_build_stops_no_other(design):
    del design.versions[NAMES[0]]
    assert bench.run(design.root, design.jobs) == design.jobs[:1]
    assert design.measured == list(NAMES[1:])


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [
        (["cycles/small"], [0]),
        (["route"], [2, 3]),
        (["route/core/", "cycles/smaller"], [1, 2]),
        (["*/small"], [0, 3]),
        (["--skip", "route"], [0, 1]),
        (["route", "--skip", "*w=1"], [3]),
    ],
)
def test_choosing_jobs(design, arguments, chosen):
    design.command("bench", *arguments)
    assert design.measured == [NAMES[index] for index in chosen]


def test_a_pattern_that_matches_nothing_is_refused(design):
    refused = design.command("bench", "cycles", "rout")
    assert (refused.exit_code, design.measured) == (2, [])
    assert "no job matches 'rout'; their names start with cycles, route" in refused.stderr


@pytest.mark.parametrize(("option", "chosen"), [("--reroute", NAMES[2:]), ("--again", NAMES)])
def test_measuring_what_is_up_to_date(design, option, chosen):
    design.command("bench")
    design.command("bench", option)
    assert design.measured == list(chosen)


def test_the_list_says_what_is_left(design):
    design.command("bench", "cycles")
    design.versions[NAMES[1]] = "2"
    listed = design.command("bench", "--list")
    assert listed.stdout.splitlines() == [f"up to date  {NAMES[0]}", *(f"to measure  {n}" for n in NAMES[1:])]
    assert "left to measure: 3 of 4" in listed.stderr
    assert design.measured == []


def test_two_runs_at_once_keep_each_others_results(design):
    def many(prefix):
        own = [Job(f"{prefix}/{n}", lambda: "1", lambda: {"value": 1}) for n in range(40)]
        return lambda: bench.run(design.root, own)

    assert in_processes(many("route"), many("cycles")) == [0, 0]
    assert len(record.load(design.root)) == 80


def test_two_runs_on_the_same_jobs_share_the_work(design):
    design.events[NAMES[0]] = lambda: bench.run(design.root, design.jobs)
    bench.run(design.root, design.jobs)
    assert design.measured == [*NAMES[1:], NAMES[0]]


def test_a_job_that_ends_while_another_run_marks_is_not_marked(design):
    def identity():
        record.save(design.root, NAMES[0], "2", {})
        return "2"

    design.command("bench")
    assert bench.mark(design.root, [Job(NAMES[0], identity, dict)]) == []
    assert record.load(design.root) == {NAMES[0]: {"identity": "2", "stale": False, "figures": {}}}


def test_docs_marks_a_stale_row_and_unmarks_it(design):
    design.command("bench")
    fresh = design.table()
    assert fresh == [f"| {name} | version 1 |" for name in NAMES]
    design.versions[NAMES[3]] = "2"
    design.command("docs")
    assert design.table() == [*fresh[:3], f"| {NAMES[3]} † | version 1 |", "", STALE_ROW]
    design.versions[NAMES[3]] = "1"
    design.command("docs")
    assert (design.table(), design.measured) == (fresh, [])


def test_the_check_accepts_a_stale_figure_once_it_is_marked_and_writes_nothing(design):
    def check():
        before = design.table(), record.load(design.root)
        checked = design.command("docs", "--check")
        assert (design.table(), record.load(design.root)) == before
        return checked.stderr.splitlines()[-1] if checked.exit_code else "passed"

    design.command("bench", "cycles")
    assert check().endswith(f"./make.py bench {NAMES[2]} {NAMES[3]}")
    design.command("bench")
    design.versions[NAMES[3]] = "2"
    assert "do not mark" in check()
    design.command("docs")
    assert check() == "passed"
    page = design.root / "README.md"
    page.write_text(page.read_text().replace("version 1", "typed"))
    assert "out of date in README.md" in check()


def test_a_figure_with_no_identity_is_stale_and_one_never_measured_is_left_out(design):
    entry = {"identity": None, "stale": False, "figures": {"value": "old"}}
    (design.root / record.RESULTS).write_text(json.dumps({NAMES[0]: entry}))
    design.command("docs")
    assert design.table() == [f"| {NAMES[0]} † | old |", "", LEFT_OUT, "", STALE_ROW]


def test_a_row_is_stale_if_any_job_that_it_reads_is():
    entries = {name: {"stale": name == "b", "figures": 1} for name in "abc"}
    text = Results(entries).table(
        "Jobs|Sum", lambda own, names: (names, sum(map(own.read, names))), ["bc", "ac"]
    )
    assert text.splitlines()[2:4] == ["| bc † | 2 |", "| ac | 2 |"]


def test_a_jobs_picture_is_saved_with_it(design):
    bench.run(design.root, [Job("drawn", lambda: "1", lambda: Illustrated({"t": 4}, {"t.png": b"picture"}))])
    assert (design.root / record.PLOTS / "t.png").read_bytes() == b"picture"
    assert record.load(design.root)["drawn"]["figures"] == {"t": 4}


def test_a_damaged_record_is_named_and_kept(design):
    (design.root / record.RESULTS).write_text("<<<<<<< HEAD")
    refused = design.command("bench")
    assert (refused.exit_code, design.measured) == (1, [])
    assert "docs/results.json is damaged" in refused.stderr
    assert (design.root / record.RESULTS).read_text() == "<<<<<<< HEAD"
