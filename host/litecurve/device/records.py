"""Labels, and the public part of a lasting key's record. docs/store.md has the layout."""

import struct
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from litecurve.errors import InvalidKeyError
from litecurve.link.protocol import ALIAS_BYTES, FIRST_STORED, LABEL_BYTES, PART_BYTES, Command

_FIELDS = struct.Struct(f"<{LABEL_BYTES}s4x{1 + ALIAS_BYTES}pBH")
_MOST_PARTS = 3


@dataclass(frozen=True)
class Record:
    alias: bytes  # a second name, which PKCS#11 calls CKA_ID
    limit: int  # as USAGE gives it
    public: bytes
    description: bytes  # of the curve


def read_record(request: Callable[[Command, bytes], bytes]) -> Record:
    """`request` puts the key's handle before the body."""
    data = b""
    for part in range(_MOST_PARTS):
        if len(data) == part * PART_BYTES:
            data += request(Command.STORE_READ, bytes([part]))
    _, alias, limit, public_bytes = _FIELDS.unpack_from(data.ljust(_FIELDS.size))
    rest = data[_FIELDS.size :]
    return Record(alias, limit, rest[:public_bytes], rest[public_bytes:])


def checked_label(label: str) -> str:
    """In NFC, so that a label is found however it was typed."""
    if not isinstance(label, str):
        raise InvalidKeyError(f"a label is text, not {type(label).__name__}")
    normal = unicodedata.normalize("NFC", label)
    if not _is_label(normal):
        raise InvalidKeyError(
            f"{label[: 2 * LABEL_BYTES]!r} cannot be a label; use 1 to {LABEL_BYTES} bytes of printable text, "
            "with no space at either end"
        )
    return normal


def pack_names(label: str, alias: bytes) -> bytes:
    if len(alias) > ALIAS_BYTES:
        raise InvalidKeyError(f"a key's id has at most {ALIAS_BYTES} bytes, not {len(alias)}")
    return struct.pack(f"{LABEL_BYTES}s{1 + ALIAS_BYTES}p", label.encode(), alias)


def listed_label(handle: bytes, stored: bytes) -> str:
    """A record that has lost its label gets a name by which it can still be erased."""
    text = stored.decode(errors="surrogateescape")
    is_sound = _is_label(text) and unicodedata.is_normalized("NFC", text)
    return text if is_sound else f"damaged-{handle[0] - FIRST_STORED}"


def _is_label(text: str) -> bool:
    # Not isprintable(), whose answer for a new character depends on Python's version.
    is_plain = all(unicodedata.category(char) not in ("Cc", "Cs", "Zl", "Zp") for char in text)
    return is_plain and text == text.strip() and 0 < len(text.encode()) <= LABEL_BYTES
