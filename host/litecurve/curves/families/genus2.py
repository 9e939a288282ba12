"""Hyperelliptic curves of genus 2. Their encoding is our own, modelled on SEC 1."""

from collections.abc import Sequence

from litecurve.curves.arithmetic.jacobian import Jacobian
from litecurve.curves.curve import Curve, Family
from litecurve.curves.elements import Divisor, Element
from litecurve.curves.encoding import UNCOMPRESSED, pack_numbers, unpack_tagged, wrong_element
from litecurve.errors import InvalidCurveError, InvalidKeyError, UnsupportedError

WEIGHT_ONE = 5


class _Genus2(Family):
    genus = 2
    coefficient_names = ("f0", "f1", "f2", "f3")
    group = Jacobian
    coordinates = 4

    def element(self, numbers: Sequence[int]) -> Divisor:
        u0, u1, v0, v1 = numbers
        return Divisor((u0, u1, 1), (v0, v1))

    def check_form(self, curve: Curve) -> None:
        if self.is_binary and curve.coefficients[1:3] != (0, 1):
            raise InvalidCurveError(f"unsupported form: f1 must be 0 and f2 must be 1, as in {self.equation}")

    def encode(self, curve: Curve, element: Element, compressed: bool) -> bytes:
        if compressed:
            raise UnsupportedError("genus-2 public keys have no compressed form; use the uncompressed one")
        if not isinstance(element, Divisor):
            raise wrong_element(curve, "a Divisor", element)
        match element.u, element.v:
            case (u0, u1, 1), (v0, v1):
                return bytes([UNCOMPRESSED]) + pack_numbers(curve, u1, u0, v1, v0)
            case (u0, 1), (v0,):
                return bytes([WEIGHT_ONE]) + pack_numbers(curve, 0, u0, 0, v0)
            case (1,), ():
                raise InvalidKeyError("the identity is never a key or a secret")
        raise InvalidKeyError("a divisor needs a monic u of degree 2 or less, and a v of lower degree")

    def decode(self, curve: Curve, data: bytes) -> Divisor:
        forms = f"{self.element_bytes(curve)} bytes that start with 04 or 05"
        tag, (u1, u0, v1, v0) = unpack_tagged(curve, data, {UNCOMPRESSED: 4, WEIGHT_ONE: 4}, forms)
        if tag == UNCOMPRESSED:
            return Divisor((u0, u1, 1), (v0, v1))
        if u1 or v1:
            raise InvalidKeyError("a public key with the tag 05 has weight 1, so its u1 and v1 must be zero")
        return Divisor((u0, 1), (v0,))


PRIME_GENUS2: Family = _Genus2("PRIME_GENUS2", 3, "prime genus 2", "y^2 = x^5 + f3 x^3 + f2 x^2 + f1 x + f0")
BINARY_GENUS2: Family = _Genus2(
    "BINARY_GENUS2", 4, "binary genus 2", "y^2 + xy = x^5 + f3 x^3 + x^2 + f0", is_binary=True
)
