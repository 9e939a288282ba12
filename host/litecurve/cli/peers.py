"""The other side of the demo's key agreements and signatures, computed on this machine."""

import contextlib
import functools
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from cryptography.x509 import ObjectIdentifier

from litecurve.curves import ecdsa, reference, registry
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import decode_public, encode_public, shared_secret
from litecurve.device import signatures
from litecurve.errors import InvalidKeyError


@dataclass(frozen=True)
class Peer:
    name: str
    public: bytes
    exchange: Callable[[bytes], bytes]


@dataclass(frozen=True)
class Verifier:
    name: str
    verify: Callable[[bytes, bytes, bytes], None]

    def accepts(self, public: bytes, signature: bytes, message: bytes) -> bool:
        try:
            self.verify(public, signature, message)
        except (InvalidSignature, InvalidKeyError, ValueError):
            return False
        return True


def peer_on(curve: Curve) -> Peer:
    """OpenSSL where `cryptography` offers the curve, and otherwise the reference arithmetic. Its key is thrown away."""
    if curve.family.key_type == "OKP":
        return _openssl_x25519()
    return _openssl_ecdh(theirs) if (theirs := _openssl_curve(curve)) else _reference(curve)


def verifier_on(curve: Curve) -> Verifier:
    """Likewise, for signatures with the curve's default hash."""
    hash_name = signatures.hash_name(curve, None)
    if hash_name is None:
        return Verifier("OpenSSL", _openssl_ed25519)
    if theirs := _openssl_curve(curve):
        return Verifier("OpenSSL", functools.partial(_openssl_ecdsa, theirs, hash_name))
    return Verifier("reference", functools.partial(_reference_ecdsa, curve, hash_name))


def _openssl_curve(curve: Curve) -> ec.EllipticCurve | None:
    if curve in registry.OIDS and not curve.family.is_binary:
        with contextlib.suppress(LookupError, UnsupportedAlgorithm):
            theirs = ec.get_curve_for_oid(ObjectIdentifier(registry.OIDS[curve]))()
            return ec.derive_private_key(1, theirs).curve  # a build of OpenSSL may lack it
    return None


def _openssl_x25519() -> Peer:
    key = x25519.X25519PrivateKey.generate()

    def exchange(public: bytes) -> bytes:
        return key.exchange(x25519.X25519PublicKey.from_public_bytes(public))

    return Peer("OpenSSL", key.public_key().public_bytes_raw(), exchange)


def _openssl_ecdh(curve: ec.EllipticCurve) -> Peer:
    key = ec.generate_private_key(curve)

    def exchange(public: bytes) -> bytes:
        return key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(curve, public))

    return Peer(
        "OpenSSL", key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint), exchange
    )


def _reference(curve: Curve) -> Peer:
    private = 1 + secrets.randbelow(curve.key_order() - 1)

    def exchange(public: bytes) -> bytes:
        return shared_secret(curve, reference.scalar_mult(curve, private, decode_public(curve, public)))

    return Peer(
        "reference", encode_public(curve, reference.scalar_mult(curve, private, curve.generator)), exchange
    )


def _openssl_ed25519(public: bytes, signature: bytes, message: bytes) -> None:
    ed25519.Ed25519PublicKey.from_public_bytes(public).verify(signature, message)


def _openssl_ecdsa(
    curve: ec.EllipticCurve, hash_name: str, public: bytes, signature: bytes, message: bytes
) -> None:
    algorithm = {"sha256": hashes.SHA256(), "sha384": hashes.SHA384(), "sha512": hashes.SHA512()}[hash_name]
    ec.EllipticCurvePublicKey.from_encoded_point(curve, public).verify(
        signature, message, ec.ECDSA(algorithm)
    )


def _reference_ecdsa(curve: Curve, hash_name: str, public: bytes, signature: bytes, message: bytes) -> None:
    r, s = utils.decode_dss_signature(signature)
    if not ecdsa.is_valid(curve, decode_public(curve, public), r, s, signatures.digest(hash_name, [message])):
        raise InvalidSignature
