"""Curves and elements as the firmware and the C driver take them.

A genus-2 curve may need a change of variables. This is the one place that makes it and undoes it, so all other
code of the host has only the curve's own coordinates.
"""

import io
from dataclasses import replace

from litecurve.curves.arithmetic.change import Change
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Divisor, Element
from litecurve.curves.encoding import pack_numbers
from litecurve.curves.families import FAMILIES, genus2
from litecurve.curves.vetting import vet
from litecurve.errors import InvalidCurveError, InvalidKeyError, UnsupportedError

_CURVE_HEADER_BYTES = 5
_CODES = 16  # a description's first byte has the family's code, and above it how many numbers a change has


def pack_element(curve: Curve, element: Element) -> bytes:
    return _to_device_form(curve, curve.family.pack_element(curve, element))


def unpack_element(curve: Curve, data: bytes) -> Element:
    return curve.family.unpack_element(curve, _from_device_form(curve, data))


def pack_public(curve: Curve, public: bytes) -> bytes:
    """An uncompressed public key, in the device's coordinates."""
    if curve.family.sends_elements:
        return pack_element(curve, curve.family.decode(curve, public))
    return _to_device_form(curve, public)


def unpack_public(curve: Curve, data: bytes) -> bytes:
    if curve.family.sends_elements:
        return curve.family.encode(curve, unpack_element(curve, data), compressed=False)
    return _from_device_form(curve, data)


def unpack_secret(curve: Curve, data: bytes) -> bytes:
    """After a change, the device puts the element's tag first: `0 u0` alone may be of either weight."""
    if curve.family.sends_elements:
        return curve.family.secret(curve, unpack_element(curve, data))
    _, change = curve.family.device_form(curve)
    return (
        unpack_public(curve, data.ljust(curve.family.element_bytes(curve), b"\0"))[1 : len(data)]
        if change
        else data
    )


def _to_device_form(curve: Curve, data: bytes) -> bytes:
    _, change = curve.family.device_form(curve)
    return _moved(curve, data, change) if change else data


def _from_device_form(curve: Curve, data: bytes) -> bytes:
    _, change = curve.family.device_form(curve)
    return _moved(curve, data, change.inverse()) if change else data


def _moved(curve: Curve, data: bytes, change: Change) -> bytes:
    element = curve.family.unpack_element(curve, data)
    assert isinstance(element, Divisor)
    if (
        max(element.u + element.v) >= curve.field.size
    ):  # the change would reduce it, and hide it from the device
        raise InvalidKeyError(f"{curve.name}: a coordinate of the element is out of range")
    return curve.family.pack_element(curve, change.divisor(element))


def pack_curve(curve: Curve, for_keys: bool) -> bytes:
    """docs/protocol.md has the layout. Only keys need the generator, the orders and the change of variables."""
    form, change = curve.family.device_form(curve)
    body = pack_numbers(form, form.modulus % (1 << form.field_bits), *form.coefficients)
    orders, kept = [b"", b""], change.numbers if change and for_keys else ()
    if for_keys:
        orders = [number.to_bytes(_size(number)) for number in (form.key_order(), form.cofactor or 0)]
        body += form.family.pack_element(form, form.generator) + b"".join(orders) + pack_numbers(form, *kept)
    first = len(kept) * _CODES + form.family.code
    return bytes([first]) + form.field_bits.to_bytes(2) + bytes(map(len, orders)) + body


def pack_scalar_mult(curve: Curve, k: int, bits: int, element: Element, method: int) -> bytes:
    options = bytes([method]) + bits.to_bytes(2)
    return (
        options
        + pack_curve(curve, for_keys=False)
        + k.to_bytes((bits + 7) // 8)
        + pack_element(curve, element)
    )


def unpack_curve(data: bytes) -> Curve:
    """The curve of a key, as its user gave it. The device keeps no names."""
    form, numbers = unpack_device_form(data)
    if not numbers:
        return form
    vet(replace(form, generator=None, n=None, cofactor=None))  # the change needs a true field
    if (
        len(numbers) >= 3
        and form.family.genus == 2
        and max(numbers) < form.field.size
        and numbers[0] * numbers[2]
    ):
        curve = genus2.changed(form, Change.of(form.field, numbers).inverse())
        if pack_curve(curve, for_keys=True) == data:
            return replace(curve, name=f"custom {curve.family.title} curve")
    raise InvalidCurveError("its change of variables is not the one that this host makes")


def unpack_device_form(data: bytes) -> tuple[Curve, list[int]]:
    """The curve on which the device computes, and the numbers of the change that led there."""
    kept, code = divmod(data[0], _CODES)
    family = next((family for family in FAMILIES.values() if family.code == code), None)
    if family is None:
        raise UnsupportedError(
            "the key is of a family that this host does not know; upgrade the litecurve package"
        )
    bits, rest = int.from_bytes(data[1:3]), io.BytesIO(data[_CURVE_HEADER_BYTES:])

    def numbers(*sizes: int) -> list[int]:
        return [int.from_bytes(rest.read(size)) for size in sizes]

    size = (bits + 7) // 8
    modulus, *coefficients = numbers(*[size] * (1 + len(family.coefficient_names)))
    bare = Curve(
        f"custom {family.title} curve", family, modulus | family.is_binary << bits, tuple(coefficients)
    )
    generator = family.unpack_element(bare, rest.read(family.element_bytes(bare)))
    n, cofactor = numbers(data[3], data[4])
    return replace(bare, generator=generator, n=n, cofactor=cofactor), numbers(*[size] * kept)


def _size(number: int) -> int:
    return (number.bit_length() + 7) // 8
