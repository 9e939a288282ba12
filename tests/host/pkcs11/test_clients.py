"""The programs that people use, on loopback."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import litecurve
from litecurve.link.protocol import Command
from litecurve.pkcs11 import building
from tests import stores
from tests.host.cli.support import clean_environment, lasting_simulator
from tests.host.pkcs11.support import PASSPHRASE, Line, certificate, follow_the_page, run, started, store_with

DER_PUBLIC = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
SSH_PUBLIC = serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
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
def pin(monkeypatch, tmp_path):
    """The file `pin` has the passphrase, and OpenSSH's programs get it when they ask."""
    Path("pin").write_text(PASSPHRASE + "\n")
    Path("typist").write_text(f"#!/bin/sh\necho {PASSPHRASE}\n")
    Path("typist").chmod(0o700)
    monkeypatch.setenv("SSH_ASKPASS", str(tmp_path / "typist"))
    monkeypatch.setenv("SSH_ASKPASS_REQUIRE", "force")


@pytest.fixture
def engine(module, address, pin, monkeypatch):
    """OpenSSL's engine finds the module."""
    monkeypatch.setenv("PKCS11_MODULE_PATH", str(module))


def labels(address):
    with litecurve.connect(address) as device:
        return device.store.labels()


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
def test_the_engine_finds_its_key_beside_an_ed25519_one_that_is_hidden(engine, tool, identity, monkeypatch):
    tool("--keypairgen --key-type EC:edwards25519 --label edwards --usage-sign")
    monkeypatch.setenv("LITECURVE_PKCS11_HIDE_25519", "1")
    assert "edwards" not in tool("--list-objects")
    written = run("openssl", "req", "-new", *BOARDS_KEY, "-passin", "file:pin", "-subj", "/CN=x").stdout
    assert x509.load_pem_x509_csr(written.encode()).public_key() == identity


@long
@pytest.mark.parametrize("label_bytes", [8, pytest.param(48, marks=pytest.mark.full)])
def test_an_ssh_certificate_takes_at_most_ten_requests(pin, identity, monkeypatch, tmp_path, label_bytes):
    # For this helper, a look at the board stays recent however slow the machine is.
    launcher = tmp_path / "launcher.py"
    patch = "import litecurve.pkcs11.board as board; board.RECENT_SECONDS = 1e6; serve("
    launcher.write_text(building._LAUNCHER.read_text().replace("    serve(", f"    {patch}"))
    monkeypatch.setattr(building, "_LAUNCHER", launcher)
    Path("built").mkdir()
    module = building.compile_module(tmp_path / "built")
    Path("flash").write_bytes(stores.chip(store_with(*(letter * label_bytes for letter in "abcde"))))
    Path("ca.pub").write_bytes(identity.public_bytes(*SSH_PUBLIC))
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "user")
    with lasting_simulator("--flash", "flash") as (_, address), Line(address) as line:
        monkeypatch.setenv("LITECURVE_DEVICE", line.address)
        run("ssh-keygen", "-s", "ca.pub", "-D", module, "-I", "someone", "user.pub")
    signed = serialization.load_ssh_public_identity(Path("user-cert.pub").read_bytes())
    signed.verify_cert_signature()
    assert signed.signature_key() == identity
    commands = line.commands()
    assert len(commands) <= 10, commands
    assert (commands.count(Command.HELLO), commands[-1]) == (1, Command.GOODBYE)
    assert Command.RATE not in commands  # which a board would need twice


@long
def test_git_signs_a_commit(module, pin, identity, monkeypatch, tmp_path):
    key = identity.public_bytes(*SSH_PUBLIC).decode()
    Path("signers").write_text(f"test@example.invalid {key}\n")
    Path("config").write_text(
        f"[user]\nname = test\nemail = test@example.invalid\nsigningkey = key::{key}\n"
        '[gpg]\nformat = ssh\n[gpg "ssh"]\nallowedSignersFile = signers\n'
    )
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    variables |= {"GIT_CONFIG_GLOBAL": str(tmp_path / "config"), "SSH_AUTH_SOCK": "agent"}
    with started("ssh-agent", "-D", "-a", "agent", "-P", module) as agent:
        agent.stdout.readline()
        run("ssh-add", "-s", module, env=variables)
        run("git", "init", env=variables)
        run("git", "commit", "-S", "--allow-empty", "-m", "Begin", env=variables)
    assert 'Good "git" signature' in run("git", "verify-commit", "HEAD", env=variables).stderr


@long
@pytest.mark.parametrize("on_the_board", [True, False])
def test_java_makes_a_key_signs_a_jar_and_leaves_no_orphan(module, pin, address, on_the_board):
    Path("java.cfg").write_text(
        f"name = LiteCurve\nlibrary = {module}\nattributes(generate, CKO_PRIVATE_KEY, *) = {{\nCKA_TOKEN = true\n}}\n"
    )
    token = [
        "-keystore",
        "NONE",
        "-storetype",
        "PKCS11",
        "-addprovider",
        "SunPKCS11",
        "-providerArg",
        "java.cfg",
        "-storepass:file",
        "pin",
    ]
    make = (
        "keytool",
        "-genkeypair",
        "-alias",
        "jar",
        "-keyalg",
        "EC",
        "-groupname",
        "secp256r1",
        "-dname",
        "CN=jar",
    )
    if on_the_board:
        run(*make, "-providername", "SunPKCS11-LiteCurve", *token)
    else:
        run(*make, "-keystore", "jar.p12", "-storepass:file", "pin")
        source = ("-srckeystore", "jar.p12", "-srcstoretype", "PKCS12", "-srcstorepass:file", "pin")
        run("keytool", "-importkeystore", *source, *token)
    with litecurve.connect(address) as device:
        (label,) = set(device.store.labels()) - {"identity"}
        assert device.key(label).record.was_generated == on_the_board
    assert "jar, PrivateKeyEntry" in run("keytool", "-J-Duser.language=en", "-list", *token).stdout
    with zipfile.ZipFile("a.jar", "w") as jar:
        jar.writestr("hello.txt", "hello")
    run("jarsigner", *token, "a.jar", "jar")
    assert "jar verified" in run("jarsigner", "-J-Duser.language=en", "-verify", "a.jar").stdout
    run("keytool", "-delete", "-alias", "jar", *token)
    assert labels(address) == ["identity"]


@long
def test_nss_makes_a_key_with_its_certificate_uses_it_and_deletes_both(module, pin, address):
    def certutil(arguments):
        return run("certutil", "-d", "sql:.", "-h", "LiteCurve", "-f", "pin", *arguments.split()).stdout

    run("certutil", "-N", "-d", "sql:.", "--empty-password")
    run("modutil", "-force", "-dbdir", "sql:.", "-add", "LiteCurve", "-libfile", module)
    certutil("-S -x -t ,, -n web -s CN=web,E=web@example.invalid -k ec -q nistp256 -z pin")
    assert len(labels(address)) == 2
    made = x509.load_pem_x509_certificate(certutil("-L -n LiteCurve:web -a").encode())
    made.verify_directly_issued_by(made)
    key_id = x509.SubjectKeyIdentifier.from_public_key(made.public_key()).digest.hex()
    certutil(f"-R -k {key_id} -s CN=again -o request")
    request = x509.load_der_x509_csr(Path("request").read_bytes())
    assert (request.is_signature_valid, request.public_key()) == (True, made.public_key())
    certutil("-F -n LiteCurve:web")
    assert labels(address) == ["identity"]


@long
def test_gnutls_makes_tests_and_deletes_a_key_and_keeps_a_certificate(module, address):
    def p11tool(arguments, of=""):
        variables = os.environ | {"GNUTLS_PIN": PASSPHRASE}
        command = ("p11tool", "--provider", module, "--login", "--batch", *arguments.split())
        ran = run(*command, f"pkcs11:token=LiteCurve;{of}".rstrip(";"), env=variables)
        return ran.stdout + ran.stderr

    p11tool("--generate-privkey ecdsa --curve secp256r1 --label web")
    assert "CKA_NEVER_EXTRACTABLE" in p11tool("--list-privkeys", "object=web")
    assert p11tool("--test-sign", "object=web").count("... ok") == 3
    Path("identity.crt").write_bytes(pem := certificate().public_bytes(serialization.Encoding.PEM))
    p11tool("--write --load-certificate identity.crt --label identity")
    assert pem.decode() in p11tool("--export", "object=identity;type=cert")
    p11tool("--delete", "object=web")
    assert labels(address) == ["identity"]


@long
def test_the_manuals_page_works_with_openssls_provider(tmp_path):
    """tests/test_packaging.py follows it with the engine."""
    if subprocess.run(
        ["openssl", "list", "-providers", "-provider", "pkcs11"], capture_output=True
    ).returncode:
        pytest.skip("OpenSSL finds no pkcs11-provider; install it, or name its folder in OPENSSL_MODULES")
    follow_the_page(tmp_path, Path(sys.executable).parent, clean_environment(), "provider")
