"""From a passphrase to the key that seals the store, and the logins that it opens."""

import unicodedata
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from litecurve.errors import DeviceError, InvalidKeyError
from litecurve.link.protocol import SEALING_KEY_BYTES, TOKEN_BYTES

Passphrase: TypeAlias = str | bytes

LEAST_NEW_CHARACTERS = 12
MAX_PASSPHRASE_BYTES = 1024
_MOST_SHRINKING = 4  # normalising never leaves fewer bytes than a quarter of the characters
_SCRYPT, _BLOCK_SIZE, _LANES = 1, 8, 1
# log2 of scrypt's N, from 128 MiB to 1 GiB. A store may have been altered, to make guessing cheap or to exhaust us.
_COSTS = range(17, 21)


@dataclass(frozen=True)
class Login:
    """The token with which a connection proves a login. It is empty if there is none.

    The `keeper` says how long it lasts. The connection's own ends with that. The user's is saved in a file, and
    is None until it has been looked up. The caller's lasts until the caller ends it, as PKCS#11's does.
    """

    token: bytes | None = b""
    keeper: Literal["connection", "user", "caller"] = "caller"

    def __repr__(self) -> str:
        return f"<Login kept by the {self.keeper}>"


NO_LOGIN = Login()
USERS_LOGIN = Login(None, "user")


def saved_token(serial: bytes) -> bytes:
    try:
        token = _login_file(serial).read_bytes()
    except OSError:
        return b""
    return token if len(token) == TOKEN_BYTES else b""


def save_token(serial: bytes, token: bytes) -> None:
    """An empty token removes the file."""
    try:
        path = _login_file(serial, make_folder=bool(token))
        path.unlink(missing_ok=True)
        if token:
            path.touch(0o600)
            path.write_bytes(token)
    except OSError as error:
        if token:  # else it is a file that opens nothing
            raise DeviceError(
                f"the login cannot be saved ({error}); set XDG_RUNTIME_DIR to a folder of yours with mode 0700"
            ) from None


def _login_file(serial: bytes, make_folder: bool = False) -> Path:
    import platformdirs  # only stored keys need it

    with warnings.catch_warnings(action="ignore"):  # it warns of its fallback, which is as private
        return (
            platformdirs.user_runtime_path("litecurve", ensure_exists=make_folder) / f"{serial.hex()}.login"
        )


def passphrase_bytes(passphrase: Passphrase) -> bytes:
    """Text is taken in NFKC, so that every keyboard gives the same key. Bytes that are not UTF-8 stay as they are."""
    text = _text(passphrase)
    try:
        encoded = unicodedata.normalize("NFKC", text).encode(errors="surrogateescape")
    except UnicodeError:
        raise InvalidKeyError(
            "the passphrase is not valid Unicode; type it again, or give its bytes"
        ) from None
    if not encoded:
        raise InvalidKeyError("the passphrase is empty; it is all that protects the keys, so give a long one")
    if len(encoded) > MAX_PASSPHRASE_BYTES:
        raise _too_long()
    return encoded


def new_passphrase_bytes(passphrase: Passphrase) -> bytes:
    """Refuses one that is easy to guess, or that its owner would not type the same way."""
    encoded, text = passphrase_bytes(passphrase), unicodedata.normalize("NFC", _text(passphrase))
    if len(text.splitlines()) > 1:
        raise InvalidKeyError("the new passphrase has several lines; put all of it on one")
    if text != text.strip():
        end = "begins" if text[0].isspace() else "ends"
        raise InvalidKeyError(
            f"the new passphrase {end} with a space or a line end, which is easily missed; remove it"
        )
    if len(text) < LEAST_NEW_CHARACTERS:
        raise InvalidKeyError(
            f"a new passphrase needs at least {LEAST_NEW_CHARACTERS} characters, as it is all that protects a "
            "stolen board; six random words are a good one"
        )
    return encoded


def _text(passphrase: Passphrase) -> str:
    if isinstance(passphrase, bytes | bytearray | memoryview):
        passphrase = bytes(passphrase).decode(errors="surrogateescape")
    if not isinstance(passphrase, str):
        raise InvalidKeyError(f"a passphrase is text or bytes, not {type(passphrase).__name__}")
    if len(passphrase) > _MOST_SHRINKING * MAX_PASSPHRASE_BYTES:  # normalising can take quadratic time
        raise _too_long()
    return passphrase


def _too_long() -> InvalidKeyError:
    return InvalidKeyError(f"the passphrase has over {MAX_PASSPHRASE_BYTES} bytes; give a shorter one")


def new_kdf_params(salt: bytes) -> bytes:
    """What a store's header records of the function: its number, log2 N, r and p, and the salt."""
    return bytes([_SCRYPT, _COSTS[0], _BLOCK_SIZE, _LANES]) + salt


def sealing_key(passphrase: bytes, kdf_params: bytes) -> bytes:
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt  # slow to import

    function, cost, block_size, lanes = kdf_params[:4]
    if (function, block_size, lanes) != (_SCRYPT, _BLOCK_SIZE, _LANES) or cost not in _COSTS:
        raise DeviceError(
            "the key store asks for a passphrase function that this host does not take; "
            "upgrade the litecurve package, and if that does not help, the store was altered"
        )
    try:
        return Scrypt(kdf_params[4:], SEALING_KEY_BYTES, 2**cost, block_size, lanes).derive(passphrase)
    except MemoryError:
        raise DeviceError(
            f"deriving a key from the passphrase needs {block_size << cost >> 13} MiB of memory; free some"
        ) from None
