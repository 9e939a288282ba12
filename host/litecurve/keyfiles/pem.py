"""PEM blocks, and the one of LiteCurve's own for curves that have no OID, which docs/keyfiles.md defines."""

import base64
import hashlib
import re
from dataclasses import dataclass, field

from asn1crypto import pem as armour

from litecurve.curves import registry
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Divisor, Point
from litecurve.errors import InvalidKeyError
from litecurve.keyfiles.keys import Key, Request

_BOUNDARY = re.compile(r"-----(BEGIN|END) ([\w .#,/]{1,40})-----", re.ASCII)
READABLE = re.compile(
    r"((EC\w*|X25519|ED25519|ANY|ENCRYPTED|OPENSSH|LITECURVE) )?(PRIVATE|PUBLIC) KEY"
    r"|.*CERTIFICATE( REQUEST)?|EC PARAMETERS|PKCS ?#?(7|12).*|CMS"
)
OWN_LABEL = "LITECURVE PUBLIC KEY"
_VERSION = "1"


@dataclass(frozen=True)
class Block:
    label: str
    body: bytes = field(default=b"", repr=False)
    headers: dict[str, str] = field(default_factory=dict)


def read_blocks(text: str) -> list[Block]:
    """Every block, also after an editor, a mailer or a shell has bent its lines. Header names are lowered."""
    # Inside a JSON string or an environment file, line ends are spelled out.
    parts = _BOUNDARY.split(re.sub(r"\\[rn]", "\n", text))
    blocks = []
    for i in range(1, len(parts), 3):
        boundary, label, content = parts[i : i + 3]
        if not READABLE.fullmatch(label):  # only named; PGP's, for one, follows other rules
            blocks.append(Block(label))
        elif boundary == "BEGIN" and parts[i + 3 : i + 5] == ["END", label]:
            blocks.append(_block(label, content))
        elif boundary == "BEGIN" or i == 1 or parts[i - 3] != "BEGIN":
            raise InvalidKeyError(f"the PEM file is cut: {label} lacks its BEGIN or END line")
    if not blocks:
        raise InvalidKeyError("the PEM file is cut or damaged: it has no whole BEGIN line")
    return blocks


def _block(label: str, content: str) -> Block:
    lines = [line.partition(":") for line in content.splitlines()]
    headers = {name.strip().lower(): value.strip() for name, colon, value in lines if colon}
    encoded = "".join(word for line, colon, _ in lines if not colon for word in line.split())
    try:
        return Block(label, base64.b64decode(encoded, validate=True), headers)
    except ValueError:
        raise InvalidKeyError(f"the PEM file is cut or damaged: {label} is not valid base64") from None


def write_own(curve: Curve, public: bytes) -> bytes:
    headers = {"Version": _VERSION, "Curve": _header_safe(curve.name)}
    if curve not in registry.NAMED_CURVES:
        headers["Fingerprint"] = _fingerprint(curve)
    return bytes(armour.armor(OWN_LABEL, public, headers))


def read_own(block: Block, request: Request) -> Key:
    version, name = block.headers.get("version"), _header_safe(block.headers.get("curve", ""))
    if not version or "curve" not in block.headers:
        raise InvalidKeyError(f"{OWN_LABEL} needs its Version and Curve headers, each on its own line")
    if version != _VERSION:
        raise InvalidKeyError(f"the key file has version {version[:16]!r}, not {_VERSION}; upgrade litecurve")
    fingerprint = block.headers.get("fingerprint")
    if fingerprint is None:
        curve = registry.find(name)
    elif request.curve is not None and fingerprint.lower() == _fingerprint(request.curve):
        curve = request.curve
    else:
        curve, name = None, f"{name} (a user's curve, fingerprint {_header_safe(fingerprint[:8])})"
    if curve is None:
        raise request.foreign_curve(name)
    return Key(curve, public=block.body)


def _header_safe(name: str) -> str:
    """A name that can neither end the block nor steer a terminal."""
    return re.sub(r"[^A-Za-z0-9 .()-]|-{2,}", "_", name[:80]).strip() or "unnamed"


def _fingerprint(curve: Curve) -> str:
    """Anyone can give any name to a curve of their own, so its parameters identify it."""
    numbers = [curve.family.code, curve.modulus, *curve.coefficients]
    match curve.generator:
        case Point(x, y):
            numbers += [x, y]
        case Divisor(u, v):
            numbers += [*u, *v]
    return hashlib.sha256(",".join(f"{number:x}" for number in numbers).encode()).hexdigest()[:32]
