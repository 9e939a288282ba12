"""Judges a device's signature with nothing of the device's."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

from litecurve.curves import ecdsa, reference
from litecurve.curves.curve import Curve
from litecurve.device import signatures

MESSAGE = bytes(range(64))


def is_right(curve: Curve, private: int | bytes, signature: bytes) -> bool:
    """Whether it is this key's signature of MESSAGE. An Ed25519 key has just one."""
    if isinstance(private, bytes):
        return signature == Ed25519PrivateKey.from_private_bytes(private).sign(MESSAGE)
    digest = signatures.device_message(curve, MESSAGE, hash=None, prehashed=False)
    public = reference.scalar_mult(curve, private, curve.generator)
    return ecdsa.is_valid(curve, public, *decode_dss_signature(signature), digest)
