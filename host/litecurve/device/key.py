"""A private key that lives on a device, in a slot or in the store."""

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeAlias

from litecurve.curves.curve import Curve
from litecurve.curves.elements import Divisor, Point
from litecurve.curves.encoding import decode_public, encode_public
from litecurve.device import signatures
from litecurve.device.capabilities import Capabilities
from litecurve.device.connection import Change, Connection
from litecurve.device.records import NAME_BYTES, Entry, Record, StoreError
from litecurve.errors import InvalidCurveError, InvalidKeyError, UnsupportedError
from litecurve.link import wire
from litecurve.link.protocol import ONLY_DERIVES, ONLY_SIGNS, PART_BYTES, Command, Status

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
    from cryptography.x509 import Certificate

    from litecurve.device.adapter import Adapted

PeerLike: TypeAlias = "bytes | str | Point | Divisor | int | PublicKeyTypes | Certificate"
Usage: TypeAlias = Literal["sign", "derive"] | None

_USAGE_BITS: dict[Usage, int] = {"sign": ONLY_SIGNS, "derive": ONLY_DERIVES}
_MOST_PARTS = 3  # of a record


class Key:
    """Made by `Device.generate_key`, `import_key` and `key`. Once erased it raises DeviceError, even if its
    slot or label has a new key.

    A stored key has a `record`, so its usage and its public key can be read without a login.
    """

    def __init__(
        self, connection: Connection, handle: bytes, curve: Curve, record: Record | None = None
    ) -> None:
        self._connection = connection
        self._curve = curve
        self.handle = handle
        self.record = record
        self._public: bytes | None = None  # as the device last gave it

    @property
    def slot(self) -> int | None:
        """None for a stored key."""
        return None if self.record else self.handle[0]

    @property
    def label(self) -> str | None:
        """None for a key in a slot."""
        return self.record.label if self.record else None

    @property
    def curve(self) -> Curve:
        return self._curve

    @property
    def usage(self) -> Usage:
        """The one thing that the key can do on this device, "sign" or "derive"; None if it can do both."""
        only: Usage = None
        if not self.curve.family.derives:
            only = "sign"
        elif not self._connection.capabilities.signs(self.curve):
            only = "derive"
        bits = self.record.usage_bits if self.record else 0  # a stored key may be from another profile
        if not (self.record or only):
            bits = int.from_bytes(self._request(Command.USAGE))
        return next((usage for usage, bit in _USAGE_BITS.items() if bits & bit), only)

    @property
    def listed_public(self) -> bytes:
        """A stored key's public key, from its record as that was last read."""
        assert self.record is not None
        return wire.unpack_public(self.curve, self.record.public)

    @property
    def place(self) -> str:
        """For messages."""
        return f"labelled {self.label!r}" if self.record else f"in slot {self.slot}"

    def __repr__(self) -> str:
        return f"<Key on {self.curve.name} {self.place}>"

    def public_bytes(self, *, compressed: bool = False) -> bytes:
        """The public key, which the device computes."""
        if self.record:  # anew, so that an erased key has none, and an altered one is found once logged in
            public = read_record(self._connection, Entry(self.handle, self.record.label)).public
        else:
            public = self._request(Command.PUBLIC)
        public = self._public = wire.unpack_public(self.curve, public)
        return encode_public(self.curve, decode_public(self.curve, public), True) if compressed else public

    def exchange(self, peer: PeerLike, cofactor: bool = False) -> bytes:
        """The raw shared secret; pass it through a KDF. `cofactor=True` is NIST's ECC CDH.

        `peer` is a public key's bytes, its element, the content of its file, or one of `cryptography`'s key objects.
        """
        self._connection.capabilities.require_deriving(self.curve)
        body = bytes([bool(cofactor)]) + peer_bytes(self.curve, peer)
        return wire.unpack_secret(self.curve, self._request(Command.EXCHANGE, body))

    def sign(self, message: bytes, *, hash: str | None = None, prehashed: bool = False) -> bytes:
        """ECDSA's signature in DER, or the 64 bytes of Ed25519 or qDSA.

        For ECDSA, `hash` defaults to sha256, or to sha384 or sha512 on a larger curve. With `prehashed`,
        `message` is the digest.
        """
        request = Command.SIGN, self.handle, f"{self.curve.name} key {self.place}"
        return sign_by(self._connection, *request, self.curve, self._known_public, message, hash, prehashed)

    def erase(self) -> None:
        if self.record:
            erase_stored(self._connection, Entry(self.handle, self.record.label))
        else:
            self._request(Command.ERASE)

    def as_cryptography(self) -> "Adapted":
        """This key as one of `cryptography`'s private keys. It exchanges and signs, but never exports."""
        from litecurve.device.adapter import as_cryptography  # `cryptography` is slow to import

        return as_cryptography(self)

    def _known_public(self) -> bytes:
        """A slot's costs a multiplication, so it is asked for only once."""
        return self.listed_public if self.record else self._public or self.public_bytes()

    def _request(self, command: Command, body: bytes = b"") -> bytes:
        return self._connection.request(command, self.handle + body, f"{self.curve.name} key {self.place}")


def sign_by(
    connection: Connection,
    command: Command,
    key: bytes,
    subject: str,
    curve: Curve,
    public: Callable[[], bytes],
    message: bytes,
    hash: str | None,
    prehashed: bool,
) -> bytes:
    """`key` is how the command names its key: by a handle, or by a curve and a private key.

    `public` is called only where this machine hashes the public key.
    """
    connection.capabilities.require_signing(curve)
    signed = signatures.device_message(curve, message, hash, prehashed)
    if curve.family.takes_challenge:
        known = public()

        def challenge(commitment: bytes) -> bytes:
            return signatures.challenge(curve, known, signed, wire.unpack_public(curve, commitment))

        # The digest only goes into the nonce, which then differs for each message whatever the generator does.
        digest = signatures.digest("sha256", [signed])
        return signatures.from_device(curve, connection.challenge(command, key, subject, digest, challenge))
    try:
        return signatures.from_device(curve, connection.request(command, key, subject, message=signed))
    except InvalidCurveError:  # the curve was checked, so only its nonces can have failed
        raise InvalidCurveError(
            f"in so small a group as that of {curve.name}, every nonce gave an r or s of zero; "
            "use a curve with a larger n"
        ) from None


def usage_bits(capabilities: Capabilities, curve: Curve, usage: Usage) -> int:
    """For a new key's options. It refuses a usage that the curve or the profile lacks."""
    if usage == "sign":
        capabilities.require_signing(curve)
    elif usage == "derive":
        capabilities.require_deriving(curve)
    elif usage is not None:
        raise UnsupportedError(f'usage must be "sign", "derive" or None, not {usage!r}')
    return _USAGE_BITS.get(usage, 0)


def peer_bytes(curve: Curve, peer: PeerLike) -> bytes:
    """The uncompressed public key, as the device takes it. Checking it is the firmware's job."""
    return wire.pack_public(curve, public_of(curve, peer, for_signatures=False))


def public_of(curve: Curve, peer: PeerLike, for_signatures: bool) -> bytes:
    if isinstance(peer, Point | Divisor | int) and not isinstance(peer, bool):
        return encode_public(curve, peer)
    if isinstance(peer, bytes | bytearray | memoryview):
        with contextlib.suppress(InvalidKeyError):
            return curve.family.plain_public(curve, bytes(peer))
    from litecurve import keyfiles  # slow to import

    return keyfiles.parse_public(peer, curve, for_signatures)[1]


def read_record(connection: Connection, entry: Entry) -> Record:
    data = b""
    for part in range(_MOST_PARTS):
        if len(data) == part * PART_BYTES:
            data += connection.request(
                Command.STORE_READ, entry.handle + bytes([part]), f"key labelled {entry.label!r}"
            )
    return Record.parse(entry.label, data[NAME_BYTES:])


def erase_stored(connection: Connection, entry: Entry) -> None:
    """Even if its record is damaged."""

    def is_gone() -> bool:
        try:
            read_record(connection, entry)
        except StoreError as error:
            if error.status not in (Status.NO_SUCH_KEY, Status.KEY_DAMAGED):
                raise
            return error.status is Status.NO_SUCH_KEY
        return False

    subject = f"key labelled {entry.label!r}"
    change = Change(f"the {subject}", "erased", "`litecurve store list` shows whether it is there", is_gone)
    connection.write(Command.ERASE, entry.handle, subject, change)
