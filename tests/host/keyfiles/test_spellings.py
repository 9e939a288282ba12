"""Bare keys as firmware, scripts and other tools spell them out."""

import base64
import dataclasses
import json
import random
import re

import pytest
from asn1crypto import core

from litecurve import keyfiles
from litecurve.curves.curvefile import load_curve
from litecurve.curves.encoding import encode_public
from litecurve.curves.registry import named
from litecurve.errors import InvalidKeyError
from litecurve.keyfiles import format_public, parse_public
from tests import vectors
from tests.host.keyfiles.support import ED25519, G2, P256, X25519, base64url, parse_private, refusal

pytestmark = pytest.mark.filterwarnings("error")

SCALAR = bytes([0x5A, 0x07, 0x0C, 0x00]) + bytes(range(0xA0, 0xBC))
SPELLINGS = {
    "spaces": lambda data: " ".join(f"{byte:X}" for byte in data),
    "colons": lambda data: ":".join(f"{byte:x}" for byte in data),
    "0x": lambda data: ",\r\n".join(map(hex, data)),
    "dotnet": lambda data: data.hex("-").upper(),
    "escapes": lambda data: "".join(f"\\x{byte:02x}" for byte in data),
    "c": lambda data: (
        "/* {1, 2, 3, 4} ü */ uint8_t k2[66] = { // 0x55,\n" + "".join(f"{b:#x}U, " for b in data) + "};"
    ),
    "decimal-list": lambda data: str(list(data)),
    "base64": lambda data: base64.encodebytes(data).decode(),
    "base64url": base64url,
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_bytes_that_are_spelled_out_are_read(spell):
    rng = random.Random(1)
    for data in (SCALAR, *(rng.randbytes(32) for _ in range(100))):
        assert parse_private(spell(data), P256) == (P256, int.from_bytes(data))
        assert parse_private(spell(data), X25519) == parse_public(spell(data), X25519) == (X25519, data)
    for curve in (P256, G2):
        public = encode_public(curve, curve.generator)
        for data in (public, public[1:]):
            assert parse_public(spell(data).encode("utf-16"), curve) == (curve, public)
    assert keyfiles.signature_bytes(spell(SCALAR * 2).encode()) == SCALAR * 2


@pytest.mark.parametrize("curve", [P256, G2, named("P-521"), named("secp160r1")], ids=str)
def test_a_number_that_is_unpadded_or_cut_is_right_or_refused(curve):
    rng, size, refused = random.Random(2), curve.family.private_bytes(curve), 0
    for _ in range(300):
        k = rng.randrange(1, curve.n)
        whole = k.to_bytes(size).hex()
        assert parse_private(whole, curve) == parse_private(f"0x{whole}", curve) == (curve, k)
        for text in (
            f"{k:x}",
            hex(k),
            str(k),
            whole[:-1],
            whole[:-4],
            "".join(f"{b:X}" for b in k.to_bytes(size)),
        ):
            try:
                assert parse_private(text, curve) == (curve, k)
            except InvalidKeyError as error:
                assert text[-8:] not in str(error)
                refused += 1
    assert refused > 900


WORDS = [int.from_bytes(SCALAR[i : i + 4]) >> 8 * (i == 4) for i in range(0, 32, 4)]
TOY = load_curve(vectors.genus2_path("g2-p5"))


@pytest.mark.parametrize(
    ("content", "curve", "readings"),
    [
        (SCALAR.hex()[:-2], P256, "leading zeros, or cut"),
        ("0x5", P256, "leading zeros, or cut"),
        (" ".join(f"{word:08x}" for word in WORDS), P256, "big-endian .*, or .* little-endian"),
        ("\n".join(f"{word:08x}" for word in WORDS), X25519, "big-endian .*, or .* little-endian"),
        (
            "uint32_t key[8] = {" + ", ".join(map(hex, WORDS)) + "};",
            P256,
            "big-endian .*, or .* little-endian",
        ),
        ("0x" + SCALAR.hex(), X25519, "highest byte first, or bytes, lowest first"),
        ("0x" + SCALAR.hex("\n", 16), ED25519, "highest byte first, or bytes, lowest first"),
        ("123", TOY, "hex, or decimal"),
        (bytes(1) + SCALAR[1:] + b"\n", P256, "part of the key, or a line end"),
        (json.dumps({"kty": "EC", "crv": "P-256", "d": "AQI"}), P256, "leading zeros, or cut"),
    ],
    ids=range(10),
)
def test_a_key_with_two_readings_is_refused_with_both_and_a_cure(content, curve, readings):
    assert re.search(f"may be .*{readings}.*; .*(pad|write)", refusal(parse_private, content, curve))


@pytest.mark.parametrize(
    ("content", "curve", "key"),
    [
        ("12" * 32, P256, int("12" * 32, 16)),
        ("12" * 32, X25519, b"\x12" * 32),
        ("1" + "ab" * 20, named("K-163"), int("1" + "ab" * 20, 16)),
        ("0x5", TOY, 5),
        ("0x123", TOY, 0x123),
        ("0123", TOY, 0x123),
        ("12a", TOY, 0x12A),
        (SCALAR[1:] + b"\n", P256, int.from_bytes(SCALAR[1:] + b"\n")),
        ("0x" + SCALAR.hex() + bytes(range(32)).hex(), ED25519, SCALAR),  # the device compares the halves
    ],
    ids=range(9),
)
def test_a_key_with_one_reading(content, curve, key):
    assert parse_private(content, curve) == (curve, key)


def test_a_public_key_that_no_equation_checks_has_two_readings_too():
    compressed = encode_public(named("K-163"), named("K-163").generator, compressed=True)
    assert "little-endian" in refusal(parse_public, compressed.hex(" ", 2), named("K-163"))
    assert "little-endian" in refusal(parse_public, SCALAR.hex(" ", 4), X25519)
    assert "lowest first" in refusal(parse_public, "0x" + SCALAR.hex(), X25519)
    assert parse_public("0x" + format_public(X25519, SCALAR, "der").hex()) == (X25519, SCALAR)


@pytest.mark.parametrize("name", ["wg.pub", "A.PUB.txt", "publickey"])
def test_a_bare_key_under_a_public_name_is_no_private_key(name):
    for content in (SCALAR, SCALAR.hex(), base64.b64encode(SCALAR)):
        assert "by its name this is a public key" in refusal(
            parse_private, content, X25519, None, False, name
        )
        assert parse_private(content, X25519, name="public-api.key") == (X25519, SCALAR)


def test_words_of_a_point_are_read_as_the_curve_proves_their_order():
    public = encode_public(P256, P256.generator)
    assert parse_public(public[1:].hex(" ", 4), P256) == (P256, public)
    swapped = " ".join(reversed(public[1:].hex(" ", 4).split()))
    assert "not on the curve" in refusal(parse_public, swapped, P256)


@pytest.mark.parametrize("curve", [P256, X25519, named("P-521"), named("K-163")], ids=str)
def test_a_point_as_pkcs11_wraps_it(curve):
    public = encode_public(curve, curve.generator)
    for compressed in (False, True):
        wrapped = core.OctetString(encode_public(curve, curve.generator, compressed)).dump()
        assert parse_public(wrapped, curve) == parse_public(wrapped.hex(), curve) == (curve, public)


def test_raw_keys_are_never_taken_for_text():
    rng = random.Random(3)
    for start in (b"", b"{", b"ab#", b"12//", b"\xff\xfe", b"\0", b"a\0", b"[1]", b"\x04\x1e", b"0\x1e"):
        for _ in range(100):
            data = start + rng.randbytes(32 - len(start))
            assert parse_private(data, X25519) == parse_public(data, X25519) == (X25519, data)


def test_text_that_is_no_key():
    array = str(list(SCALAR))
    for text, cause in (
        (array + array, "2 arrays"),
        ("{01, 02, 03, 04}", "hex with 0x"),
        ("these are just some words that happen to be so long", "no key found"),
        ("é" * 16, "no key found"),  # 32 bytes
        ("/*" * 10**5 + "{1," * 10**5, "no key found"),
    ):
        assert cause in refusal(parse_public, text, X25519)


@pytest.mark.parametrize("name", ["", "  ", "曲線"])
def test_the_text_form_of_a_curve_without_a_usable_name(name):
    curve = dataclasses.replace(load_curve(vectors.genus2_path("g2-p13")), name=name)
    public = encode_public(curve, curve.generator)
    text = format_public(curve, public, "pem")
    for data in (text, text.replace(b"unnamed", b"")):  # the first release left it blank
        assert parse_public(data, curve) == (curve, public)
