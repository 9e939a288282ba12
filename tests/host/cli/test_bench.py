"""`bench`."""

import dataclasses
import json
import re

import pytest

import litecurve
from litecurve import Device, Key
from tests.host.cli.support import done, refusal
from tests.vectors import genus2
from tools.bench import cycles, signatures


def measured(cli, *arguments):
    return json.loads(done(cli("bench", *arguments, "--json")))


def as_demo_shows(row):
    return rf"{row['core_cycles']:,} +[\d.]+ ms +{1000 * row['seconds']:.2f} ms"


def test_the_figures_are_the_devices_own(cli, address):
    results = measured(cli, "K-163", "X25519")
    with litecurve.connect(address) as device:
        clock_hz = device.info().clock_hz
        for product, exchange in zip(results["scalar_mult"], results["exchange"], strict=True):
            curve = litecurve.load_curve(product["curve"])
            bare = device.scalar_mult(curve, 5, curve.generator).cycles
            assert product["min_cycles"] == product["mean_cycles"] == product["max_cycles"] == bare
            assert (product["seconds"], product["variable_time"]) == (bare / clock_hz, False)
            assert bare <= exchange["core_cycles"] < exchange["total_cycles"]
    assert [row["curve"] for row in results["exchange"]] == ["K-163", "X25519"]


def test_bench_compare_demo_and_the_docs_give_an_exchange_one_figure(cli, address, monkeypatch):
    with litecurve.connect(address) as device:
        total = cycles.count_total(device, "B-163")["total"]
    info = Device.info
    monkeypatch.setattr(Device, "info", lambda self: dataclasses.replace(info(self), curves=("B-163",)))
    (row,) = measured(cli, "B-163", "--bits", 8)["exchange"]
    (level,) = json.loads(done(cli("compare", "--json")))["levels"]
    assert row["total_cycles"] == level["curves"][0]["exchange"]["cycles"] == total
    assert re.search(as_demo_shows(row), done(cli("demo", "B-163")))


@pytest.mark.long
def test_bench_demo_and_the_docs_give_signing_one_figure(cli, address):
    with litecurve.connect(address) as device:
        counts = signatures.count(device, "Ed25519")["sign"]
    row, _ = measured(cli, "Ed25519", "--bits", 8)["signature"]
    assert counts == {"core": row["core_cycles"], "total": row["total_cycles"]}
    assert re.search(f"sign on Ed25519 +{as_demo_shows(row)}", done(cli("demo", "Ed25519")))


@pytest.mark.long
def test_signatures_are_timed_in_a_borrowed_slot(cli, stored):
    results = measured(cli, "secp160r1", "Ed25519", "--bits", 8)
    rows = [(row["curve"], row["operation"]) for row in results["signature"]]
    assert rows == [
        (curve, operation) for curve in ("secp160r1", "Ed25519") for operation in ("sign", "verify")
    ]
    assert all(0 < row["core_cycles"] < row["total_cycles"] for row in results["signature"])
    assert ([row["curve"] for row in results["exchange"]], stored()) == (["secp160r1"], {})


@pytest.mark.long
def test_full_slots_neither_hinder_it_nor_change(cli, address):
    with litecurve.connect(address) as device:
        slots = range(len(device.info().slots))
        for slot in slots:
            device.import_key("K-163", slot + 2, slot)
        before = device.info().slots, device.key(0).public_bytes()
    assert re.search(
        r"g2-b83 +window +constant +20 +2 ", done(cli("bench", "g2-b83", "--bits", 20, "--runs", 2))
    )
    result = cli("bench", "secp160r1", "--bits", 8)
    assert "exchange with a key in the request" in done(result) and "signature" not in result.stdout
    assert "no slot is free" in result.stderr and "signatures are left out" in result.stderr
    with litecurve.connect(address) as device:
        assert (device.info().slots, device.key(0).public_bytes()) == before


def test_the_fallback_runs_only_when_it_is_named(cli):
    def methods(*arguments):
        return [row["method"] for row in measured(cli, "g2-b83", "--bits", 8, *arguments)["scalar_mult"]]

    assert methods() == ["kummer", "window"]
    assert methods("--method", "complete", "--method", "kummer") == ["kummer", "complete"]


def test_a_variable_time_method_is_marked_and_follows_the_seed(bare):
    def naf(seed):
        arguments = ("-d", "sim:hecc-binary", "bench", "g2-b83", "--method", "naf-affine", "--bits", 40)
        (row,) = json.loads(done(bare(*arguments, "--seed", seed, "--json")))["scalar_mult"]
        return row

    row = naf(1)
    assert (row["variable_time"], row["runs"]) == (True, 8)
    assert row["min_cycles"] < row["mean_cycles"] < row["max_cycles"]
    assert naf(1) == row != naf(2)


def test_a_curve_with_no_generator_gets_no_exchange(cli, tmp_path):
    (tmp_path / "curve.json").write_text(json.dumps(genus2("rand-b-0")["curve"]))
    results = measured(cli, "curve.json", "--bits", 16, "--method", "kummer")
    assert (len(results["scalar_mult"]), results["exchange"]) == (1, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("P-384", "up to 256 bits"),
        ("P-999", "P-999"),
        ("--method guess", "no method 'guess'"),
        ("P-256 X25519 --method window", "for X25519"),
        ("P-256 --method window --method guess", "no method 'guess'"),
        ("P-256 --bits 5000", "5000 bits"),
    ],
)
def test_refusals(cli, arguments, cause):
    assert cause in refusal(cli("bench", *arguments.split()))


@pytest.mark.parametrize("option", ["--runs=0", "--runs=10001", "--bits=0", "--seed=-1", "--seed=x"])
def test_wrong_usage(bare, option):
    assert option.partition("=")[0] in refusal(bare("bench", option), status=2)


def test_a_wrong_product_is_not_reported_as_a_time(cli, monkeypatch):
    right = Device.scalar_mult
    monkeypatch.setattr(Device, "scalar_mult", lambda *call: dataclasses.replace(right(*call), value=None))
    assert "is wrong" in refusal(cli("bench", "K-163", "--bits", 8))


def test_a_wrong_secret_is_not_reported_as_a_time(cli, monkeypatch):
    right = Key.exchange
    monkeypatch.setattr(Key, "exchange", lambda *call: right(*call)[::-1])
    assert "shared secret on K-163 is wrong" in refusal(cli("bench", "K-163", "--bits", 8))


@pytest.mark.full
def test_the_bare_command_takes_every_curve(cli, address):
    with litecurve.connect(address) as device:
        curves = device.info().curves
    assert tuple(row["curve"] for row in measured(cli)["exchange"]) == curves
