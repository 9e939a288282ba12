"""What docs/ecc-or-hecc.md says in words still follows from the record."""

from litecurve import load_curve
from litecurve_gateware.profiles import PROFILES
from tests.checkout import ROOT
from tools.bench import record
from tools.bench.reader import Results

read = Results(record.load(ROOT)).read


def test_on_standard_an_elliptic_curve_is_fastest_at_each_level():
    for job, key in (("cycles/standard", "scalar_mult"), ("totals/standard", "total")):
        curves = sorted(map(load_curve, read(job)), key=lambda curve: -read(job, curve.name, key))
        assert {curve.family.genus for curve in {c.security_bits: c for c in curves}.values()} == {1}


def test_g2_b127_is_close_to_p_256_and_ahead_of_a_general_prime():
    cycles = {name: row["scalar_mult"] for name, row in read("cycles/standard").items()}
    assert cycles["g2-b127"] < 1.1 * cycles["P-256"]
    assert max(cycles["g2-b127"], cycles["g2-gs127"]) < cycles["brainpoolP256r1"] < cycles["g2-p127"]


def test_kummer_is_the_fastest_build_and_has_no_dsp():
    def time(profile, curve):
        return read(f"cycles/{profile}", curve, "scalar_mult") / PROFILES[profile].clock_mhz

    assert 3 * time("kummer", "g2-b127") < time("fast", "P-256") < time("fast", "g2-gs127")
    assert read("route/ulx3s/kummer", "dsps") == 0


def test_prime_genus_2_halves_the_dsps_and_binary_needs_none():
    ecc, prime, binary = (
        read(f"route/core/standard,families={name}")
        for name in ("prime+x25519", "genus2-prime", "genus2-binary")
    )
    assert (2 * prime["dsps"], binary["dsps"], read("route/core/small", "dsps")) == (ecc["dsps"], 0, 0)
    assert prime["luts"] < ecc["luts"] < binary["luts"]


def test_the_field_decides_the_toggles_more_than_the_genus():
    def toggles(curve, profile="standard"):
        return read(f"toggles/{profile}/{curve}", "toggles")

    assert toggles("g2-b127", "kummer") < toggles("g2-b127") < toggles("P-256") / 4
    assert toggles("g2-b113") < toggles("P-224")
    assert 0.9 < toggles("g2-b83") / toggles("B-163") < 1.1
    rising = ["g2-gs127", "X25519", "P-256", "g2-p127", "brainpoolP256r1"]
    assert sorted(rising, key=toggles) == rising
    assert toggles("g2-p81") > toggles("secp160r1")
