"""An identity changes with what a figure depends on, and with nothing else."""

import os
import shutil
import subprocess
import sys

import pytest
from litex.gen import LiteXContext

from litecurve_boards.common.tools import BuildError
from litecurve_boards.flows.ecp5 import Ecp5
from litecurve_boards.sim.simulated_soc import elaborate_simulated
from litecurve_boards.soc.elaboration import elaborate_core
from litecurve_gateware.profiles import find_profile
from litecurve_gateware.rtl.core import Core
from litecurve_lab.gates import circuit
from tests.checkout import ROOT
from tools.bench import choices, identity, routed

TREES = ("host", "gateware", "boards", "lab", "tools", "firmware")
JOBS = ("cycles/small", "totals/small", "route/icebreaker/small", "gates/hecc-binary,w1=3")
CYCLES, TOTALS, ROUTE, GATES = JOBS
PRINT = f"""
from tools.bench.jobs import JOBS
print(*({{job.name: job for job in JOBS}}[name].identity() for name in {JOBS}))
"""


def identities(root, cache):
    variables = {
        "PYTHONPATH": os.pathsep.join(str(root / tree) for tree in TREES),
        "LITECURVE_CACHE": str(cache),
    }
    printed = subprocess.check_output([sys.executable, "-c", PRINT], cwd=root, env=os.environ | variables)
    return dict(zip(JOBS, printed.split(), strict=True))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return identities(ROOT, tmp_path_factory.mktemp("cache"))


EDITS = [
    ("firmware/driver/core/bus.c", "#include", "/* A remark. */\n#include", set()),
    ("firmware/driver/core/bus.c", "#include", "#define UNUSED 1\n#include", {CYCLES}),
    ("firmware/app/crypto/chacha20.c", "0x61707865", "0x61707866", {TOTALS}),
    ("boards/litecurve_boards/soc/soc.py", "{False: 512, True: 64}", "{False: 256, True: 32}", {ROUTE}),
    ("gateware/litecurve_gateware/compiler/analysis.py", "CYCLES - 1", "CYCLES - 2", {CYCLES, TOTALS}),
    ("gateware/litecurve_gateware/registers.py", "0x4C435256", "0x4C435257", set(JOBS)),
]


def test_each_edit_still_finds_its_place():
    """The test that makes the edits is too slow to run by default."""
    assert [file for file, old, _, _ in EDITS if old not in (ROOT / file).read_text()] == []


@pytest.mark.full
@pytest.mark.parametrize(("file", "old", "new", "outdated"), EDITS)
def test_an_edit_in_another_clone_outdates_only_what_it_can_change(
    original, tmp_path, file, old, new, outdated
):
    clone = tmp_path / "another clone"
    for tree in TREES:
        shutil.copytree(ROOT / tree, clone / tree)
    text = (clone / file).read_text()
    (clone / file).write_text(text.replace(old, new, 1))
    edited = identities(clone, tmp_path / "cache")
    assert {name for name in JOBS if edited[name] != original[name]} == outdated


def test_nothing_is_remembered_of_sources_that_change_during_a_run(tmp_path, monkeypatch):
    def sources():
        return state

    monkeypatch.setenv("LITECURVE_CACHE", str(tmp_path))
    monkeypatch.setitem(identity._AT_START, sources, "first")
    state = "edited"
    with pytest.raises(BuildError, match="sources have changed"):
        identity.remembered("part", lambda _: ["of the edited sources"], sources)
    state = "first"
    kept = identity.remembered("part", lambda _: ["of the first"], sources)
    assert kept == identity.remembered("part", pytest.fail, sources)
    assert kept == identity.remembered("another part", lambda _: ["of the first"], sources)


def test_a_cores_area_is_recorded_and_follows_its_design(tmp_path, monkeypatch):
    report = {"utilization": {cell: {"used": 7} for cell in Ecp5.resources}}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Ecp5, "synthesise", lambda *_: report)
    job = choices._area_job("hecc-lowpower")
    assert job.measure() == {"luts": 7, "ffs": 7, "brams": 7, "dsps": 7}
    assert job.identity() != choices._area_job("hecc-lowpower,inverse=fermat").identity()


def test_a_socs_route_keeps_its_untimed_cells_and_its_tools(monkeypatch):
    monkeypatch.setattr(routed, "build", lambda _: {"luts": 7, "untimed_cells": 0, "baudrate": 9600})
    figures = routed.soc_of("standard").measure()
    assert "yosys" in figures.pop("tools")
    assert figures == {"luts": 7, "untimed_cells": 0}


def test_a_soc_made_earlier_in_the_process_changes_no_cores_text(tmp_path, monkeypatch):
    def texts(folder):
        folder.mkdir()
        parts = circuit.core_parts(Core(profile))
        return [part.verilog for part in parts], elaborate_core(profile, folder).fingerprint

    profile = find_profile("hecc-lowpower")
    monkeypatch.setattr(LiteXContext, "top", None)
    alone = texts(tmp_path / "before")
    elaborate_simulated(profile, tmp_path)
    assert texts(tmp_path / "after") == alone
