"""Keys that the device is never given, and those that it already has."""

import hashlib
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import litecurve
from litecurve.curves.encoding import encode_public
from tests.host.cli.support import done, refusal
from tests.small_curves import ANOMALOUS


def test_a_broken_curve_gets_no_key_but_still_multiplies(address, stored):
    curve = litecurve.load_curve(ANOMALOUS)
    with litecurve.connect(address) as device:
        for call in (
            lambda: device.generate_key(curve),
            lambda: device.generate_key(curve, label="weak"),
            lambda: device.import_key(curve, 5),
            lambda: device.exchange_once(curve, 5, encode_public(curve, curve.generator)),
        ):
            with pytest.raises(litecurve.InvalidCurveError, match=r"gets no key.*anomalous"):
                call()
        assert device.scalar_mult(curve, 5, curve.generator, bits=3).value == curve.multiply(
            5, curve.generator
        )
    assert stored() == {}


def test_a_key_that_is_already_on_a_broken_curve_is_listed_and_erased(cli, stored, monkeypatch):
    Path("weak.json").write_text(json.dumps(ANOMALOUS))
    with monkeypatch.context() as patch:
        patch.setattr(litecurve.Curve, "refuse_if_broken", lambda curve: None)
        public = done(cli("keygen", "weak.json", "--format", "hex"))
    assert (list(stored()), done(cli("pubkey", "--slot", 0, "--format", "hex"))) == ([0], public)
    done(cli("erase", "--slot", 0))
    assert stored() == {}


def test_an_expanded_ed25519_key_is_named(cli, stored):
    expanded = bytearray(hashlib.sha512(bytes(32)).digest())
    expanded[0], expanded[31] = expanded[0] & 0xF8, expanded[31] & 0x3F | 0x40
    public = Ed25519PrivateKey.from_private_bytes(bytes(32)).public_key().public_bytes_raw()
    for content in (expanded, expanded[:32] + public):
        line = refusal(cli("import", "-", "--curve", "Ed25519", stdin=content.hex()))
        assert "expanded Ed25519 key" in line and "damaged" not in line
    assert stored() == {}
