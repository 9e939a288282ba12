"""`derive`, against `openssl pkeyutl -derive` and between two of the device's own keys."""

import stat
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from litecurve import Point, keyfiles, load_curve
from litecurve.curves import reference, registry
from litecurve.curves.encoding import encode_public
from tests import vectors
from tests.host.cli.support import done, needs_wide, openssl, openssl_pair, refusal


def tier(curve):
    """The default run takes one curve of each family."""
    if needs_wide(curve):
        return [pytest.mark.full]
    return [pytest.mark.long] * (curve.name not in ("P-192", "K-163", "X25519"))


OPENSSL_CURVES = [
    pytest.param(curve, id=curve.name, marks=tier(curve)) for curve in registry.OIDS if curve.family.derives
]


def openssl_derive(key, peer, *options):
    return openssl("pkeyutl", "-derive", "-inkey", key, "-peerkey", peer, *options)


def derive(cli, *arguments):
    assert done(cli("derive", *arguments, "-o", "secret")) == ""
    return Path("secret").read_bytes()


@pytest.fixture
def secret():
    """The secret between OpenSSL's pairs `a` and `b` on K-163."""
    for name in "ab":
        openssl_pair(load_curve("K-163"), name)
    return openssl_derive("a.key", "b.pub")


@pytest.mark.parametrize("curve", OPENSSL_CURVES)
def test_equals_openssl_with_the_device_on_either_side(request, curve):
    cli = request.getfixturevalue("wide_cli" if needs_wide(curve) else "cli")
    for name in "ab":
        openssl_pair(curve, name)
    assert derive(cli, "--key", "a.key", "--peer", "b.pub") == openssl_derive("a.key", "b.pub")
    done(cli("keygen", curve.name, "--slot", 0, "-o", "device.pub"))
    assert derive(cli, "--slot", 0, "--peer", "b.pub") == openssl_derive("b.key", "device.pub")


def test_a_secret_keeps_its_leading_zero_byte(cli):
    for name, private in (("a", 1), ("b", 379)):  # 379 G is the first multiple whose x is short
        key = ec.derive_private_key(private, ec.SECP256R1())
        Path(f"{name}.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        openssl("pkey", "-in", f"{name}.key", "-pubout", "-out", f"{name}.pub")
    expected = openssl_derive("a.key", "b.pub")
    assert (len(expected), expected[0]) == (32, 0)
    assert derive(cli, "--key", "b.key", "--peer", "a.pub") == expected
    assert done(cli("derive", "--key", "a.key", "--peer", "b.pub")) == expected.hex() + "\n"


def test_a_key_file_leaves_no_key_and_a_private_secret(cli, stored, secret):
    assert derive(cli, "--key", "a.key", "--peer", "b.pub") == secret
    assert stat.S_IMODE(Path("secret").stat().st_mode) == 0o600
    assert stored() == {}


def test_standard_streams(cli, secret):
    result = cli("derive", "--key", "a.key", "--peer", "-", "-o", "-", stdin=Path("b.pub").read_bytes())
    assert result.stdout_bytes == secret


def test_cofactor(cli, secret):
    expected = openssl_derive("a.key", "b.pub", "-pkeyopt", "ecdh_cofactor_mode:1")
    assert derive(cli, "--key", "a.key", "--peer", "b.pub", "--cofactor") == expected != secret


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([], []),
        (["--salt", "sält", "--info", "[bold]00"], ["salt:sält", "info:[bold]00"]),
        (["--salt", "hex:00FF", "--info", "hex:0a"], ["hexsalt:00ff", "hexinfo:0a"]),
    ],
)
def test_hkdf_equals_openssl(cli, secret, ours, theirs):
    settings = ["digest:SHA256", f"hexkey:{secret.hex()}", *theirs]
    options = [word for setting in settings for word in ("-kdfopt", setting)]
    expected = openssl("kdf", "-binary", "-keylen", 42, *options, "HKDF")
    assert derive(cli, "--key", "a.key", "--peer", "b.pub", "--hkdf", 42, *ours) == expected


@pytest.mark.long
@pytest.mark.parametrize("curve", ["g2-b83", vectors.genus2_path("g2-p13")], ids=["named", "file"])
def test_genus_2_between_two_slots(cli, curve):
    for slot in (0, 1):
        done(cli("keygen", curve, "-o", f"{slot}.pub"))
    assert done(cli("pubkey", "--slot", 1)).endswith("-----END LITECURVE PUBLIC KEY-----\n")
    assert derive(cli, "--slot", 0, "--peer", "1.pub") == derive(cli, "--slot", 1, "--peer", "0.pub")


def test_genus_2_from_hex_files_equals_the_vector(cli):
    curve, vector = load_curve("g2-b83"), vectors.genus2("g2-b83")["dh"][0]
    Path("a").write_text(vector["a"])
    Path("B").write_text(encode_public(curve, vectors.divisor(vector["B"])).hex())
    assert "--curve" in refusal(cli("derive", "--key", "a", "--peer", "B"))
    u0, u1, _ = vectors.divisor(vector["shared"]).u
    assert derive(cli, "--key", "a", "--peer", "B", "--curve", "g2-b83") == u1.to_bytes(11) + u0.to_bytes(11)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--key a.pub --peer b.pub", "a.pub: this is a public key"),
        ("--key a.key --peer b.key", "b.key: this is a private key"),
        ("--key a.key --peer other.pub", "other.pub: the key is on P-256"),
        ("--key a.key --peer missing", "cannot read 'missing'"),
        ("--key a.key --peer off-curve", "not on the curve"),
        ("--key a.key --peer order-two", "not in the subgroup"),
        ("--slot 0 --peer other.pub", "other.pub: the key is on P-256"),
        ("--slot 0 --peer b.pub --curve B-163", "slot 0 is on K-163"),
        ("--slot 1 --peer b.pub", "empty"),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_the_old_output(cli, secret, arguments, cause):
    curve = load_curve("K-163")
    openssl_pair(load_curve("P-256"), "other")
    assert reference.contains(curve, Point(0, 1))
    Path("order-two").write_bytes(encode_public(curve, Point(0, 1)))
    Path("off-curve").write_bytes(encode_public(curve, Point(2, 3)))
    Path("secret").write_text("old")
    if "--slot" in arguments:
        done(cli("import", "a.key"))
    assert cause in refusal(cli("derive", *arguments.split(), "-o", "secret"))
    assert Path("secret").read_text() == "old"


def test_other_commands_find_a_key_in_the_coordinates_of_its_own_equation(cli):
    Path("whole.json").write_text(done(cli("curves", vectors.genus2_path("p1009-every-term"), "--json")))
    curve = load_curve("whole.json")
    done(cli("keygen", "whole.json", "--slot", 0, "-o", "made.pub"))
    Path("read.pub").write_text(done(cli("pubkey", "--slot", 0)))
    (public,) = {
        keyfiles.parse_public(Path(name).read_bytes(), curve)[1] for name in ("made.pub", "read.pub")
    }
    Path("peer.pub").write_bytes(
        keyfiles.format_public(curve, curve.encode(curve.multiply(3, curve.generator)), "pem")
    )
    secret = done(cli("derive", "--slot", 0, "--peer", "peer.pub"))
    assert secret.strip() == curve.encode(curve.multiply(3, curve.decode(public)))[1:5].hex()
