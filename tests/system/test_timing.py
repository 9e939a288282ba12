"""What the time of a request tells of a key, in the real firmware."""

import random

import pytest

import litecurve
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve_boards.sim.seeded_soc import seeded_soc
from tests import vectors
from tests.tiers import on

TRIES = 12


@pytest.mark.parametrize("name", ["P-256", "X25519", "B-163", "g2-b83", "g2-p81"])
def test_time_does_not_depend_on_the_key_the_peer_or_earlier_requests(device, name):
    curve, rng = litecurve.load_curve(name), random.Random(name)
    top = 1 << curve.n.bit_length() - 2
    keys = (0, 2**256 - 1, 5) if name == "X25519" else (1, top, top - 1, curve.n - 1)
    keys = [k.to_bytes(32, "little") for k in keys] if name == "X25519" else keys
    device.generate_key(curve, slot=0)  # which prepares the curve
    imports, exchanges = set(), set()
    for k in keys:
        device.import_key(curve, k, slot=0, overwrite=True)
        imports.add(device.last_timing)
    for k, earlier in zip(keys, ("K-163", "g2-b83", "secp160r1", "K-163"), strict=False):
        key = device.import_key(curve, k, slot=0, overwrite=True)
        device.scalar_mult(earlier, 1, litecurve.load_curve(earlier).generator, bits=1)
        key.exchange(encode_public(curve, reference.scalar_mult(curve, rng.getrandbits(32), curve.generator)))
        exchanges.add(device.last_timing)
    assert len(imports) == len(exchanges) == 1


@pytest.mark.parametrize(
    ("profile", "name"), [on("standard", "P-256"), on("standard", "Ed25519"), on("small-prime", "secp160r1")]
)
def test_a_signatures_time_does_not_depend_on_the_key_the_nonce_or_the_message(connect, profile, name):
    device, curve = connect(profile), litecurve.load_curve(name)
    device.generate_key(curve, slot=0, overwrite=True).public_bytes()  # for the curve's table
    keys = (
        (bytes(32), b"\xff" * 32, bytes(range(32))) if name == "Ed25519" else (1, curve.n // 3, curve.n - 1)
    )
    imports, signatures = set(), set()
    for private, byte in zip(keys, (0, 0xFF, 0x5A), strict=True):
        key = device.import_key(curve, private, slot=0, overwrite=True)
        imports.add(device.last_timing)
        key.sign(bytes([byte] * 32), prehashed=name != "Ed25519")
        signatures.add(device.last_timing)
    device.erase_all()
    assert len(imports) == len(signatures) == 1


def special_under(curve, prefix, rng):
    """A peer's element whose multiple by `prefix` is a single point, which the fast formulas cannot hold."""
    while True:
        x = rng.randrange(1 << curve.field_bits - 1)
        for y in reference.group_of(curve).ordinates(x):
            point = litecurve.Divisor((curve.field.sub(0, x), 1), (y,))
            if reference.scalar_mult(curve, curve.n, point) == reference.identity(curve):
                return reference.scalar_mult(curve, pow(prefix, -1, curve.n), point)


def slow_exchanges(profile, curve_name):
    """Of TRIES each, for a peer who guesses the key's top bits rightly and wrongly."""
    curve, rng = litecurve.load_curve(vectors.genus2_path(curve_name)), random.Random(0)
    shift = (curve.family.scalar_bits(curve) - 1) // 4 * 4 - 8  # whole windows lie below the prefix
    k = rng.randrange(curve.n // 4, curve.n // 2) | 1 << shift
    cycles = []
    with seeded_soc(profile, seed=0) as soc:
        key = soc.device.import_key(curve, k)
        for guess in (k >> shift, k >> shift ^ 0b100):
            peer = special_under(curve, guess, rng)
            for _ in range(TRIES):
                assert key.exchange(encode_public(curve, peer)) == shared_secret(
                    curve, reference.scalar_mult(curve, k, peer)
                )
                cycles.append(soc.device.last_timing.total_cycles)
    slow = [count > 1.5 * min(cycles) for count in cycles]
    return sum(slow[:TRIES]), sum(slow[TRIES:])


@pytest.mark.long
def test_without_blinding_a_peer_can_test_a_guess():
    """A step on a Kummer surface has no special case, so this takes a profile with windows."""
    assert slow_exchanges("hecc-binary,countermeasures=off", "g2-b13") == (TRIES, 0)


@pytest.mark.parametrize(
    ("profile", "curve"),
    [
        on("hecc-binary", "g2-b13"),
        *(
            pytest.param(*case, marks=pytest.mark.full)
            for case in (
                ("standard", "g2-p13"),
                ("small", "g2-b13"),
                ("hecc-lowpower", "g2-p13"),
                ("fast", "g2-p13"),
            )
        ),
    ],
)
def test_with_blinding_the_right_guess_is_no_slower(profile, curve):
    """On so small a curve a few exchanges meet a special case by chance."""
    assert max(slow_exchanges(profile, curve)) <= TRIES // 4
