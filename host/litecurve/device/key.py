"""A private key that lives in a device's slot."""

from typing import TYPE_CHECKING, Protocol

from litecurve.curves.curve import Curve
from litecurve.curves.encoding import decode_public, encode_public
from litecurve.device import signatures
from litecurve.device.arguments import PeerLike, peer_bytes
from litecurve.device.capabilities import Capabilities
from litecurve.device.usage import Usage, usage_of
from litecurve.errors import InvalidCurveError
from litecurve.link.protocol import ID_BYTES, Command

if TYPE_CHECKING:
    from litecurve.device.adapter import Adapted

HANDLE_BYTES = 1 + ID_BYTES


class Request(Protocol):
    def __call__(
        self, command: Command, body: bytes = b"", subject: str = "", *, message: bytes | None = None
    ) -> bytes: ...


class Key:
    """Made by `Device.generate_key`, `import_key` and `key`. Once erased it raises DeviceError, even if its
    slot has a new key."""

    def __init__(self, request: Request, can: Capabilities, handle: bytes, curve: Curve) -> None:
        self._send = request
        self._can = can
        self._handle = handle
        self._curve = curve

    @property
    def slot(self) -> int | None:
        """None for a key that has a label."""
        return self._handle[0]

    @property
    def label(self) -> str | None:
        """None for a key in a slot."""
        return None

    @property
    def curve(self) -> Curve:
        return self._curve

    @property
    def usage(self) -> Usage:
        """The one thing that the key can do on this device, "sign" or "derive"; None if it can do both."""
        return usage_of(self._can, self.curve, lambda: self._request(Command.USAGE))

    def __repr__(self) -> str:
        return f"<Key on {self.curve.name} {self._place}>"

    def public_bytes(self, *, compressed: bool = False) -> bytes:
        """The public key, which the device computes."""
        public = self._public()
        return encode_public(self.curve, decode_public(self.curve, public), True) if compressed else public

    def exchange(self, peer: PeerLike, cofactor: bool = False) -> bytes:
        """The raw shared secret; pass it through a KDF. `cofactor=True` is NIST's ECC CDH.

        `peer` is a public key's bytes, the content of its file, or one of `cryptography`'s key objects.
        """
        self._can.require_deriving(self.curve)
        return self._request(Command.EXCHANGE, bytes([bool(cofactor)]) + peer_bytes(self.curve, peer))

    def sign(self, message: bytes, *, hash: str | None = None, prehashed: bool = False) -> bytes:
        """ECDSA's signature in DER, or Ed25519's 64 bytes.

        For ECDSA, `hash` defaults to sha256, or to sha384 or sha512 on a larger curve. With `prehashed`,
        `message` is the digest.
        """
        self._can.require_signing(self.curve)
        signed = signatures.device_message(self.curve, message, hash, prehashed)
        try:
            return signatures.from_device(self.curve, self._request(Command.SIGN, message=signed))
        except (
            InvalidCurveError
        ):  # the device took the curve with the key, so only its nonces can have failed
            raise InvalidCurveError(
                f"in so small a group as that of {self.curve.name}, every nonce gave an r or s of zero; "
                "use a curve with a larger n"
            ) from None

    def erase(self) -> None:
        self._request(Command.ERASE)

    def as_cryptography(self) -> "Adapted":
        """This key as one of `cryptography`'s private keys. It exchanges and signs, but never exports."""
        from litecurve.device.adapter import as_cryptography  # `cryptography` is slow to import

        return as_cryptography(self)

    @property
    def _place(self) -> str:
        return f"in slot {self.slot}"

    def _public(self) -> bytes:
        return self._request(Command.PUBLIC)

    def _request(self, command: Command, body: bytes = b"", message: bytes | None = None) -> bytes:
        subject = f"{self.curve.name} key {self._place}"
        return self._send(command, self._handle + body, subject, message=message)
