"""The driver as an integrator gets it needs no libc, no heap and no variables of its own."""

import re
import subprocess

import pytest

from litecurve_boards.firmware import stack
from litecurve_boards.firmware.compiling import WARNINGS
from litecurve_boards.firmware.driver_files import driver_files
from litecurve_gateware.profiles import PROFILES

# Without -fno-stack-protector, some distributions' GCC calls into libc for its canaries.
TARGETS = {
    "rv32i": ("riscv64-unknown-elf-", "-march=rv32i", "-mabi=ilp32"),
    "host": ("", "-fno-pie", "-fno-stack-protector"),
}
LIBGCC = re.compile(r"__(mul|u?div|u?mod|ashl|lshr)[sd]i3")
# The two papers bring the code that `standard` lacks: digit recoding, and a long quotient.
VARIANTS = ("standard", "ecc-binary", "ecc-montgomery")


def objections(folder, files, target, level):
    """The symbols that need anything but libgcc and ROM, or that may clash with the integrator's."""
    for name, text in files.items():
        (folder / name).write_text(text)
    prefix, *options = TARGETS[target]
    sources = [name for name in files if name.endswith(".c")]
    flags = ("-std=c99", "-pedantic", "-ffreestanding", "-nostdlib", *WARNINGS, *options, level)
    subprocess.run([f"{prefix}gcc", *flags, "-r", "-o", "all.o", *sources], cwd=folder, check=True)
    listing = subprocess.check_output([f"{prefix}nm", "-P", "all.o"], cwd=folder, text=True)
    kinds = dict(line.split()[:2] for line in listing.splitlines())
    assert kinds["litecurve_raw_shared_secret"] == "T"
    ours = re.compile(r"(litecurve|lc)_\w+")
    allowed = {"t": None, "r": None, "T": ours, "R": ours, "U": LIBGCC}
    return {
        name
        for name, kind in kinds.items()
        if kind not in allowed or (allowed[kind] and not allowed[kind].fullmatch(name))
    }


@pytest.mark.parametrize(
    "level", [*(pytest.param(level, marks=pytest.mark.long) for level in ("-O0", "-Os")), "-O2"]
)
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "profile", [pytest.param(name, marks=[pytest.mark.long] * (name != "standard")) for name in VARIANTS]
)
def test_the_driver_needs_only_libgcc(tmp_path, profile, target, level):
    assert objections(tmp_path, driver_files(PROFILES[profile]), target, level) == set()


def test_a_variable_or_a_call_into_libc_would_be_noticed(tmp_path):
    source = """
        void *malloc(__SIZE_TYPE__);
        static unsigned calls;
        void *litecurve_raw_shared_secret(void) { return malloc(++calls); }
    """
    assert objections(tmp_path, {"stray.c": source}, "rv32i", "-Os") == {"malloc", "calls"}


@pytest.mark.long
@pytest.mark.parametrize(("profile", "signing_kib", "other_kib"), [("standard", 3, 1.5), ("wide", 5, 2.5)])
def test_no_call_needs_more_stack_than_the_manual_says(tmp_path, profile, signing_kib, other_kib):
    files = driver_files(PROFILES[profile]) | {"callback.c": "void callback(void) {}"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = ("-march=rv32im", "-mabi=ilp32", "-ffreestanding", "-O2", "-fno-ipa-icf", "-fcallgraph-info=su")
    subprocess.run(["riscv64-unknown-elf-gcc", *flags, "-c", *tmp_path.glob("*.c")], cwd=tmp_path, check=True)
    graph = "".join(path.read_text() for path in tmp_path.glob("*.ci"))
    callbacks = dict.fromkeys(("sleep", "random", "source"), "callback")
    calls = re.findall(r"(?m)^\w+ (litecurve_\w+)\(", files["litecurve.h"])
    depths = {name: stack.worst_case(graph, name, callbacks) / 1024 for name in calls}
    signing = max(depths.pop("litecurve_sign"), depths.pop("litecurve_verify"))
    assert other_kib < signing <= signing_kib
    assert max(depths.values()) <= other_kib
