"""Public keys and secrets as bytes. The key file tests hold compression to OpenSSL's."""

import random

import pytest

from litecurve.curves import families, reference
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Divisor, Point
from litecurve.curves.encoding import decode_public, encode_public, shared_secret
from litecurve.curves.registry import NAMED_CURVES, named
from litecurve.errors import InvalidKeyError, UnsupportedError

PRIME = Curve("toy", families.PRIME, 257, (1, 0))
EVEN_DEGREE = Curve("toy", families.BINARY, 0x11B, (0x20, 5))
GENUS2 = Curve("toy", families.PRIME_GENUS2, 257, (1, 1, 0, 0))
X25519 = named("X25519")


@pytest.mark.parametrize("curve", NAMED_CURVES, ids=str)
def test_round_trip(curve):
    element = reference.random_element(curve, random.Random(1))
    for compressed in {False, curve.family.genus == 1}:
        decoded = decode_public(curve, encode_public(curve, element, compressed))
        assert decoded == element or (curve.name == "qDSA" and decoded == curve.negate(element))


@pytest.mark.parametrize("curve", [PRIME, EVEN_DEGREE], ids=["prime", "binary"])
def test_every_compressed_string_is_one_point_or_refused(curve):
    points = set()
    for data in (bytes([tag]) + x.to_bytes(curve.field_bytes) for tag in (2, 3) for x in range(256)):
        try:
            point = decode_public(curve, data)
        except InvalidKeyError:
            continue
        assert encode_public(curve, point, compressed=True) == data
        points.add(point)
    group = reference.group_of(curve)
    assert points == {Point(x, y) for x in range(256) for y in group.ordinates(x)}


@pytest.mark.parametrize(
    ("curve", "element", "public", "secret"),
    [
        (PRIME, Point(1, 0x300), "04 0001 0300", "0001"),  # off the curve: that is the firmware's to refuse
        (GENUS2, Divisor([1, 2, 1], [3, 4]), "04 0002 0001 0004 0003", "0002 0001"),
        (GENUS2, Divisor([7, 1], [9]), "05 0000 0007 0000 0009", "0000 0007"),
        (X25519, 2**255 + 9, "09" + "00" * 30 + "80", "09" + "00" * 30 + "80"),
    ],
)
def test_layout(curve, element, public, secret):
    assert encode_public(curve, element) == bytes.fromhex(public)
    assert decode_public(curve, bytes.fromhex(public)) == element
    assert shared_secret(curve, element) == bytes.fromhex(secret)


@pytest.mark.parametrize(
    ("curve", "data", "cause"),
    [
        (PRIME, "", "empty"),
        (PRIME, "00", "identity"),
        (PRIME, "04 0001 00", "has 4"),
        (PRIME, "05 0001 0001", "starts with 05"),
        (PRIME, "02 0101", "out of range"),
        (GENUS2, "05 0001 0007 0000 0009", "must be zero"),
        (GENUS2, "02 0001 0007", "04 or 05"),
        (X25519, "09", "32 bytes"),
    ],
)
def test_bad_keys(curve, data, cause):
    with pytest.raises(InvalidKeyError, match=cause):
        decode_public(curve, bytes.fromhex(data))


@pytest.mark.parametrize(
    ("curve", "element"),
    [
        (PRIME, None),
        (PRIME, Point(-1, 0)),
        (PRIME, Point(2**16, 0)),
        (GENUS2, Divisor([1], [])),
        (GENUS2, Divisor([1, 2], [1])),
        (GENUS2, Point(1, 1)),
        (X25519, 0),
    ],
)
def test_elements_that_are_no_secret(curve, element):
    with pytest.raises(InvalidKeyError):
        shared_secret(curve, element)


def test_genus2_has_no_compression():
    with pytest.raises(UnsupportedError):
        encode_public(GENUS2, Divisor([7, 1], [9]), compressed=True)
