"""`./make.py export`, used as by someone with no LiteX: Verilator's lint, Icarus and a C compiler."""

import hashlib
import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from litecurve_boards.commands import commands
from litecurve_boards.integrate.reference import tables
from litecurve_boards.integrate.verilog import sha512_verilog
from litecurve_gateware.profiles import PROFILES
from litecurve_gateware.rtl.buses import WISHBONE
from tests.boards.integrate.support import check_self_contained, run, run_testbench
from tests.checkout import ROOT
from tests.gateware.rtl.test_sha512 import INITIAL_STATE

QUICK = "hecc-binary"
MANUAL = ROOT / "docs" / "integrating.md"


def export(folder, *options, profile=QUICK):
    arguments = ["export", "--profile", profile, "--output", str(folder), *options]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "a folder's name"
    result = export(folder)
    assert (result.exit_code, result.stdout) == (0, f"{folder}\n")
    return folder


@pytest.fixture
def exported(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


@pytest.mark.parametrize(
    "profile", [pytest.param(name, marks=[pytest.mark.full] * (name != QUICK)) for name in PROFILES]
)
def test_the_verilog_passes_lint_and_its_bench(exported, profile):
    if profile != QUICK:
        assert export(exported, profile=profile).exit_code == 0
    lint = run(exported, "verilator --lint-only -Wall litecurve.v")
    assert (lint.returncode, lint.stderr) == (0, "")
    testbench = run_testbench(exported)
    assert (testbench.returncode, testbench.stdout.splitlines()[-1]) == (0, "PASS"), testbench.stdout


@pytest.mark.parametrize(("bus", "port"), [("axi-lite", "s_axi_rdata"), ("apb", "prdata")])
def test_another_bus_passes_lint_and_its_bench_which_can_fail(exported, bus, port):
    assert export(exported, "--bus", bus).exit_code == 0
    core, reference = exported / "litecurve.v", (exported / "reference.md").read_text()
    assert f"`{port}`" in reference and "wb_cyc" not in reference
    lint = run(exported, "verilator --lint-only -Wall litecurve.v")
    assert (lint.returncode, lint.stderr) == (0, "")
    testbench = run_testbench(exported)
    assert (testbench.returncode, testbench.stdout.splitlines()[-1]) == (0, "PASS"), testbench.stdout
    core.write_text(re.sub(rf"assign {port} = (\w+);", rf"assign {port} = \1 ^ 32'h10000;", core.read_text()))
    assert "wrong data" in run_testbench(exported).stdout


SHA512_BENCH = """
module bench;
  reg clk = 0, rst = 1, cyc = 0, we = 0; reg [7:0] adr; reg [31:0] out, word; wire [31:0] in; wire ack; integer i;
  litecurve_sha512 unit(.clk(clk), .rst(rst), .wb_cyc(cyc), .wb_stb(cyc), .wb_we(we), .wb_adr(adr),
                        .wb_sel(4'hf), .wb_dat_w(out), .wb_dat_r(in), .wb_ack(ack));
  always #5 clk = !clk;
  task access(input writes, input [7:0] address, input [31:0] data); begin
    @(negedge clk) {rst, cyc, we, adr, out} = {2'b01, writes, address, data};
    @(negedge clk) while (!ack) @(negedge clk);
    word = in;
    @(negedge clk) cyc = 0;
  end endtask
  initial begin
    %s
    access(1, 1, 0);
    for (i = 0; i < 16; i = i + 1) begin access(0, 0, 0); $display("%%d", word); end
    $finish;
  end
endmodule
"""


def test_the_sha512_unit_passes_lint_and_hashes_under_icarus(tmp_path):
    (tmp_path / "litecurve_sha512.v").write_text(sha512_verilog(WISHBONE))
    lint = run(tmp_path, "verilator --lint-only -Wall litecurve_sha512.v")
    assert (lint.returncode, lint.stderr) == (0, "")
    words = [*reversed(INITIAL_STATE), 1 << 63, *[0] * 15]  # the empty message, padded
    writes = (f"access(1, 0, 32'd{half});" for word in words for half in (word % 2**32, word >> 32))
    (tmp_path / "bench.v").write_text(SHA512_BENCH % " ".join(writes))
    assert run(tmp_path, "iverilog -o bench bench.v litecurve_sha512.v").returncode == 0
    halves = list(map(int, run(tmp_path, "vvp bench").stdout.split()[:16]))
    rounds = [low | high << 32 for low, high in zip(halves[::2], halves[1::2], strict=True)][::-1]
    digest = b"".join(((a + b) % 2**64).to_bytes(8) for a, b in zip(INITIAL_STATE, rounds, strict=True))
    assert digest == hashlib.sha512().digest()


@pytest.mark.long
def test_mbed_tls_agrees_keys_on_the_exported_core(tmp_path):
    assert export(tmp_path, "--no-bench", profile="standard,families=prime").exit_code == 0
    assert (tmp_path / "litecurve_sha512.v").exists()
    done = subprocess.run([ROOT / "examples/mbedtls/run.sh", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = re.findall(r"(\w+): the secrets match\D+(\d+)\D+(\d+)", done.stdout)
    assert [name for name, _, _ in found] == ["secp256r1", "secp256k1", "brainpoolP256r1"]
    assert all(int(cycles) > 10_000 for _, *both in found for cycles in both)


@pytest.mark.parametrize(
    ("pattern", "replacement", "reason"),
    [
        (
            r"assign wb_dat_r = (\w+);",
            r"assign wb_dat_r = \1 & ~(wb_adr == 66 ? 32'hff00 : 0);",
            "wrong data",
        ),
        (r"assign wb_ack = \w+;", "assign wb_ack = 0;", "out of time"),
        (r"assign irq = \w+;", "", "undefined"),
    ],
    ids=["result", "acknowledge", "interrupt"],
)
def test_the_bench_fails_on_a_broken_core(exported, pattern, replacement, reason):
    core = exported / "litecurve.v"
    broken, count = re.subn(pattern, replacement, core.read_text())
    assert count == 1
    core.write_text(broken)
    testbench = run_testbench(exported)
    assert testbench.returncode != 0
    assert re.search(f"FAIL.*{reason}", testbench.stdout)
    assert "PASS" not in testbench.stdout


def test_the_manuals_c_compiles_with_the_exported_driver_and_its_curves_parse(tmp_path):
    assert export(tmp_path, "--no-bench", profile="standard").exit_code == 0
    (example,) = re.findall(r"```c\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    driver = tmp_path / "driver"
    names = re.findall(r"#define (LITECURVE_CURVE_\w+)", (driver / "litecurve_curves.h").read_text())
    assert "LITECURVE_CURVE_B_163" in names
    checks = "".join(
        f"{{ uint8_t d[] = {name}; if (litecurve_parse_curve(&c, d, sizeof d) || !c.private_bytes) return 1; }}"
        for name in names
    )
    (driver / "main.c").write_text(f"{example}int main(void) {{ litecurve_curve c; {checks} }}\n")
    sources = " ".join(path.name for path in driver.glob("*.c"))
    compiled = run(driver, f"gcc -Wall -Wextra -Werror -DLITECURVE_BASE=0x1000 {sources}")
    assert compiled.returncode == 0, compiled.stderr
    assert run(driver, "./a.out").returncode == 0


def test_the_reference_and_the_manual_have_the_current_tables(original):
    current = tables()
    assert all(table in (original / "reference.md").read_text() for table in current.values())
    assert all(current[name] in MANUAL.read_text() for name in ("pins", "bus outcomes"))


def test_the_export_carries_the_licence_and_points_only_to_its_own_files(original):
    check_self_contained(original)


def test_a_second_export_gives_the_same_bytes_and_keeps_the_users_files(original, exported):
    (exported / "driver" / "mine.c").write_text("mine")
    assert export(exported, "--no-bench").exit_code == 0
    before, after = contents(original), contents(exported)
    assert after.pop("driver/mine.c") == b"mine"
    assert {name for name in before | after if before.get(name) != after.get(name)} == {
        "litecurve_tb.v",
        "litecurve.core",
        ".litecurve.json",
    }
    assert "litecurve_tb.v" not in after


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("litecurve.v", "is in the way"),
        ("driver/litecurve.c", "is in the way"),
        (".litecurve.json", "is damaged"),
    ],
)
def test_an_edited_file_is_never_replaced(exported, name, message):
    (exported / name).write_text("edited")
    before = contents(exported)
    result = export(exported, profile="small")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert f"{exported / name} {message}" in result.stderr
    assert contents(exported) == before


def test_a_bad_folder_or_profile_gets_its_cure(tmp_path):
    (tmp_path / "file").write_text("mine")
    for folder in (tmp_path / "file", tmp_path / "file" / "below"):
        result = export(folder)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert "is not a folder; choose another" in result.stderr
    result = export(tmp_path / "new", profile="large")
    assert result.exit_code == 2
    assert "choose from standard" in result.stderr
    assert contents(tmp_path) == {"file": b"mine"}
