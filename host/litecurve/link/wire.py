"""Curves and elements as the firmware and the C driver take them."""

from dataclasses import replace

from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.curves.families import FAMILIES
from litecurve.errors import UnsupportedError

_CURVE_HEADER_BYTES = 5


def pack_element(curve: Curve, element: Element) -> bytes:
    return curve.family.pack_element(curve, element)


def unpack_element(curve: Curve, data: bytes) -> Element:
    return curve.family.unpack_element(curve, data)


def pack_curve(curve: Curve, for_keys: bool) -> bytes:
    """docs/protocol.md has the layout. Only keys need the generator and the orders."""
    field = (curve.modulus % (1 << curve.field_bits), *curve.coefficients)
    body = b"".join(number.to_bytes(curve.field_bytes) for number in field)
    orders = [b"", b""]
    if for_keys:
        orders = [number.to_bytes(_size(number)) for number in (curve.key_order(), curve.cofactor or 0)]
        body += pack_element(curve, curve.generator) + b"".join(orders)
    return bytes([curve.family.code]) + curve.field_bits.to_bytes(2) + bytes(map(len, orders)) + body


def pack_scalar_mult(curve: Curve, k: int, bits: int, element: Element, method: int) -> bytes:
    options = bytes([method]) + bits.to_bytes(2)
    return (
        options
        + pack_curve(curve, for_keys=False)
        + k.to_bytes((bits + 7) // 8)
        + pack_element(curve, element)
    )


def unpack_curve(data: bytes) -> Curve:
    """The curve of a stored key. The device keeps no names."""
    family = next((family for family in FAMILIES.values() if family.code == data[0]), None)
    if family is None:
        raise UnsupportedError(
            "the key is of a family that this host does not know; upgrade the litecurve package"
        )
    bits, n_bytes = int.from_bytes(data[1:3]), data[3]
    size = (bits + 7) // 8
    end = _CURVE_HEADER_BYTES + size * (1 + len(family.coefficient_names))
    modulus, *coefficients = (
        int.from_bytes(data[i : i + size]) for i in range(_CURVE_HEADER_BYTES, end, size)
    )
    bare = Curve(
        f"custom {family.title} curve", family, modulus | family.is_binary << bits, tuple(coefficients)
    )
    generator, orders = (
        data[end : end + bare.family.element_bytes(bare)],
        data[end + bare.family.element_bytes(bare) :],
    )
    return replace(
        bare,
        generator=unpack_element(bare, generator),
        n=int.from_bytes(orders[:n_bytes]),
        cofactor=int.from_bytes(orders[n_bytes:]),
    )


def _size(number: int) -> int:
    return (number.bit_length() + 7) // 8
