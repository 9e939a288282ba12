"""The files that no output may replace, as what they hold could not be had again."""

import contextlib
import os
import re

from litecurve import textfile
from litecurve.curves import registry
from litecurve.curves.domain import ASN1_ERRORS
from litecurve.errors import InvalidKeyError
from litecurve.keyfiles import der, spelling

_PRIVATE_TEXT = re.compile(
    r"BEGIN [\w ]{0,40}PRIVATE KEY|PuTTY-User-Key-File|ed25519v1-secret|AGE-SECRET-KEY-"
    r"|PrivateKey *="  # WireGuard's configuration
    r'|\A(?=.*?"kty").*?"d"\s*:',
    re.DOTALL,
)
_KEY_SIZES = {curve.family.private_bytes(curve) for curve in registry.NAMED_CURVES}
_BACKUP = b"LiteCurve backup "  # of any version
_FLASH_SIZES = (4 << 20, 8 << 20, 16 << 20)
_BLANK_SECTOR = b"\xff" * 4096


def check_replaceable(path: str, secret: bool) -> None:
    """Raises OSError unless the regular file at `path` may go. `secret` is whether a shared secret replaces it."""
    facts, name = os.stat(path), os.path.basename(os.path.realpath(path)).lower()
    if _is_standard_input(facts):
        raise OSError("it is the file behind standard input; choose another file")
    may_be_flash = facts.st_size in _FLASH_SIZES
    with open(path, "rb") as stream:
        data = stream.read(facts.st_size if may_be_flash else textfile.MAX_FILE_BYTES)
    content: str | None
    if may_be_flash and _BLANK_SECTOR in data:
        content = "is the image of a flash, which may hold a key store"
    elif data.startswith(_BACKUP):
        content = "is the backup of a key store"
    else:
        content = _private_content(data[: textfile.MAX_FILE_BYTES], name, secret)
    if content:
        raise OSError(f"it {content}; choose another file, or delete this one first")


def _is_standard_input(facts: os.stat_result) -> bool:
    try:
        return os.path.samestat(facts, os.fstat(0))
    except OSError:  # it is closed
        return False


def _private_content(data: bytes, name: str, secret: bool) -> str | None:
    text, spelled = textfile.decode_text(data).strip(), None
    with contextlib.suppress(InvalidKeyError):
        in_hex = spelling.from_hex(text)
        spelled = bytes.fromhex("0" * (len(in_hex.digits) % 2) + in_hex.digits) if in_hex else None
    spelled = spelled or spelling.from_base64(text)
    if _PRIVATE_TEXT.search(text) or _is_private_der(spelled or data):
        return "holds a private key"
    # Only its name tells a bare private key from a public one, or raw bytes from an earlier signature or secret.
    hints = "priv|seed" if secret else "priv|seed|key"
    is_bare = len(spelled or data) in _KEY_SIZES and (spelled or re.search(hints, name))
    return "may hold a bare private key" if is_bare and "pub" not in name else None


def _is_private_der(data: bytes) -> bool:
    with contextlib.suppress(InvalidKeyError, *ASN1_ERRORS):
        for value in der.split(data):
            label = der.label_of(value)
            is_rsa_or_dsa = label == der.BARE_NUMBERS and len(der.members(value)) >= 6
            if label.endswith(("PRIVATE KEY", "PKCS12")) or is_rsa_or_dsa:
                return True
    return False
