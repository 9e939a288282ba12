"""What users stored with a release opens whole. The files here stand for theirs, and never change."""

import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import litecurve
from litecurve import keyfiles
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public
from litecurve_lab.leakage import t_test
from tests.checkout import ROOT

HERE = Path(__file__).resolve().parent
CURVE_FILES = HERE / "curves"
PRIVATE_KEY = 5
KEY_CURVES = {
    "named": "g2-b83",
    "own": CURVE_FILES / "prime.json",
    "own-genus2": CURVE_FILES / "binary-genus2.json",
}
MEASUREMENTS = {  # the commands that wrote the archives
    "power": ("-d", "sim:binary", "power", CURVE_FILES / "binary.json", "--bits", 4, "--seed", 1),
    "leakage": ("-d", "sim:binary", "leakage", CURVE_FILES / "binary.json", "--traces", 32, "--seed", 1),
}
POWER_PAGE = ROOT / "docs" / "power.md"


def test_curve_files_give_the_same_curves():
    curves = json.loads((HERE / "curves.json").read_bytes())
    for name, expected in curves.items():
        curve = litecurve.load_curve(CURVE_FILES / name)
        found = {attribute: getattr(curve, attribute) for attribute in expected}
        assert json.loads(json.dumps(found, default=dataclasses.asdict)) == expected


@pytest.mark.parametrize("name", KEY_CURVES)
def test_the_text_form_is_read_and_written_as_it_was(name):
    curve, text = litecurve.load_curve(KEY_CURVES[name]), (HERE / f"{name}.pem").read_bytes()
    public = encode_public(curve, reference.scalar_mult(curve, PRIVATE_KEY, curve.generator))
    assert keyfiles.parse_public(text, None if name == "named" else curve) == (curve, public)
    assert keyfiles.format_public(curve, public, "pem") == text


def test_the_text_form_of_a_users_curve_fits_no_other():
    other = json.loads(KEY_CURVES["own"].read_bytes()) | {"gx": 13, "gy": 16}
    with pytest.raises(litecurve.LiteCurveError, match="fingerprint"):
        keyfiles.parse_public((HERE / "own.pem").read_bytes(), litecurve.load_curve(other))


def arrays_of(path):
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)


def test_the_manuals_example_reads_the_power_archive(monkeypatch, capsys):
    monkeypatch.chdir(HERE)
    exec(re.search(r"(?s)```python\n(.*?)```", POWER_PAGE.read_text())[1], {})
    arrays = arrays_of("power.npz")
    assert [line.rpartition(" ")[0] for line in capsys.readouterr().out.splitlines()] == list(
        arrays["phases"]
    )
    facts = [arrays[name].item() for name in ("format", "profile", "curve", "bits", "seed", "element")]
    assert facts == [1, "binary", "toy binary", 4, 1, "043146"]
    assert arrays["toggles"].shape == (len(arrays["phase"]), len(arrays["parts"]))


def test_todays_statistics_agree_with_the_leakage_archive():
    arrays = arrays_of(HERE / "leakage.npz")
    assert [arrays[name].item() for name in ("format", "traces", "threshold")] == [1, 32, t_test.THRESHOLD]
    for build in ("off", "on"):
        traces = arrays[f"{build}_traces"], arrays["is_fixed"]
        assert np.allclose(t_test.welch(*traces), arrays[f"{build}_t"])
        assert np.array_equal(t_test.leaking(*traces), arrays[f"{build}_leaks"])
    assert arrays["off_leaks"].any()


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_the_manual_still_describes_every_array(name):
    page = POWER_PAGE.read_text()
    assert all(f"`{array}`" in page for array in arrays_of(HERE / f"{name}.npz"))


@pytest.mark.long
@pytest.mark.parametrize("name", MEASUREMENTS)
def test_todays_archive_has_every_array_of_the_releases(name, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "litecurve", *map(str, MEASUREMENTS[name])], cwd=tmp_path, check=True
    )
    old, new = (arrays_of(folder / f"{name}.npz") for folder in (HERE, tmp_path))
    assert layout(old) <= layout(new)
    inputs = (
        "format",
        "profile",
        "curve",
        "bits",
        "seed",
        "scalar",
        "element",
        "scalars",
        "is_fixed",
        "peer",
    )
    assert all(np.array_equal(new[array], old[array]) for array in inputs if array in old)


def layout(arrays):
    """A string's type includes its length, which may change."""
    return {(name, "text" if a.dtype.kind == "U" else a.dtype.name, a.ndim) for name, a in arrays.items()}
