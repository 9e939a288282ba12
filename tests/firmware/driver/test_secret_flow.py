"""Valgrind follows the secrets through the driver, as an integrator gets it and this machine's GCC compiles it."""

import subprocess
from pathlib import Path

import pytest

from litecurve import load_curve
from litecurve.link import wire
from litecurve_boards.firmware.driver_files import driver_files
from litecurve_gateware.profiles import PROFILES

pytestmark = pytest.mark.long


def complaints(folder, files, curves, *options):
    for name, text in files.items():
        (folder / name).write_text(text)
    source = Path(__file__).with_name("secret_flow.c")
    subprocess.run(["gcc", "-g", "-I.", *options, source, "-o", "secret_flow"], cwd=folder, check=True)
    found = ""
    for name in curves:
        description = wire.pack_curve(load_curve(name), for_keys=True)
        ran = subprocess.run(
            ["valgrind", "-q", "./secret_flow"], cwd=folder, input=description, capture_output=True
        )
        assert ran.returncode == 0, (name, ran.stderr.decode())
        found += ran.stderr.decode()
    return found


@pytest.mark.parametrize(
    ("profile", "curves", "options"),
    [
        # Unoptimised, each branch of the source is one of the program.
        ("standard", "P-256 X25519 Ed25519 B-163 g2-b127 g2-gs127 qDSA", "-O0"),
        ("standard", "P-256 X25519 Ed25519 g2-b127", "-O2"),
        ("small-prime", "P-256", "-O0 -D__riscv"),  # with the product of a CPU that has no multiplier
    ],
)
def test_no_branch_and_no_address_follows_from_a_secret(tmp_path, profile, curves, options):
    assert complaints(tmp_path, driver_files(PROFILES[profile]), curves.split(), *options.split()) == ""


@pytest.mark.parametrize(
    ("sound", "leaky", "complaint"),
    [
        ("= (scalar[0] & 1) - 1;", "= 0; if (scalar[0] % 2 == 0) is_even--;", "Conditional jump"),
        ("= (scalar[0] & 1) - 1;", "= (uint32_t[]){-1, 0}[scalar[0] & 1];", "Use of uninitialised value"),
    ],
    ids=["branch", "index"],
)
def test_a_planted_leak_is_found(tmp_path, sound, leaky, complaint):
    files = driver_files(PROFILES["standard"])
    files["litecurve.c"] = files["litecurve.c"].replace(sound, leaky)
    assert complaint in complaints(tmp_path, files, ["P-256"], "-O0")
