"""The export's `litecurve.core`, as FuseSoC itself reads and runs it."""

import os
import subprocess
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from litecurve_boards.integrate.export import export
from litecurve_boards.integrate.fusesoc import core_file
from litecurve_gateware.profiles import find_profile
from litecurve_gateware.rtl.buses import BUSES
from litecurve_gateware.rtl.pins import pins_with

QUICK = find_profile("hecc-binary")
SIGNING = find_profile("small-prime,families=prime")

OWN_CORE = """CAPI=2:
name: ::mine:1
filesets:
  rtl: {files: [mine.v], file_type: verilogSource, depend: ["::litecurve"]}
targets:
  sim: {filesets: [rtl], toplevel: mine, flow: sim, flow_options: {tool: icarus}}
"""
OWN_VERILOG = """
module mine;
    litecurve core(.%(pin)s(1'b0));
    litecurve_sha512 unit(.%(pin)s(1'b0));
    initial $display("both are there");
endmodule
"""


def simulate(folder, core):
    """With none of the user's own libraries, settings or cache."""
    homes = {f"XDG_{kind}_HOME": str(folder / "home") for kind in ("CACHE", "CONFIG", "DATA")}
    fusesoc = Path(sys.executable).with_name("fusesoc")
    command = [fusesoc, "--cores-root", ".", "run", "--target", "sim", core]
    variables = {"PATH": os.environ["PATH"], **homes}
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("more", "filesets", "targets"),
    [
        ([], {"rtl": ["litecurve.v"]}, ["default"]),
        (["litecurve_sha512.v"], {"rtl": ["litecurve.v", "litecurve_sha512.v"]}, ["default"]),
        (["litecurve_tb.v"], {"rtl": ["litecurve.v"], "bench": ["litecurve_tb.v"]}, ["default", "sim"]),
    ],
)
def test_it_lists_only_what_was_exported(more, filesets, targets):
    core = yaml.safe_load(core_file(QUICK, "apb", ["litecurve.v", "reference.md", *more]))
    assert core["name"] == f"::litecurve:{metadata.version('litecurve')}"
    assert {name: fileset["files"] for name, fileset in core["filesets"].items()} == filesets
    assert list(core["targets"]) == targets


def test_a_profiles_name_stays_text_and_its_file_stays_out():
    mine = replace(QUICK, name="no,a=1+b-", file="/home/me/a: [b.py")
    text = core_file(mine, "apb", ["litecurve.v"])
    assert yaml.safe_load(text)["description"].endswith("profile no,a=1+b-, bus apb")
    assert "b.py" not in text


@pytest.mark.long
@pytest.mark.parametrize("bus", BUSES)
def test_the_bench_passes_and_a_broken_core_fails_the_run(tmp_path, bus):
    export(QUICK, tmp_path, bus)
    passed = simulate(tmp_path, "litecurve")
    assert passed.returncode == 0, passed.stderr
    assert "PASS" in passed.stdout.splitlines()

    core = tmp_path / "litecurve.v"
    core.write_text(core.read_text().replace("assign irq =", "// assign irq ="))
    failed = simulate(tmp_path, "litecurve")
    assert failed.returncode != 0
    assert "an output is undefined" in failed.stdout and "PASS" not in failed.stdout


@pytest.mark.long
@pytest.mark.parametrize("bus", BUSES)
def test_a_core_of_ones_own_gets_both_modules_by_depending_on_it(tmp_path, bus):
    export(SIGNING, tmp_path / "exported", bus, with_testbench=False)
    pin = [pin.name for pin in pins_with(BUSES[bus]) if not pin.is_output][-1]
    (tmp_path / "mine.core").write_text(OWN_CORE)
    (tmp_path / "mine.v").write_text(OWN_VERILOG % {"pin": pin})
    done = simulate(tmp_path, "mine")
    assert done.returncode == 0, done.stderr
    assert "both are there" in done.stdout
