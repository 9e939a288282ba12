"""Finding a key's form and curve from the content of its file."""

import contextlib
import functools
import re
from collections.abc import Callable
from typing import Any

from litecurve import textfile
from litecurve.curves.curve import Curve
from litecurve.curves.families.ed25519 import EXPANDED_KEY
from litecurve.errors import InvalidKeyError
from litecurve.keyfiles import bare, bundle, containers, der, jwk, pem, spelling
from litecurve.keyfiles.keys import Key, PrivateKey, Request

# Random bytes of this length are all printable less than once in 2^27; at 32 bytes, once in 2^44.
_SHORTEST_TEXT = 20
# Files that are not read, by how they begin.
_OTHER_FORMS = {
    "PuTTY-User-Key-File": "this is a PuTTY key file; `puttygen FILE -O private-openssh -o NEW` converts it, "
    "and `puttygen FILE -L` prints its public key",
    "---- BEGIN SSH2 ENCRYPTED": "this is a private key of ssh.com; `ssh-keygen -i -f FILE` converts it",
    "== ed25519v1-secret": EXPANDED_KEY,
}


def parse_private(
    source: Any,
    curve: Curve | None = None,
    password: Callable[[], bytes] | None = None,
    for_signatures: bool = False,
    name: str = "",
) -> PrivateKey:
    """The private key in a file's bytes or text, or in an object of `cryptography`.

    `curve` is the expected curve; a bare key needs it. `password` is called once if the key is encrypted.
    `name` is the file's, as nothing else tells a bare private key from a public one.
    """
    key = _read(source, Request(True, curve, password and functools.cache(password), for_signatures, name))
    private = key.curve.family.unpack_private(key.curve, key.private or b"")
    return PrivateKey(key.curve, private, key.public)


def parse_public(
    source: Any, curve: Curve | None = None, for_signatures: bool = False
) -> tuple[Curve, bytes]:
    """The curve and the uncompressed public key, likewise. Validating the key is the device's job."""
    key = _read(source, Request(False, curve, for_signatures=for_signatures))
    return key.curve, key.public or b""


def _read(source: Any, request: Request) -> Key:
    is_content = isinstance(source, str | bytes | bytearray | memoryview)
    key = _from_any_form(source if is_content else containers.to_der(source), request)
    if (key.private is not None) != request.private:
        raise request.wrong_kind()
    if request.curve not in (None, key.curve):
        raise request.foreign_curve(key.curve.name)
    return bare.with_public(key)


def _from_any_form(content: str | bytes, request: Request) -> Key:
    if len(content) > textfile.MAX_FILE_BYTES:
        raise InvalidKeyError("the key file is over 1 MiB, too large to be the right file")
    data = content.encode(errors="replace") if isinstance(content, str) else bytes(content)
    text = textfile.decode_text(data).strip()
    if not text:
        raise InvalidKeyError("the key file is empty")
    for start, cause in _OTHER_FORMS.items():
        if text.startswith(start):
            raise InvalidKeyError(cause)
    if "-----BEGIN" in text or "-----END" in text:
        return bundle.read_key(pem.read_blocks(text), request)
    if keys := containers.from_ssh_text(text):
        return bundle.read_key(bundle.from_der(keys), request)
    is_text = len(data) >= _SHORTEST_TEXT and re.fullmatch(r"[\s!-~]*", text, re.ASCII)
    if (is_text and re.match(r'[\[\s]*{\s*"', text)) or re.search(r'"kty"\s*:', text):
        return jwk.read_jwk(text, request)
    if in_hex := spelling.from_hex(text):
        whole_bytes = bytes.fromhex(in_hex.digits[: len(in_hex.digits) & ~1])
        return _from_der(whole_bytes, request) or bare.read_hex(in_hex, request)
    if is_text and (decoded := spelling.from_base64(text)):
        return _from_der(decoded, request) or bare.read_key(decoded, request)
    if is_text or isinstance(content, str):
        raise InvalidKeyError(f"{bare.NO_KEY}, nor hex, base64 or an array")
    return _from_der(data, request) or bare.read_raw(data, request)


def _from_der(data: bytes, request: Request) -> Key | None:
    """None unless it is DER. A point or a scalar can begin like DER, and even be a whole SEQUENCE of something."""
    curve, is_der = request.curve, bool(der.OPENING.match(data))
    if curve and len(data) <= curve.family.public_bytes(curve):
        is_der = is_der and (request.private or not bare.find_element(curve, data))
    elif data.startswith(b"\x30") and not is_der:
        with contextlib.suppress(ValueError):
            is_der = len(der.members(data)) > 1
    return bundle.read_key(bundle.from_der([data]), request) if is_der else None
