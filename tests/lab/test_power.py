"""`litecurve power`, and the netlists of real cores."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import litecurve
from litecurve.cli import main
from litecurve_boards.sim.recorder import recording
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES, find_profile
from litecurve_gateware.rtl.core import Core
from litecurve_lab.gates.area import gate_equivalents
from litecurve_lab.gates.circuit import REST, SEQUENCER, bus_inputs, bus_outputs, core_parts
from litecurve_lab.gates.netlist import link
from litecurve_lab.gates.replay import replay
from litecurve_lab.gates.synthesis import CELL_TYPES
from litecurve_lab.power import trace
from tests.checkout import ROOT
from tests.host.cli.support import done, refusal

pytestmark = pytest.mark.long

SMALL = "hecc-binary"
MANUAL = (ROOT / "docs" / "power.md").read_text()


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    monkeypatch.delenv("LITECURVE_DEVICE", raising=False)
    monkeypatch.chdir(tmp_path)


def power(*arguments, device=f"sim:{SMALL}"):
    options = ["-d", device] if device else []
    return CliRunner().invoke(main, [*options, "power", *map(str, arguments)], prog_name="litecurve")


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    """The summary, the arrays and the folder of one short run."""
    folder = tmp_path_factory.mktemp("traced")
    files = ("-o", folder / "trace.npz", "--plot", folder / "trace.svg")
    summary = json.loads(done(power("--method", "naf-affine", "--bits", 24, "--seed", 7, "--json", *files)))
    with np.load(folder / "trace.npz", allow_pickle=False) as arrays:
        return summary, dict(arrays), folder


def test_the_bare_command_gives_tables_a_file_and_a_plot():
    text = done(power())
    assert text.startswith(f"g2-b83 by `window` on `{SMALL}`")
    assert re.search(r"(?m)^sequencer +[\d,]+ +[\d,]+ +[\d.]+% ", text)
    assert "no glitches and no clock tree" in text
    assert sorted(path.name for path in Path().iterdir()) == ["power.npz", "power.png"]
    assert Path("power.png").read_bytes().startswith(b"\x89PNG")


def test_the_file_names_inputs_that_give_its_cycles(traced):
    summary, arrays, _ = traced
    curve = litecurve.load_curve(arrays["curve"].item())
    with litecurve.connect(f"sim:{arrays['profile']}") as device:
        k, method, bits = int(arrays["scalar"].item(), 16), arrays["method"].item(), arrays["bits"].item()
        cycles = device.scalar_mult(curve, k, curve.generator, method, bits).cycles
    assert arrays["toggles"].shape == (cycles, len(arrays["parts"]))
    assert (summary["cycles"], len(arrays["phase"]), bits) == (cycles, cycles, 24)
    assert json.loads(arrays["tools"].item()) == summary["tools"]


def test_the_summary_adds_up_the_arrays(traced):
    summary, arrays, _ = traced
    by_part = dict(zip(arrays["parts"], arrays["toggles"].sum(axis=0), strict=True))
    by_phase = np.bincount(arrays["phase"], arrays["toggles"].sum(axis=1))
    assert {name: row["toggles"] for name, row in summary["parts"].items()} == by_part
    assert [summary["phases"][name]["toggles"] for name in arrays["phases"]] == by_phase.tolist()
    assert sum(by_part.values()) == summary["toggles"]


def test_most_toggles_are_combinational(traced):
    summary, _, _ = traced
    assert 0 < 2 * summary["register_toggles"] < summary["toggles"]


def test_issues_are_placed_at_their_instructions(traced):
    _, arrays, _ = traced
    rom = compile_rom(find_profile(SMALL))
    issued = set(arrays["address"][arrays["issued"]])
    assert len(issued) > 50
    assert not any(rom.instructions[address].op.is_control for address in issued)
    assert arrays["phases"][arrays["phase"]].tolist() == [rom.phases[at] for at in arrays["address"]]


def test_the_same_options_give_the_same_bytes(traced):
    done(power("--method", "naf-affine", "--bits", 24, "--seed", 7, "-o", "trace.npz", "--plot", "trace.svg"))
    for name in ("trace.npz", "trace.svg"):
        assert Path(name).read_bytes() == (traced[2] / name).read_bytes()


def test_the_manual_has_every_array_key_and_weight(traced):
    summary, arrays, _ = traced
    assert [name for name in (*summary, *arrays) if f"`{name}`" not in MANUAL] == []
    weights = re.search(r"\| Gate equivalents \|(.*)\|", MANUAL)[1].split("|")
    assert set(map(float, weights)) == {cell.area for cell in CELL_TYPES.values()}


@pytest.mark.parametrize("device", [None, "./port", "socket://127.0.0.1:0"])
def test_only_a_simulator_of_its_own_will_do(device):
    assert "give -d sim" in refusal(power(device=device))


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("--plot plot.gif", 2, ".png or .svg"),
        ("-o -", 2, "give -o a file"),
        ("-o same.png --plot ./same.png", 2, "same file"),
        ("-o missing/trace.npz", 1, "folder does not exist"),
        ("P-256", 1, "has none"),
        ("--method guess", 1, "no method 'guess'"),
        ("--bits 5000", 1, "5000 bits"),
    ],
)
def test_a_refusal_leaves_old_files_alone(traced, arguments, status, cause):
    Path("power.npz").write_text("old")
    assert cause in refusal(power(*arguments.split()), status)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"power.npz": "old"}


def test_a_trace_has_a_limit(traced, monkeypatch):
    monkeypatch.setattr(trace, "MAX_CYCLES", 100)
    assert "give fewer --bits" in refusal(power("--bits", 8))


def test_gate_equivalents_cover_each_part(traced):
    areas = gate_equivalents(find_profile(SMALL))
    assert list(areas) == traced[1]["parts"].tolist()
    assert list(areas)[-2:] == [SEQUENCER, REST]
    assert min(areas.values()) > 83 * CELL_TYPES["$_DFF_P_"].area  # each holds an operand, at least


@pytest.mark.parametrize(
    "options", ["", ",adder=separate", ",adder=combined", ",adder=separate,inverse=fermat"]
)
def test_an_idle_unit_of_the_low_power_profile_holds_still(tmp_path, options):
    profile, curve = find_profile(f"hecc-lowpower{options}"), litecurve.load_curve("g2-p81")
    with recording(profile.name) as recorder:
        recorder.device.scalar_mult(curve, 5, curve.generator, bits=3)
        transfers = recorder.take()
    core = Core(profile)
    core.rom.init = compile_rom(profile).words()
    watched = [signal for unit in core.units for signal in (unit.idle, unit.issue)]
    parts = core_parts(core, watched)
    (tmp_path / "netlist").write_bytes(link(parts, bus_inputs(core), bus_outputs(core), watched))
    counts = replay(tmp_path / "netlist", len(parts), transfers)

    restless = {}
    for index, part in enumerate(parts[: len(core.units)]):
        idle = counts.probe >> 2 * index & 0b11 == 0b01
        resting = idle[1:] & idle[:-1]  # the first idle cycle has the edge that ends the work
        assert resting.any()
        assert counts.toggles[:, index].any()
        if toggles := int(counts.toggles[1:, index][resting].sum()):
            restless[part.name] = toggles
    assert restless == {}


@pytest.mark.full
@pytest.mark.parametrize("profile", PROFILES)
def test_every_profiles_netlist_agrees_with_its_soc(profile):
    summary = json.loads(done(power("--bits", 8, "--json", device=f"sim:{profile}")))
    assert summary["toggles"] > summary["register_toggles"] > summary["cycles"]


def test_it_takes_the_users_scalar():
    def run(k):
        return json.loads(done(power("--method", "naf-affine", "--scalar", k, "--bits", 16, "--json")))

    sparse, dense = run("0x8001"), run(0x5555)
    assert (sparse["scalar"], dense["scalar"], dense["bits"]) == ("8001", "5555", 16)
    assert sparse["cycles"] < dense["cycles"]
