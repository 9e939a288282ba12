"""Key files against the openssl command, as people save them, and damaged."""

import dataclasses
import functools
import json
import random
import re
import textwrap

import pytest
from asn1crypto import core, keys

from litecurve.curves import families, reference, registry
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Point
from litecurve.curves.encoding import encode_public
from litecurve.curves.registry import named
from litecurve.errors import InvalidCurveError, InvalidKeyError, UnsupportedError
from litecurve.keyfiles import format_public, parse_public
from litecurve.keyfiles.der import members
from tests import vectors
from tests.host.keyfiles.support import (
    G2,
    P256,
    PASSWORD,
    X25519,
    base64url,
    der_of,
    key_pair,
    openssl,
    parse_private,
    pkcs8,
    printed,
    refusal,
    spki,
)

WEIERSTRASS = [curve for curve in registry.OIDS if curve.family.key_type == "EC"]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("curve", registry.OIDS, ids=str)
def test_standard_forms_agree_with_openssl(curve):
    private, public = key_pair(curve)
    encrypted = openssl("pkcs8", "-topk8", *PASSWORD, given=pkcs8(curve))
    for data in (pkcs8(curve), der_of(pkcs8(curve)), encrypted, der_of(encrypted)):
        assert parse_private(data, password=lambda: b"sesame") == (curve, private)
    for form, data in (("pem", spki(curve)), ("der", der_of(spki(curve)))):
        assert parse_public(data) == parse_public(data, curve) == (curve, public)
        assert format_public(curve, public, form) == data
    assert parse_private(printed(curve)[0], curve) == (curve, private)
    assert parse_public(printed(curve)[1], curve) == (curve, public)
    assert parse_public(format_public(curve, public, "jwk")) == (curve, public)


@pytest.mark.parametrize("curve", WEIERSTRASS, ids=str)
def test_weierstrass_forms_agree_with_openssl(curve):
    private, public = key_pair(curve)
    for options in ((), ("-param_enc", "explicit"), ("-param_enc", "explicit", "-conv_form", "compressed")):
        sec1 = openssl("ec", *options, given=pkcs8(curve))
        assert parse_private(sec1) == parse_private(der_of(sec1)) == (curve, private)
    compressed = openssl("ec", "-pubout", "-conv_form", "compressed", given=pkcs8(curve))
    hybrid = openssl("ec", "-pubout", "-conv_form", "hybrid", "-param_enc", "explicit", given=pkcs8(curve))
    assert format_public(curve, public, "pem", compressed=True) == compressed
    short = format_public(curve, public, "raw", compressed=True)
    for data in (
        compressed,
        hybrid,
        public,
        public[1:],
        short,
        short.hex().encode(),
        public[1:].hex().encode(),
    ):
        assert parse_public(data, curve) == (curve, public)


def test_leading_parameters_block():
    data = openssl("ecparam", "-name", "sect163k1", "-genkey")
    assert data.startswith(b"-----BEGIN EC PARAMETERS")
    assert parse_private(data) == parse_private(openssl("pkey", given=data))


def test_certificate_as_peer(tmp_path):
    curve = named("secp160r1")
    (tmp_path / "key").write_bytes(pkcs8(curve))
    certificate = openssl("req", "-x509", "-subj", "/CN=peer", "-key", str(tmp_path / "key"), "-text")
    for data in (certificate, der_of(certificate), certificate * 2):
        assert parse_public(data) == (curve, key_pair(curve)[1])
        assert "where a private key belongs" in refusal(parse_private, data)


@pytest.mark.parametrize(
    "command",
    [
        "pkcs8 -topk8 -v2 aes-128-cbc -v2prf hmacWithSHA1",
        "pkcs8 -topk8 -v2 aes-192-cbc -v2prf hmacWithSHA512",
        "pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA224",
        "pkcs8 -topk8 -v2 camellia-256-cbc -v2prf hmacWithSHA384",
        "pkcs8 -topk8 -scrypt",
        "ec -aes256",
        "ec -des3",
    ],
)
def test_encrypted_keys(command):
    curve = named("B-163")
    data = openssl(*command.split(), *PASSWORD, given=pkcs8(curve))
    assert parse_private(data, None, lambda: b"sesame") == (curve, key_pair(curve)[0])
    assert "wrong password" in refusal(parse_private, data, None, lambda: b"barley")
    assert "is encrypted" in refusal(parse_private, data)
    assert "where a public key belongs" in refusal(parse_public, data)


@pytest.mark.parametrize(
    ("options", "cost"),
    [
        ((), 1),
        (("-scrypt",), 1),
        (("-v1", "PBE-SHA1-3DES"), None),
        (("-v2", "aria-128-cbc"), None),
    ],
)
def test_unusable_encryption_is_refused_before_the_prompt(options, cost):
    data = der_of(openssl("pkcs8", "-topk8", *options, *PASSWORD, given=pkcs8(P256)))
    if cost:
        info = keys.EncryptedPrivateKeyInfo.load(data)
        kdf = info["encryption_algorithm"]["parameters"]["key_derivation_func"]
        parts = members(kdf["parameters"].dump())
        parts[cost] = core.Integer(2**40).dump()
        kdf["parameters"] = type(kdf["parameters"]).load(core.Sequence(contents=b"".join(parts)).dump())
        data = info.dump(force=True)
    assert "openssl pkcs8 -topk8" in refusal(parse_private, data, None, lambda: pytest.fail("prompted"))


AS_SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "indented": lambda text: textwrap.indent(text, "\t  ").encode(),
    "no-last-newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
def test_text_as_people_save_it(save):
    private, public = key_pair(P256)
    for data in (pkcs8(P256), printed(P256)[0]):
        assert parse_private(save(data.decode()), P256) == (P256, private)
    for form in ("pem", "hex", "jwk"):
        assert parse_public(save(format_public(P256, public, form).decode()), P256) == (P256, public)
    public = encode_public(G2, G2.generator)
    assert parse_public(save(format_public(G2, public, "pem").decode())) == (G2, public)


def test_pem_in_other_text():
    data = spki(P256)
    for variant in (
        "Schlüssel: anbei\n".encode("latin-1") + data + b"-- \nregards",
        data.replace(b"\n", b" "),
        b"PEER='" + data.replace(b"\n", b"\\n") + b"'",
        b"".join(data.splitlines()[1:-1]),
        pkcs8(P256) + data,
        der_of(data).hex().encode(),
    ):
        assert parse_public(variant) == (P256, key_pair(P256)[1])


def test_spellings_of_hex():
    public = key_pair(P256)[1]
    for text in (
        "0X" + public.hex().upper(),
        public.hex(" "),
        ", ".join(f"0x{byte:02x}" for byte in public),
        textwrap.fill(public.hex(), 31),
        f"0x{public[1:33].hex()}\n0x{public[33:].hex()}",
    ):
        assert parse_public(text.encode(), P256) == (P256, public)


def test_bare_scalars():
    k = G2.n // 300
    for data in (k.to_bytes(21), k.to_bytes(22)):
        assert parse_private(data, G2) == (G2, k)
    for data in (f"{k:x}\n", hex(k), "0x5"):
        assert "pad it with zeros to 42 digits" in refusal(parse_private, data, G2)
    assert "cut" in refusal(parse_private, f"{k:x}".encode()[:30], G2)
    assert "cut" in refusal(parse_private, b"ab" * 16, P256)  # as long as a raw key
    assert "--curve" in refusal(parse_private, k.to_bytes(21))
    for k in (0, G2.n):
        assert "1 to n - 1" in refusal(parse_private, k.to_bytes(21), G2)
    with pytest.raises(InvalidCurveError, match="no keys"):
        parse_private(bytes(21) + b"\1", dataclasses.replace(G2, n=None))


def point_from(prefix):
    group, start = reference.group_of(P256), int.from_bytes(prefix.ljust(32, b"\0"))
    return next(Point(x, y) for x in range(start, start + 100) for y in group.ordinates(x))


@pytest.mark.parametrize(
    "prefix", ["303e", "303e0201010439", "3059301306072a8648ce3d0201", "3f", "7b", "fffe"]
)
def test_a_raw_point_that_begins_like_something_else(prefix):
    public = encode_public(P256, point_from(bytes.fromhex(prefix)))
    assert parse_public(public[1:], P256) == parse_public(public, P256) == (P256, public)


def test_a_raw_x25519_key_that_is_a_whole_sequence():
    data = bytes.fromhex("301e 020101 0319") + bytes(25)
    assert parse_public(data, X25519) == parse_private(data, X25519) == (X25519, data)


def test_jwk():
    public = encode_public(P256, point_from(b"\0\0\1"))
    jwk = json.loads(format_public(P256, public, "jwk"))
    assert jwk == {"kty": "EC", "crv": "P-256", "x": base64url(public[1:33]), "y": base64url(public[33:])}
    for document in (jwk | {"x": base64url(public[3:33])}, jwk | {"y": jwk["y"] + "="}, {"keys": [jwk]}):
        assert parse_public(json.dumps(document).encode()) == (P256, public)
    private = json.dumps(jwk | {"d": "AQI"}).encode()
    assert parse_private(private) == (P256, 0x102)
    assert "where a public key belongs" in refusal(parse_public, private)
    okp = {"kty": "OKP", "crv": "X25519", "x": base64url(bytes(32)), "d": base64url(bytes(range(32)))}
    assert parse_private(json.dumps(okp).encode()) == (X25519, bytes(range(32)))
    for change, cause in (
        ({"kty": "RSA"}, "RSA"),
        ({"kty": "OKP", "crv": "Ed448"}, "Ed448"),
        ({"kty": "OKP"}, "cannot hold"),
        ({"crv": "P-192"}, "longer"),
        ({"y": None}, 'lacks .*"y"'),
        ({"x": "!"}, "base64url"),
        ({"keys": [jwk, jwk]}, "2 keys"),
    ):
        assert re.search(cause, refusal(parse_public, json.dumps(jwk | change).encode()))


@pytest.mark.parametrize("curve", [c for c in registry.NAMED_CURVES if c.family.genus == 2], ids=str)
def test_genus2_forms(curve):
    public = encode_public(curve, curve.generator)
    assert parse_public(format_public(curve, public, "pem")) == (curve, public)
    for form in ("raw", "hex", "base64"):
        assert parse_public(format_public(curve, public, form), curve) == (curve, public)
    for form in ("der", "jwk", "ssh"):
        with pytest.raises(UnsupportedError, match="pem, raw, hex"):
            format_public(curve, public, form)


def test_text_form_checks_its_headers():
    data = format_public(G2, encode_public(G2, G2.generator), "pem")
    assert data.startswith(b"-----BEGIN LITECURVE PUBLIC KEY-----\nVersion: 1\nCurve: g2-b83\n\n")
    assert "upgrade" in refusal(parse_public, data.replace(b"Version: 1", b"Version: 2"))
    assert re.search("g2-b83.*g2-gs83", refusal(parse_public, data, named("g2-gs83")))


def test_a_users_curve_is_known_by_its_parameters():
    curve, other = (load_curve(vectors.genus2_path(name)) for name in ("g2-p13", "g2-b13"))
    curve = dataclasses.replace(curve, name="-----END mine-----")
    public = encode_public(curve, curve.generator)
    data = format_public(curve, public, "pem")
    assert parse_public(data, dataclasses.replace(curve, name="renamed")) == (curve, public)
    assert "--curve" in refusal(parse_public, data)
    assert "is expected" in refusal(parse_public, data, dataclasses.replace(other, name=curve.name))


def test_explicit_parameters_must_match_in_full():
    data = der_of(openssl("ec", "-pubout", "-param_enc", "explicit", given=pkcs8(P256)))
    other = dataclasses.replace(P256, name="mine", generator=reference.negate(P256, P256.generator))
    data = data.replace(encode_public(P256, P256.generator), encode_public(other, other.generator))
    assert "explicit parameters" in refusal(parse_public, data)
    assert parse_public(data, other)[0] is other


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("RSA -pkeyopt rsa_keygen_bits:1024", "RSA"),
        ("ED448", "Ed448"),
        ("X448", "X448"),
        ("EC -pkeyopt ec_paramgen_curve:secp224k1", "secp224k1"),
    ],
)
def test_foreign_keys_are_named(options, name):
    private = openssl("genpkey", "-algorithm", *options.split())
    public = openssl("pkey", "-pubout", given=private)
    for data in (private, der_of(private), openssl("pkey", "-outform", "DER", given=private)):
        assert name in refusal(parse_private, data)
    for data in (public, der_of(public)):
        assert name in refusal(parse_public, data, P256)


def test_wrong_files():
    assert re.search("P-256.*secp256k1", refusal(parse_public, spki(P256), named("secp256k1")))
    for data in (spki(P256), der_of(spki(P256)), key_pair(P256)[1]):
        assert "where a private key belongs" in refusal(parse_private, data, P256)
    for data in (pkcs8(P256), der_of(pkcs8(P256)), printed(P256)[0]):
        assert "private key" in refusal(parse_public, data, P256)
    for data, cause in (
        (b" \n", "empty"),
        (bytes(2**20 + 1), "1 MiB"),
        (spki(P256) + spki(X25519), "2 keys"),
        (b"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5", "OpenSSH"),
        (b"curl: (7) the connection failed\n", "no key found"),  # 32 bytes
        (b'{"a":' * 10**5, "nesting"),
    ):
        assert cause in refusal(parse_public, data, X25519)


def samples(curve):
    public = key_pair(curve)[1]
    yield from ((parse_public, format_public(curve, public, form)) for form in ("pem", "der", "jwk"))
    yield from ((parse_private, data) for data in (pkcs8(curve), der_of(pkcs8(curve))))
    if curve.family is not families.MONTGOMERY:
        yield parse_private, der_of(openssl("ec", "-param_enc", "explicit", given=pkcs8(curve)))


@pytest.mark.parametrize("curve", [P256, X25519, named("K-163")], ids=str)
def test_no_cut_file_is_taken_for_a_key(curve):
    for parse, data in samples(curve):
        for length in range(len(data.rstrip(b"\n"))):
            assert refusal(parse, data[:length], curve)


@pytest.mark.parametrize("curve", [P256, X25519, named("K-163")], ids=str)
def test_damage_gives_a_key_or_one_line(curve, full):
    rng, refused = random.Random(5), []
    encrypted = der_of(openssl("pkcs8", "-topk8", "-iter", "1", *PASSWORD, given=pkcs8(curve)))
    for parse, data in (
        *samples(curve),
        (functools.partial(parse_private, password=lambda: b"sesame"), encrypted),
    ):
        for _ in range(5000 if full else 200):
            at = rng.randrange(len(data))
            try:
                parse(
                    data[:at] + rng.randbytes(1) + data[at + rng.choice((0, 1, 1, 1, 2)) :],
                    rng.choice((curve, None)),
                )
            except InvalidKeyError as error:
                refused.append(str(error))
    assert refused
    assert all(message.isprintable() and len(message) < 200 for message in refused)
