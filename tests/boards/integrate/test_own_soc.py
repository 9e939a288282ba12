"""examples/own_soc: the core and the driver in a stock LiteX SoC, under Verilator."""

import runpy
import subprocess
import sys

import pytest

from tests.boards.integrate.support import EXAMPLE, expected_output


@pytest.mark.long
def test_both_sides_get_the_secret_of_textbook_arithmetic(tmp_path):
    process = subprocess.run(
        [sys.executable, EXAMPLE / "soc.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (process.returncode, process.stdout, process.stderr) == (0, expected_output(), "")
    assert not any(tmp_path.iterdir())


@pytest.mark.long
def test_litexs_bios_boots_and_its_new_command_agrees_on_that_secret(tmp_path):
    process = subprocess.run([sys.executable, EXAMPLE / "bios.py"], cwd=tmp_path, capture_output=True)
    assert process.returncode == 0, process.stderr.decode()
    console = process.stdout.decode().replace("\r", "")
    assert "BIOS CRC passed" in console
    assert console.endswith(f"> agree\n{expected_output()}")
    assert not any(tmp_path.iterdir())


@pytest.mark.full
def test_under_the_bios_a_failed_agreement_fails_the_run(tmp_path, capfd, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setenv("PYTHON", sys.executable)
    example = runpy.run_path(str(EXAMPLE / "bios.py"))
    simulator = example["build"](tmp_path)
    (simulator / "top_microcode.init").write_text("")  # the simulator reads it at its start
    assert example["simulate"](simulator, *example["DIALOGUE"]) == 1
    assert "The driver failed with status" in capfd.readouterr().out


@pytest.mark.full
@pytest.mark.parametrize(
    "options", [{"bus_standard": "axi-lite"}, {"bus_data_width": 64}], ids=["axi-lite", "64-bit"]
)
def test_it_runs_on_other_buses(tmp_path, capfd, options):
    example = runpy.run_path(str(EXAMPLE / "soc.py"))
    soc = example["make_soc"](tmp_path, **options)
    example["load_firmware"](soc, tmp_path)
    soc.build(build_dir=tmp_path)
    assert example["simulate"](tmp_path) == 0
    assert capfd.readouterr().out == expected_output()
