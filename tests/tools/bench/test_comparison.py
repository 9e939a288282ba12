"""What docs/ecc-or-hecc.md says of area and toggles, measured anew. tests/system/test_speed.py has its speeds."""

import functools

import pytest

from tools.bench.jobs import JOBS

pytestmark = pytest.mark.full


@functools.cache
def measured(name):
    return next(job for job in JOBS if job.name == name).measure()


def test_prime_genus_2_halves_the_dsps_and_binary_needs_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ecc, prime, binary = (
        measured(f"area/standard,families={name}")
        for name in ("prime+x25519", "genus2-prime", "genus2-binary")
    )
    assert (2 * prime["dsps"], binary["dsps"]) == (ecc["dsps"], 0)
    assert prime["luts"] < ecc["luts"] < binary["luts"]


def test_the_small_prime_core_is_small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    core = measured("area/small-prime")
    assert core["luts"] <= 3000 and core["dsps"] <= 8


def test_the_field_decides_the_toggles_more_than_the_genus():
    def toggles(curve, profile="standard"):
        return measured(f"toggles/{profile}/{curve}")["toggles"]

    assert toggles("g2-b127", "kummer") < toggles("g2-b127") < toggles("P-256") / 4
    assert 0.9 < toggles("g2-b83") / toggles("B-163") < 1.1
    assert toggles("g2-gs127") < toggles("P-256") < toggles("g2-p127")
