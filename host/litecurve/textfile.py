"""Reading small files as people and their tools save them."""

import codecs
from typing import BinaryIO

MAX_FILE_BYTES = 1 << 20


def read_bounded(stream: BinaryIO) -> bytes:
    """The rest of a buffered stream. Raises OSError if there is too much, as from /dev/zero."""
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise OSError("it is over 1 MiB, too large to be the right file")
    return data


def reason(error: OSError | ValueError) -> str:
    """Why a file could not be used, without the number and the path."""
    return error.strerror.lower() if isinstance(error, OSError) and error.strerror else str(error)


def decode_text(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a BOM. Other bytes become U+FFFD: the formats themselves are ASCII."""
    head = data[:16]
    if head.startswith(codecs.BOM_UTF16_LE) or (any(head[0::2]) and len(head) > 1 and not any(head[1::2])):
        encoding = "utf-16-le"
    elif head.startswith(codecs.BOM_UTF16_BE) or (any(head[1::2]) and not any(head[0::2])):
        encoding = "utf-16-be"
    else:
        encoding = "utf-8"
    return data.decode(encoding, errors="replace").replace("\ufeff", "")
