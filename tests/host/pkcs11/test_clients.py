"""The programs that people use, on loopback."""

import os
import sys
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import litecurve
from tests.host.cli.support import clean_environment
from tests.host.pkcs11.support import PASSPHRASE, follow_the_page, run, started

DER_PUBLIC = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
BOARDS_KEY = ("-engine", "pkcs11", "-keyform", "engine", "-key", "pkcs11:token=LiteCurve;object=identity")
long = pytest.mark.long


@pytest.fixture
def tool(module, address):
    def call(arguments, status=0):
        return run(
            "pkcs11-tool", "--module", module, "--pin", PASSPHRASE, *arguments.split(), status=status
        ).stdout

    return call


@pytest.fixture
def engine(module, address, monkeypatch):
    """OpenSSL's engine finds the module, and the file `pin` has the passphrase."""
    monkeypatch.setenv("PKCS11_MODULE_PATH", str(module))
    Path("pin").write_text(PASSPHRASE)


def test_ssh_keygen_lists_the_key_and_pkcs11_tool_signs_with_it(module, tool, identity):
    (line,) = run("ssh-keygen", "-D", module).stdout.splitlines()
    assert (serialization.load_ssh_public_key(line.encode()), line.split()[-1]) == (identity, "identity")
    Path("message").write_bytes(message := bytes(5000))
    tool("--sign -m ECDSA-SHA256 --signature-format openssl -i message -o signature")
    identity.verify(Path("signature").read_bytes(), message, ec.ECDSA(hashes.SHA256()))


@long
def test_pkcs11_tool_makes_lists_uses_and_deletes_keys(tool, address):
    tool("--keypairgen --key-type EC:prime256v1 --label web --id 01 --usage-sign --usage-derive")
    tool("--keypairgen --key-type EC:edwards25519 --label edwards --id 02 --usage-sign")
    listing = tool("--list-token-slots --list-mechanisms --list-objects")
    for expected in (
        ": LiteCurve",
        "ECDH1-DERIVE",
        "EC_EDWARDS",
        "label:      web",
        "ID:         02",
        "sensitive",
    ):
        assert expected in listing
    with litecurve.connect(address) as device:
        web, edwards = (device.key(label).as_cryptography().public_key() for label in ("web", "edwards"))

    Path("message").write_bytes(b"hello")
    tool("--sign -m EDDSA --id 02 -i message -o signature")
    edwards.verify(Path("signature").read_bytes(), b"hello")
    assert "Signature is valid" in tool("--verify -m EDDSA --id 02 -i message --signature-file signature")

    peer = ec.derive_private_key(7, ec.SECP256R1())
    Path("peer").write_bytes(peer.public_key().public_bytes(*DER_PUBLIC))
    tool("--derive -m ECDH1-DERIVE --id 01 -i peer -o secret")
    assert Path("secret").read_bytes() == peer.exchange(ec.ECDH(), web)

    tool("--delete-object --type privkey --label web")
    with litecurve.connect(address) as device:
        assert sorted(device.store.labels()) == ["edwards", "identity"]


@long
def test_openssl_writes_a_request(engine, identity):
    written = run(
        "openssl", "req", "-new", *BOARDS_KEY, "-passin", "file:pin", "-subj", "/CN=sensor-17"
    ).stdout
    request = x509.load_pem_x509_csr(written.encode())
    assert (request.is_signature_valid, request.public_key()) == (True, identity)


@long
def test_a_configuration_that_loads_the_module_does_not_reach_the_helper(engine, module, identity, tmp_path):
    Path("openssl.cnf").write_text(
        f"openssl_conf = a\n[a]\nengines = b\n[b]\npkcs11 = c\n[c]\nMODULE_PATH = {module}\nPIN = {PASSPHRASE}\n"
        "init = 1\ndefault_algorithms = ALL\n"
    )
    variables = os.environ | {"OPENSSL_CONF": str(tmp_path / "openssl.cnf"), "LITECURVE_PKCS11_LOG": "1"}
    ran = run(
        "openssl",
        "pkey",
        "-engine",
        "pkcs11",
        "-inform",
        "engine",
        "-in",
        BOARDS_KEY[-1],
        "-pubout",
        env=variables,
    )
    assert serialization.load_pem_public_key(ran.stdout.encode()) == identity
    assert ran.stderr.count("C_GetInfo") == 1


@long
@pytest.mark.parametrize("board_serves", [True, False])
def test_tls_with_the_boards_key_on_either_side(engine, board_serves):
    certify = ("openssl", "req", "-x509", "-new")
    run(*certify, *BOARDS_KEY, "-passin", "file:pin", "-subj", "/CN=board", "-out", "board.crt")
    run(
        *certify,
        "-newkey",
        "ed25519",
        "-noenc",
        "-keyout",
        "other.key",
        "-subj",
        "/CN=other",
        "-out",
        "other.crt",
    )
    board = (*BOARDS_KEY, "-pass", "file:pin", "-cert", "board.crt", "-CAfile", "other.crt")
    other = ("-key", "other.key", "-cert", "other.crt", "-CAfile", "board.crt")
    serving, calling = (board, other) if board_serves else (other, board)
    strict = ("-tls1_3", "-verify_return_error")
    listening = ("-accept", "127.0.0.1:0", "-Verify", 1, "-www", "-naccept", 1)
    with started("openssl", "s_server", *listening, *strict, *serving) as server:
        address = next(line for line in server.stdout if line.startswith("ACCEPT")).split()[1]
        Path("request").write_text("GET / HTTP/1.0\r\n\r\n")
        with open("request") as request:
            page = run(
                "openssl", "s_client", "-connect", address, "-quiet", *strict, *calling, stdin=request
            ).stdout
    assert "TLSv1.3" in page
    assert f"Subject: CN={'other' if board_serves else 'board'}" in page


@long
def test_the_manuals_page_leads_from_a_new_key_to_tls_and_ssh(tmp_path):
    follow_the_page(tmp_path, Path(sys.executable).parent, clean_environment())
