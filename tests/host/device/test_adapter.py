"""The adapter between a key and code that was written for `cryptography`."""

import copy

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, x25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from litecurve.curves import reference
from litecurve.curves.encoding import decode_public, encode_public, shared_secret
from litecurve.curves.registry import named
from litecurve.device.adapter import as_cryptography
from litecurve.errors import InvalidKeyError, UnsupportedError


class ReferenceKey:
    """A key with the device's interface and the reference arithmetic."""

    SCALAR = 8 * 0x1234567

    def __init__(self, name):
        self.curve = named(name)

    def public_bytes(self):
        return encode_public(self.curve, reference.scalar_mult(self.curve, self.SCALAR, self.curve.generator))

    def exchange(self, peer):
        agreed = reference.scalar_mult(self.curve, self.SCALAR, decode_public(self.curve, peer))
        return shared_secret(self.curve, agreed)


@pytest.mark.parametrize("name", ["P-224", "P-256", "P-521", "secp256k1", "brainpoolP256r1"])
def test_ecdh(name):
    key = as_cryptography(ReferenceKey(name))
    peer = ec.generate_private_key(key.curve)
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    assert key.key_size == named(name).field_bits
    assert key.exchange(ec.ECDH(), peer.public_key()) == peer.exchange(ec.ECDH(), key.public_key())
    assert copy.deepcopy(key) is key


def test_x25519():
    key, peer = as_cryptography(ReferenceKey("X25519")), x25519.X25519PrivateKey.generate()
    assert isinstance(key, x25519.X25519PrivateKey)
    assert key.exchange(peer.public_key()) == peer.exchange(key.public_key())


def test_a_bad_peer_raises_what_both_libraries_would():
    p256, montgomery = as_cryptography(ReferenceKey("P-256")), as_cryptography(ReferenceKey("X25519"))
    other_curve = ec.generate_private_key(ec.SECP256K1()).public_key()
    with pytest.raises(ValueError, match="secp256k1"):
        p256.exchange(ec.ECDH(), other_curve)
    with pytest.raises(ValueError, match="all zero") as caught:
        montgomery.exchange(x25519.X25519PublicKey.from_public_bytes(bytes(32)))
    assert isinstance(caught.value, InvalidKeyError)
    with pytest.raises(TypeError):
        montgomery.exchange(other_curve)


def test_no_export():
    p256, montgomery = as_cryptography(ReferenceKey("P-256")), as_cryptography(ReferenceKey("X25519"))
    for call in (
        lambda: p256.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
        p256.private_numbers,
        montgomery.private_bytes_raw,
    ):
        with pytest.raises(UnsupportedError):
            call()


@pytest.mark.parametrize("name", ["secp160r1", "g2-b83"])
def test_curves_that_cryptography_lacks(name):
    with pytest.raises(UnsupportedError, match=r"key\.exchange"):
        as_cryptography(ReferenceKey(name))
