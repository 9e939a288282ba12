"""A device's key in the shape of `cryptography`'s private keys, for code that expects one of those."""

import contextlib
from typing import Any, NoReturn, Protocol, Self, TypeAlias

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from cryptography.x509 import ObjectIdentifier

from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.errors import InvalidKeyError, UnsupportedError

Adapted: TypeAlias = ec.EllipticCurvePrivateKey | x25519.X25519PrivateKey | ed25519.Ed25519PrivateKey


class KeyOnDevice(Protocol):
    @property
    def curve(self) -> Curve: ...

    def public_bytes(self) -> bytes: ...

    def exchange(self, peer: bytes, /) -> bytes: ...

    def sign(self, message: bytes, /, *, prehashed: bool = False) -> bytes: ...


def as_cryptography(key: KeyOnDevice) -> Adapted:
    """A private key object whose `exchange` and `sign` run on the device. It cannot be exported."""
    if key.curve.family.cryptography_type == "X25519":
        return _X25519Key(key)
    if key.curve.family.cryptography_type == "Ed25519":
        return _Ed25519Key(key)
    if theirs := elliptic_curve(key.curve):
        return _EllipticCurveKey(key, theirs)
    raise UnsupportedError(
        f"cryptography has no key type for {key.curve.name}; call key.exchange or key.sign instead"
    )


def elliptic_curve(curve: Curve) -> ec.EllipticCurve | None:
    """The same curve in `cryptography`, if it has it."""
    if curve.family.cryptography_type == "EllipticCurve":
        with contextlib.suppress(LookupError):
            return ec.get_curve_for_oid(ObjectIdentifier(registry.OIDS[curve]))()
    return None


class _BadPeerError(InvalidKeyError, ValueError):
    """Code that was written for `cryptography` catches a bad peer as ValueError."""


class _Adapter:
    """What the adapters share. Like `cryptography`'s own keys, they are immutable."""

    def __init__(self, key: KeyOnDevice) -> None:
        self._key = key

    def _exchange(self, peer: bytes) -> bytes:
        try:
            return self._key.exchange(peer)
        except InvalidKeyError as error:
            raise _BadPeerError(str(error)) from None

    def _refuse_export(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise UnsupportedError("a private key never leaves the device; export public_key() instead")

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        return self


class _EllipticCurveKey(_Adapter, ec.EllipticCurvePrivateKey):
    private_bytes = private_numbers = _Adapter._refuse_export

    def __init__(self, key: KeyOnDevice, curve: ec.EllipticCurve) -> None:
        super().__init__(key)
        self._curve = curve

    @property
    def curve(self) -> ec.EllipticCurve:
        return self._curve

    @property
    def key_size(self) -> int:
        return self._curve.key_size

    def public_key(self) -> ec.EllipticCurvePublicKey:
        return ec.EllipticCurvePublicKey.from_encoded_point(self._curve, self._key.public_bytes())

    def exchange(self, algorithm: ec.ECDH, peer_public_key: ec.EllipticCurvePublicKey) -> bytes:
        if not isinstance(algorithm, ec.ECDH):
            raise UnsupportedError("the only exchange algorithm is ec.ECDH()")
        if not isinstance(peer_public_key, ec.EllipticCurvePublicKey):
            raise TypeError("peer_public_key must be an EllipticCurvePublicKey")
        if peer_public_key.curve.name != self._curve.name:
            raise _BadPeerError(f"the peer's key is on {peer_public_key.curve.name}, not {self._curve.name}")
        return self._exchange(peer_public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))

    def sign(self, data: Any, signature_algorithm: ec.EllipticCurveSignatureAlgorithm) -> bytes:
        if not isinstance(signature_algorithm, ec.ECDSA):
            raise UnsupportedError("the only signature algorithm is ec.ECDSA(hash)")
        if signature_algorithm.deterministic_signing:
            raise UnsupportedError(
                "the device puts fresh random numbers into each nonce; leave out deterministic_signing"
            )
        algorithm = signature_algorithm.algorithm
        if not isinstance(algorithm, utils.Prehashed):
            hasher = hashes.Hash(algorithm)
            hasher.update(data)
            data = hasher.finalize()
        elif len(data) != algorithm.digest_size:
            raise ValueError(f"the digest has {len(data)} bytes, but its hash gives {algorithm.digest_size}")
        return self._key.sign(data, prehashed=True)


class _X25519Key(_Adapter, x25519.X25519PrivateKey):
    private_bytes = private_bytes_raw = _Adapter._refuse_export

    def public_key(self) -> x25519.X25519PublicKey:
        return x25519.X25519PublicKey.from_public_bytes(self._key.public_bytes())

    def exchange(self, peer_public_key: x25519.X25519PublicKey) -> bytes:
        if not isinstance(peer_public_key, x25519.X25519PublicKey):
            raise TypeError("peer_public_key must be an X25519PublicKey")
        return self._exchange(peer_public_key.public_bytes_raw())


class _Ed25519Key(_Adapter, ed25519.Ed25519PrivateKey):
    private_bytes = private_bytes_raw = _Adapter._refuse_export

    def public_key(self) -> ed25519.Ed25519PublicKey:
        return ed25519.Ed25519PublicKey.from_public_bytes(self._key.public_bytes())

    def sign(self, data: Any) -> bytes:
        return self._key.sign(data)
