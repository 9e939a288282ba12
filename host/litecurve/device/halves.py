"""Compares a private key with the public key that its file claims.

The host's own arithmetic takes variable time, so it must not see the private key. The device does the work
instead, in blinded exchanges with the generator, which take no slot.
"""

from collections.abc import Callable

from litecurve.curves import reference, registry
from litecurve.curves.arithmetic.edwards import Edwards
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Point
from litecurve.curves.encoding import decode_public, encode_public, shared_secret
from litecurve.errors import InvalidKeyError

Exchange = Callable[[Curve, int | bytes, bytes], bytes]


def check_halves(curve: Curve, private: int | bytes, public: bytes, exchange: Exchange) -> None:
    belong_together = _belong_together if curve.family.derives else _belong_together_on_x25519
    if not belong_together(curve, private, public, exchange):
        raise InvalidKeyError(
            f"the private key does not match the public key that came with it: {curve.family.mismatch(private)}"
        )


def _belong_together(curve: Curve, private: int | bytes, public: bytes, exchange: Exchange) -> bool:
    claimed, base = decode_public(curve, public), encode_public(curve, curve.generator)
    if not reference.contains(curve, claimed) or claimed == reference.identity(curve):
        return False
    if exchange(curve, private, base) != shared_secret(curve, claimed):
        return False
    if not isinstance(private, int) or reference.negate(curve, claimed) == claimed:
        return True
    # A secret does not tell Q from -Q, but that of the neighbouring key does.
    step = 1 if private == 1 else -1
    neighbour = reference.add(curve, claimed, reference.scalar_mult(curve, step, curve.generator))
    if neighbour == reference.identity(curve):
        return False
    return exchange(curve, private + step, base) == shared_secret(curve, neighbour)


def _belong_together_on_x25519(curve: Curve, private: int | bytes, public: bytes, exchange: Exchange) -> bool:
    """An Ed25519 key cannot exchange. But X25519 is the same group in other coordinates, with the same clamping."""
    twin, group, k = (
        registry.named("X25519"),
        Edwards(curve.field, curve.coefficients),
        curve.family.scalar_of(private),
    )
    try:
        claimed = decode_public(curve, public)
    except InvalidKeyError:
        return False
    assert isinstance(claimed, Point) and isinstance(curve.generator, Point)
    base, step = encode_public(twin, twin.generator), 8 if k == 1 << 254 else -8  # the next clamped key
    neighbour = group.add(claimed, group.scalar_mult(step, curve.generator))
    return all(
        exchange(twin, scalar.to_bytes(twin.field_bytes, "little"), base)
        == encode_public(twin, group.u_of(point))
        for scalar, point in ((k, claimed), (k + step, neighbour))
    )
