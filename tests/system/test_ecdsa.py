"""ECDSA on the real firmware, against textbook arithmetic. The host's tests have OpenSSL's and NIST's word."""

import itertools
import random
from collections import Counter

import pytest
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature, encode_dss_signature

import litecurve
from litecurve import InvalidKeyError, InvalidSignatureError, Point, UnsupportedError
from litecurve.curves import ecdsa, families, reference
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import encode_public
from tests.small_curves import curve_with_cofactor
from tests.tiers import on

P256 = litecurve.load_curve("P-256")
LONG_ORDER = Curve(
    "long order",
    families.PRIME,
    2**256 - 41559,
    (0, 20**2 - 1),
    Point(1, 20),
    2**256 + 646691151184008457719034918881520849731,
    1,
)


def times(curve, k, point=None):
    return reference.scalar_mult(curve, k % curve.n, point or curve.generator)


def accepts(device, curve, public, r, s, digest):
    try:
        device.verify(curve, encode_public(curve, public), encode_dss_signature(r, s), digest, prehashed=True)
    except InvalidSignatureError:
        return False
    return True


def check_signature(device, curve, private, digest):
    key = device.import_key(curve, private, slot=0, overwrite=True)
    r, s = decode_dss_signature(key.sign(digest, prehashed=True))
    assert ecdsa.is_valid(curve, times(curve, private), r, s, digest)
    assert s <= curve.n // 2
    return r, s


def test_secp256k1_gets_a_low_s_and_either_s_is_verified(device):
    curve = litecurve.load_curve("secp256k1")
    for digest in range(8):
        r, s = check_signature(device, curve, 77, bytes([digest]))
    assert accepts(device, curve, times(curve, 77), r, curve.n - s, bytes([digest]))


@pytest.mark.parametrize(
    ("profile", "name", "sizes"),
    [
        on("standard", "secp160r1", (20, 21, 64)),
        on("standard", "secp160r1", (1, 19, 22, 32), long=True),
        on("standard", "P-256", (1, 31, 32, 33), long=True),
        on("small-prime", "secp160r1", (21,)),
        on("small-prime", "P-256", (32,)),
        on("medium,families=prime+x25519", "P-256", (32,), full=True),
        on("fast", "brainpoolP256r1", (48,)),
        on("wide", "P-521", (64,)),
        on("wide", "P-384", (20, 48, 49), full=True),
        on("wide", "brainpoolP512r1", (63, 64), full=True),
        on("wide", "secp160r1", (21,), full=True),
    ],
)
def test_a_digest_is_cut_to_the_length_of_n(connect, profile, name, sizes):
    device, curve, rng = connect(profile), litecurve.load_curve(name), random.Random(name)
    for size in sizes:
        private, digest = rng.randrange(1, curve.n), b"\xff" + rng.randbytes(size - 1)
        r, s = check_signature(device, curve, private, digest)
        assert accepts(device, curve, times(curve, private), r, s, digest)
        assert not accepts(device, curve, times(curve, private), r, s, b"\x7f" + digest[1:])
    device.erase_all()


@pytest.mark.parametrize(
    ("profile", "bits", "cofactor"),
    [
        on("standard", 4, 1),
        on("standard", 6, 4, long=True),
        on("standard", 9, 12, long=True),
        on("small-prime", 5, 2),
    ],
)
def test_every_verdict_on_a_toy_curve_is_the_textbooks(connect, profile, bits, cofactor, full):
    """Here r or s is often zero, x is often above n, and the two multiples often meet."""
    device, rng = connect(profile), random.Random(bits)
    curves = (curve_with_cofactor(families.PRIME, bits, cofactor, rng) for _ in range(50))
    curve = next(curve for curve in curves if curve.n > 7)
    verdicts = Counter()
    for _ in range(40 if full else 4):
        private, digest = rng.randrange(1, curve.n), rng.randbytes(1)
        r, s = check_signature(device, curve, private, digest)
        for claim in ((r, s), (r, rng.randrange(1, curve.n)), (rng.randrange(1, curve.n), s)):
            expected = ecdsa.is_valid(curve, times(curve, private), *claim, digest)
            assert accepts(device, curve, times(curve, private), *claim, digest) == expected
            verdicts[expected] += 1
    assert len(verdicts) == 2
    device.erase_all()


def forged_for(curve, point, u1, u2):
    """A public key, r, s and a digest with which verification finds u1 G + u2 Q, and that is the point."""
    public = times(curve, pow(u2, -1, curve.n), reference.add(curve, point, times(curve, -u1)))
    r = point.x % curve.n
    s = r * pow(u2, -1, curve.n) % curve.n
    return public, r, s, (u1 * s % curve.n).to_bytes(32)


def point_above_n():
    group = reference.group_of(P256)
    return next(Point(x, y) for x in itertools.count(P256.n + 1) for y in group.ordinates(x))


@pytest.mark.parametrize(
    ("point", "u1"),
    [
        pytest.param(times(P256, 2 * 0xC0FFEE), 0xC0FFEE, id="equal multiples"),
        pytest.param(times(P256, 77), 0, id="a digest of zero"),
        pytest.param(point_above_n(), 5, id="x above n"),
    ],
)
def test_a_rare_valid_signature_is_accepted(device, point, u1):
    claim = forged_for(P256, point, u1, u2=P256.n // 5)
    assert ecdsa.is_valid(P256, *claim)
    assert accepts(device, P256, *claim)


def test_opposite_multiples_are_refused(device):
    private, r, s = 1234, P256.generator.x % P256.n, 99
    assert not accepts(device, P256, times(P256, private), r, s, (-r * private % P256.n).to_bytes(32))


def test_r_and_s_must_lie_from_1_to_below_n(device):
    """The length of secp160r1's n leaves room for r + n, which is the same modulo n."""
    curve, digest = litecurve.load_curve("secp160r1"), bytes(20)
    r, s = check_signature(device, curve, 5, digest)
    for claim in ((r + curve.n, s), (r, s + curve.n), (0, s), (r, 0), (0, 0), (curve.n, s), (r, curve.n)):
        assert not accepts(device, curve, times(curve, 5), *claim, digest)


def test_a_bad_public_key_is_named(device):
    toy = curve_with_cofactor(families.PRIME, 8, 4, random.Random(1))
    points = (reference.random_element(toy, random.Random(seed)) for seed in range(99))
    outside = next(point for point in points if reference.scalar_mult(toy, toy.n, point) is not None)
    x, y = P256.generator.x, P256.generator.y
    for curve, public, cause in (
        (P256, Point(x, y + 1), "not on the curve"),
        (P256, Point(P256.modulus, y), "out of range"),
        (toy, outside, "not in the subgroup"),
    ):
        with pytest.raises(InvalidKeyError, match=cause):
            accepts(device, curve, public, 1, 1, b"digest")


@pytest.mark.long
def test_a_nonce_is_any_number_below_n_alike(device):
    curve = next(
        curve
        for seed in range(99)
        if (curve := curve_with_cofactor(families.PRIME, 4, 1, random.Random(seed))).n == 11
    )
    # A low s hides the nonce's sign. With a digest of zero, s is never zero.
    usable = [k for k in range(1, 6) if times(curve, k).x % 11]
    signatures = (check_signature(device, curve, 3, b"\0") for _ in range(30 * len(usable)))
    counts = Counter(min(k := r * 3 * pow(s, -1, 11) % 11, 11 - k) for r, s in signatures)
    assert sorted(counts) == usable
    assert sum((count - 30) ** 2 / 30 for count in counts.values()) < 36  # chi squared; by chance 1 in 10^7


@pytest.mark.long
def test_a_group_with_no_signature_says_so(device):
    """Both of its points have an x of zero."""
    curve = Curve("three", families.PRIME, 7, (0, 4), Point(0, 2), 3, 1)
    with pytest.raises(litecurve.InvalidCurveError, match="larger n"):
        device.generate_key(curve).sign(b"message")


def test_an_order_longer_than_the_core_names_a_wider_profile(device):
    key = device.generate_key(LONG_ORDER)
    assert key.exchange(key.public_bytes())
    with pytest.raises(UnsupportedError, match="wide"):
        key.sign(b"message")


@pytest.mark.long
def test_the_wider_profile_signs_with_that_order(wide_device):
    private, digest = LONG_ORDER.n - 2, b"\xff" * 33
    r, s = check_signature(wide_device, LONG_ORDER, private, digest)
    assert accepts(wide_device, LONG_ORDER, times(LONG_ORDER, private), r, s, digest)
