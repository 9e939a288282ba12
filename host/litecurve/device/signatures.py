"""Messages and signatures, between the forms that callers have and those that the device takes."""

import hashlib
import re
from collections.abc import Iterable

from litecurve.curves.curve import Curve
from litecurve.curves.encoding import decode_public
from litecurve.errors import InvalidKeyError, InvalidSignatureError, UnsupportedError
from litecurve.link import wire

HASHES = ("sha1", "sha224", "sha256", "sha384", "sha512", "sha3-224", "sha3-256", "sha3-384", "sha3-512")
MAX_MESSAGE_BYTES = 16 << 20  # where no digest can stand for it
_MAX_DIGEST_BYTES = 64
_BYTES = bytes | bytearray | memoryview


def hash_name(curve: Curve, chosen: str | None) -> str | None:
    """The hash that the host applies, from HASHES; None on a curve whose scheme has its own."""
    if not curve.family.signs_digest:
        if chosen is not None:
            raise UnsupportedError(f"{curve.name} hashes a message in its own way; choose no hash")
        return None
    if chosen is None:
        return "sha256" if curve.field_bits <= 256 else "sha384" if curve.field_bits <= 384 else "sha512"
    return known_hash(chosen)


def known_hash(chosen: str) -> str:
    """Case and separators do not matter, so that SHA-256 finds sha256."""
    for name in HASHES:
        if re.sub("[-_]", "", str(chosen).lower()) == name.replace("-", ""):
            return name
    raise UnsupportedError(f"unknown hash {str(chosen)[:32]!r}; use one of {', '.join(HASHES)}")


def digest(name: str, blocks: Iterable[bytes]) -> bytes:
    hasher = hashlib.new(name.replace("-", "_"))
    for block in blocks:
        hasher.update(block)
    return hasher.digest()


def device_message(curve: Curve, message: bytes, hash: str | None, prehashed: bool) -> bytes:
    """What is signed: ECDSA's digest, or else the message itself."""
    if not isinstance(message, _BYTES):
        raise UnsupportedError(f"a message must be bytes, not {type(message).__name__}")
    message, name = bytes(message), hash_name(curve, hash)
    if name is None:
        if prehashed:
            raise UnsupportedError(f"{curve.name} signs a whole message, not a digest; leave out prehashed")
        if len(message) > MAX_MESSAGE_BYTES:
            raise UnsupportedError(
                f"a message on {curve.name} may have up to {MAX_MESSAGE_BYTES >> 20} MiB; "
                "use an ECDSA key, or sign a list of hashes"
            )
        return message
    if not prehashed:
        return digest(name, [message])
    if hash is not None and len(message) != (size := len(digest(name, []))):
        raise UnsupportedError(f"a {name} digest has {size} bytes, not {len(message)}")
    if not 0 < len(message) <= _MAX_DIGEST_BYTES:
        raise UnsupportedError(
            f"a digest has 1 to {_MAX_DIGEST_BYTES} bytes, not {len(message)}; for a message, leave out prehashed"
        )
    return message


def plain_bytes(curve: Curve) -> int:
    """The length of a signature without DER: two halves, each as long as n."""
    return 2 * ((curve.key_order().bit_length() + 7) // 8)


def from_device(curve: Curve, plain: bytes) -> bytes:
    """ECDSA's r and s as DER, and qDSA's commitment and s in 32 bytes each. Ed25519's stays as it is."""
    if curve.family.takes_challenge:
        size = curve.family.element_bytes(curve)
        return wire.unpack_public(curve, plain[:size]) + plain[size:][::-1]
    if not curve.family.signs_digest:
        return plain
    half = len(plain) // 2
    return to_der(int.from_bytes(plain[:half]), int.from_bytes(plain[half:]))


def to_der(r: int, s: int) -> bytes:
    from cryptography.hazmat.primitives.asymmetric import utils  # slow to import

    return utils.encode_dss_signature(r, s)


def to_device(curve: Curve, signature: bytes) -> bytes:
    """Checks the form alone. The ranges are the firmware's to check."""
    if not isinstance(signature, _BYTES):
        raise InvalidSignatureError(f"a signature must be bytes, not {type(signature).__name__}")
    signature, size = bytes(signature), plain_bytes(curve)
    if not curve.family.signs_digest:
        if len(signature) != size:
            raise InvalidSignatureError(f"a signature on {curve.name} has {size} bytes, not {len(signature)}")
        return _with_whole_commitment(curve, signature) if curve.family.takes_challenge else signature
    from cryptography.hazmat.primitives.asymmetric import utils

    try:
        return b"".join(number.to_bytes(size // 2) for number in utils.decode_dss_signature(signature))
    except ValueError:
        raise InvalidSignatureError(
            "the signature is malformed: ECDSA's is exactly one DER sequence of two positive numbers"
        ) from None
    except OverflowError:
        raise InvalidSignatureError(
            f"the signature's numbers are out of range for {curve.name}; is it from another curve?"
        ) from None


def _with_whole_commitment(curve: Curve, signature: bytes) -> bytes:
    half = len(signature) // 2
    try:
        return wire.pack_element(curve, decode_public(curve, signature[:half])) + signature[half:][::-1]
    except InvalidKeyError:
        raise InvalidSignatureError(
            f"the signature is not valid: its first half is no commitment on {curve.name}"
        ) from None


def challenge(curve: Curve, public: bytes, message: bytes, commitment: bytes) -> bytes:
    """What the device gets in place of the message, in a family that `takes_challenge`."""
    return curve.family.challenge(curve, commitment, public, message).to_bytes(plain_bytes(curve) // 2)


def from_any_form(curve: Curve, signature: bytes) -> bytes:
    """A well-formed signature, also from ECDSA's r and s side by side, as JOSE and PKCS#11 write them."""
    try:
        to_device(curve, signature)
    except InvalidSignatureError:
        if not curve.family.signs_digest:
            raise
        if len(signature) != (size := plain_bytes(curve)):
            raise InvalidSignatureError(
                f"the signature is malformed: it has {len(signature)} bytes, where one on {curve.name} "
                f"is r and s in {size} bytes, or exactly one DER sequence of two numbers of that size"
            ) from None
        return from_device(curve, signature)
    return signature
