"""Bytes that are spelled out as text: hex, an array in source code, or base64."""

import base64
import contextlib
import re
from dataclasses import dataclass, field

from litecurve.errors import InvalidKeyError

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|(?://|# )[^\r\n]*", re.DOTALL)
# Four numbers or more, which the bytes of a raw key do not spell by chance.
_ARRAY = re.compile(r"[{\[]((?:\s*+\d\w{0,20}+\s*+,){3,}+\s*+(?:\d\w{0,20}+\s*+)?)[}\]]")


@dataclass(frozen=True)
class Hex:
    """Digits, and what in their layout would allow another reading."""

    digits: str = field(repr=False)
    is_number: bool  # one run after 0x
    in_words: bool
    may_be_decimal: bool

    def __bytes__(self) -> bytes:
        if len(self.digits) % 2:
            raise InvalidKeyError(
                "the hex has an odd number of digits: it is cut, decimal, or short of a zero"
            )
        return bytes.fromhex(self.digits)


def from_hex(text: str) -> Hex | None:
    """Hex text or an array of numbers; None if `text` is neither."""
    text = _array_in_hex(text) or text.lower()
    groups = [group.removeprefix("0x") for group in re.split(r"[\s:,]+|\\x|\b-\b", text) if group]
    if not groups or not all(re.fullmatch("[0-9a-f]+", group) for group in groups):
        return None
    width = max(map(len, groups))
    is_run = len(groups) == 1 or (width > 16 and not re.search(r"\w[ \t:,]+\w|\s0x", text))  # maybe wrapped
    may_be_decimal = width > 1 and not re.search(r"[a-fx]|\b0\d", text)
    if not is_run and (width <= 2 or (width <= 16 and text.count("0x") == len(groups))):
        groups = [group.zfill(width + width % 2) for group in groups]
    return Hex("".join(groups), is_run and "0x" in text, not is_run and width > 2, may_be_decimal)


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
