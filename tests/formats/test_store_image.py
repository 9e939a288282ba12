"""A key store that the firmware wrote in the first format opens whole, under any profile."""

import gzip
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.hashes import SHA256

import litecurve
from tests import stores
from tests.flashed import PRIVATE, flash_with, powered, public_of, region_of

# It has had a change of passphrase, and then a key was erased.
REGION = gzip.decompress(Path(__file__).with_name("store-v1.bin.gz").read_bytes())
PASSPHRASE, LABELS, SEED = "pässword for the fixture", ["clé 2", "identity", "ssh"], bytes(range(32))


def keys_in(region, passphrase):
    return stores.keys_in(region, stores.sealing_key(passphrase, stores.kdf_params_of(region)))


def test_it_is_as_the_manual_describes():
    keys = keys_in(REGION, PASSPHRASE)
    identity = keys["identity"]
    assert (sorted(keys), keys["ssh"].private) == (LABELS, SEED)
    assert (identity.private, identity.public) == (PRIVATE.to_bytes(32), public_of("P-256"))
    assert (identity.usage, identity.key_id) == (0x10, b"\1\2")


def test_its_keys_sign_and_using_them_writes_nothing(tmp_path):
    flash = flash_with(tmp_path, REGION)
    with powered(flash) as (device, _):
        assert device.store.unlock("pa\N{COMBINING DIAERESIS}ssword for the fixture") == []
        assert [key.record.was_generated for key in device.store.keys().values()] == [False] * 3
        signature = device.key("identity").sign(b"message")
        assert device.key("ssh").sign(b"message") == ed25519.Ed25519PrivateKey.from_private_bytes(SEED).sign(
            b"message"
        )
    ec.derive_private_key(PRIVATE, ec.SECP256R1()).public_key().verify(
        signature, b"message", ec.ECDSA(SHA256())
    )
    assert region_of(flash) == REGION


@pytest.mark.long
def test_a_profile_that_lacks_a_curve_lists_and_keeps_its_key(tmp_path):
    flash = flash_with(tmp_path, REGION)
    with powered(flash, "hecc-binary") as (device, _):
        assert (device.store.unlock(PASSPHRASE), device.store.labels()) == ([], LABELS)
        foreign, own = device.key("identity"), device.key("cle\N{COMBINING ACUTE ACCENT} 2")
        assert (foreign.curve.name, foreign.usage, foreign.public_bytes()) == (
            "P-256",
            "sign",
            public_of("P-256"),
        )
        with pytest.raises(litecurve.UnsupportedError, match="profile `hecc-binary`"):
            foreign.sign(b"message")
        device.store.change(PASSPHRASE, "another passphrase")
        assert own.exchange(public_of("g2-b83", 5)) == device.exchange_once("g2-b83", 5, public_of("g2-b83"))
    assert keys_in(region_of(flash), "another passphrase") == keys_in(REGION, PASSPHRASE)
