"""The scripts in examples/, between two devices."""

import re
import sys

import pytest

from tests.checkout import ROOT
from tests.host.cli.support import lasting_simulator, run_process


@pytest.fixture(scope="module")
def second_address():
    with lasting_simulator() as (_, address):
        yield address


@pytest.mark.parametrize("script", ["ecdh.py", "hecc.py"])
def test_both_sides_get_one_key_and_keep_none(address, second_address, stored, script):
    process = run_process(sys.executable, ROOT / "examples" / script, address, second_address, text=True)
    assert process.returncode == 0, process.stderr
    assert re.fullmatch(r"Alice +([0-9a-f]{64})\nBob +\1\n", process.stdout)
    assert stored() == {}


@pytest.mark.long
@pytest.mark.parametrize("script", ["ecdh.py", "hecc.py"])
def test_a_missing_device_gets_one_line(address, stored, tmp_path, script):
    process = run_process(sys.executable, ROOT / "examples" / script, address, tmp_path / "port", text=True)
    assert process.returncode == 1
    assert re.fullmatch(r"error: there is no port .*\n", process.stderr)
    assert stored() == {}
