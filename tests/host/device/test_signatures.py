"""`Key.sign`, `Device.verify` and a key's usage, with `cryptography` as the other side."""

import hashlib
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils

from litecurve import DeviceError, InvalidKeyError, InvalidSignatureError, UnsupportedError, load_curve
from litecurve.curves import ecdsa, reference
from litecurve.curves.encoding import decode_public
from litecurve.device import signatures
from litecurve.device.capabilities import Capabilities
from litecurve.keyfiles import PrivateKey

P256, ED25519 = load_curve("P-256"), load_curve("Ed25519")
SEED = bytes(range(32))
THEIRS = ed25519.Ed25519PrivateKey.from_private_bytes(SEED)
PUBLIC = THEIRS.public_key().public_bytes_raw()


def test_ecdsa_on_a_message_or_its_digest(device):
    key = device.generate_key("P-256")
    public, digest = key.as_cryptography().public_key(), hashlib.sha512(b"text").digest()
    signature = key.sign(memoryview(digest), prehashed=True)
    public.verify(signature, b"text", ec.ECDSA(hashes.SHA512()))
    device.verify("P-256", key.public_bytes(compressed=True), signature, b"text", hash="SHA-512")
    with pytest.raises(InvalidSignatureError):
        device.verify("P-256", public, signature, b"text")
    point, (r, s) = decode_public(P256, key.public_bytes()), utils.decode_dss_signature(signature)
    assert [ecdsa.is_valid(P256, point, r, each, digest) for each in (s, s ^ 1, s + P256.n)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "size", [0, pytest.param(1400, marks=pytest.mark.long), pytest.param(64 << 10, marks=pytest.mark.full)]
)
def test_ed25519_gives_openssls_bytes(device, monkeypatch, size):
    key, message = device.import_key("Ed25519", SEED), random.Random(size).randbytes(size)
    request, replies = device.connection.link.request, []
    monkeypatch.setattr(
        device.connection.link, "request", lambda *call: replies.append(request(*call)) or replies[-1]
    )
    assert key.sign(message) == THEIRS.sign(message)
    assert device.last_timing.total_cycles == sum(reply.timing.total_cycles for reply in replies)
    assert (len(replies) > 1) == bool(size)
    device.verify("Ed25519", key.public_bytes(), THEIRS.sign(message), message)


@pytest.mark.long
def test_another_thread_does_not_come_between_a_messages_parts(device):
    key, message = device.import_key("Ed25519", SEED), bytes(1400)
    with ThreadPoolExecutor() as pool:
        signing = pool.submit(key.sign, message)
        while not signing.done():
            device.info()
    assert signing.result() == THEIRS.sign(message)


def test_the_halves_of_an_ed25519_key_are_compared_before_it_replaces_another(device):
    old = device.import_key("K-163", 2, slot=0)
    negated, other = PUBLIC[:-1] + bytes([PUBLIC[-1] ^ 0x80]), bytes([0x58] + [0x66] * 31)
    for claimed in (negated, other, bytes([2]) + bytes(31)):
        with pytest.raises(InvalidKeyError, match="does not match"):
            device.import_key("Ed25519", PrivateKey(ED25519, SEED, claimed), slot=0, overwrite=True)
    assert old.public_bytes()
    assert device.import_key("Ed25519", SEED + PUBLIC, slot=0, overwrite=True).public_bytes() == PUBLIC


def test_ed25519_is_a_group_but_makes_no_secrets(device):
    point = reference.random_element(ED25519, random.Random(0))
    for k in (0, 201):
        assert device.scalar_mult(ED25519, k, point, bits=8).value == reference.scalar_mult(ED25519, k, point)
    key = device.import_key("Ed25519", THEIRS)
    for call in (lambda: key.exchange(PUBLIC), lambda: device.exchange_once("Ed25519", SEED, PUBLIC)):
        with pytest.raises(UnsupportedError, match="only signs"):
            call()
    facts = device.info()
    assert (device.key(0).curve, "Ed25519" in facts.curves, "Ed25519" in facts.signing_curves) == (
        ED25519,
        False,
        True,
    )


@pytest.mark.long
def test_usage(device):
    asked = [("P-256", None), ("P-256", "sign"), ("P-256", "derive"), ("X25519", None), ("Ed25519", None)]
    keys = [device.generate_key(curve, usage=usage) for curve, usage in asked]
    usages = [None, "sign", "derive", "derive", "sign"]
    assert [device.key(key.slot).usage for key in keys] == usages
    for call in (lambda: keys[1].exchange(keys[0].public_bytes()), lambda: keys[2].sign(b"")):
        with pytest.raises(DeviceError, match="may not be used"):
            call()
    for curve, usage in (("X25519", "sign"), ("g2-b83", "sign"), ("Ed25519", "derive"), ("P-256", "both")):
        with pytest.raises(UnsupportedError):
            device.generate_key(curve, slot=0, overwrite=True, usage=usage)
    assert [slot.usage for slot in device.info().slots if slot.curve] == usages


@pytest.mark.long
def test_the_adapter_signs_digests_and_refuses_what_it_cannot_do(device):
    key, prehashed = (
        device.generate_key("P-192").as_cryptography(),
        ec.ECDSA(utils.Prehashed(hashes.SHA224())),
    )
    key.public_key().verify(key.sign(bytes(28), prehashed), bytes(28), prehashed)
    with pytest.raises(ValueError, match="has 32 bytes"):
        key.sign(bytes(32), prehashed)
    with pytest.raises(UnsupportedError, match="deterministic_signing"):
        key.sign(b"", ec.ECDSA(hashes.SHA256(), deterministic_signing=True))
    with pytest.raises(UnsupportedError, match="never leaves"):
        device.import_key("Ed25519", SEED).as_cryptography().private_bytes_raw()


@pytest.mark.parametrize(
    ("curve", "message", "name", "prehashed", "cause"),
    [
        (P256, "text", None, False, "must be bytes"),
        (P256, 5, None, False, "must be bytes"),
        (P256, b"", "md5", False, "unknown hash"),
        (P256, b"", None, True, "1 to 64"),
        (P256, bytes(65), None, True, "1 to 64"),
        (P256, bytes(32), "sha384", True, "48 bytes, not 32"),
        (ED25519, b"", "sha512", False, "no hash"),
        (ED25519, bytes(64), None, True, "whole message"),
    ],
)
def test_bad_options(curve, message, name, prehashed, cause):
    with pytest.raises(UnsupportedError, match=cause):
        signatures.device_message(curve, message, name, prehashed)


@pytest.mark.parametrize(
    "der",
    [
        "",
        "3006 020101 020101 00",  # more after it
        "3009 020101 020101 020101",
        "308106 020101 020101",  # a length that is not the shortest
        "3080 020101 020101 0000",
        "3007 02020001 020101",
        "3006 020181 020101",  # negative
        "3005 0200 020101",
        "3026 0221" + "01" * 33 + "020101",
    ],
)
def test_der_is_read_strictly(der):
    assert signatures.to_device(P256, bytes.fromhex("3006 020101 020102")) == (1).to_bytes(32) + (2).to_bytes(
        32
    )
    with pytest.raises(InvalidSignatureError):
        signatures.to_device(P256, bytes.fromhex(der))


def capabilities(profile, **more):
    facts = {"profile": profile, "firmware": "1", "clock_hz": 1, "slots": 8, "scalar_bits": 256, "tests": []}
    return Capabilities(json.dumps(facts | {"families": [{"code": 1, "bits": 256, "methods": {}}]} | more))


@pytest.mark.parametrize(
    ("can", "curve", "cause"),
    [
        (capabilities("ecc-prime"), "P-256", "use the profile `standard`"),
        (capabilities("small-prime", signing=[1]), "Ed25519", "use the profile `standard`"),
        (capabilities("standard", signing=[1]), "P-384", "up to 256; use the profile `wide`"),
        (capabilities("wide", signing=[1]), "B-163", "binary Weierstrass curve; use Ed25519"),
    ],
)
def test_a_device_that_cannot_sign_says_what_can(can, curve, cause):
    with pytest.raises(UnsupportedError, match=cause):
        can.require_signing(load_curve(curve))
