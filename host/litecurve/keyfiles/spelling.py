"""Bytes that are spelled out as text: hex, an array in source code, or base64."""

import base64
import contextlib
import re

from litecurve.errors import InvalidKeyError
from litecurve.keyfiles.keys import Request
from litecurve.wording import counted

# A number that is printed without padding rarely lacks more leading zeros than this; a cut file usually does.
_MISSING_DIGITS_ALLOWED = 4
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|(?://|# )[^\r\n]*", re.DOTALL)
# Four numbers or more, which the bytes of a raw key do not spell by chance.
_ARRAY = re.compile(r"[{\[]((?:\s*+\d\w{0,20}+\s*+,){3,}+\s*+(?:\d\w{0,20}+\s*+)?)[}\]]")


def from_hex(text: str, request: Request) -> bytes | None:
    """The bytes in hex text or in an array of numbers; None if `text` is neither."""
    text = _array_in_hex(text) or text.lower()
    groups = [group.removeprefix("0x") for group in re.split(r"[\s:,]+|\\x|\b-\b", text) if group]
    if not groups or not all(re.fullmatch("[0-9a-f]+", group) for group in groups):
        return None
    width, digits = max(map(len, groups)), "".join(groups)
    if re.fullmatch("[1-9][0-9]+", digits) and "0x" not in text:
        request.assumptions.append("assumed that the digits are hex, not decimal; put 0x before hex")
    if len(groups) == 1:
        digits = _number(digits, "0x" in text, request)
    elif width <= 2:
        digits = "".join(group.zfill(2) for group in groups)
    elif width <= 16 or re.search(r"\w[ \t:,]+\w|\s0x", text):  # anything but one run that is wrapped
        request.assumptions.append("assumed that the words are in order, each with its top byte first")
        if width in (4, 8, 16) and text.count("0x") == len(groups):
            digits = "".join(group.zfill(width) for group in groups)
    if len(digits) % 2:
        raise InvalidKeyError(
            f"the hex key has {counted(len(digits), 'digit')}: it is cut, decimal, or short of a zero"
        )
    return bytes.fromhex(digits)


def from_base64(text: str) -> bytes | None:
    """Either alphabet, with or without padding."""
    joined = "".join(line.strip() for line in text.splitlines()).rstrip("=")
    with contextlib.suppress(ValueError):
        return base64.b64decode(joined + "=" * (-len(joined) % 4), altchars="-_", validate=True)
    return None


def _array_in_hex(text: str) -> str | None:
    arrays = _ARRAY.findall(_COMMENT.sub(" ", text.lower()))
    if len(arrays) > 1:
        raise InvalidKeyError(f"the file holds {len(arrays)} arrays; give a file with one")
    try:
        items = [item.rstrip("ul") for item in re.findall(r"\w+", "".join(arrays))]
        return " ".join(item if item.startswith("0x") else hex(int(item, 0)) for item in items)
    except ValueError:
        raise InvalidKeyError("the array's numbers must be decimal, or hex with 0x") from None


def _number(digits: str, has_prefix: bool, request: Request) -> str:
    """One run of digits. A scalar gets back its leading zeros."""
    curve = request.curve
    if curve and curve.family.key_type == "OKP":
        if has_prefix:
            request.assumptions.append("assumed that after 0x the lowest byte is first, as in RFC 7748")
    elif curve and request.private:
        missing = len(f"{curve.key_order():x}") - len(digits)
        if missing <= _MISSING_DIGITS_ALLOWED or has_prefix:
            if missing > 0:
                request.assumptions.append(
                    f"the hex key lacks {missing} of its digits; assumed leading zeros. "
                    "If bytes were printed without padding, this is another key: print them with %02X"
                )
            return digits.zfill(2 * curve.family.private_bytes(curve))
    return digits
