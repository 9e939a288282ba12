"""`sign` and `verify`, against the openssl command."""

import base64
import hashlib
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

import litecurve
from litecurve.device.signatures import MAX_MESSAGE_BYTES
from tests import vectors
from tests.host.cli.support import (
    LITECURVE,
    SIGNING_CURVES,
    done,
    needs_wide,
    openssl,
    openssl_pair,
    refusal,
    run_process,
    run_shell_session,
)

VALID = "the signature is valid\n"
P256, ED25519 = map(litecurve.load_curve, ("P-256", "Ed25519"))


@pytest.fixture(autouse=True)
def _message(_isolated):
    Path("message").write_bytes(b"valve 3 is open\r\n\0\xff")


def pkeyutl(curve, *arguments, digest=None):
    usual = {384: "sha384", 512: "sha512", 521: "sha512"}.get(curve.field_bits, "sha256")
    hashing = () if curve == ED25519 else ("-digest", digest or usual)
    return openssl("pkeyutl", *arguments, "-rawin", "-in", "message", *hashing)


def openssl_signs(curve, **options):
    """Writes a.key, a.pub and a.sig."""
    openssl_pair(curve, "a")
    Path("a.sig").write_bytes(signature := pkeyutl(curve, "-sign", "-inkey", "a.key", **options))
    return signature


def openssl_accepts(curve, public, signature, **options):
    verdict = pkeyutl(curve, "-verify", "-pubin", "-inkey", public, "-sigfile", signature, **options)
    return b"Verified Successfully" in verdict


def verify(cli, *arguments, peer="a.pub", signature="a.sig", file="message", **options):
    return cli("verify", "--peer", peer, "--signature", signature, file, *arguments, **options)


@pytest.mark.parametrize("curve", SIGNING_CURVES)
def test_openssl_and_the_device_accept_each_others_signatures(request, curve):
    cli = request.getfixturevalue("wide_cli" if needs_wide(curve) else "cli")
    done(cli("keygen", curve.name, "-o", "device.pub"))
    assert done(cli("sign", "--slot", 0, "message", "-o", "device.sig")) == ""
    assert openssl_accepts(curve, "device.pub", "device.sig")
    openssl_signs(curve)
    assert done(verify(cli)) == VALID
    assert "not valid" in refusal(verify(cli, peer="device.pub"))


@pytest.mark.long
def test_the_manuals_session(address, stored):
    assert (run_shell_session("cli.md", address), stored()) == (f"{VALID}Verified OK\n", {})


def test_a_key_file_gives_openssls_bytes_on_ed25519_and_leaves_no_key(cli, stored):
    signature = openssl_signs(ED25519)
    signed = cli("sign", "--key", "a.key", "-", stdin=Path("message").read_bytes())
    assert (done(signed), stored()) == (f"{signature.hex()}\n", {})


@pytest.mark.long
@pytest.mark.parametrize("name", ["SHA3-512", pytest.param("sha1", marks=pytest.mark.full)])
def test_another_hash(cli, name):
    openssl_signs(P256, digest=name)
    assert done(verify(cli, "--hash", name)) == VALID
    done(cli("sign", "--key", "a.key", "message", "--hash", name, "-o", "device.sig"))
    assert openssl_accepts(P256, "a.pub", "device.sig", digest=name)


@pytest.mark.parametrize("size", [0, MAX_MESSAGE_BYTES + (3 << 20)])
@pytest.mark.long
def test_ecdsa_takes_a_file_of_any_size(cli, size):
    Path("message").write_bytes(hashlib.shake_128().digest(size))
    openssl_pair(P256, "a")
    done(cli("sign", "--key", "a.key", "message", "-o", "a.sig"))
    assert openssl("dgst", "-verify", "a.pub", "-signature", "a.sig", "message") == b"Verified OK\n"


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="it limits memory as Linux does")
def test_a_stream_that_is_larger_than_the_memory(address):
    openssl_pair(P256, "a")
    stream, command = (
        "head -c 600M /dev/zero",
        (*LITECURVE, "-d", address, "sign", "--key", "a.key", "-o", "a.sig", "-"),
    )
    ran = run_process("sh", "-c", f'ulimit -v 500000; {stream} | "$@"', "sh", *command)
    assert ran.returncode == 0, ran.stderr
    subprocess.run(f"{stream} | openssl dgst -verify a.pub -signature a.sig", shell=True, check=True)


@pytest.mark.long
def test_an_endless_file_is_too_long_for_ed25519(cli, stored):
    openssl_signs(ED25519)
    assert "up to 16 MiB" in refusal(cli("sign", "--key", "a.key", "/dev/zero"))
    assert "up to 16 MiB" in refusal(verify(cli, file="/dev/zero"))
    assert stored() == {}


def test_r_and_s_side_by_side_are_read(cli):
    plain = b"".join(number.to_bytes(32) for number in decode_dss_signature(openssl_signs(P256)))
    result = verify(cli, signature="-", stdin=base64.urlsafe_b64encode(plain).rstrip(b"="))
    assert (done(result), result.stderr) == (VALID, "")


def test_what_verify_refuses_before_it_needs_a_device(bare):
    signature = openssl_signs(P256)
    for content, cause in (
        (b"", "is empty"),
        (signature + b"\n", "malformed"),
        (signature[:-1], "malformed"),
        (bytes(range(128, 191)), "has 63 bytes, where one on P-256 is r and s in 64"),
    ):
        Path("bad.sig").write_bytes(content)
        line = refusal(verify(bare, signature="bad.sig"))
        assert line.startswith("error: bad.sig: ") and cause in line
    assert "a.key: this is a private key" in refusal(verify(bare, peer="a.key"))
    assert "cannot read 'missing'" in refusal(verify(bare, file="missing"))
    assert "unknown hash 'md5'" in refusal(verify(bare, "--hash", "md5"), status=2)
    assert "Only one file" in refusal(verify(bare, file="-", signature="-"), status=2)
    openssl_pair(litecurve.load_curve("X25519"), "x")
    assert "no signatures on X25519" in refusal(verify(bare, peer="x.pub"))
    assert "no signatures on X25519" in refusal(bare("sign", "--key", "x.key", "message"))


def test_leakage_refuses_a_curve_without_signatures_before_it_builds(bare):
    assert "no signatures on X25519" in refusal(bare("-d", "sim", "leakage", "--sign", "X25519"))


@pytest.mark.long
def test_a_refusal_keeps_the_old_signature_and_the_inputs(cli):
    signature = openssl_signs(ED25519)
    assert "choose no hash" in refusal(
        cli("sign", "--key", "a.key", "message", "--hash", "sha512", "-o", "a.sig")
    )
    assert "slot is empty" in refusal(cli("sign", "--slot", 3, "message", "-o", "a.sig"))
    assert "cannot read" in refusal(cli("sign", "--key", "a.key", ".", "-o", "a.sig"))
    for path in ("message", "a.key"):
        assert "would replace" in refusal(cli("sign", "--key", "a.key", "message", "-o", path), status=2)
    for choice in ((), ("--slot", 0, "--key", "a.key")):
        assert "--slot" in refusal(cli("sign", *choice, "message"), status=2)
    assert Path("a.sig").read_bytes() == signature


@pytest.mark.long
def test_a_key_file_takes_no_slot(cli, address, stored):
    openssl_pair(P256, "a")
    with litecurve.connect(address) as device:
        slots = {device.import_key("K-163", 2).slot: "K-163" for _ in device.info().slots}
    done(cli("sign", "--key", "a.key", "message", "-o", "signature"))
    assert b"Verified OK" in openssl(
        "dgst", "-sha256", "-verify", "a.pub", "-signature", "signature", "message"
    )
    assert stored() == slots


@pytest.mark.long
def test_usage(cli, stored):
    openssl_pair(P256, "a")
    done(cli("import", "a.key", "--usage", "derive"))
    done(cli("keygen", "P-256", "--usage", "sign"))
    done(cli("keygen", "Ed25519", "-o", "ed.pub"))
    assert "may not be used" in refusal(cli("sign", "--slot", 0, "message"))
    assert "may not be used" in refusal(cli("derive", "--slot", 1, "--peer", "a.pub"))
    assert "only signs" in refusal(cli("derive", "--slot", 2, "--peer", "ed.pub"))
    assert "no signatures on X25519" in refusal(cli("keygen", "X25519", "--usage", "sign"))
    rows = [" ".join(line.split()) for line in done(cli("info")).splitlines()]
    assert {"Slot 0 P-256, derive only", "Slot 1 P-256, sign only", "Slot 2 Ed25519"} < set(rows)
    assert "Signs on secp160r1 P-192 P-224 P-256 secp256k1 brainpoolP256r1 Ed25519 qDSA" in rows
    assert len(stored()) == 3


@pytest.mark.long
def test_qdsa_has_the_references_bytes_in_every_command(cli):
    signed, agreed = vectors.qdsa("sign")[2], vectors.qdsa("exchange")[0]
    for name, value in signed.items():
        Path(name).write_bytes(value)
    Path("agrees.key").write_text(agreed["seed"].hex())
    Path("peer").write_bytes(agreed["peer"])
    assert done(verify(cli, "--curve", "qDSA", peer="public", signature="signature")) == VALID
    done(cli("import", "seed", "--curve", "qdsa", "--slot", 0))
    done(cli("pubkey", "--slot", 0, "-o", "a.pub"))
    assert done(cli("pubkey", "--slot", 0, "--format", "hex")) == signed["public"].hex() + "\n"
    for key in (("--slot", 0), ("--key", "seed", "--curve", "qDSA")):
        done(cli("sign", *key, "message", "-o", "a.sig"))
        assert len(Path("a.sig").read_bytes()) == 64 and done(verify(cli)) == VALID
    assert "not valid" in refusal(verify(cli, file="peer"))
    secret = done(cli("derive", "--key", "agrees.key", "--curve", "qDSA", "--peer", "peer"))
    assert secret == agreed["shared"].hex() + "\n"
