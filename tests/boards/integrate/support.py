"""What the tests of a checkout and of a wheel share."""

import re
import subprocess

import litecurve
from litecurve.curves import reference
from litecurve.curves.encoding import shared_secret
from tests.checkout import ROOT

EXAMPLE = ROOT / "examples" / "own_soc"


def expected_output():
    """What the example must print, by textbook arithmetic."""
    curve = litecurve.load_curve("g2-b83")
    alice, bob = (int.from_bytes(key) for key in (b"Alice's example key!", b"Bob's key, no better"))
    secret = shared_secret(curve, reference.scalar_mult(curve, alice * bob % curve.n, curve.generator)).hex()
    return f"Alice {secret}\nBob   {secret}\nThe secrets match\n"


def run(folder, command):
    return subprocess.run(command.split(), cwd=folder, capture_output=True, text=True)


def run_testbench(folder):
    compiled = run(folder, "iverilog -o bench litecurve_tb.v litecurve.v")
    assert (compiled.returncode, compiled.stderr) == (0, "")
    return run(folder, "vvp bench")


def check_self_contained(folder):
    """It has the licence, and every page or Python file that one of its files names."""
    assert (folder / "LICENSE.litecurve").read_text() == (ROOT / "LICENSE").read_text()
    files = [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".")]
    named = {
        name for path in files for name in re.findall(r"(?<![<\w./])[\w/]+\.(?:md|py)\b", path.read_text())
    }
    assert named == {"reference.md"}
    assert "## Curves" in (folder / "reference.md").read_text()
