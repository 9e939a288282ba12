"""Seeded comparisons of the whole device with OpenSSL and with textbook arithmetic."""

import random
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

import litecurve
from litecurve import InvalidKeyError, Point, keyfiles
from litecurve.curves import families, reference
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve.curves.registry import NAMED_CURVES, OIDS
from tests.small_curves import FAMILIES, curve_with_cofactor, random_curve

P25519 = 2**255 - 19


def is_wide(curve):
    return curve.field_bits > (163 if curve.family.is_binary else 256)


def named(*wanted):
    """The curves of these families. Of those that need `wide`, CI runs two."""
    return [
        pytest.param(
            c,
            id=c.name,
            marks=[pytest.mark.long if c.name in ("P-521", "K-233") else pytest.mark.full] * is_wide(c),
        )
        for c in NAMED_CURVES
        if c.family in wanted
    ]


@pytest.fixture
def fitting(request, curve):
    return request.getfixturevalue("wide_device" if is_wide(curve) else "device")


def openssl_key(curve, private, path):
    """Writes SEC 1 with no public key, so that OpenSSL must compute that itself."""
    size = (curve.n.bit_length() + 7) // 8
    recipe = f"asn1=SEQUENCE:key\n[key]\nv=INT:1\nd=FORMAT:HEX,OCT:{private:0{2 * size}x}\nc=EXP:0,OID:{OIDS[curve]}\n"
    path.with_suffix(".conf").write_text(recipe)
    openssl("asn1parse", "-genconf", path.with_suffix(".conf"), "-out", path, "-noout")
    return keyfiles.parse_public(openssl("ec", "-inform", "DER", "-in", path, "-pubout"))[1]


def openssl(*arguments):
    return subprocess.run(["openssl", *arguments], check=True, capture_output=True).stdout


@pytest.mark.parametrize("curve", named(families.PRIME, families.BINARY))
def test_weierstrass_keys_agree_with_openssl(fitting, curve, full, tmp_path):
    rng = random.Random(curve.name)
    for _ in range(4 if full else 1):
        ours, theirs = (rng.randrange(1, curve.n) for _ in range(2))
        key = fitting.import_key(curve, ours)
        public = key.public_bytes()
        assert public == openssl_key(curve, ours, tmp_path / "ours.der")
        peer = openssl_key(curve, theirs, tmp_path / "theirs.der")
        (tmp_path / "public.pem").write_bytes(keyfiles.format_public(curve, public, "pem"))
        inputs = ("-inkey", tmp_path / "theirs.der", "-keyform", "DER", "-peerkey", tmp_path / "public.pem")
        assert key.exchange(peer) == openssl("pkeyutl", "-derive", *inputs)


@pytest.mark.parametrize(
    "name", ["secp160r1", "P-256", "K-163", pytest.param("secp256k1", marks=pytest.mark.full)]
)
def test_edge_scalars_are_right_and_take_the_usual_time(device, name):
    curve = litecurve.load_curve(name)
    n, cycles = curve.n, set()
    for k in (0, 1, 2, 3, 2**64, n - 2, n - 1, n, n + 1, n + 30, 2 ** n.bit_length() - 1):
        result = device.scalar_mult(curve, k, curve.generator)
        assert result.value == reference.scalar_mult(curve, k, curve.generator)
        cycles.add(result.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize("name", ["P-256", "B-163", "K-163"])
def test_points_with_x_zero(device, name):
    curve = litecurve.load_curve(name)
    point = Point(0, min(reference.group_of(curve).ordinates(0)))
    for k in (1, 2, curve.n - 1, 0xC0FFEE):
        assert device.scalar_mult(curve, k, point).value == reference.scalar_mult(curve, k, point)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_random_curves_match_textbook_arithmetic(device, full, family):
    rng = random.Random(family.code)
    widest = 163 if family.is_binary else 256 // family.genus
    lengths = [2, 2, 3, 3, 4, 5, 8, 14, 15, 16, 17, 32, 33, widest] + [1] * 2 * family.is_binary
    for bits in lengths + [rng.randint(2, widest) for _ in range(40 * full)]:
        curve = random_curve(family, bits, rng)
        for _ in range((12 if full else 4) if bits < 8 else 1):
            element, length = reference.random_element(curve, rng), rng.randint(0, 20)
            k = rng.getrandbits(length)
            result = device.scalar_mult(curve, k, element, bits=length).value
            assert result == reference.scalar_mult(curve, k, element), (
                curve.modulus,
                curve.coefficients,
                k,
                element,
            )


@pytest.mark.parametrize(
    ("family", "bits", "cofactor"),
    [
        (families.PRIME, 8, 2),
        (families.PRIME, 8, 4),
        (families.BINARY, 7, 2),
        (families.BINARY, 8, 2),
        (families.BINARY, 7, 4),
        (families.BINARY, 8, 4),
        (families.BINARY, 7, 6),
        pytest.param(families.PRIME_GENUS2, 4, 3, marks=pytest.mark.long),
        (families.BINARY_GENUS2, 4, 4),
        (families.BINARY_GENUS2, 5, 2),
        (families.BINARY_GENUS2, 5, 6),
    ],
)
def test_exactly_the_subgroup_is_accepted(device, full, family, bits, cofactor):
    rng = random.Random(f"{family.code}{bits}{cofactor}")
    curve = curve_with_cofactor(family, bits, cofactor, rng)
    key, identity, verdicts = device.import_key(curve, 2), reference.identity(curve), set()
    for attempt in range(100 if full else 12):
        peer = reference.scalar_mult(
            curve, 1 if attempt % 4 else cofactor, reference.random_element(curve, rng)
        )
        if peer == identity:
            continue
        inside = reference.scalar_mult(curve, curve.n, peer) == identity
        verdicts.add(inside)
        if inside:
            times = rng.choice([1, cofactor])
            secret = key.exchange(encode_public(curve, peer), cofactor=times > 1)
            assert secret == shared_secret(curve, reference.scalar_mult(curve, 2 * times, peer))
        else:
            with pytest.raises(InvalidKeyError, match="subgroup"):
                key.exchange(encode_public(curve, peer))
    assert verdicts == {True, False}


def test_x25519_agrees_with_openssl_on_any_32_bytes(device, full):
    rng = random.Random(25519)
    odd_ones = [P25519 + 9, 2**255 - 1, 2**255 + 9, 2**256 - 1, 2]  # not reduced, top bit set, on the twist
    for u in odd_ones + [rng.getrandbits(256) for _ in range(40 if full else 2)]:
        private, peer = rng.randbytes(32), u.to_bytes(32, "little")
        expected = X25519PrivateKey.from_private_bytes(private).exchange(
            X25519PublicKey.from_public_bytes(peer)
        )
        assert device.exchange_once("X25519", private, peer) == expected
    public = X25519PrivateKey.from_private_bytes(private).public_key().public_bytes_raw()
    assert device.import_key("X25519", private).public_bytes() == public


@pytest.mark.parametrize("u", [0, 1, P25519 - 1, P25519, P25519 + 1])
def test_x25519_refuses_an_all_zero_secret(device, u):
    with pytest.raises(InvalidKeyError, match="all zero"):
        device.exchange_once("X25519", bytes(range(32)), u.to_bytes(32, "little"))


@pytest.mark.parametrize("k", [0, 1, 7, 2**255 - 1])
def test_x25519_scalar_mult_does_not_clamp(device, k):
    curve = litecurve.load_curve("X25519")
    assert device.scalar_mult(curve, k, 9).value == reference.scalar_mult(curve, k, 9)
