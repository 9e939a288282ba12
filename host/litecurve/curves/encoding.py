"""Public keys and shared secrets as bytes. Each family has its own forms, which docs/curves.md lists."""

from collections.abc import Mapping

from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.errors import InvalidKeyError

UNCOMPRESSED = 4


def encode_public(curve: Curve, element: Element, compressed: bool = False) -> bytes:
    return curve.family.encode(curve, element, compressed)


def decode_public(curve: Curve, data: bytes) -> Element:
    """The element in a public key.

    Checks the tag and the length, and decompresses. Range, curve equation and subgroup are the firmware's
    to check, as is masking the top bit on X25519.
    """
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InvalidKeyError(f"a public key must be bytes, not {type(data).__name__}")
    return curve.family.decode(curve, bytes(data))


def shared_secret(curve: Curve, element: Element) -> bytes:
    """The secret for an agreed element: x, RFC 7748's u, or u1 u0."""
    return curve.family.secret(curve, element)


def pack_numbers(curve: Curve, *numbers: int) -> bytes:
    """Each is big-endian, and as long as the field."""
    if not all(isinstance(number, int) and 0 <= number < 256**curve.field_bytes for number in numbers):
        raise InvalidKeyError(f"a coordinate is out of range for {curve.name}")
    return b"".join(number.to_bytes(curve.field_bytes) for number in numbers)


def unpack_tagged(curve: Curve, data: bytes, counts: Mapping[int, int], forms: str) -> tuple[int, list[int]]:
    """A tag and its numbers. `counts` says how many follow each tag, and `forms` says the same in words."""
    size = curve.field_bytes
    if data == b"\0":
        raise InvalidKeyError("the identity is never a public key")
    if not data or data[0] not in counts or len(data) != 1 + counts[data[0]] * size:
        found = f"has {len(data)} and starts with {data[0]:02x}" if data else "is empty"
        raise InvalidKeyError(f"a public key on {curve.name} has {forms}; this one {found}")
    return data[0], [int.from_bytes(data[i : i + size]) for i in range(1, len(data), size)]


def wrong_element(curve: Curve, wanted: str, element: object) -> InvalidKeyError:
    return InvalidKeyError(f"an element of {curve.name} is {wanted}, not {type(element).__name__}")
