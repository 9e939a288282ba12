"""What a device tells of its key store: its state, its labels, and the public part of each key's record.

docs/store.md has the layout of a record, and docs/protocol.md that of the replies.
"""

import functools
import struct
import unicodedata
import zlib
from dataclasses import dataclass

from litecurve.curves import registry
from litecurve.errors import DeviceError, InvalidKeyError
from litecurve.link import wire
from litecurve.link.protocol import (
    FIRST_STORED,
    GENERATED,
    HANDLE_BYTES,
    ID_BYTES,
    KEY_ID_BYTES,
    LABEL_BYTES,
    STORE_BYTES,
    Status,
)

NAME_BYTES = LABEL_BYTES + 4  # with which a record begins
_FIELDS = struct.Struct(f"<{1 + KEY_ID_BYTES}pBH")
_STATUSES = {status.code: status for status in Status}


class StatusError(DeviceError):
    """A refusal whose `status` says why, for code that must tell the reasons apart."""

    def __init__(self, message: str, status: Status | None = None) -> None:
        super().__init__(message)
        self.status = status


class StoreError(StatusError):
    """The key store refused."""


@dataclass(frozen=True)
class State:
    """`status` is OK if the connection is logged in, and else the refusal that a use of a key would get."""

    status: Status
    offset: int  # in the flash
    serial: bytes  # drawn when the store was made; this and the next are empty if there is none
    kdf_params: bytes

    @classmethod
    def parse(cls, reply: bytes) -> "State":
        if len(reply) < 5 or reply[0] not in _STATUSES:
            raise DeviceError(
                "the key store is in a state that this host does not know; upgrade the litecurve package"
            )
        return cls(
            _STATUSES[reply[0]], int.from_bytes(reply[1:5]), reply[5:][:ID_BYTES], reply[5:][ID_BYTES:]
        )

    @property
    def exists(self) -> bool:
        return self.status in (Status.OK, Status.STORE_LOCKED)

    @property
    def is_logged_in(self) -> bool:
        return self.status is Status.OK

    def require_store(self) -> "State":
        if not self.exists:
            raise self.refusal()
        return self

    def require_room(self) -> None:
        if self.status is not Status.NO_STORE:
            raise self.refusal(Status.STORE_EXISTS if self.exists else None)

    def refusal(self, status: Status | None = None) -> StoreError:
        status = status or self.status
        region = f"{self.offset:#x} to {self.offset + STORE_BYTES - 1:#x}"
        cure = f"; if nothing needs it, erase {region} with openFPGALoader" * (status is Status.REGION_TAKEN)
        return StoreError(status.meaning + cure, status)


@dataclass(frozen=True)
class Entry:
    """A key as the store lists it. Its record may be damaged."""

    handle: bytes
    label: str

    @classmethod
    def take(cls, page: bytes) -> tuple["Entry", bytes]:
        """The first of a list, and the rest. A record that has lost its label gets a name by which to erase it."""
        handle, (stored, rest) = page[:HANDLE_BYTES], take_counted(page[HANDLE_BYTES:])
        text = stored.decode(errors="surrogateescape")
        is_sound = _is_label(text) and unicodedata.is_normalized("NFC", text)
        return cls(handle, text if is_sound else f"damaged-{handle[0] - FIRST_STORED}"), rest


@dataclass(frozen=True)
class Record:
    label: str
    key_id: bytes  # a second name, which PKCS#11 calls CKA_ID
    usage_bits: int
    was_generated: bool  # by the device. False also for a key of a release that did not record this.
    public: bytes  # in the device's coordinates
    description: bytes  # of the curve

    @classmethod
    def parse(cls, label: str, data: bytes) -> "Record":
        """`data` is what follows the record's name."""
        key_id, usage, public_bytes = _FIELDS.unpack_from(data.ljust(_FIELDS.size))
        rest = data[_FIELDS.size :]
        return cls(
            label,
            key_id,
            usage & ~GENERATED,
            bool(usage & GENERATED),
            rest[:public_bytes],
            rest[public_bytes:],
        )

    @classmethod
    def from_summary(cls, label: str, summary: bytes) -> "Record | None":
        """None unless its curve is a named one, as a summary has only the CRC of that."""
        description = _named_descriptions().get(summary[-4:])
        return cls.parse(label, summary[:-4] + description) if description else None


def take_counted(data: bytes) -> tuple[bytes, bytes]:
    """As many bytes as the first one says, and the rest."""
    end = 1 + int.from_bytes(data[:1])
    return data[1:end], data[end:]


@functools.cache
def _named_descriptions() -> dict[bytes, bytes]:
    descriptions = (wire.pack_curve(curve, for_keys=True) for curve in registry.NAMED_CURVES)
    return {zlib.crc32(description).to_bytes(4): description for description in descriptions}


def checked_label(label: str) -> str:
    """In NFC, so that a label is found however it was typed."""
    if not isinstance(label, str):
        raise InvalidKeyError(f"a label is text, not {type(label).__name__}")
    normal = unicodedata.normalize(
        "NFC", label[: 8 * LABEL_BYTES]
    )  # of a long text, that takes quadratic time
    if not _is_label(normal):
        raise InvalidKeyError(
            f"{label[: 2 * LABEL_BYTES]!r} cannot be a label; use 1 to {LABEL_BYTES} bytes of printable text, "
            "with no space at either end"
        )
    return normal


def pack_names(label: str, key_id: bytes) -> bytes:
    if len(key_id) > KEY_ID_BYTES:
        raise InvalidKeyError(f"a key's id has at most {KEY_ID_BYTES} bytes, not {len(key_id)}")
    return struct.pack(f"{LABEL_BYTES}s{1 + KEY_ID_BYTES}p", label.encode(), key_id)


def _is_label(text: str) -> bool:
    # Not isprintable(), whose answer for a new character depends on Python's version.
    is_plain = all(unicodedata.category(char) not in ("Cc", "Cs", "Zl", "Zp") for char in text)
    return is_plain and text == text.strip() and 0 < len(text.encode()) <= LABEL_BYTES
