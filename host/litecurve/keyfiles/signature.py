"""A signature's file, which may spell its bytes out as text."""

import re

from litecurve import textfile
from litecurve.errors import InvalidKeyError, InvalidSignatureError
from litecurve.keyfiles import spelling

_OPENSSL_PREFIX = re.compile(r"[\w/-]+\(.*\)= ")  # of `openssl dgst -hex`


def signature_bytes(content: bytes) -> bytes:
    """Decodes any spelling that a key may have, and leaves raw bytes as they are.

    No signature is text by chance, and none is valid when it is read in the wrong order.
    """
    text = textfile.decode_text(content).strip()
    if not text:
        raise InvalidSignatureError("the signature's file is empty")
    if envelope := re.search(r"-----BEGIN ([A-Z0-9 ]{1,40})-----", text):
        raise InvalidSignatureError(
            f"the file holds {envelope[1]}; give a bare signature, raw or as hex or base64"
        )
    if prefix := _OPENSSL_PREFIX.match(text):
        text = text[prefix.end() :]
    try:
        return bytes(spelling.from_hex(text) or spelling.from_base64(text) or content)
    except InvalidKeyError as error:
        raise InvalidSignatureError(str(error)) from None
