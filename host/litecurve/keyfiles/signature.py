"""A signature's file, which may spell its bytes out as text."""

import re

from litecurve import textfile
from litecurve.errors import InvalidSignatureError
from litecurve.keyfiles import spelling

_OPENSSL_PREFIX = re.compile(r"[\w/-]+\(.*\)= ")  # of `openssl dgst -hex`


def signature_bytes(content: bytes) -> bytes:
    """Hex and base64 are decoded, and anything else is left as it is. No signature is text by chance."""
    text = textfile.decode_text(content).strip()
    if not text:
        raise InvalidSignatureError("the signature's file is empty")
    if envelope := re.search(r"-----BEGIN ([A-Z0-9 ]{1,40})-----", text):
        raise InvalidSignatureError(
            f"the file holds {envelope[1]}; give a bare signature, raw or as hex or base64"
        )
    if prefix := _OPENSSL_PREFIX.match(text):
        text = text[prefix.end() :]
    digits = re.sub(r"[\s:]", "", text).lower().removeprefix("0x")
    if not re.fullmatch("[0-9a-f]+", digits):
        return spelling.from_base64(text) or content
    if len(digits) % 2:
        raise InvalidSignatureError("the hex signature has an odd number of digits, so it is cut or damaged")
    return bytes.fromhex(digits)
