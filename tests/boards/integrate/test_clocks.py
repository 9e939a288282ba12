"""The clocks that integrators are told of."""

import json
from dataclasses import replace

import pytest

from litecurve_boards.common.tools import yowasp
from litecurve_boards.flows import sdf
from litecurve_boards.flows.untimed import untimed_cells
from litecurve_boards.integrate.clocks import ECP5_CORE_MHZ, known_clock
from litecurve_boards.integrate.verilog import verilog
from litecurve_gateware.profiles import PROFILES, find_profile
from litecurve_gateware.rtl.buses import WISHBONE

ECP5, ICE40, GOWIN, ARTIX = "LFE5U-25F-6BG381C", "ice40-up5k-sg48", "GW2AR-LV18QN88C8/I7", "xc7a35t-csg324-1"


@pytest.mark.parametrize(
    ("profile", "device", "mhz", "fact"),
    [
        ("small-prime,families=prime", ECP5, 110, "`small-prime` alone meets 110 MHz on an ECP5"),
        ("small-prime", ICE40, 21, "own SoC runs `small-prime` at 21 MHz on an iCE40"),
        ("small", ARTIX, 75, "`small` alone meets 75 MHz on an ECP5"),
        ("hecc-binary", ECP5, 70, "own SoC runs `hecc-binary` at 70 MHz on an ECP5"),
        ("hecc-binary", GOWIN, 45, "own SoC runs `hecc-binary` at 45 MHz on a Gowin"),
        ("standard", GOWIN, 75, "own SoC runs `standard` at 75 MHz on an ECP5"),
    ],
)
def test_each_figure_names_its_chip_and_what_was_timed(profile, device, mhz, fact):
    known = known_clock(find_profile(profile), device)
    assert known.mhz == mhz and fact in known.fact


@pytest.mark.parametrize("changes", [{"name": "mine"}, {"file": "mine.py"}])
def test_no_measurement_is_claimed_for_a_profile_of_ones_own(changes):
    known = known_clock(replace(PROFILES["small"], clock_mhz=30, **changes), ECP5)
    assert known.mhz == 30 and "declares a clock of 30 MHz" in known.fact


@pytest.mark.full
@pytest.mark.parametrize(("name", "mhz"), ECP5_CORE_MHZ.items())
def test_the_exported_core_meets_its_clock_on_an_ecp5_with_a_stock_flow(tmp_path, name, mhz):
    (tmp_path / "litecurve.v").write_text(verilog(PROFILES[name], WISHBONE))
    yowasp("yosys", "yosys", ["-p", "synth_ecp5 -top litecurve -json core.json", "litecurve.v"], tmp_path)

    def fmax(seed):
        options = f"--25k --package CABGA381 --speed 6 --freq 100 --timing-allow-fail --seed {seed}"
        files = "--json core.json --report report.json --sdf core.sdf"
        yowasp("nextpnr_ecp5", "nextpnr_ecp5", f"{options} {files}".split(), tmp_path)
        assert not untimed_cells(sdf.parse((tmp_path / "core.sdf").read_text()))
        (clock,) = json.loads((tmp_path / "report.json").read_text())["fmax"].values()
        return clock["achieved"]

    assert any(fmax(seed) >= mhz for seed in (1, 2, 3))
