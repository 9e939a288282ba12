"""The build's checks and commands, short of placing and routing."""

import json
import re
import termios
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from litecurve_boards.bitstream.build import Target, check_spares_store, elaborated, target_for
from litecurve_boards.commands import commands
from litecurve_boards.common.tools import BuildError
from litecurve_boards.firmware import compiling
from litecurve_boards.flows.flow import Flow, check_crossings
from litecurve_boards.soc.elaboration import elaborate, elaborate_core
from litecurve_boards.soc.soc import quiet_litex
from litecurve_boards.soc.uart import Rates
from litecurve_boards.targets import BOARDS
from litecurve_boards.targets.board_soc import make_soc
from litecurve_gateware.profiles import PROFILES

ULX3S, STANDARD = BOARDS["ulx3s"], PROFILES["standard"]
FLOW = replace(target_for(ULX3S).flow, clock_mhz=60)


def make(*arguments):
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


def design_in(folder, fpga="25F", profile=STANDARD, baudrate=115200):
    folder.mkdir(exist_ok=True)
    with quiet_litex():
        return elaborate(make_soc(ULX3S, fpga, profile, Rates(baudrate)), folder)


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    return design_in(tmp_path_factory.mktemp("design"))


def test_the_fingerprint_follows_the_gateware_and_nothing_else(design, tmp_path):
    assert design_in(tmp_path / "same", "85F").fingerprint == design.fingerprint
    assert design_in(tmp_path / "faster", baudrate=3_000_000).fingerprint != design.fingerprint


def test_a_cores_verilog_owes_nothing_to_an_earlier_soc(design, tmp_path):
    elaborate_core(PROFILES["hecc-lowpower"], tmp_path)
    assert "LiteCurveSoC" not in (tmp_path / "litecurve.v").read_text()


@pytest.mark.parametrize("profile", ["standard", pytest.param("wide", marks=pytest.mark.long)])
def test_the_firmware_fits(design, tmp_path, profile):
    """`./make.py lint` builds that of every profile."""
    if profile != "standard":
        design = design_in(tmp_path, "85F", PROFILES[profile])
    built = compiling.build(PROFILES[profile], design.headers, tmp_path)
    assert len(built.words) <= len(design.firmware_rom.placeholder)
    assert 500 < built.stack_bytes <= built.stack_limit


@pytest.mark.long
@pytest.mark.parametrize(
    ("kib", "smaller", "message"),
    [
        (STANDARD.cpu_rom_kib, "0x1000", "overflows the SoC's rom by"),
        (STANDARD.cpu_ram_kib, "0x3c00", "stack may need"),
    ],
)
def test_firmware_that_does_not_fit_fails_plainly(design, tmp_path, kib, smaller, message):
    headers = design.headers | {
        "regions.ld": design.headers["regions.ld"].replace(f"{1024 * kib:#010x}", smaller)
    }
    with pytest.raises(BuildError, match=message):
        compiling.build(STANDARD, headers, tmp_path)


def test_an_image_whose_last_block_reaches_the_key_store_is_refused(design):
    check_spares_store(design.store_offset, 0x3E0000)
    check_spares_store(None, 0x400000)
    for size, offset in ((0x3E0001, design.store_offset), (0x20001, 0x28000)):
        with pytest.raises(BuildError, match="would erase the key store"):
            check_spares_store(offset, size)


def test_missed_timing_and_an_untimed_clock_fail():
    def report(achieved, constraint):
        return {"fmax": {"$glbnet$any": {"achieved": achieved, "constraint": constraint}}}

    assert FLOW.checked_fmax(report(61.234, 60.002)) == 61.23
    with pytest.raises(BuildError, match=r"timing is not met: 59.9 MHz"):
        FLOW.checked_fmax(report(59.9, 60))
    with pytest.raises(BuildError, match="timed no clock"):
        FLOW.checked_fmax(report(70, 12))


def test_each_of_two_clocks_has_its_own_fmax_and_the_paths_between_them_a_limit():
    def report(crossing_ns):
        clocks = {"core": {"achieved": 101, "constraint": 100}, "cpu": {"achieved": 70, "constraint": 60}}
        ends = (("posedge cpu", "posedge core", crossing_ns), ("<async>", "posedge core", 99))
        paths = [
            {"from": start, "to": end, "path": [{"delay": 1}, {"delay": ns - 1}]} for start, end, ns in ends
        ]
        return {"fmax": clocks, "critical_paths": paths}

    assert [replace(FLOW, clock_mhz=mhz).checked_fmax(report(5)) for mhz in (100, 60)] == [101, 70]
    check_crossings(report(15))
    with pytest.raises(BuildError, match=r"between the two clocks takes 15.5 ns"):
        check_crossings(report(15.5))


def test_the_tang_nano_needs_a_fifth_more_than_its_clock():
    flow = replace(target_for(BOARDS["tangnano20k"]).flow, clock_mhz=45)
    aim = float(flow.routing[flow.routing.index("--freq") + 1])
    assert aim == 54
    assert flow.checked_fmax({"fmax": {"clock": {"achieved": 54.1, "constraint": aim}}}) == 54.1
    with pytest.raises(BuildError, match=r"53.9 MHz after routing, where 54.0 MHz is needed"):
        flow.checked_fmax({"fmax": {"clock": {"achieved": 53.9, "constraint": aim}}})


def test_a_slower_chip_lowers_a_profiles_clock_whatever_its_options():
    tang = BOARDS["tangnano20k"]
    for profile in ("hecc-binary", "hecc-binary,w1=1"):
        assert target_for(tang, profile=profile).profile.clock_mhz == PROFILES["binary"].clock_mhz
        assert target_for(ULX3S, profile=profile).profile.clock_mhz == 70


@pytest.mark.parametrize(
    ("fpga", "asked", "built", "clock_mhz"),
    [
        ("85F", "fast", "fast", 80),
        ("45F", "fast", "fast,multipliers=2", 75),
        ("45F", "fast,countermeasures=off", "fast,countermeasures=off,multipliers=2", 75),
        ("45F", "fast,multipliers=3", "fast,multipliers=3", 80),
    ],
)
def test_the_45f_gets_the_fast_that_its_dsps_allow_in_the_usual_folder(fpga, asked, built, clock_mhz):
    target = target_for(ULX3S, fpga, asked)
    assert (target.profile.name, target.profile.clock_mhz) == (built, clock_mhz)
    assert target.folder.name == f"ulx3s-{asked}"


def test_a_full_chip_names_what_is_short():
    FLOW.check_fit({"utilization": {"DUMMY_CELL": {"used": 112, "available": 0}}})
    with pytest.raises(BuildError, match="needs 58 dsps of 28"):
        FLOW.check_fit({"utilization": {"MULT18X18D": {"used": 58, "available": 28}}})


@pytest.mark.parametrize(
    ("board", "profile", "cure"),
    [
        ("ulx3s", "fast", "or a board with --fpga 45F or 85F"),
        ("colorlight-i5", "wide", "use --profile standard"),
        ("icebreaker", "standard", "use --profile small-prime"),
        ("tangnano20k", "wide", "use --profile medium"),
    ],
)
def test_a_profile_that_does_not_fit_names_one_that_does_and_leaves_no_bitstream(
    tmp_path, board, profile, cure
):
    earlier = target_for(BOARDS[board], output=tmp_path).bitstream
    earlier.write_text("from an earlier build")
    result = make("build", "--board", board, "--profile", profile, "--output", str(tmp_path))
    assert result.exit_code == 1
    assert f"`{profile}` does not fit the chip" in result.stderr
    assert cure in result.stderr
    assert not earlier.exists()


@pytest.mark.full
def test_options_that_do_not_fit_are_found_after_synthesis(tmp_path):
    result = make(
        "build", "--board", "ulx3s", "--profile", "ecc-montgomery,word=80", "--output", str(tmp_path)
    )
    assert result.exit_code == 1
    assert "dsps of 28; use --profile standard" in result.stderr


def test_boards_lists_each_chip_with_its_default_profile_first():
    rows = {
        (board, chip): profiles
        for board, chip, *profiles in map(str.split, make("boards").stdout.splitlines())
    }
    assert {key: rows[key][0] for key in rows if key[1] not in ("12F", "45F", "85F")} == {
        ("ulx3s", "25F"): "standard",
        ("colorlight-i5", "25F"): "standard",
        ("icepi-zero", "25F"): "standard",
        ("icebreaker", "UP5K"): "small-prime",
        ("tangnano20k", "GW2AR-18"): "medium",
    }
    assert set(rows["ulx3s", "85F"]) == set(PROFILES) == {*rows["ulx3s", "25F"], "wide", "fast"}


def test_the_icebreakers_image_has_the_firmware_where_its_soc_reads_it(tmp_path):
    design = elaborated(target_for(BOARDS["icebreaker"], output=tmp_path))
    image = design.image(b"gates", [0x04030201])
    assert image == b"gates".ljust(0x20000, b"\xff") + bytes([1, 2, 3, 4])
    assert list(design.roms([1], [2]).values()) == [[2]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--fpga 99F", "25F, 12F, 45F, 85F"),
        ("--profile tiny", "standard, wide"),
        ("--baudrate 2500000", "misses 2500000 baud by 20.0%; use --baudrate 2000000"),
        ("--baudrate 0", "must lie from 9600"),
        ("--baudrate 12000000", "must lie from 9600"),
    ],
)
def test_bad_options_are_refused_at_once(options, message):
    result = make("build", "--board", "ulx3s", *options.split())
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    "baudrate", [9600, 115200, 460800, 921600, 1_000_000, 1_500_000, 2_000_000, 3_000_000]
)
def test_the_usual_baud_rates_are_accepted(baudrate):
    assert Target(ULX3S, "25F", STANDARD, Path(), baudrate).baudrate == baudrate


def routes(monkeypatch, outcomes):
    """Stands in for the tools, which give each seed an Fmax and a log. Returns the seeds that get tried."""
    tried = []

    def nextpnr(flow, folder, name, *arguments):
        tried.append(int(arguments[-1]))
        achieved, log = outcomes[tried[-1]]
        clock = {"achieved": achieved, "constraint": 60}
        (folder / f"{name}.json").write_text(json.dumps({"fmax": {"clock": clock}}))
        (folder / f"{name}.sdf").write_text('(CELLTYPE "top") (INSTANCE )')
        (folder / f"{name}.log").write_text(log)

    monkeypatch.setattr(Flow, "synthesise", lambda *_: None)
    monkeypatch.setattr(Flow, "_nextpnr", nextpnr)
    return tried


def test_seeds_are_tried_until_one_meets_timing_and_that_one_is_kept(design, tmp_path, monkeypatch):
    tried = routes(monkeypatch, {1: (55, ""), 2: (70, ""), 3: (55, "")})
    assert [FLOW.route(design, tmp_path, (1, 2, 3))[0] for _ in range(2)] == [2, 2]
    assert tried == [1, 2]
    replace(FLOW, chip=("--45k",)).route(design, tmp_path, (2,))
    assert tried == [1, 2, 2]


def hold_warning(slack_ns):
    return (
        "Warning: Hold/min time violation for clock 'posedge sys_clk':\n"
        "Info:       type curr  total name\n"
        "Info:   clk-to-q  0.20  0.20 Source address.Q\n"
        f"Info:       hold {slack_ns - 0.2:.2f}  {slack_ns:.2f} Source ram.ADB8\n"
    )


@pytest.mark.parametrize("log", [hold_warning(-0.1) + hold_warning(1), hold_warning(0), hold_warning(1)[:60]])
def test_a_hold_violation_fails_its_seed_unless_its_path_has_time_to_spare(
    design, tmp_path, monkeypatch, log
):
    routes(monkeypatch, {1: (70, log), 2: (65, hold_warning(0.99))})
    seed, report = FLOW.route(design, tmp_path, (1, 2))
    assert (seed, FLOW.checked_fmax(report)) == (2, 65)
    with pytest.raises(BuildError, match="too short for a hold time"):
        FLOW.checked_fmax(FLOW.route(design, tmp_path, (1,))[1])


@pytest.mark.parametrize(
    ("board", "profile", "boot", "high"),
    [
        ("ulx3s", None, 115200, 3_000_000),
        ("ulx3s", None, 460800, 3_000_000),
        ("ulx3s", None, 921600, 0),
        ("ulx3s", "small", 115200, 1_500_000),
        ("icepi-zero", None, 115200, 3_000_000),
        ("colorlight-i5", None, 115200, 1_000_000),
        ("icebreaker", None, 115200, 1_500_000),
        ("tangnano20k", None, 115200, 3_000_000),
        ("tangnano20k", "ecc-montgomery", 115200, 0),
    ],
)
def test_the_high_rate_suits_the_clock_the_bridge_and_the_boot_rate(board, profile, boot, high):
    assert target_for(BOARDS[board], profile=profile, baudrate=boot).rates == Rates(boot, high)


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_every_high_rate_is_one_that_termios_has(board):
    for profile in board.chips[board.default_fpga].profiles:
        assert hasattr(termios, f"B{target_for(board, profile=profile).rates.high}")


@pytest.mark.long
def test_a_build_can_stop_after_synthesis_and_leaves_an_earlier_bitstream(tmp_path):
    (earlier := tmp_path / "litecurve.bin").write_text("from an earlier build")
    result = make("build", "--board", "icebreaker", "--synthesis-only", "--output", str(tmp_path))
    assert re.match(r"`small-prime` fits the UP5K: 5,\d+ LUTs, .* 8 DSPs\nFree in the ROMs", result.stdout)
    assert earlier.read_text() == "from an earlier build"
    assert not list(tmp_path.glob("work/seed*"))
