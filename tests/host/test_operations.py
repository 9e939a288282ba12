"""Running, timing and checking an operation. The commands' tests show what a wrong answer does."""

import dataclasses
import subprocess
import sys

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from litecurve import DeviceError, Key, UnsupportedError, load_curve, operations
from litecurve.curves.families.octet_keys import OctetKeys
from litecurve.curves.families.x25519 import MONTGOMERY
from litecurve.device.adapter import as_cryptography


def test_scalars_keep_to_their_range():
    curve = load_curve("secp160r1")  # n is just over 2**160
    assert set(operations.scalars(curve, 2, 0, 50)) == {1, 2, 3}
    assert max(operations.scalars(curve, None, 0, 50)) < curve.n


@pytest.mark.parametrize(
    ("name", "checker"), [("P-256", "OpenSSL"), ("X25519", "OpenSSL"), ("K-163", "reference")]
)
def test_the_checker_agrees_with_itself_and_refuses_a_malformed_key(name, checker):
    curve = load_curve(name)
    own, peer = (operations.key_pair(curve, seed) for seed in (1, 2))
    secret = operations.expected_secret(curve, own.private, peer.public)
    assert secret and secret == operations.expected_secret(curve, peer.private, own.public)
    assert operations.expected_secret(curve, own.private, peer.public[:-1]) is None
    assert operations.checker_name(curve) == checker


@pytest.mark.parametrize("name", ["secp160r1", "P-256", "Ed25519"])
def test_a_signature_is_right_only_for_its_key(device, name):
    curve = load_curve(name)
    own, other = (operations.key_pair(curve, seed) for seed in (1, 2))
    signature = device.sign_once(curve, own.private, operations.MESSAGE)
    for pair, is_right in ((own, True), (other, False)):
        assert operations.is_valid_signature(curve, pair.public, signature) == is_right
        assert operations.is_right_signature(curve, pair.private, signature) == is_right


def test_a_wrong_public_key_is_not_timed_and_its_slot_is_freed(device, monkeypatch):
    before = device.info().slots
    monkeypatch.setattr(Key, "public_bytes", lambda _: b"wrong")
    with pytest.raises(DeviceError, match="public key on K-163 is wrong"):
        operations.public_key(device, load_curve("K-163"))
    assert device.info().slots == before


@pytest.mark.parametrize("can_derive", [True, False])
def test_another_family_of_octet_keys_is_taken_for_neither_x25519_nor_ed25519(can_derive):
    class Other(OctetKeys):
        derives = can_derive
        group = MONTGOMERY.group
        element, encode, decode = MONTGOMERY.element, MONTGOMERY.encode, MONTGOMERY.decode

        def scalar_of(self, private):
            return 3

        def secret(self, curve, element):
            return self.encode(curve, element, False)

    curve = dataclasses.replace(load_curve("X25519"), name="other", family=Other("O", 99, "", "", signs=True))
    private, public = operations.key_pair(curve, 0)
    with pytest.raises(UnsupportedError, match="no key type for other"):
        as_cryptography(Key(None, b"", curve))
    assert operations.checker_name(curve) == "reference"
    ninefold = curve.multiply(9, curve.generator).to_bytes(32, "little")
    assert operations.expected_secret(curve, private, public) == ninefold
    signature = Ed25519PrivateKey.from_private_bytes(private).sign(operations.MESSAGE)
    with pytest.raises(UnsupportedError, match="cannot check a signature on other"):
        operations.is_right_signature(curve, private, signature)


def test_the_command_line_starts_without_cryptography():
    program = "import sys, litecurve.cli; sys.exit('cryptography' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
