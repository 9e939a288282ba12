"""`demo`."""

import json
import re
from pathlib import Path

import pytest

import litecurve
from litecurve import Device, Key, operations
from litecurve.device.device import SelfTestReport
from tests import vectors
from tests.checkout import ROOT
from tests.host.cli.support import done, refusal


def summary(stdout, curve):
    return re.split(r"\s{2,}", re.search(rf"^{re.escape(curve)}  .*", stdout, re.MULTILINE)[0])


def test_every_family_agrees_and_the_slots_stay_as_they_were(cli, stored):
    public = done(cli("keygen", "K-163"))
    stdout = done(cli("demo"))
    assert "Self-test: passed" in stdout
    shown = re.findall(r"(\S+) shared secret\n  device +([0-9a-f]+)\n  (\w+) +\2\n", stdout)
    assert [(curve, len(secret) // 2, peer) for curve, secret, peer in shown] == [
        ("P-256", 32, "OpenSSL"),
        ("X25519", 32, "OpenSSL"),
        ("B-163", 21, "reference"),
        ("g2-b83", 22, "reference"),
        ("g2-b127", 32, "reference"),
        ("g2-p127", 32, "reference"),
    ]
    manual = (ROOT / "docs" / "getting-started.md").read_text()
    assert re.search(r"Self-test: passed .*", stdout)[0] in manual
    clock_mhz = float(re.search(r"([\d.]+) MHz", stdout)[1])
    for curve, _, _ in shown:
        _, _, security, cycles, core, total, result = summary(stdout, curve)
        assert ("legacy" in security) == (curve in ("B-163", "g2-b83"))
        core_ms, total_ms = (float(time.removesuffix(" ms")) for time in (core, total))
        assert core_ms == pytest.approx(int(cycles.replace(",", "")) / clock_mhz / 1000, abs=0.006)
        assert total_ms > core_ms > 0
        assert result == "match"
        assert summary(manual, curve)[:3] == summary(stdout, curve)[:3]  # test_speed.py has the cycles
    signed = re.findall(
        r"(\S+) signature of 64 bytes\n  device +[0-9a-f]{128,}\n  OpenSSL +accepts it\n", stdout
    )
    assert signed == ["P-256", "Ed25519"]
    assert summary(stdout, "sign on P-256")[-1] == summary(stdout, "verify on Ed25519")[-1] == "match"
    assert stored() == {0: "K-163"}
    assert done(cli("pubkey", "--slot", 0)) == public


@pytest.mark.long
def test_a_curve_file_whose_name_looks_like_markup(cli):
    name = "[/bold][red]mine:smile:"
    Path("curve.json").write_text(json.dumps(vectors.genus2("g2-b13")["curve"] | {"name": name}))
    assert summary(done(cli("demo", "curve.json")), name)[-1] == "match"


@pytest.mark.long
def test_a_mismatch_fails(cli, stored, monkeypatch):
    exchange = Key.exchange
    monkeypatch.setattr(Key, "exchange", lambda key, peer: exchange(key, peer)[::-1])
    result = cli("demo", "K-163")
    assert result.exit_code == 1
    assert summary(result.stdout, "K-163")[-1] == "MISMATCH"
    assert "disagree on K-163" in result.stderr
    assert stored() == {}


@pytest.mark.parametrize("curve", ["secp160r1", pytest.param("Ed25519", marks=pytest.mark.full)])
@pytest.mark.long
def test_a_bad_signature_fails(cli, stored, monkeypatch, curve):
    sign = Key.sign
    monkeypatch.setattr(Key, "sign", lambda key, message: sign(key, message + b"!"))
    result = cli("demo", curve)
    assert (result.exit_code, summary(result.stdout, f"sign on {curve}")[-1]) == (1, "MISMATCH")
    assert f"disagree on a signature on {curve}" in result.stderr
    assert stored() == {}


def test_a_failed_selftest_ends_it(cli, monkeypatch):
    monkeypatch.setattr(Device, "selftest", lambda _: SelfTestReport({"unit": False}))
    result = cli("demo")
    assert result.exit_code == 1
    assert "Self-test: FAILED" in result.stdout
    assert "secret" not in result.stdout


@pytest.mark.long
def test_ctrl_c_leaves_no_key(cli, stored, monkeypatch):
    generate_key = Device.generate_key

    def interrupted(*arguments):
        generate_key(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(Device, "generate_key", interrupted)
    assert cli("demo", "K-163").exit_code == 130
    assert stored() == {}


def test_an_interrupted_exchange_frees_its_slot_at_once(address, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Key, "exchange", interrupted)
    with litecurve.connect(address) as device:
        with pytest.raises(KeyboardInterrupt):
            operations.exchange(device, litecurve.load_curve("K-163"))
        assert not any(slot.curve for slot in device.info().slots)


@pytest.mark.long
def test_a_full_device_keeps_its_keys(cli, address, stored):
    with litecurve.connect(address) as device:
        slots = {device.import_key("K-163", 2).slot for _ in device.info().slots}
    assert "needs a free slot" in refusal(cli("demo"))
    assert set(stored()) == slots


def toy(field, **equation):
    Path("toy.json").write_text(json.dumps({"field": field, **equation}))
    return "toy.json"


@pytest.mark.long
@pytest.mark.parametrize("name", vectors.TOY_FORM_NAMES)
def test_a_toy_curve_from_a_book_needs_only_its_equation(bare, request, name):
    where = request.getfixturevalue("address") if name.startswith("p") else "sim:binary"
    assert done(bare("-d", where, "demo", toy(**vectors.genus2(name)["curve"]))).count(" match\n") == 1


def test_a_tiny_curve_needs_only_its_equation_and_is_not_asked_to_sign(cli):
    result = cli("demo", toy({"type": "prime", "p": 5}, a=0, b=1))  # n is 3, and every r is 0
    assert re.search(r"(?m)^toy .* 1 bit, legacy .* match$", done(result))
    assert "toy is left out of signing" in result.stderr


@pytest.mark.long
@pytest.mark.parametrize(
    ("field", "equation", "matches"),
    [
        ({"type": "prime", "p": 1009}, {"a": 1, "b": 14}, 3),
        ({"type": "binary", "modulus": 0b100101}, {"a": 1, "b": 1}, 1),
        ({"type": "prime", "p": 19}, {"f": [3, 4, 0, 14, 0, 1]}, 1),
        ({"type": "binary", "modulus": 0b100101}, {"f": [3, 0, 1, 1, 0, 1]}, 1),
    ],
)
def test_a_toy_curve_of_each_family_needs_only_its_equation(cli, field, equation, matches):
    assert done(cli("demo", toy(field, **equation))).count(" match\n") == matches
