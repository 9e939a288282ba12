"""`compare`."""

import dataclasses
import json
import re
import sys
from pathlib import Path

import pytest

import litecurve
from litecurve.cli import compare
from litecurve.device.device import Device, ScalarMultResult
from tests.checkout import ROOT
from tests.host.cli.support import done, refusal

FEW = ("B-163", "g2-b83", "P-192", "X25519", "P-256", "g2-b127")


@pytest.fixture
def offer(monkeypatch):
    """Makes the device seem to have only some curves, as all of them take too long."""

    def offer(*curves, **changes):
        info = Device.info
        monkeypatch.setattr(
            Device, "info", lambda self: dataclasses.replace(info(self), curves=curves, **changes)
        )

    return offer


def test_the_figures_are_the_devices_and_the_ratios_follow(cli, offer, address, stored):
    offer(*FEW)
    results = json.loads(done(cli("compare", "--json", "--plot", "times.svg")))
    rows = {row["curve"]: row for level in results["levels"] for row in level["curves"]}
    assert [(level["security_bits"], bool(level["ratios"])) for level in results["levels"]] == [
        (80, True),
        (96, False),
        (128, True),
    ]
    with litecurve.connect(address) as device:
        curve = litecurve.load_curve("g2-b127")
        cycles = device.scalar_mult(curve, 12345, curve.generator).cycles
    row, ratios = rows["g2-b127"], results["levels"][-1]["ratios"]
    assert (row["scalar_mult"]["cycles"], row["scalar_mult"]["seconds"]) == (
        cycles,
        cycles / results["clock_hz"],
    )
    assert (row["field_bits"], row["private_key_bytes"], row["public_key_bytes"]) == (127, 32, 65)
    assert cycles < row["exchange"]["core_cycles"] < row["exchange"]["cycles"]
    for operation, best in ratios.items():
        fastest = min(rows[name][operation]["cycles"] for name in ("P-256", "X25519"))
        assert rows[best["ecc"]][operation]["cycles"] == fastest
        assert best["ratio"] == row[operation]["ratio"] == row[operation]["cycles"] / fastest
    assert [name for name in rows if rows[name]["protection"] != "blinded"] == ["X25519"]
    assert all(name in Path("times.svg").read_text() for name in FEW)
    signed = {row["scheme"]: row for row in results["signatures"]}
    assert [(name, row["genus"]) for name, row in signed.items()] == [("ECDSA", 1), ("EdDSA", 1), ("qDSA", 2)]
    assert cycles < signed["qDSA"]["sign"]["core_cycles"] < signed["qDSA"]["verify"]["core_cycles"]
    assert stored() == {}
    manual = (ROOT / "docs" / "cli.md").read_text().partition("## compare")[2].partition("\n## ")[0]
    parts = results, results["levels"][0], row, row["scalar_mult"], row["exchange"], ratios["exchange"]
    parts += signed["qDSA"], signed["qDSA"]["sign"]
    assert [key for part in parts for key in part if f"`{key}`" not in manual] == []


def test_the_table_ends_with_the_answer(cli, offer):
    offer("B-163", "g2-b83")
    text = done(cli("compare"))
    assert re.search(r"(?m)^ +80 +HECC +g2-b83 +83 +21/45 +[\d,]+ +[\d.]+ ms +1\.\d\d .* blinded$", text)
    assert re.search(r"(?m)^HECC +qDSA +qDSA +[\d,]+ +[\d.]+ ms +[\d,]+ +[\d.]+ ms$", text)
    assert re.search(r"protected exchange +ECC: g2-b83 takes 1\.\d\d times as long as B-163\n$", text)


def test_genus_2_is_named_where_it_wins():
    best = {"ecc": "B-283", "hecc": "g2-b127", "ratio": 0.25}
    assert compare._verdict(best) == "HECC: B-283 takes 4.00 times as long as g2-b127"


def test_one_kind_alone_has_no_ratio_and_a_bare_build_no_protection(cli, offer):
    offer("g2-b83", profile="hecc-binary,countermeasures=off", signing_curves=())
    result = cli("compare")
    assert re.search(r"g2-b83 .* ms +[\d,]+ +[\d.]+ ms +none\n", done(result))
    assert "no level with both" in result.stderr


@pytest.mark.long
def test_a_wrong_result_gives_no_table(cli, offer, monkeypatch):
    offer("B-163")
    monkeypatch.setattr(Device, "scalar_mult", lambda _, curve, *__: ScalarMultResult(curve.generator, 1))
    assert "do not trust this device" in refusal(cli("compare"))


def test_a_plot_that_cannot_be_made_is_refused_before_any_work(bare, monkeypatch):
    assert ".png or .svg" in refusal(bare("compare", "--plot", "times.pdf"), status=2)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install matplotlib" in refusal(bare("compare", "--plot", "times.png"))
