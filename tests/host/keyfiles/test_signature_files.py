"""Ed25519's keys in their usual forms, the choice of a signing key, and the files of signatures."""

import base64
import json
import shutil
import subprocess

import pytest

from litecurve.errors import InvalidSignatureError
from litecurve.keyfiles import PrivateKey, format_public, parse_private, parse_public, signature_bytes
from tests.host.keyfiles.support import ED25519, P256, X25519, base64url, key_pair, openssl, pkcs8, refusal

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="ssh-keygen is not installed")
def test_openssh_keys(tmp_path):
    subprocess.run(
        ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", tmp_path / "id"], check=True
    )
    key, line = parse_private((tmp_path / "id").read_bytes()), (tmp_path / "id.pub").read_bytes()
    curve, public = parse_public(line)
    assert (key.curve, curve, len(key.private)) == (ED25519, ED25519, 32)
    assert format_public(curve, public, "ssh").split() == line.split()


def test_bare_keys_and_a_certificate(tmp_path):
    private, public = key_pair(ED25519)
    (tmp_path / "key").write_bytes(pkcs8(ED25519))
    leaf = ("-subj", "/CN=peer", "-addext", "basicConstraints=CA:FALSE")
    certificate = openssl("req", "-x509", *leaf, "-key", str(tmp_path / "key"))
    for data in (certificate, public, b"\x04\x20" + public, format_public(ED25519, public, "base64")):
        assert parse_public(data, ED25519) == (ED25519, public)
    assert parse_private(base64.b64encode(private), ED25519) == PrivateKey(ED25519, private)
    for data in (private + public, pkcs8(ED25519) + certificate):
        assert parse_private(data, ED25519) == PrivateKey(ED25519, private, public)
    assert "on Ed25519, but X25519 is expected" in refusal(parse_public, certificate, X25519)


def test_a_jwk_set_gives_the_key_for_the_purpose():
    def jwk(curve, **purpose):
        return json.loads(format_public(curve, key_pair(curve)[1], "jwk")) | purpose

    def chosen(*keys, curve=None, for_signatures):
        return parse_public(json.dumps({"keys": keys}), curve, for_signatures)[0]

    assert jwk(ED25519) == {"kty": "OKP", "crv": "Ed25519", "x": base64url(key_pair(ED25519)[1])}
    assert chosen(jwk(ED25519), jwk(X25519), for_signatures=True) == ED25519
    assert chosen(jwk(ED25519), jwk(X25519), for_signatures=False) == X25519
    assert chosen(jwk(ED25519), jwk(X25519), curve=ED25519, for_signatures=False) == ED25519
    assert chosen(jwk(P256, use="enc"), jwk(ED25519, alg="EdDSA"), for_signatures=True) == ED25519
    assert chosen(jwk(P256, use="sig"), jwk(X25519), for_signatures=True) == P256


def test_a_signature_as_people_save_it(tmp_path):
    (tmp_path / "key").write_bytes(pkcs8(P256))
    printed = openssl("dgst", "-sign", str(tmp_path / "key"), "-hex")
    signature = bytes.fromhex(printed.split()[-1].decode())
    for content in (
        signature,
        printed,
        f"{signature.hex().upper()}\r\n".encode("utf-16"),
        f"0x{signature.hex()}".encode("utf-8-sig"),
        signature.hex(":").encode(),
        base64.encodebytes(signature),
        base64url(signature).encode(),
    ):
        assert signature_bytes(content) == signature


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b" \n", "empty"), (b"-----BEGIN SSH SIGNATURE-----\nAAAA", "SSH SIGNATURE"), (b"3045a" * 9, "odd")],
)
def test_a_file_that_holds_no_signature(content, cause):
    with pytest.raises(InvalidSignatureError, match=cause):
        signature_bytes(content)
