"""PEM armour, read as it survives editors, mail and shell variables."""

import base64
import re
from dataclasses import dataclass, field

from litecurve.errors import InvalidKeyError

_BOUNDARY = re.compile(r"-----(BEGIN|END) ([A-Z0-9 ]{1,40})-----")
_LINE_LENGTH = 64


@dataclass(frozen=True)
class Block:
    label: str
    headers: dict[str, str]
    body: bytes = field(repr=False)


def is_pem(text: str) -> bool:
    return "-----BEGIN" in text or "-----END" in text


def read_blocks(text: str) -> list[Block]:
    """Every block in `text`, at least one. Header names come back in lower case."""
    # Inside a JSON string or an environment file, line ends are spelled out.
    parts = _BOUNDARY.split(re.sub(r"\\[rn]", "\n", text))
    blocks = []
    for i in range(1, len(parts), 6):
        boundary, label, content = parts[i : i + 3]
        if boundary != "BEGIN":
            raise InvalidKeyError(f"the PEM file is cut: {label} has no BEGIN line")
        if parts[i + 3 : i + 5] != ["END", label]:
            raise InvalidKeyError(f"the PEM file is cut: {label} has no END line")
        blocks.append(_block(label, content))
    if not blocks:
        raise InvalidKeyError("the PEM file is cut or damaged: it has no whole BEGIN line")
    return blocks


def _block(label: str, content: str) -> Block:
    headers, encoded = {}, []
    for line in content.splitlines():
        name, colon, value = line.partition(":")
        if colon:
            headers[name.strip().lower()] = value.strip()
        else:
            encoded += line.split()
    try:
        return Block(label, headers, base64.b64decode("".join(encoded), validate=True))
    except ValueError:
        raise InvalidKeyError(f"the PEM file is cut or damaged: {label} is not valid base64") from None


def write_block(block: Block) -> bytes:
    encoded = base64.b64encode(block.body).decode()
    lines = [f"-----BEGIN {block.label}-----"]
    if block.headers:
        lines += [*(f"{name}: {value}" for name, value in block.headers.items()), ""]
    lines += [encoded[i : i + _LINE_LENGTH] for i in range(0, len(encoded), _LINE_LENGTH)]
    return "\n".join([*lines, f"-----END {block.label}-----", ""]).encode()
