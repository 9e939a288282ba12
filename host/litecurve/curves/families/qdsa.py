"""qDSA (Renes and Smith, 2017): the group of g2-gs127, with the keys and signatures of the scheme's reference code.

A public key, a secret and a commitment are each 32 bytes that a divisor shares with its negative. The device has
whole divisors and no SHAKE128, so this machine encodes and hashes.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from litecurve.curves.arithmetic import kummer
from litecurve.curves.arithmetic.jacobian import Jacobian
from litecurve.curves.curve import Curve, Family
from litecurve.curves.elements import Divisor, Element
from litecurve.curves.encoding import wrong_element
from litecurve.curves.families.genus2 import PRIME_GENUS2
from litecurve.curves.families.octet_keys import KEY_BYTES, OctetKeys
from litecurve.errors import InvalidKeyError


class _Qdsa(OctetKeys):
    genus = 2
    coefficient_names = PRIME_GENUS2.coefficient_names
    coordinates = 4
    key_type = None
    only_curve = "qDSA"
    sends_elements = True
    takes_challenge = True

    def arithmetic(self, curve: Curve) -> Jacobian:
        return Jacobian(curve.field, (*curve.coefficients, 0, 1))

    def element(self, numbers: Sequence[int]) -> Element:
        return PRIME_GENUS2.element(numbers)

    def pack_element(self, curve: Curve, element: Element) -> bytes:
        return PRIME_GENUS2.pack_element(curve, element)

    def unpack_element(self, curve: Curve, data: bytes) -> Element:
        return PRIME_GENUS2.unpack_element(curve, data)

    def encode(self, curve: Curve, element: Element, compressed: bool) -> bytes:
        """There is only one form, which is already compressed."""
        jacobian = self.arithmetic(curve)
        if not isinstance(element, Divisor):
            raise wrong_element(curve, "a Divisor", element)
        if not jacobian.contains(element):
            raise InvalidKeyError(f"the divisor is not on the curve {curve.name}, so it is no public key")
        if element == jacobian.identity:
            raise InvalidKeyError("the identity is never a key or a secret")
        return kummer.compress(jacobian, element)

    def decode(self, curve: Curve, data: bytes) -> Divisor:
        """The divisor or its negative."""
        jacobian = self.arithmetic(curve)
        try:
            divisor = kummer.decompress(jacobian, self.plain_public(curve, data))
        except ValueError as error:
            raise InvalidKeyError(f"the public key is not on the curve {curve.name}: {error}") from None
        if divisor == jacobian.identity:
            raise InvalidKeyError("the identity is never a public key")
        return divisor

    def secret(self, curve: Curve, element: Element) -> bytes:
        return self.encode(curve, element, compressed=False)

    def scalar_bits(self, curve: Curve) -> int:
        return curve.key_order().bit_length()

    def pack_private(self, curve: Curve, private: object) -> bytes:
        """The seed's hash has the scalar in its second half. The device takes that as it is, without reducing it."""
        return _shake(super().pack_private(curve, private))[KEY_BYTES:]

    def scalar_of(self, private: Any) -> int:
        return int.from_bytes(_shake(private)[KEY_BYTES:], "little")

    def challenge(self, curve: Curve, commitment: bytes, public: bytes, message: bytes) -> int:
        """Of the hash and its negative, qDSA subtracts the even one times the key. The device adds the odd one."""
        n = curve.key_order()
        hashed = int.from_bytes(_shake(commitment + public + message), "little") % n
        return hashed if hashed % 2 else -hashed % n


def _shake(data: bytes) -> bytes:
    return hashlib.shake_128(data).digest(2 * KEY_BYTES)


QDSA: Family = _Qdsa("QDSA", 7, "Kummer genus 2", PRIME_GENUS2.equation, signs=True)
