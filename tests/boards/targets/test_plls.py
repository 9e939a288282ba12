"""Each family's PLL, with the boards' crystals and with others, against the limits in the PLL's model."""

import itertools
import subprocess
from dataclasses import replace

import pytest
from migen import Instance

from litecurve_boards.bitstream.build import target_for
from litecurve_boards.bitstream.pins.executable import MODELS
from litecurve_boards.common.tools import BuildError
from litecurve_boards.soc.soc import quiet_litex
from litecurve_boards.targets import BOARDS
from litecurve_gateware.profiles import PROFILES

ONE_OF_EACH_FAMILY = ("ulx3s", "icebreaker", "tangnano20k")
CELLS = {
    "ecp5": ("EHXPLLL", ".CLKI(crystal), .RST(1'b0), .STDBY(1'b0)"),
    "ice40": ("SB_PLL40_PAD", ".PACKAGEPIN(crystal), .RESETB(1'b1)"),
    "gowin": ("rPLL", ".CLKIN(crystal), .RESET(1'b0), .RESET_P(1'b0)"),
}


class Pll:
    """That of a board, perhaps with another crystal, for a profile or a clock."""

    def __init__(self, name, wanted, crystal_mhz=None):
        board = BOARDS[name]
        self.family, pins = board.family.name, board.pins(board.default_fpga)
        self.crystal_mhz = pins.crystal_mhz = crystal_mhz or pins.crystal_mhz
        profile = replace(PROFILES["small"], clock_mhz=wanted) if isinstance(wanted, int) else wanted
        self.profile = board.family.clocking.fitted(pins, profile)
        with quiet_litex():
            clocking = board.family.clocking(pins, self.profile)
            self.hz, specials = clocking.hz, clocking.get_fragment().specials
        (cell,) = (special for special in specials if getattr(special, "of", None) == CELLS[self.family][0])
        self.settings = {
            item.name: f'"{item.value}"' if isinstance(item.value, str) else item.value.value
            for item in cell.items
            if isinstance(item, Instance.Parameter)
        }

    def simulate(self, folder, **changes):
        """What the model prints: the frequency in hertz once it has locked, or its complaint."""
        cell, pins = CELLS[self.family]
        settings = ", ".join(f".{key}({value})" for key, value in (self.settings | changes).items())
        (folder / "board.v").write_text(f"""
            module board;
                reg crystal = 0, pll_clock = 0, soc_runs = 0;
                reg [63:0] picoseconds = 0, pll_hz = 0, edges;
                {cell} #({settings}) pll({pins});
                initial begin
                    for (edges = 0; edges < 2100; edges = edges + 1) begin
                        picoseconds = edges * 500000.0 / {self.crystal_mhz};
                        #1 crystal = !crystal;
                        #1;
                    end
                    $display("%0d", pll_hz);
                end
            endmodule
        """)
        models = MODELS / "pll.v", MODELS / f"{self.family}_pll.v"
        subprocess.run(
            ["iverilog", "-g2012", "-s", "board", "-o", "board", "board.v", *models], cwd=folder, check=True
        )
        command = ["vvp", "-n", "board", "+lock_microseconds=1"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout.strip()


@pytest.mark.parametrize("name", [*ONE_OF_EACH_FAMILY, "icepi-zero"])
def test_every_profile_that_fits_gets_an_exact_clock_within_the_chips_limits(name, tmp_path):
    board = BOARDS[name]
    profiles = (target_for(board, profile=each).profile for each in board.chips[board.default_fpga].profiles)
    for profile in {profile.clock_mhz: profile for profile in profiles}.values():
        assert Pll(name, profile).simulate(tmp_path) == str(profile.clock_mhz * 10**6)


@pytest.mark.parametrize("name", ONE_OF_EACH_FAMILY)
@pytest.mark.parametrize(
    ("crystals_mhz", "clocks_mhz"),
    [
        ((12, 24.576, 48, 100), (21, 75)),
        pytest.param(
            (10, 12, 12.288, 16, 19.2, 24, 25, 26, 27, 100 / 3, 40, 50, 125),
            range(18, 101, 3),
            marks=pytest.mark.full,
        ),
    ],
)
def test_any_crystal_gives_a_clock_that_is_known_and_never_too_fast(name, crystals_mhz, clocks_mhz, tmp_path):
    for crystal_mhz, wanted in itertools.product(crystals_mhz, clocks_mhz):
        pll = Pll(name, wanted, crystal_mhz)
        assert int(pll.simulate(tmp_path)) == pytest.approx(pll.hz.core, rel=1e-4), (crystal_mhz, wanted)
        assert pll.profile.clock_mhz - 1 <= pll.hz.core / 10**6 <= pll.profile.clock_mhz
        assert 0.8 * min(wanted, 24) <= pll.profile.clock_mhz <= wanted, (crystal_mhz, wanted)


@pytest.mark.parametrize("name", ONE_OF_EACH_FAMILY)
def test_a_crystal_that_the_pll_cannot_take_is_named(name):
    with pytest.raises(BuildError, match=r"the board's clock has 2 MHz, and its chip's PLL takes \d+ to \d+"):
        Pll(name, 21, crystal_mhz=2)


def test_the_cores_own_clock_and_the_cpus_are_both_exact():
    kummer = PROFILES["kummer"]
    settings = Pll("ulx3s", kummer).settings
    assert kummer.clock_mhz * settings["CLKOP_DIV"] == kummer.cpu_mhz * settings["CLKOS_DIV"]


@pytest.mark.parametrize(
    ("name", "mhz", "changes", "complaint"),
    [
        ("ulx3s", 75, {"CLKOS_DIV": 1, "CLKFB_DIV": 18}, "an output at 450"),
        ("ulx3s", 75, {"CLKOP_DIV": 1}, "an output at 450"),
        ("ulx3s", 75, {"CLKFB_DIV": 17}, "VCO at 850"),
        ("ulx3s", 75, {"CLKI_DIV": 5, "CLKFB_DIV": 45}, "detector at 5"),
        ("icebreaker", 21, {"DIVQ": 6}, "an output at 10.5"),
        ("icebreaker", 21, {"DIVR": 1, "DIVF": 111}, "detector at 6"),
        ("tangnano20k", 27, {"ODIV_SEL": 16}, "VCO at 432"),
    ],
)
def test_the_model_refuses_what_is_out_of_range(name, mhz, changes, complaint, tmp_path):
    assert complaint in Pll(name, mhz).simulate(tmp_path, **changes)
