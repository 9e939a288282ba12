"""The forms in which a script may give a key, and keys whose two halves disagree."""

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, x25519

import litecurve
from litecurve import InvalidKeyError, Point, keyfiles
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public
from litecurve.device.key import peer_bytes

TOY = litecurve.load_curve(
    {"field": {"type": "prime", "p": 23}, "a": 1, "b": 1, "gx": 17, "gy": 3, "n": 7, "cofactor": 4}
)
PAIRS = {
    "P-192": [ec.derive_private_key(3**k, ec.SECP192R1()) for k in (120, 121)],
    "X25519": [x25519.X25519PrivateKey.from_private_bytes(bytes([k]) * 32) for k in b"01"],
}


def private_forms(key):
    der, pem = (
        key.private_bytes(encoding, forms.PrivateFormat.PKCS8, forms.NoEncryption())
        for encoding in (forms.Encoding.DER, forms.Encoding.PEM)
    )
    return [key, der, bytearray(der), pem, pem.decode()]


def public_forms(key):
    der, pem = (
        key.public_key().public_bytes(encoding, forms.PublicFormat.SubjectPublicKeyInfo)
        for encoding in (forms.Encoding.DER, forms.Encoding.PEM)
    )
    return [key.public_key(), der, memoryview(der), pem, pem.decode()]


@pytest.mark.parametrize("name", PAIRS)
def test_every_form_gives_the_same_key(device, name):
    curve, key = litecurve.load_curve(name), PAIRS[name][0]
    (public,) = {peer_bytes(curve, form) for form in public_forms(key)}
    assert {device.public_key_once(curve, form) for form in private_forms(key)} == {public}
    assert public_forms(key)[1].endswith(public)


@pytest.mark.parametrize("name", PAIRS)
def test_files_and_key_objects_agree_with_openssl(device, name):
    own, peer = PAIRS[name]
    secret = own.exchange(*[ec.ECDH()] * (name != "X25519"), peer.public_key())
    assert device.import_key(name, private_forms(own)[-1]).exchange(peer.public_key()) == secret
    assert device.exchange_once(name, own, public_forms(peer)[1]) == secret


def test_raw_x25519_bytes_are_never_taken_for_text(device):
    curve, digits = litecurve.load_curve("X25519"), b"0123456789abcdef" * 2
    public = x25519.X25519PrivateKey.from_private_bytes(digits).public_key().public_bytes_raw()
    assert device.public_key_once(curve, digits) == public
    assert peer_bytes(curve, digits) == digits


def test_a_key_of_the_wrong_curve_or_kind_is_named(device):
    own, peer = PAIRS["P-192"]
    for private, public, cause in (
        (own, PAIRS["X25519"][1].public_key(), "X25519"),
        (PAIRS["X25519"][0], peer.public_key(), "X25519"),
        (own.public_key(), peer.public_key(), "public key"),
        (own, peer, "private key"),
    ):
        with pytest.raises(InvalidKeyError, match=cause):
            device.exchange_once("P-192", private, public)


def test_only_a_keys_own_public_key_passes(device, full):
    points = [Point(x, y) for x in range(23) for y in range(23) if reference.contains(TOY, Point(x, y))]
    for k in (1, TOY.n - 2)[: 1 + full]:
        passed = []
        for point in (*points, Point(0, 0), Point(17 + 23, 3)):
            try:
                device.public_key_once(TOY, keyfiles.PrivateKey(TOY, k, encode_public(TOY, point)))
                passed.append(point)
            except InvalidKeyError as error:
                assert "does not match" in str(error)
        assert passed == [reference.scalar_mult(TOY, k, TOY.generator)]


def test_halves_that_disagree_change_nothing_on_the_device(device):
    curve, (own, peer) = litecurve.load_curve("P-192"), PAIRS["P-192"]
    k = own.private_numbers().private_value
    mirrored = private_forms(own)[1].replace(k.to_bytes(24), (curve.n - k).to_bytes(24))
    old = device.import_key(TOY, 1, slot=0)
    with pytest.raises(InvalidKeyError, match="does not match"):
        device.import_key(curve, mirrored, slot=0, overwrite=True)
    with pytest.raises(InvalidKeyError, match="does not match"):
        device.exchange_once(curve, mirrored, peer.public_key())
    assert [slot.curve for slot in device.info().slots if slot.curve] == [TOY]
    assert old.public_bytes() == encode_public(TOY, TOY.generator)
