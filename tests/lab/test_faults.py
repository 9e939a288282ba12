"""A short fault campaign, and the recorded long one."""

import random

import pytest
from click.testing import CliRunner

from litecurve import load_curve
from litecurve.device.key import Key
from litecurve_boards.sim.seeded_soc import SeededSoc, seeded_soc
from litecurve_lab import faults
from litecurve_lab.commands import commands
from litecurve_lab.faults import campaign


def total(counts, outcome):
    return sum(part[outcome] for part in counts.values())


def test_the_guard_leaves_no_wrong_secret_and_no_hang():
    counts = campaign("standard", "B-163", 16)
    assert total(counts, "right") + total(counts, "refused") == 16
    assert counts["sequencer"]["refused"] > 4


@pytest.mark.long
def test_without_countermeasures_the_campaign_finds_both():
    counts = campaign("binary,countermeasures=off", "B-163", 200)
    assert total(counts, "wrong") > 0
    assert total(counts, "hung") > 0


@pytest.mark.long
def test_the_guard_leaves_no_wrong_public_key():
    counts = campaign("standard", "X25519", 20, request=faults.PUBLIC_KEY)
    assert total(counts, "right") + total(counts, "refused") == 20
    assert counts["sequencer"]["refused"] > 5


@pytest.mark.long
@pytest.mark.parametrize("name", ["P-256", "Ed25519", "qDSA"])
def test_the_guard_lets_no_bad_signature_out(name):
    counts = campaign("standard", name, 12, request=faults.SIGNATURE)
    assert total(counts, "right") + total(counts, "refused") == 12
    assert counts["sequencer"]["refused"] > 3


@pytest.mark.long
def test_flips_in_the_cpu_let_no_bad_ed25519_signature_out():
    counts = campaign("standard", "Ed25519", 40, request=faults.SIGNATURE, parts=faults.CPU)
    assert total(counts, "wrong") == 0 < total(counts, "refused")


@pytest.mark.long
@pytest.mark.parametrize(("bit", "outcome"), [(0, faults.CRASHED), (30, faults.HUNG)])
def test_the_campaign_outlives_a_firmware_that_crashes_or_hangs(monkeypatch, bit, outcome):
    """An odd global pointer traps, and one that leads to no memory stalls the bus."""
    monkeypatch.setattr(faults, "_random_bit", lambda soc, *_: (*soc.state["CPU registers"], 3, bit))
    assert total(campaign("standard", "B-163", 2, parts=faults.CPU), outcome) == 2


@pytest.mark.long
def test_a_flip_that_shows_only_in_a_later_public_key_is_wrong(monkeypatch):
    """The exchange is right, but it leaves the RAM changed, and the public key after it is bad."""
    exchanges, exchange, public_bytes = [], Key.exchange, Key.public_bytes
    monkeypatch.setattr(faults._Victim, "_arm", lambda *_: None)
    monkeypatch.setattr(Key, "exchange", lambda *given: exchanges.append(1) or exchange(*given))
    monkeypatch.setattr(Key, "public_bytes", lambda key: b"bad" if len(exchanges) > 1 else public_bytes(key))
    monkeypatch.setattr(SeededSoc, "contents", lambda *_: bytes(len(exchanges)))
    assert total(campaign("standard", "B-163", 1), "wrong") == 1


@pytest.mark.long
def test_a_request_with_no_flip_of_its_own_can_count_as_hung():
    """An earlier flip may leave the core stuck. Here the limit is made too short for any request."""
    keys = faults._draw_keys("standard", load_curve("B-163"), random.Random(0))
    with seeded_soc("standard", 0) as soc:
        victim = faults._Victim(soc, keys, faults.EXCHANGE, random.Random(0))
        assert victim._ask(faults.PUBLIC_KEY) == faults.RIGHT
        victim._hangs_after = 1000
        assert victim._ask(faults.PUBLIC_KEY) == faults.HUNG


@pytest.mark.parametrize("flags", [[], pytest.param(["--public-key"], marks=pytest.mark.long)])
def test_the_command_prints_each_parts_counts(flags):
    arguments = ["faults", "B-163", "--exchanges", "2", *flags]
    lines = CliRunner().invoke(commands, arguments, catch_exceptions=False).stdout.splitlines()
    assert [line.endswith("0 wrong, 0 hung, 0 crashed") for line in lines] == [True, True]
