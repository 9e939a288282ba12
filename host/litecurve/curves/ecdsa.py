"""ECDSA's verification, as in SEC 1, section 4.1.4."""

from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element, Point


def is_valid(curve: Curve, public: Element, r: int, s: int, digest: bytes) -> bool:
    n = curve.key_order()
    if not (0 < r < n and 0 < s < n):
        return False
    e, w = int.from_bytes(digest) >> max(0, 8 * len(digest) - n.bit_length()), pow(s, -1, n)
    total = reference.add(
        curve,
        reference.scalar_mult(curve, e * w % n, curve.generator),
        reference.scalar_mult(curve, r * w % n, public),
    )
    return isinstance(total, Point) and total.x % n == r
