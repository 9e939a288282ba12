"""qDSA's verification, in terms of divisors."""

from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import decode_public


def is_valid(curve: Curve, public: bytes, signature: bytes, message: bytes) -> bool:
    """The commitment must be sG + eQ or sG - eQ, up to its sign. Bytes that are no point raise InvalidKeyError."""
    commitment, s = signature[: len(public)], int.from_bytes(signature[len(public) :], "little")
    challenge = curve.family.challenge(curve, commitment, public, message)
    first = reference.scalar_mult(curve, s, curve.generator)
    second = reference.scalar_mult(curve, challenge, decode_public(curve, public))
    sums = {reference.add(curve, first, term) for term in (second, reference.negate(curve, second))}
    claimed = decode_public(curve, commitment)
    return 0 < s < curve.key_order() and not sums.isdisjoint({claimed, reference.negate(curve, claimed)})
