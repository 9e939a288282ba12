"""The proof of constant time: what it accepts, and what it must not."""

from dataclasses import replace

import pytest
from click.testing import CliRunner
from migen import If, Signal

from litecurve_boards.commands import options
from litecurve_boards.common.tools import BuildError
from litecurve_gateware.logic import gate
from litecurve_gateware.profiles import PROFILES, find_profile
from litecurve_gateware.registers import Register
from litecurve_gateware.rtl import sequencer
from litecurve_gateware.rtl.core import Core
from litecurve_gateware.units.binary_adder import BinaryAdder
from litecurve_lab import proof
from litecurve_lab.commands import commands
from litecurve_lab.proof import prove

pytestmark = pytest.mark.long

FAN, SMALL = PROFILES["hecc-binary"], PROFILES["small"]
PROVED_IN_CI = ("small", "small-prime", "fast", "kummer")


class RestingAdder(BinaryAdder):
    """It rests for a cycle after an operand that equals one number of the 2^83."""

    def build(self):
        unit, rests = super().build(), Signal()
        unit.sync += rests.eq(unit.arrives[0] & (unit.operand == 0x1234567890ABCDEF))
        unit.comb += [If(rests, ready.eq(0)) for ready in unit.ready.values()]
        return unit


def leaking(profile):
    return {verdict.program: verdict.leaks for verdict in prove(profile) if verdict.leaks}


def test_just_the_variable_time_method_is_rejected():
    assert len(prove(FAN)) == 8
    (program, leaks), *others = leaking(FAN).items()
    assert (program, others) == ("binary genus2 naf-affine", [])
    assert "program counter" in leaks


def test_a_planted_leak_fails_the_command(monkeypatch):
    planted = replace(FAN, arithmetic=(FAN.arithmetic[0], RestingAdder(83)))
    assert "busy" in leaking(planted)["binary genus2 window"]
    for profile, status in ((FAN, 0), (planted, 1)):
        monkeypatch.setattr(options, "find_profile", lambda _, profile=profile: profile)
        result = CliRunner().invoke(commands, ["prove"], catch_exceptions=False)
        assert result.exit_code == status
    assert "may depend on a secret" in result.stderr


def test_a_program_counter_that_follows_the_bus_while_idle_is_found(monkeypatch):
    """With no gate on the entry, writing 5 and 17 to SCALAR makes `pc` 5 and 17."""
    monkeypatch.setattr(
        sequencer, "gate", lambda enable, value: value if "entry" in repr(value) else gate(enable, value)
    )
    verdicts = prove(SMALL)
    assert verdicts and all("program counter" in verdict.leaks for verdict in verdicts)


def with_fault(monkeypatch, fault):
    def faulty_core(profile):
        core = Core(profile)
        core.sync += fault(core, core.request)
        return core

    monkeypatch.setattr(proof, "Core", faulty_core)


@pytest.mark.parametrize(
    "condition",
    [
        pytest.param(lambda r: r.writing & (r.address == Register.OPERAND.offset // 4), id="operand"),
        pytest.param(lambda r: r.writing & (r.address == 131), id="scalar", marks=pytest.mark.full),
        pytest.param(lambda r: r.address == Register.SELECT.offset // 4, id="read", marks=pytest.mark.full),
    ],
)
def test_a_register_that_also_takes_a_secret_word_is_found(monkeypatch, condition):
    with_fault(monkeypatch, lambda core, r: If(condition(r), core.selected_port.eq(r.data)))
    assert set(leaking(SMALL).values()) == {("selected port",)}


def test_a_word_that_can_part_from_its_address_stops_the_proof(monkeypatch):
    with_fault(monkeypatch, lambda core, r: If(core.irq, r.data.eq(r.data)))
    with pytest.raises(BuildError, match="a word and its address together"):
        prove(SMALL)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.full] * (name not in PROVED_IN_CI))
        for name in (*PROFILES, "fast,multipliers=2", "ecc-binary,divider=1")
    ],
)
def test_every_profile_keeps_its_claims(name):
    verdicts = prove(find_profile(name))
    assert verdicts and all(verdict.is_claimed != bool(verdict.leaks) for verdict in verdicts)
