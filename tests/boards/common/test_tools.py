"""Running a tool: its log, its notices, and its end."""

import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from litecurve_boards.common.tools import BuildError, run, step, yowasp

PATIENCE = 120  # seconds; only ends a hang


def test_a_failure_names_its_log_and_shows_its_end(tmp_path):
    with pytest.raises(BuildError, match=r"cc failed; its log is .*cc\.log\nout\nerror"):
        run(["sh", "-c", "echo out; echo error >&2; exit 3"], tmp_path, "cc.log")
    assert (tmp_path / "cc.log").read_text() == "out\nerror\n"


def test_a_yowasp_tool_says_that_it_compiles_itself_once_even_inside_a_step(tmp_path, capsys):
    for is_first in (True, False):
        with step("Working"):
            yowasp("nextpnr_ice40", "icepll", [], tmp_path, {"YOWASP_CACHE_DIR": str(tmp_path)})
        assert ("icepll is compiling itself" in capsys.readouterr().err) == is_first


def test_a_step_tells_how_far_nextpnr_has_come_but_not_at_every_line(tmp_path, capsys, monkeypatch):
    lines = (
        "Info:   at iteration #5: temp = 0.000000, timing cost = 1820, wirelen = 141530",
        "Info:     40000 |     5500      34499 |  173   827 |     74664|       0.59      20.72|",
    )
    for seconds, count in ((1000, 0), (0, 1)):
        monkeypatch.setattr("litecurve_boards.common.tools._SECONDS_BETWEEN_NOTES", seconds)
        with step("Working"):
            run(["printf", r"%s\n", *lines], tmp_path, "nextpnr.log")
        shown = capsys.readouterr().err
        assert shown.count("s: placing") == shown.count("s: routing, 74,664 connections left") == count


OWNER = """
import pathlib, sys
from litecurve_boards.common.tools import run
tool = 'touch "$TMPDIR/half-written"; sleep 600 & echo $! "$TMPDIR" > started; wait'
run(["sh", "-c", tool], pathlib.Path(sys.argv[1]), "tool.log")
"""


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_no_compiler_and_no_temporary_file_outlasts_the_program(tmp_path, ending):
    os.mkfifo(tmp_path / "started")
    with subprocess.Popen([sys.executable, "-c", OWNER, tmp_path]) as owner:
        pid, scratch = (tmp_path / "started").read_text().strip().split(maxsplit=1)
        with open(os.pidfd_open(int(pid))) as compiler:
            assert Path(scratch, "half-written").exists()
            owner.send_signal(ending)
            assert select.select([compiler], [], [], PATIENCE)[0] == [compiler]
    for _ in range(100 * PATIENCE):
        if not Path(scratch).exists():
            return
        time.sleep(0.01)
    pytest.fail("the tool's temporary folder stays")
