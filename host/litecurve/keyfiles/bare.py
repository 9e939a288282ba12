"""Keys with nothing around them: the bytes of a point or a scalar."""

import contextlib

from asn1crypto import core

from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.domain import without_hybrid_tag
from litecurve.curves.encoding import UNCOMPRESSED, decode_public
from litecurve.errors import InvalidKeyError
from litecurve.keyfiles.keys import Key, Request
from litecurve.wording import counted

NO_KEY = "no key found: the file is not PEM, DER, JWK or OpenSSH"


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


def read_key(data: bytes, request: Request) -> Key:
    """The key in bytes that have no structure. The curve's lengths are all that there is to go by."""
    if (curve := request.curve) is None:
        raise InvalidKeyError(f"{NO_KEY}; if it is a raw, hex or base64 key, give its curve with --curve")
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
        if len(element) == public_size:
            request.assumptions.clear()  # the curve's equation has proved them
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
