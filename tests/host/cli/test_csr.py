"""`csr`, whose requests the openssl command must verify."""

import subprocess
from pathlib import Path

import pytest

from litecurve import load_curve
from tests.host.cli.support import SIGNING_CURVES, done, needs_wide, openssl, openssl_pair, refusal


def verified(*options):
    """What OpenSSL prints of the request. Its status is 0 for a bad signature too."""
    ran = subprocess.run(["openssl", "req", "-in", "csr", "-verify", "-noout", *options], capture_output=True)
    assert b"verify OK" in ran.stderr + ran.stdout, ran.stderr
    return ran.stdout.decode()


@pytest.mark.parametrize("curve", SIGNING_CURVES)
def test_openssl_verifies_a_request(request, curve):
    cli = request.getfixturevalue("wide_cli" if needs_wide(curve) else "cli")
    public = done(cli("keygen", curve.name))
    Path("csr").write_text(done(cli("csr", "--slot", 0, "--subject", "CN=sensor-17")))
    assert verified("-pubkey") == public


def test_a_request_with_every_kind_of_name_is_openssls_own(cli, stored):
    openssl_pair(load_curve("Ed25519"), "a")
    names = {
        "a.example": "DNS",
        "192.0.2.17": "IP",
        "2001:db8::1": "IP",
        "me@a.example": "email",
        "urn:dev:17": "URI",
    }
    sans = [f"--san={name}" for name in (*names, "a.example")]
    subject = r"serialNumber=17,emailAddress=me@a.example,CN=Zürich 1,O=Acme\, Inc.,C=CH"
    done(cli("csr", "--key", "a.key", "--subject", subject, *sans, "-o", "csr"))
    theirs = openssl(
        *("req", "-new", "-key", "a.key", "-utf8"),
        *("-subj", "/C=CH/O=Acme, Inc./CN=Zürich 1/emailAddress=me@a.example/serialNumber=17"),
        *("-addext", "subjectAltName=" + ",".join(f"{kind}:{name}" for name, kind in names.items())),
    )
    assert (Path("csr").read_bytes(), stored()) == (theirs, {})


@pytest.mark.long
def test_another_hash(cli):
    openssl_pair(load_curve("secp160r1"), "a")
    done(cli("csr", "--key", "a.key", "--subject", "/CN=a", "--hash", "sha384", "-o", "csr"))
    assert "ecdsa-with-SHA384" in verified("-text")


@pytest.mark.long
def test_keys_that_can_ask_for_no_certificate(cli):
    openssl("ecparam", "-name", "secp112r1", "-param_enc", "explicit", "-out", "own.pem")
    for slot, (curve, cause) in enumerate([("K-163", "no signatures on K-163"), ("own.pem", "has no OID")]):
        done(cli("keygen", curve))
        assert cause in refusal(cli("csr", "--slot", slot, "--subject", "CN=a", "-o", "csr"))
    assert not Path("csr").exists()


def test_a_bad_name_is_wrong_usage(bare):
    assert "'--subject'" in refusal(bare("csr", "--slot", 0, "--subject", "sensor-17"), status=2)
    assert "'--san'" in refusal(bare("csr", "--slot", 0, "--subject", "CN=a", "--san", "a b"), status=2)
