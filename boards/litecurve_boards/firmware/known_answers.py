"""The firmware's self-test: requests, with answers from the host's textbook arithmetic."""

import functools
import hashlib
import random
from dataclasses import dataclass, replace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from litecurve.curves import reference, registry
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Point
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve.curves.families import GENERAL_BINARY_GENUS2
from litecurve.link import wire
from litecurve.link.protocol import ID_BYTES, Command, Status
from litecurve_gateware.microcode.blinding import FRESH_WORDS
from litecurve_gateware.microcode.families.family import Support
from litecurve_gateware.profile import Profile

from . import kummer_surface
from .method_numbers import COMPLETE, method_numbers

# Short scalars keep power-on quick. They still run every instruction of a program.
_SHORT_BITS = 24
_FALLBACK_BITS = 12
_MESSAGE_BYTES = 8
_EXCHANGED = ("P-256", "X25519", "B-163", "g2-b83")
_USUAL = ("P-256", "X25519", "Ed25519", "g2-b127")  # the test leaves their tables in the core, ready for use


@dataclass(frozen=True)
class KnownAnswer:
    name: str
    command: Command
    body: bytes
    status: Status
    reply: bytes


@functools.cache
def known_answers(profile: Profile) -> tuple[KnownAnswer, ...]:
    """A test of every method and comb, and of the widest named curves, which reach all of each unit."""
    rng = random.Random("self-test")
    exchanged = exchanged_curves(profile)
    tests = [_exchange(curve, rng) for curve in exchanged]
    covered = {(curve.family, curve.field_bits) for curve in exchanged}
    for support in profile.families:
        curves = named_curves(support) or [_general_curve()]
        narrowest, widest = curves[0], curves[-1]
        if widest.family.takes_challenge:
            continue
        for name, number in method_numbers(profile, support).items():
            if support.surface_method and name == support.surface_method.name:
                tests.append(_multiple(kummer_surface.CURVE, rng, name, number))
            elif name != support.methods[0].name:
                tests.append(_multiple(narrowest, rng, name, number))
            elif widest.family.derives and (widest.family, widest.field_bits) not in covered:
                tests.append(_multiple(widest, rng, name, number))
        usual = next((curve for curve in curves if curve.name in _USUAL), widest)
        if support.comb and usual.family.derives:  # else a signature begins with the public key
            tests.append(_public_key(usual, rng))
        if support.scheme:
            tests += _signature(usual, profile, rng)
    refusing = [curve for curve in exchanged if curve.family.has_invalid_elements]
    tests += map(_refusal, refusing[:1])
    for curve in (curve for support in profile.families for curve in named_curves(support)):
        if curve.family.takes_challenge:  # last, as a wrong commitment leaves its call open
            tests += _signature_by_challenge(curve, profile, rng)
    return tuple(tests)


def known_blinders(profile: Profile) -> list[int]:
    """What the self-test takes for random words."""
    rng = random.Random("blinders")
    return [rng.getrandbits(32) for _ in range(max(profile.random_words, profile.signing_words))]


def exchanged_curves(profile: Profile) -> list[Curve]:
    """The usual curves that it takes, or else its widest."""
    fitting = [curve for support in profile.families for curve in named_curves(support)]
    return [curve for curve in fitting if curve.name in _EXCHANGED] or fitting[-1:]


def named_curves(support: Support) -> list[Curve]:
    """Those that it takes, narrowest first."""
    fitting = (
        curve
        for curve in registry.NAMED_CURVES
        if curve.family.name == support.family.name
        and curve.field_bits <= support.bits
        and support.polynomial in (None, curve.modulus)
    )
    return sorted(fitting, key=lambda curve: curve.field_bits)


def _general_curve() -> Curve:
    """No named curve is in the general binary form. This one has every term, and an element as its generator."""
    rng, named = random.Random("general"), registry.named("g2-b83")
    coefficients = tuple(rng.getrandbits(named.field_bits) for _ in GENERAL_BINARY_GENUS2.coefficient_names)
    curve = Curve("general binary genus 2", GENERAL_BINARY_GENUS2, named.modulus, coefficients)
    return replace(curve, generator=reference.random_element(curve, rng))


def _request(curve: Curve, private: int | bytes, peer: bytes) -> bytes:
    return b"\0" + wire.pack_curve(curve, for_keys=True) + curve.family.pack_private(curve, private) + peer


def _exchange(curve: Curve, rng: random.Random) -> KnownAnswer:
    peer = reference.scalar_mult(curve, rng.getrandbits(_SHORT_BITS), curve.generator)
    private, k = curve.family.random_key(curve, rng)
    body = _request(curve, private, encode_public(curve, peer))
    secret = shared_secret(curve, reference.scalar_mult(curve, k, peer))
    return KnownAnswer(f"{curve.name} exchange", Command.EXCHANGE_ONCE, body, Status.OK, secret)


def _public_key(curve: Curve, rng: random.Random) -> KnownAnswer:
    private, k = curve.family.random_key(curve, rng)
    body = wire.pack_curve(curve, for_keys=True) + curve.family.pack_private(curve, private)
    public = encode_public(curve, reference.scalar_mult(curve, k, curve.generator))
    return KnownAnswer(f"{curve.name} public key", Command.PUBLIC_ONCE, body, Status.OK, public)


def _signature(curve: Curve, profile: Profile, rng: random.Random) -> list[KnownAnswer]:
    (private, k), message = curve.family.random_key(curve, rng), rng.randbytes(_MESSAGE_BYTES)
    if isinstance(private, bytes):
        signature = Ed25519PrivateKey.from_private_bytes(private).sign(message)
    else:
        signature = _ecdsa(curve, private, message, known_blinders(profile)[:FRESH_WORDS])
    description, whole = wire.pack_curve(curve, for_keys=True), len(message).to_bytes(4) + message
    public = encode_public(curve, reference.scalar_mult(curve, k, curve.generator))
    signing = description + curve.family.pack_private(curve, private) + whole
    verifying = description + public + signature + whole
    return [
        KnownAnswer(f"{curve.name} sign", Command.SIGN_ONCE, signing, Status.OK, signature),
        KnownAnswer(f"{curve.name} verify", Command.VERIFY, verifying, Status.OK, b""),
    ]


def _signature_by_challenge(curve: Curve, profile: Profile, rng: random.Random) -> list[KnownAnswer]:
    """Its methods are another family's. One string is the key, the digest and the challenge, which saves ROM."""
    n, string = curve.key_order(), rng.randrange(1, curve.key_order()).to_bytes(32)
    key, challenge = int.from_bytes(string, "little"), int.from_bytes(string)
    nonce = _nonce(key, challenge >> 32 << 32, known_blinders(profile)[:FRESH_WORDS]) % n  # the count is 0
    public, commitment = (
        wire.pack_element(curve, reference.scalar_mult(curve, k, curve.generator)) for k in (key, nonce)
    )
    signature = commitment + ((nonce + challenge * key) % n).to_bytes(32)
    description, whole = wire.pack_curve(curve, for_keys=True), len(string).to_bytes(4) + string
    verifying, answering = description + public + signature + whole, commitment[1:][:ID_BYTES] + string
    return [
        KnownAnswer(f"{curve.name} verify", Command.VERIFY, verifying, Status.OK, b""),
        KnownAnswer(
            f"{curve.name} commit", Command.SIGN_ONCE, description + string + whole, Status.OK, commitment
        ),
        KnownAnswer(f"{curve.name} sign", Command.MORE, answering, Status.OK, signature),
    ]


def _nonce(key: int, digest: int, fresh: list[int]) -> int:
    """That of the driver's nonce.c before it is reduced, for a key of 256 bits."""
    words = b"".join(word.to_bytes(4, "little") for word in fresh)
    hashed = bytes(2) + words + key.to_bytes(32, "little") + digest.to_bytes(32, "little")
    return int.from_bytes(hashlib.sha512(hashed).digest(), "little") ^ int.from_bytes(words, "little")


def _ecdsa(curve: Curve, private: int, digest: bytes, fresh: list[int]) -> bytes:
    """On a curve of 256 bits, and for a digest no longer than that."""
    n, z = curve.key_order(), int.from_bytes(digest)
    nonce = _nonce(private, z, fresh)
    point = reference.scalar_mult(curve, nonce % n, curve.generator)
    assert isinstance(point, Point)
    r = point.x % n
    s = (z + r * private) * pow(nonce, -1, n) % n
    return r.to_bytes(32) + min(s, n - s).to_bytes(32)


def _multiple(curve: Curve, rng: random.Random, method: str, number: int) -> KnownAnswer:
    bits = _FALLBACK_BITS if number == COMPLETE else _SHORT_BITS
    k = rng.getrandbits(bits)
    body = wire.pack_scalar_mult(curve, k, bits, curve.generator, number)
    result = wire.pack_element(curve, reference.scalar_mult(curve, k, curve.generator))
    return KnownAnswer(f"{curve.name} {method}", Command.SCALAR_MULT, body, Status.OK, result)


def _refusal(curve: Curve) -> KnownAnswer:
    public = encode_public(curve, curve.generator)
    body = _request(curve, 1, public[:-1] + bytes([public[-1] ^ 1]))
    return KnownAnswer(f"{curve.name} bad peer", Command.EXCHANGE_ONCE, body, Status.NOT_ON_CURVE, b"")
