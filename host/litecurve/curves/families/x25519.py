"""X25519, as RFC 7748 has it: an element is the coordinate u, and keys are 32 little-endian bytes."""

from collections.abc import Sequence

from litecurve.curves.arithmetic.montgomery import MontgomeryLine
from litecurve.curves.curve import Curve, Family
from litecurve.curves.elements import Element
from litecurve.curves.encoding import pack_numbers, wrong_element
from litecurve.curves.families.octet_keys import OctetKeys, little_endian
from litecurve.errors import InvalidKeyError


class _X25519(OctetKeys):
    coefficient_names = ("A",)
    group = MontgomeryLine
    coordinates = 1
    protection = "masked"  # the twist has another order, so no multiple of n can be added
    only_curve = "X25519"
    cryptography_type = "X25519"

    def element(self, numbers: Sequence[int]) -> int:
        return numbers[0]

    def element_bytes(self, curve: Curve) -> int:
        return curve.field_bytes

    def encode(self, curve: Curve, element: Element, compressed: bool) -> bytes:
        """There is only one form, which is already compressed."""
        if not isinstance(element, int):
            raise wrong_element(curve, "the int u", element)
        return pack_numbers(curve, element)[::-1]

    def decode(self, curve: Curve, data: bytes) -> int:
        return little_endian(curve, data)

    def reduced(self, curve: Curve, element: Element) -> int:
        assert isinstance(element, int)
        return element % (1 << curve.field_bits) % curve.modulus

    def secret(self, curve: Curve, element: Element) -> bytes:
        if element == 0:
            raise InvalidKeyError("the shared secret is all zero: the peer's key has small order")
        return self.encode(curve, element, compressed=False)


MONTGOMERY: Family = _X25519("MONTGOMERY", 5, "Montgomery", "y^2 = x^3 + Ax^2 + x")
