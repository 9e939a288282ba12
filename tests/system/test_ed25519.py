"""Ed25519 on the real firmware, against OpenSSL, and messages that come in parts."""

import hashlib
import random

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

import litecurve
from litecurve import InvalidKeyError
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public
from litecurve.link.protocol import Command, Status
from tests.system.verifying import accepts
from tests.tiers import on

CURVE = litecurve.load_curve("Ed25519")
SEED = bytes(range(32))
OPENSSL = Ed25519PrivateKey.from_private_bytes(SEED)
PUBLIC = OPENSSL.public_key().public_bytes_raw()


def torsion():
    """The eight points of small order."""
    points = (reference.random_element(CURVE, random.Random(seed)) for seed in range(99))
    multiples = (reference.scalar_mult(CURVE, CURVE.n, point) for point in points)
    first = next(t for t in multiples if reference.scalar_mult(CURVE, 4, t) != reference.identity(CURVE))
    return [reference.scalar_mult(CURVE, k, first) for k in range(8)]


@pytest.mark.parametrize(
    ("profile", "sizes"),
    [
        on("standard", (0, 48)),
        on("standard", (47, 64, 79, 80, 96), long=True),  # where a hash needs one more block
        on("standard", range(1, 300), full=True),
        on("fast", (5,)),
        on("wide", (5,)),
    ],
)
def test_signatures_have_openssls_bytes(connect, profile, sizes):
    device = connect(profile)
    for size in sizes:
        rng = random.Random(size)
        seed, message = rng.randbytes(32), rng.randbytes(size)
        key, theirs = device.import_key(CURVE, seed), Ed25519PrivateKey.from_private_bytes(seed)
        signature = key.sign(message)
        key.erase()
        assert signature == theirs.sign(message)
        assert accepts(device, CURVE, theirs.public_key().public_bytes_raw(), signature, message)


def test_a_changed_signature_is_refused(device):
    signature = OPENSSL.sign(b"message")
    unreduced = (int.from_bytes(signature[32:], "little") + CURVE.n).to_bytes(32, "little")
    negated = signature[:31] + bytes([signature[31] ^ 0x80]) + signature[32:]
    for changed in (signature[:32] + unreduced, negated, signature[:32] + bytes(32)):
        assert not accepts(device, CURVE, PUBLIC, changed, b"message")


def test_a_bad_public_key_is_named(device):
    no_point = next(y for y in range(2, 99) if not reference.group_of(CURVE).abscissas(y))
    keys = {
        no_point.to_bytes(32, "little"): "not on the curve",
        (CURVE.modulus + 3).to_bytes(32, "little"): "out of range",
        (1 << 255 | 1).to_bytes(32, "little"): "order",  # the identity, with the sign of a zero set
        **{encode_public(CURVE, point): "order" for point in torsion()},
    }
    for public, cause in keys.items():
        with pytest.raises(InvalidKeyError, match=cause):
            device.verify(CURVE, public, (1).to_bytes(64, "little"), b"")


@pytest.mark.long
def test_a_key_with_a_part_of_small_order_gets_openssls_verdicts(device):
    """Without the cofactor, such a signature holds only if its challenge is a multiple of that order."""
    a, verdicts = 12345, set()
    public = encode_public(
        CURVE, reference.add(CURVE, reference.scalar_mult(CURVE, a, CURVE.generator), torsion()[2])
    )
    for nonce in range(1, 13):
        commitment = encode_public(CURVE, reference.scalar_mult(CURVE, nonce, CURVE.generator))
        challenge = int.from_bytes(hashlib.sha512(commitment + public).digest(), "little")
        signature = commitment + ((nonce + challenge * a) % CURVE.n).to_bytes(32, "little")
        try:
            expected = Ed25519PublicKey.from_public_bytes(public).verify(signature, b"") is None
        except InvalidSignature:
            expected = False
        assert accepts(device, CURVE, public, signature, b"") == expected
        verdicts.add(expected)
    assert verdicts == {False, True}


def test_a_multiple_of_any_point_is_the_textbooks(device):
    rng = random.Random(25519)
    for point in (reference.random_element(CURVE, rng), torsion()[1], reference.identity(CURVE)):
        k = rng.getrandbits(40)
        assert device.scalar_mult(CURVE, k, point, bits=40).value == reference.scalar_mult(CURVE, k, point)


class Signing:
    """A SIGN request that has only its message's first part."""

    def __init__(self, device, size, first=b""):
        self.link, self.key = device.connection.link, device.import_key(CURVE, SEED, slot=0, overwrite=True)
        self.id = self.link.next_id()
        reply = self.link.request(Command.SIGN, self.key.handle + size.to_bytes(4) + first, self.id)
        assert reply.status is Status.WANTS_MESSAGE

    def more(self, part):
        reply = self.link.request(Command.MORE, self.id + part)
        return reply.body or reply.status


def test_a_message_may_come_in_any_parts(device):
    signing = Signing(device, 7, b"me")
    assert {signing.more(part) for part in (b"", b"ssage", b"messag")} == {Status.WANTS_MESSAGE}
    signing.link.request(Command.RATE, b"\0")  # as a host may send by itself
    assert signing.more(b"e") == OPENSSL.sign(b"message")
    assert signing.more(b"") is Status.INTERRUPTED


@pytest.mark.parametrize("again", [b"massage", b"messages"])
def test_two_different_readings_give_no_signature(device, again):
    signing = Signing(device, 7)
    assert signing.more(b"message") is Status.WANTS_MESSAGE
    assert signing.more(again) is Status.MESSAGE_CHANGED


def test_another_request_ends_the_wait_for_a_part(device):
    signing = Signing(device, 7)
    assert signing.link.request(Command.MORE, bytes(8) + b"message").status is Status.INTERRUPTED
    assert signing.more(b"message") is Status.WANTS_MESSAGE
    assert signing.key.public_bytes() == PUBLIC
    assert signing.more(b"message") is Status.INTERRUPTED
