"""The Verilog's names can be read, and depend on the design alone, so that a routed result stays valid."""

import os
import re
import subprocess
import sys

import pytest
from migen.fhdl import specials, tracer
from migen.genlib import record

from litecurve_boards.bitstream import build
from litecurve_boards.sim.simulated_soc import elaborate_simulated
from litecurve_boards.soc.elaboration import TOP, elaborate_core
from litecurve_boards.targets import BOARDS
from litecurve_gateware.profiles import PROFILES
from tests.checkout import ROOT

pytestmark = pytest.mark.long

DESIGNS = (*BOARDS, "simulator", *PROFILES)


def elaborated(name, folder):
    """The fingerprint and the Verilog of a board's SoC, of the simulator's, or of a profile's core."""
    work = folder / name / "work"
    work.mkdir(parents=True)
    if name in BOARDS:
        design = build.elaborated(build.target_for(BOARDS[name], output=work.parent))
    elif name in PROFILES:
        design = elaborate_core(PROFILES[name], work)
    else:
        design = elaborate_simulated(PROFILES["small"], work)
    return design.fingerprint, (work / f"{TOP}.v").read_text()


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    return {name: elaborated(name, folder) for name in DESIGNS}


@pytest.mark.parametrize("name", DESIGNS)
def test_each_name_has_an_owner_and_a_role(originals, name):
    names = re.findall(r"(?m)^(?:wire|reg) +(?:\[\d+:0\] +)?(\w+)(?: =.*)?;", originals[name][1])
    assert len(set(names)) == len(names) > 100
    assert any(found.endswith("_sequencer_pc") for found in names)
    assert [found for found in names if re.search("proxy|muxed|^[a-z0-9]*[_0-9]*$", found)] == []


@pytest.mark.parametrize("name", DESIGNS)
def test_migens_guesses_and_earlier_designs_change_nothing(originals, name, tmp_path, monkeypatch):
    """Another Python, or another caller, changes just what the tracer finds."""
    monkeypatch.setattr(tracer, "trace_back", lambda given=None: [("caller", 7), (given or "guessed", 0)])
    monkeypatch.setattr(record, "get_obj_var_name", lambda given=None, default=None: given or "guessed")
    monkeypatch.setattr(specials, "get_obj_var_name", lambda given=None, default=None: given or "guessed")
    assert elaborated(name, tmp_path)[0] == originals[name][0]


def test_a_new_process_with_another_hash_seed_changes_nothing(originals, tmp_path):
    script = (
        "import pathlib, sys; from tests.boards.soc.test_names import elaborated;"
        "print(*(elaborated(name, pathlib.Path(sys.argv[1]))[0] for name in sys.argv[2:]))"
    )
    command = [sys.executable, "-c", script, tmp_path, *reversed(BOARDS)]
    printed = subprocess.check_output(command, cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": "1"}, text=True)
    assert printed.split() == [originals[name][0] for name in reversed(BOARDS)]
