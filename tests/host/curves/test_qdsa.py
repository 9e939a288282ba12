"""qDSA's encodings and its verification on the host, against the outputs of the reference code."""

import random

import pytest

from litecurve import Divisor, InvalidKeyError, load_curve
from litecurve.curves import qdsa, reference
from litecurve.curves.arithmetic import kummer
from litecurve.curves.curveentry import entry_of
from tests import vectors

CURVE = load_curve("qDSA")
SPECIAL = {case["case"]: case for case in vectors.qdsa_special()}


def test_it_has_the_group_of_gaudry_and_schosts_curve():
    plain = load_curve("g2-gs127")
    assert plain != CURVE
    for name in ("modulus", "coefficients", "generator", "n", "cofactor", "security_bits"):
        assert getattr(CURVE, name) == getattr(plain, name)
    assert [load_curve(entry_of(curve)) for curve in (CURVE, plain)] == [CURVE, plain]


def test_public_keys_and_secrets_have_the_references_bytes():
    for case in vectors.qdsa("exchange")[:3]:
        k = CURVE.family.scalar_of(case["seed"])
        assert CURVE.encode(CURVE.multiply(k, CURVE.generator)) == case["public"]
        assert CURVE.encode(CURVE.multiply(k, CURVE.decode(case["peer"]))) == case["shared"]


def test_the_references_signatures_are_valid_and_changed_ones_are_not():
    case = vectors.qdsa("sign")[1]
    public, signature, message = case["public"], case["signature"], case["message"]
    unreduced = (int.from_bytes(signature[32:], "little") + CURVE.n).to_bytes(32, "little")
    assert qdsa.is_valid(CURVE, public, signature, message)
    assert not qdsa.is_valid(CURVE, public, signature, message + b".")
    assert not qdsa.is_valid(CURVE, public, signature[:32] + unreduced, message)


def test_the_device_adds_what_the_reference_subtracts():
    """The reference makes its hash even, and takes the key times that from the nonce."""
    for message in (b"a", b"b", b"c", b"d", b"e"):
        assert -CURVE.family.challenge(CURVE, bytes(32), bytes(32), message) % CURVE.n % 2 == 0


@pytest.mark.parametrize("name", [name for name in SPECIAL if "twist" not in name and name != "identity"])
def test_each_special_case_is_read_and_written_as_the_reference_does(name):
    case = SPECIAL[name]
    divisor, data = vectors.divisor(case), bytes.fromhex(case["bytes"])
    both = {divisor, CURVE.negate(divisor)}
    assert {CURVE.encode(each) for each in both} == {data}
    assert CURVE.decode(data) in both
    assert CURVE.decode(bytes.fromhex(case.get("other_spelling", case["bytes"]))) in both


@pytest.mark.parametrize("name", [name for name in SPECIAL if "twist" in name])
def test_a_point_of_the_twist_is_refused(name):
    with pytest.raises(InvalidKeyError, match="twist"):
        CURVE.decode(bytes.fromhex(SPECIAL[name]["bytes"]))


def test_the_identity_is_refused_in_each_spelling():
    for spelling in ("bytes", "other_spelling"):
        with pytest.raises(InvalidKeyError, match="identity"):
            CURVE.decode(bytes.fromhex(SPECIAL["identity"][spelling]))
    with pytest.raises(InvalidKeyError, match="identity"):
        CURVE.encode(reference.identity(CURVE))


def test_bytes_that_the_reference_never_writes_are_refused():
    with_l3_zero = kummer.unpack(bytes.fromhex(SPECIAL["l3 = 0"]["bytes"]))
    unscaled = (2 * with_l3_zero[0] % kummer.P | 2 << 128).to_bytes(32, "little")
    one_root = bytes.fromhex(SPECIAL["k2 = 0"]["bytes"])
    for data in (unscaled, one_root[:31] + bytes([one_root[31] ^ 0x80])):
        with pytest.raises(InvalidKeyError, match="no point"):
            CURVE.decode(data)
    with pytest.raises(InvalidKeyError, match="32 bytes, not 31"):
        CURVE.decode(bytes(31))


def test_a_divisor_off_the_curve_gets_no_bytes():
    with pytest.raises(InvalidKeyError, match="not on the curve"):
        CURVE.family.encode(CURVE, Divisor(CURVE.generator.u, (1, 1)), compressed=False)


def test_random_bytes_are_refused_or_come_back():
    rng, taken = random.Random(127), 0
    for _ in range(200):
        data = (rng.getrandbits(256) | 1 << 127).to_bytes(32, "little")
        try:
            divisor = CURVE.decode(data)
        except InvalidKeyError:
            continue
        taken += 1
        assert CURVE.encode(divisor) == data
    assert 30 < taken < 70  # half are on the surface, and half of those on the twist
