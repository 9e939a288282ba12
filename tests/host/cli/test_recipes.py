"""The recipes in the manual, with the libraries that they name."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile

import pytest

import litecurve
from tests.checkout import ROOT
from tests.host.cli.support import run_shell_session

PAGE = (ROOT / "docs" / "recipes.md").read_text()
IDENTITY, AGREEMENT, *DECRYPTING, HYBRID, SAGEMATH = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
SIGNING_CURVES = ["P-256", pytest.param("Ed25519", marks=pytest.mark.full)]
SAGEMATH_VERSION = "10.8.13"


@pytest.fixture
def run(address, monkeypatch):
    """Runs a recipe on a curve. Its first device is the lasting simulator, and any others are given."""
    connect = litecurve.connect

    def run(recipe, curve, *others):
        devices = iter([connect(address), *map(contextlib.nullcontext, others)])
        with monkeypatch.context() as patch:
            patch.setattr(litecurve, "connect", lambda *_: next(devices))
            exec(recipe.replace('CURVE = "P-256"', f"CURVE = {curve!r}"), names := {})
        return names

    return run


@pytest.mark.parametrize("curve", [pytest.param("P-256", marks=pytest.mark.long), "X25519"])
@pytest.mark.parametrize("recipe", DECRYPTING, ids=lambda recipe: re.search(r"from (\w+)", recipe)[1])
def test_a_recipe_decrypts_with_the_devices_key(run, stored, monkeypatch, recipe, curve):
    exchange, used = litecurve.Key.exchange, []
    monkeypatch.setattr(
        litecurve.Key, "exchange", lambda key, peer: used.append(key.curve.name) or exchange(key, peer)
    )
    run(recipe, curve)
    assert (used, stored()) == ([curve], {})


def test_the_hybrid_key_depends_on_both_secrets(run, stored):
    names = run(HYBRID, "X25519")
    combine, messages = names["combine"], names["offer"] + names["answer"]
    halves = [(names["lattice_secret"], bytes(32)), (bytes(32), names["curve_secret"])]
    assert names["ours"] not in [combine(*half, messages) for half in halves]
    assert (names["ours"], stored()) == (names["theirs"], {})


@pytest.mark.full
def test_sagemath_agrees_a_key_with_the_device(address, stored):
    """SageMath takes 1.7 GB, so it goes into a folder that lasts only for this test."""
    pins = [
        f"{name}=={SAGEMATH_VERSION}" for name in re.search(r"pip install (passagemath.*)", PAGE)[1].split()
    ]
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary=:all:"]
        subprocess.run([*pip, "--no-warn-conflicts", "--target", folder, *pins], check=True)
        command = [sys.executable, "-c", SAGEMATH.replace('"sim"', repr(address))]
        printed = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": folder}, text=True)
    assert (printed, stored()) == ("the secrets are equal\n", {})


@pytest.mark.long
def test_openssl_certifies_the_device_and_checks_its_report(address, stored):
    assert (run_shell_session("recipes.md", address), stored()) == ("sensor.crt: OK\nVerified OK\n", {})


@pytest.mark.parametrize("curve", SIGNING_CURVES)
@pytest.mark.long
def test_the_builders_of_requests_and_certificates_take_the_devices_keys(run, stored, curve):
    names = run(IDENTITY, curve)
    assert names["certificate"].subject.rfc4514_string() == "CN=sensor-17"
    assert (names["sensor"].curve.name, stored()) == (curve, {})


@pytest.mark.parametrize("curve", SIGNING_CURVES)
@pytest.mark.long
def test_two_devices_agree_and_know_each_other(run, device, stored, curve):
    names = run(AGREEMENT, curve, device)
    assert (names["bob"].device, names["bob"].identity.curve.name, stored()) == (device, curve, {})


@pytest.mark.full
@pytest.mark.parametrize(
    ("honest", "swapped"),
    [
        ("alice.prove(bob_public, bob_offer)", "alice.prove(bob_public, bytes([9]) + bytes(31))"),
        ("alice.finish(bob_proof)", "alice.finish(alice_proof)"),
    ],
    ids=["offer", "proof"],
)
def test_the_agreement_notices_a_swap(run, device, honest, swapped):
    with pytest.raises(litecurve.InvalidSignatureError):
        run(AGREEMENT.replace(honest, swapped), "P-256", device)
