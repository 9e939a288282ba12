"""Runs an operation on a device, times it by the device's counters, and checks its answer on this machine.

The commands, the lab and the docs' tables all measure here, so that an operation has one figure. An exchange and
a signature use a key in a slot. The checker is OpenSSL where `cryptography` has the curve, and otherwise the
reference arithmetic. `cryptography` is slow to import, so it loads only where it is used.
"""

import contextlib
import functools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from litecurve.curves import ecdsa, qdsa, reference
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.curves.encoding import decode_public, encode_public, shared_secret
from litecurve.device import signatures
from litecurve.device.device import Device
from litecurve.device.key import Key
from litecurve.errors import (
    DeviceError,
    InvalidKeyError,
    InvalidSignatureError,
    LiteCurveError,
    UnsupportedError,
)
from litecurve.link.link import Timing

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurve

MESSAGE = b"A message of 64 bytes, for the device to sign and then to verify"
MOST_SCALARS = 10_000
_ANSWERS = {"exchange": "shared secret", "sign": "signature", "verify": "verdict on a signature"}
_expected_product = functools.lru_cache(MOST_SCALARS)(reference.scalar_mult)  # methods meet the same scalars


class KeyPair(NamedTuple):
    private: int | bytes
    public: bytes


@dataclass(frozen=True)
class Multiplication:
    """`value` is [k]element, and has been checked."""

    curve: Curve
    method: str
    bits: int
    k: int
    element: Element
    value: Element
    cycles: int


@dataclass(frozen=True)
class Outcome:
    """`answer` is the device's secret or signature. `expected` is the checker's secret, if it could make one."""

    curve: Curve
    operation: str
    timing: Timing
    is_right: bool
    answer: bytes
    expected: bytes | None = None

    def checked_timing(self) -> Timing:
        require_right(self.is_right, _ANSWERS[self.operation], self.curve)
        return self.timing


# Seeded inputs. They protect nothing, so the reference arithmetic may see them.


def scalars(curve: Curve, bits: int | None, seed: int, count: int) -> list[int]:
    """Uniform from 1 to 2**bits - 1, or without `bits` to n - 1 where that is known."""
    limit = curve.n if bits is None and curve.n else 1 << (bits or curve.family.scalar_bits(curve))
    rng = random.Random(seed)
    return [rng.randrange(1, limit) for _ in range(count)]


def key_pair(curve: Curve, seed: int | str) -> KeyPair:
    private, k = curve.family.random_key(curve, random.Random(seed))
    return KeyPair(private, encode_public(curve, _expected_product(curve, k, curve.generator)))


def _base_element(curve: Curve, seed: int) -> Element:
    """The generator, or a random element of a curve that has none."""
    if curve.generator is not None:
        return curve.generator
    rng = random.Random(f"element {seed}")
    draws = (reference.random_element(curve, rng) for _ in range(100))  # a toy group may have no other
    return next((drawn for drawn in draws if drawn != reference.identity(curve)), reference.identity(curve))


# The operations. Where a seed is None, the device draws the key.


def multiply(
    device: Device,
    curve: Curve,
    k: int | None = None,
    method: str | None = None,
    bits: int | None = None,
    seed: int = 0,
) -> Multiplication:
    """One bare `scalar_mult`. Without `k`, the seed chooses it. A wrong result raises DeviceError."""
    method = device.capabilities.methods_for(curve)[0] if method is None else method
    k = scalars(curve, bits, seed, 1)[0] if k is None else k
    bits, element = bits or max(curve.family.scalar_bits(curve), k.bit_length()), _base_element(curve, seed)
    result = device.scalar_mult(curve, k, element, method, bits)
    require_right(result.value == _expected_product(curve, k, element), f"result of `{method}`", curve)
    return Multiplication(curve, method, bits, k, element, result.value, result.cycles)


def public_key(device: Device, curve: Curve, seed: int = 0) -> Timing:
    """Of the second request, as the first may make the curve's table. A wrong key raises DeviceError."""
    with _borrowed_slot(device, curve, seed) as (key, public):
        found, timing = {key.public_bytes(), key.public_bytes()}, _timing(device)
    require_right(found == {public}, "public key", curve)
    return timing


def exchange(device: Device, curve: Curve, seed: int | None = 0, in_slot: bool = True) -> Outcome:
    """Unless `in_slot`, the request brings its curve and key along, which costs the firmware more cycles."""
    peer = key_pair(curve, f"peer {seed or 0}")
    if in_slot:
        with _borrowed_slot(device, curve, seed) as (key, public):
            secret, timing = key.exchange(peer.public), _timing(device)
    else:
        private, public = key_pair(curve, seed or 0)
        secret, timing = device.exchange_once(curve, private, peer.public), _timing(device)
    expected = expected_secret(curve, peer.private, public)
    return Outcome(curve, "exchange", timing, secret == expected, secret, expected)


def sign_and_verify(device: Device, curve: Curve, seed: int | None = 0) -> tuple[Outcome, Outcome]:
    """Signing is right if the checker accepts the signature, and verifying if the device agrees with the checker."""
    with _borrowed_slot(device, curve, seed) as (key, public):
        key.public_bytes()  # signing would else make the curve's table first, or on qDSA ask for this
        signature, signing = key.sign(MESSAGE), _timing(device)
    try:
        device.verify(curve, public, signature, MESSAGE)
        device_accepts = True
    except (InvalidKeyError, InvalidSignatureError):
        device_accepts = False
    is_valid = is_valid_signature(curve, public, signature)
    return (
        Outcome(curve, "sign", signing, is_valid, signature),
        Outcome(curve, "verify", _timing(device), device_accepts == is_valid, signature),
    )


def can_sign(device: Device, curve: Curve) -> bool:
    """A curve that is only for signatures raises UnsupportedError if the device lacks them."""
    if not curve.family.derives:
        device.capabilities.require_signing(curve)
    return curve.generator is not None and device.capabilities.signs(curve)


@contextlib.contextmanager
def _borrowed_slot(device: Device, curve: Curve, seed: int | None) -> Iterator[tuple[Key, bytes]]:
    """A key and its public half. If this program cannot erase it, the device does when the next one connects."""
    pair = None if seed is None else key_pair(curve, seed)
    with device.tentative_keys():
        key = device.import_key(curve, pair.private) if pair else device.generate_key(curve)
        try:
            yield key, pair.public if pair else key.public_bytes()
        except BaseException:
            with contextlib.suppress(LiteCurveError):  # the first error says more
                key.erase()
            raise
        key.erase()


def _timing(device: Device) -> Timing:
    assert device.last_timing is not None
    return device.last_timing


# The checker


def require_right(is_right: bool, answer: str, curve: Curve) -> None:
    if not is_right:
        raise DeviceError(f"the {answer} on {curve.name} is wrong; do not trust this device")


def checker_name(curve: Curve) -> str:
    is_openssl = curve.family.cryptography_type in ("X25519", "Ed25519") or _openssl_curve(curve)
    return "OpenSSL" if is_openssl else "reference"


def expected_secret(curve: Curve, private: int | bytes, public: bytes) -> bytes | None:
    """None if the checker refuses the public key."""
    from cryptography.hazmat.primitives.asymmetric import ec, x25519

    with contextlib.suppress(ValueError, InvalidKeyError):
        if curve.family.cryptography_type == "X25519":
            key = x25519.X25519PrivateKey.from_private_bytes(curve.family.pack_private(curve, private))
            return key.exchange(x25519.X25519PublicKey.from_public_bytes(public))
        k = curve.family.scalar_of(private)
        if theirs := _openssl_curve(curve):
            point = ec.EllipticCurvePublicKey.from_encoded_point(theirs, public)
            return ec.derive_private_key(k, theirs).exchange(ec.ECDH(), point)
        return shared_secret(curve, reference.scalar_mult(curve, k, decode_public(curve, public)))
    return None


def is_valid_signature(curve: Curve, public: bytes, signature: bytes) -> bool:
    """Of MESSAGE, with the curve's default hash."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils

    with contextlib.suppress(InvalidSignature, InvalidKeyError, ValueError):
        if curve.family.cryptography_type == "Ed25519":
            ed25519.Ed25519PublicKey.from_public_bytes(public).verify(signature, MESSAGE)
            return True
        if curve.family.takes_challenge:
            return qdsa.is_valid(curve, public, signature, MESSAGE)
        if (name := signatures.hash_name(curve, None)) is None:
            raise UnsupportedError(f"this machine cannot check a signature on {curve.name}")
        if theirs := _openssl_curve(curve):
            algorithm = {"sha256": hashes.SHA256(), "sha384": hashes.SHA384(), "sha512": hashes.SHA512()}[
                name
            ]
            point = ec.EllipticCurvePublicKey.from_encoded_point(theirs, public)
            point.verify(signature, MESSAGE, ec.ECDSA(algorithm))
            return True
        r, s = utils.decode_dss_signature(signature)
        return ecdsa.is_valid(curve, decode_public(curve, public), r, s, signatures.digest(name, [MESSAGE]))
    return False


def is_right_signature(curve: Curve, private: int | bytes, signature: bytes) -> bool:
    """Stricter than valid: an Ed25519 key has one right signature, and a second valid one may give the key away."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    if curve.family.cryptography_type == "Ed25519":
        key = Ed25519PrivateKey.from_private_bytes(curve.family.pack_private(curve, private))
        return signature == key.sign(MESSAGE)
    public = _expected_product(curve, curve.family.scalar_of(private), curve.generator)
    return is_valid_signature(curve, encode_public(curve, public), signature)


def _openssl_curve(curve: Curve) -> "EllipticCurve | None":
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric import ec

    from litecurve.device.adapter import elliptic_curve

    if not curve.family.is_binary and (theirs := elliptic_curve(curve)):
        with contextlib.suppress(UnsupportedAlgorithm):
            return ec.derive_private_key(1, theirs).curve  # a build of OpenSSL may lack it
    return None
