"""The project's pytest options and hooks, in runs of their own on planted tests."""

import re
import subprocess
import sys

from tests.checkout import ROOT

NEEDS_VECTORS = """
import pytest
from tests import vectors

@pytest.mark.parametrize("name", ["PKV.rsp", "KeyPair.rsp", "rfc7748_x448.txt"] * 2)
def test_vectors(name, monkeypatch, tmp_path):
    monkeypatch.setattr(vectors, "_ECC", tmp_path / "absent")
    vectors.ecc_path(name)

def test_other():
    pytest.skip("another reason")
"""


def run_pytest(folder, source, *options):
    (folder / "test_planted.py").write_text(source)
    project = ["-c", ROOT / "pyproject.toml", "--rootdir", folder, "-p", "tests.conftest"]
    command = [sys.executable, "-m", "pytest", *project, *options, folder]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout


def test_an_empty_parametrisation_is_an_error(tmp_path):
    source = "import pytest\n@pytest.mark.parametrize('case', [])\ndef test_cases(case): pass"
    output = run_pytest(tmp_path, source)
    assert "Empty parameter set in 'test_cases'" in output
    assert "1 error" in output


def test_missing_vector_files_get_one_line_under_xdist(tmp_path):
    output = run_pytest(tmp_path, NEEDS_VECTORS, "-n", "1")
    other, line = re.findall(r"(?m)^SKIPPED.*", output)
    assert other.endswith("another reason")
    assert re.fullmatch(
        r"SKIPPED \[6\] .* KeyPair.rsp, PKV.rsp \(.*nist.*\); rfc7748_x448.txt \(.*pyca.*\)", line
    )
    assert "7 skipped" in output
