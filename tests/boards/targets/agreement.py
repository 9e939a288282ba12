"""The other party's side of an exchange, by the reference arithmetic."""

from litecurve import load_curve
from litecurve.curves import reference
from litecurve.curves.encoding import decode_public, encode_public, shared_secret

CURVE = load_curve("secp160r1")  # the smallest that every board's default profile takes
PEER = 0xA3C5E7  # its private key


def public_key(curve, private):
    return encode_public(curve, reference.scalar_mult(curve, private, curve.generator))


def secret(curve, private, public):
    return shared_secret(curve, reference.scalar_mult(curve, private, decode_public(curve, public)))
