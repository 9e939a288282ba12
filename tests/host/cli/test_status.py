"""`info`, `curves`, `selftest` and `sim`."""

import json
import re
import signal

import pytest

from litecurve import Device
from litecurve.curves import registry
from litecurve.device.device import SelfTestReport
from tests.checkout import ROOT
from tests.host.cli.support import PATIENCE, done, lasting_simulator, refusal


def rows(table):
    return {cells[0]: cells[1:] for cells in (re.split(r"\s{2,}", line) for line in table.splitlines())}


def test_info_lists_the_profile_and_the_slots(cli):
    done(cli("keygen", "sect163k1", "--slot", 5))
    table = rows(done(cli("info")))
    assert table["Profile"] == ["standard"]
    assert table["Self-test"] == ["passed"]
    assert (table["Slot 0"], table["Slot 5"]) == (["empty"], ["K-163"])
    assert "g2-b83" in table["Curves"][0].split()


def test_the_environment_names_the_device(bare, address, monkeypatch):
    monkeypatch.setenv("LITECURVE_DEVICE", address)
    assert rows(done(bare("info")))["Profile"] == ["standard"]


def test_curves_on_a_device(cli):
    table = rows(done(cli("curves")))
    assert table["P-256"][:3] == ["prime Weierstrass", "128 bits", "yes"]
    assert table["P-384"][1:3] == ["192 bits", "no"]
    assert table["g2-b83"] == ["binary genus 2", "80 bits, legacy", "yes"]


def test_curves_without_a_device(bare):
    result = bare("curves")
    table = rows(done(result))
    assert list(table)[1:] == [curve.name for curve in registry.NAMED_CURVES]
    assert table["P-224"][1:3] == ["112 bits", "?"]
    assert "no board found" in result.stderr


def test_curves_fails_for_a_named_device_that_is_missing(bare, tmp_path):
    assert "there is no port" in refusal(bare("-d", tmp_path / "port", "curves"))


def test_selftest(cli):
    table = rows(done(cli("selftest")))
    assert len(table) >= 4
    assert all(verdict == ["passed"] for verdict in table.values())


def test_a_failed_selftest(cli, monkeypatch):
    monkeypatch.setattr(Device, "selftest", lambda _: SelfTestReport({"one": True, "two": False}))
    result = cli("selftest")
    assert result.exit_code == 1
    assert rows(result.stdout) == {"one": ["passed"], "two": ["FAILED"]}
    assert "failed in two" in result.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.full)])
def test_sim_serves_loopback_until_it_is_told_to_end(bare, ending):
    with lasting_simulator("standard", "--tcp", "0") as (process, url):
        assert re.fullmatch(r"socket://127\.0\.0\.1:\d+", url)
        for _ in range(2):
            assert rows(done(bare("-d", url, "info")))["Profile"] == ["standard"]
        process.send_signal(ending)
        assert process.wait(PATIENCE) == 0


def test_sim_refuses_an_unknown_profile(bare, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    line = refusal(bare("sim", "huge"))
    assert "huge" in line
    assert "standard" in line


def test_info_as_json_has_all_that_the_table_has(cli):
    done(cli("keygen", "P-256", "--slot", 2, "--usage", "sign"))
    facts, table = json.loads(done(cli("info", "--json"))), done(cli("info"))
    assert facts["slots"][1:3] == [
        {"number": 1, "curve": None, "usage": None},
        {"number": 2, "curve": "P-256", "usage": "sign"},
    ]
    assert (facts["profile"], facts["clock_hz"], facts["selftest_passed"]) == ("standard", 75_000_000, True)
    for text in (
        facts["firmware"],
        f"{facts['baudrate']} baud",
        " ".join(facts["curves"]),
        *facts["methods"],
    ):
        assert text in table
    manual = (ROOT / "docs" / "cli.md").read_text().partition("## info")[2].partition("\n## ")[0]
    assert [key for key in facts if f"`{key}`" not in manual] == []
