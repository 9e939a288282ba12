"""A signature's file, which may spell its bytes out as text."""

import re

from litecurve import textfile
from litecurve.keyfiles import spelling

_OPENSSL_PREFIX = re.compile(r"[\w/-]+\(.*\)= ")  # of `openssl dgst -hex`


def signature_bytes(content: bytes) -> bytes:
    """Hex and base64 are decoded, and anything else is left as it is. No signature is text by chance."""
    text = textfile.decode_text(content).strip()
    if prefix := _OPENSSL_PREFIX.match(text):
        text = text[prefix.end() :]
    digits = re.sub(r"[\s:]", "", text).lower().removeprefix("0x")
    if re.fullmatch(r"(?:[0-9a-f]{2})+", digits):
        return bytes.fromhex(digits)
    return spelling.from_base64(text) or content
