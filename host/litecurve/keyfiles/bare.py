"""Keys with nothing around them: the bytes of a point or a scalar."""

import contextlib
import re

from asn1crypto import core

from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.domain import without_hybrid_tag
from litecurve.curves.encoding import UNCOMPRESSED, decode_public
from litecurve.errors import InvalidKeyError
from litecurve.keyfiles.keys import Key, Request, two_readings
from litecurve.keyfiles.spelling import Hex
from litecurve.wording import counted

NO_KEY = "no key found: the file is not PEM, DER, JWK or OpenSSH"
_PUBLIC_NAME = re.compile(r"\.pub(\.|$)|^pub(lic)?[._-]?key(\.|$)", re.IGNORECASE)


def with_public(key: Key, *claims: Key) -> Key:
    """`key` with the one public key, uncompressed, that it and the rest of its file claim."""
    halves = [(half.curve, half.public) for half in (key, *claims) if half.public is not None]
    found = {
        (curve, curve.family.plain_public(curve, without_hybrid_tag(curve, data))) for curve, data in halves
    }
    if len(found) > 1 or any(curve != key.curve for curve, _ in found):
        raise InvalidKeyError("the private key does not match the public key or certificate in its file")
    return Key(key.curve, key.private, found.pop()[1] if found else None)


def is_element(curve: Curve, data: bytes) -> bool:
    """Chance does not put other data on a curve. This takes variable time, so it is for public keys only."""
    with contextlib.suppress(InvalidKeyError):
        element = decode_public(curve, without_hybrid_tag(curve, data))
        return curve.family.has_invalid_elements and reference.contains(curve, element)
    return False


def find_element(curve: Curve, data: bytes) -> bytes | None:
    """The element in `data`, which may lack its tag."""
    return next((form for form in (data, bytes([UNCOMPRESSED]) + data) if is_element(curve, form)), None)


def read_hex(spelled: Hex, request: Request) -> Key:
    """A layout with two readings is taken only if the key itself will show a wrong one."""
    curve = _curve(request)
    is_octets, public_size = curve.family.has_octet_keys, curve.family.public_bytes(curve)
    # A real key is almost never as short in decimal as it must be in hex: on P-256, once in 2^43.
    if spelled.may_be_decimal and curve.is_toy:
        raise two_readings("a key of the digits 0 to 9", "hex", "decimal", "write it in hex, after 0x")
    is_scalar = request.private and not is_octets and not spelled.in_words
    data = _scalar(spelled, curve) if is_scalar else bytes(spelled)
    key = read_key(data, request)
    if key.public and (len(data) > public_size if is_octets else len(data) >= 2 * curve.field_bytes):
        return key  # it must fit its wrapping, its public half or the curve's equation
    if spelled.in_words:
        cure = "write the key as one run of hex digits, or byte by byte"
        raise two_readings(
            "the key's words", "big-endian and in order", "a library's little-endian ones", cure
        )
    if spelled.is_number and is_octets:
        cure = "write the bytes lowest first, without 0x"
        raise two_readings("a key after 0x", "a number, highest byte first", "bytes, lowest first", cure)
    return key


def _scalar(spelled: Hex, curve: Curve) -> bytes:
    """A number must be as long as n or the field, as a shorter one cannot be told from a cut one."""
    digits, size = spelled.digits, curve.family.private_bytes(curve)
    significant = len(digits.lstrip("0"))
    if significant == len(f"{curve.key_order():x}") or (spelled.is_number and curve.is_toy):
        return int(digits, 16).to_bytes(max(size, (significant + 1) // 2))
    if len(digits) < 2 * size and significant != 2 * curve.family.secret_bytes(curve):
        raise two_readings(
            f"a key of {counted(len(digits), 'hex digit')}",
            "a number without its leading zeros",
            "cut or printed with %X for %02X",
            f"if it is the number, pad it with zeros to {2 * size} digits",
        )
    return bytes(spelled)


def read_raw(data: bytes, request: Request) -> Key:
    key = read_key(data, request)
    if key.private == data and data.endswith(b"\n") and len(data) > key.curve.family.private_bytes(key.curve):
        raise two_readings("the last byte, 0a,", "part of the key", "a line end", "write the key in hex")
    return key


def _curve(request: Request) -> Curve:
    if request.private and _PUBLIC_NAME.search(request.name):
        raise InvalidKeyError(
            "by its name this is a public key, where a private key belongs; if it is private, rename the file"
        )
    if request.curve is None:
        raise InvalidKeyError(f"{NO_KEY}; if it is a raw, hex or base64 key, give its curve with --curve")
    return request.curve


def read_key(data: bytes, request: Request) -> Key:
    """The key in bytes that have no structure. The curve's lengths are all that there is to go by."""
    curve = _curve(request)
    size, public_size = curve.family.private_bytes(curve), curve.family.public_bytes(curve)
    # Writers pad a number to the order or to the field, or add a zero as a sign.
    is_scalar = len(data) in (size, curve.family.secret_bytes(curve)) or (len(data), data[0]) == (size + 1, 0)
    if request.private:
        if is_scalar:
            return Key(curve, private=data)
        if not curve.family.derives and len(data) == size + public_size:  # as libsodium and Go keep it
            return Key(curve, data[:size], data[size:])
        if (len(data), data[0]) == (public_size, UNCOMPRESSED):
            raise request.wrong_kind()
        cause = "it is cut, or of another curve" if len(data) < size else NO_KEY
        raise InvalidKeyError(
            f"a raw private key on {curve.name} has {counted(size, 'byte')}, not {len(data)}: {cause}"
        )
    if element := find_element(curve, data):
        return Key(curve, public=element)
    with contextlib.suppress(ValueError):  # PKCS#11 wraps a point in an OCTET STRING
        point = core.OctetString.load(data, strict=True).native
        if len(point) == public_size or is_element(curve, point):
            return Key(curve, public=point)
    if len(data) > public_size:
        raise InvalidKeyError(f"{NO_KEY}, and {len(data)} bytes are too many for a raw key on {curve.name}")
    if curve.family.has_invalid_elements and len(data) == public_size - 1:
        raise InvalidKeyError(f"the key is not on the curve {curve.name}; is it of another curve?")
    if is_scalar and len(data) not in (public_size, curve.field_bytes + 1):
        raise InvalidKeyError(
            f"no public key on {curve.name} has {counted(len(data), 'byte')}; is this a private key?"
        )
    return Key(curve, public=data)
