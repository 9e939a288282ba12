"""The firmware's self-test: requests, with answers from the host's textbook arithmetic."""

import functools
import random
from dataclasses import dataclass, replace

from litecurve import reference, wire
from litecurve.curve import Curve, Family
from litecurve.elements import Point
from litecurve.encoding import encode_public, shared_secret
from litecurve.protocol import Command, Status
from litecurve.registry import NAMED_CURVES, named
from litecurve_gateware.microcode.programs import family_bits
from litecurve_gateware.profiles import Profile

# Short scalars keep power-on quick. They still run every instruction of a program.
_SHORT_BITS = 24
_FALLBACK_BITS = 12


@dataclass(frozen=True)
class KnownAnswer:
    name: str
    command: Command
    body: bytes
    status: Status
    reply: bytes


@functools.cache
def known_answers(profile: Profile) -> tuple[KnownAnswer, ...]:
    """A test of each family and its fallback, and of the widest named curves, which reach all of each unit."""
    rng = random.Random("self-test")
    fitting = [curve for curve in NAMED_CURVES if curve.field_bits <= family_bits(profile)[curve.family.name]]
    exchanged = [named(name) for name in ("P-256", "X25519", "B-163", "g2-b83")]
    widest = [
        max((curve for curve in fitting if curve.family is family), key=lambda curve: curve.field_bits)
        for family in (Family.PRIME, Family.BINARY, Family.PRIME_GENUS2)
    ]
    wider = [
        c for c in widest if all((c.family, c.field_bits) != (e.family, e.field_bits) for e in exchanged)
    ]
    return (
        *(_exchange(curve, rng) for curve in exchanged),
        *(_multiple(curve, rng, complete=False) for curve in wider),
        *(_multiple(named(name), rng, complete=True) for name in ("secp160r1", "g2-p81", "g2-b83")),
        _refusal(named("P-256")),
    )


def _request(curve: Curve, private: int | bytes, peer: bytes) -> bytes:
    return b"\0" + wire.pack_curve(curve, for_keys=True) + wire.pack_private(curve, private) + peer


def _exchange(curve: Curve, rng: random.Random) -> KnownAnswer:
    peer = reference.scalar_mult(curve, rng.getrandbits(_SHORT_BITS), curve.generator)
    k = rng.randrange(1, wire.order_of(curve))
    private: int | bytes = k
    if curve.family is Family.MONTGOMERY:
        k = k & ~7 | 1 << 254
        private = k.to_bytes(curve.field_bytes, "little")
    body = _request(curve, private, encode_public(curve, peer))
    secret = shared_secret(curve, reference.scalar_mult(curve, k, peer))
    return KnownAnswer(f"{curve.name} exchange", Command.EXCHANGE_ONCE, body, Status.OK, secret)


def _multiple(curve: Curve, rng: random.Random, complete: bool) -> KnownAnswer:
    bits = _FALLBACK_BITS if complete else _SHORT_BITS
    k = rng.getrandbits(bits)
    body = wire.pack_scalar_mult(curve, k, bits, curve.generator, method=int(complete))
    result = wire.pack_element(curve, reference.scalar_mult(curve, k, curve.generator))
    name = f"{curve.name} {'fallback' if complete else 'multiple'}"
    return KnownAnswer(name, Command.SCALAR_MULT, body, Status.OK, result)


def _refusal(curve: Curve) -> KnownAnswer:
    assert isinstance(curve.generator, Point)
    off_curve = encode_public(curve, replace(curve.generator, y=curve.generator.y ^ 1))
    body = _request(curve, 1, off_curve)
    return KnownAnswer(f"{curve.name} bad peer", Command.EXCHANGE_ONCE, body, Status.NOT_ON_CURVE, b"")
