"""From a passphrase to the key that seals the store."""

import unicodedata
from typing import TypeAlias

from litecurve.errors import DeviceError, InvalidKeyError

Passphrase: TypeAlias = str | bytes

MAX_PASSPHRASE_BYTES = 1024
_KEY_BYTES = 32
_SCRYPT, _BLOCK_SIZE, _LANES = 1, 8, 1
# log2 of scrypt's N, from 128 MiB to 1 GiB. A store may have been altered, to make guessing cheap or to exhaust us.
_COSTS = range(17, 21)


def new_stretching(salt: bytes) -> bytes:
    """What a store's header records of the function: its number, log2 N, r and p, and the salt."""
    return bytes([_SCRYPT, _COSTS[0], _BLOCK_SIZE, _LANES]) + salt


def passphrase_bytes(passphrase: Passphrase) -> bytes:
    """Text is taken in NFKC, so that every keyboard gives the same key. Bytes that are not UTF-8 stay as they are."""
    if isinstance(passphrase, bytes | bytearray | memoryview):
        passphrase = bytes(passphrase).decode(errors="surrogateescape")
    if not isinstance(passphrase, str):
        raise InvalidKeyError(f"a passphrase is text or bytes, not {type(passphrase).__name__}")
    try:
        encoded = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape")
    except UnicodeError:
        raise InvalidKeyError(
            "the passphrase is not valid Unicode; type it again, or give its bytes"
        ) from None
    if not encoded:
        raise InvalidKeyError("the passphrase is empty; it is all that protects the keys, so give a long one")
    if len(encoded) > MAX_PASSPHRASE_BYTES:
        raise InvalidKeyError(f"the passphrase has over {MAX_PASSPHRASE_BYTES} bytes; give a shorter one")
    return encoded


def stretch(passphrase: bytes, stretching: bytes) -> bytes:
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt  # slow to import

    function, cost, block_size, lanes = stretching[:4]
    if (function, block_size, lanes) != (_SCRYPT, _BLOCK_SIZE, _LANES) or cost not in _COSTS:
        raise DeviceError(
            "the key store asks for a passphrase function that this host does not take; "
            "upgrade the litecurve package, and if that does not help, the store was altered"
        )
    try:
        return Scrypt(stretching[4:], _KEY_BYTES, 2**cost, block_size, lanes).derive(passphrase)
    except MemoryError:
        raise DeviceError(
            f"stretching the passphrase needs {block_size << cost >> 13} MiB of memory; free some"
        ) from None
