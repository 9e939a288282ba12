"""`keygen`, `import`, `pubkey` and `erase`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from litecurve import LiteCurveError, keyfiles
from tests import vectors
from tests.host.cli.support import LITECURVE, PATIENCE, done, openssl, refusal, run_process

PASSWORD = "pässword with spaces "


@pytest.fixture
def public_pem():
    """Writes key.pem and its encrypted copy locked.pem, and returns the public key."""
    openssl("genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-192", "-out", "key.pem")
    openssl("pkcs8", "-topk8", "-in", "key.pem", "-passout", f"pass:{PASSWORD}", "-out", "locked.pem")
    return openssl("pkey", "-in", "key.pem", "-pubout").decode()


def test_keygen_prints_the_key_and_tells_the_slot(cli, stored):
    first, second = cli("keygen", "K-163"), cli("keygen", "K-163", "-o", "second.pem")
    assert done(first).startswith("-----BEGIN PUBLIC KEY-----")
    assert done(second) == ""
    assert (first.stderr, second.stderr) == ("K-163 key in slot 0\n", "K-163 key in slot 1\n")
    assert first.stdout != Path("second.pem").read_text() == done(cli("pubkey", "--slot", 1))
    assert stored() == {0: "K-163", 1: "K-163"}


def test_import_and_pubkey_write_what_openssl_writes(cli, public_pem):
    assert done(cli("import", "-", "--slot", 3, stdin=Path("key.pem").read_bytes())) == public_pem

    def pubkey(*options):
        return cli("pubkey", "--slot", 3, *options).stdout_bytes

    der = openssl("pkey", "-in", "key.pem", "-pubout", "-outform", "DER")
    assert pubkey("--format", "DER") == der
    assert pubkey("--format", "raw") == der[-49:]
    assert pubkey("--format", "hex") == der[-49:].hex().encode() + b"\n"
    assert json.loads(pubkey("--format", "jwk"))["crv"] == "P-192"
    assert pubkey("--compressed") == openssl("ec", "-in", "key.pem", "-pubout", "-conv_form", "compressed")


def test_an_occupied_slot_is_replaced_only_on_request(cli):
    first = done(cli("keygen", "K-163", "--slot", 2))
    assert "holds a key" in refusal(cli("keygen", "K-163", "--slot", 2))
    assert done(cli("pubkey", "--slot", 2)) == first
    assert done(cli("keygen", "K-163", "--slot", 2, "--overwrite")) != first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["K-163", "-o", "missing/public.pem"], "folder does not exist"),
        (["K-163", "-o", "."], "names a folder"),
        (["g2-b83", "--format", "der"], "no der form"),
        (["g2-b83", "--compressed"], "no compressed form"),
        (["P-265"], "did you mean"),
        (["P-384"], "384 bits"),
        ([vectors.genus2_path("rand-p-0")], "no keys"),
    ],
)
def test_a_refused_keygen_keeps_the_key_that_it_would_replace(cli, stored, arguments, cause):
    done(cli("import", "-", "--curve", "B-163", stdin="0x1234"))
    assert cause in refusal(cli("keygen", *arguments, "--slot", 0, "--overwrite"))
    assert stored() == {0: "B-163"}


def test_no_key_stays_if_writing_fails(cli, stored, monkeypatch):
    def full_disk(*_, **__):
        raise LiteCurveError("no space left on device")

    monkeypatch.setattr(keyfiles, "write_file", full_disk)
    assert "no space" in refusal(cli("keygen", "K-163", "-o", "public.pem"))
    assert stored() == {}


def test_the_public_key_never_replaces_the_private_one(bare, public_pem):
    before = Path("key.pem").read_bytes()
    assert "would replace" in refusal(bare("import", "key.pem", "-o", "./key.pem"), status=2)
    assert Path("key.pem").read_bytes() == before


@pytest.mark.parametrize(
    "content", [PASSWORD.encode(), f"{PASSWORD}\nmore\n".encode(), f"{PASSWORD}\r\n".encode("utf-16")]
)
def test_a_password_from_a_file(cli, public_pem, content):
    Path("password").write_bytes(content)
    assert done(cli("import", "locked.pem", "--password-file", "password")) == public_pem


def test_a_wrong_password(bare, public_pem):
    line = refusal(bare("import", "locked.pem", "--password-file", "-", stdin="guess\n"))
    assert line.startswith("error: locked.pem: ")
    assert "password" in line


def test_a_password_from_a_prompt(address, public_pem):
    keyboard, terminal = os.openpty()
    command = [*LITECURVE, "-d", address, "import", "locked.pem"]
    streams = {"stdin": terminal, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **streams) as process:
        assert process.stderr.read(len("Password: ")) == b"Password: "
        os.write(keyboard, f"{PASSWORD}\n".encode())
        assert process.communicate(timeout=PATIENCE)[0].decode() == public_pem
    os.close(keyboard)
    os.close(terminal)


def test_without_a_terminal_the_error_names_the_password_file(address, public_pem):
    process = run_process(*LITECURVE, "-d", address, "import", "locked.pem", text=True)
    assert process.returncode == 1
    assert process.stderr.count("\n") == 1
    assert "--password-file" in process.stderr


def test_erase(cli, stored):
    for slot in (0, 1, 2):
        done(cli("import", "-", "--curve", "K-163", "--slot", slot, stdin="0x1234"))
    done(cli("erase", "--slot", 0))
    assert set(stored()) == {1, 2}
    assert "empty" in refusal(cli("pubkey", "--slot", 0))
    assert "no slot 99" in refusal(cli("erase", "--slot", 99))
    done(cli("erase", "--all"))
    assert stored() == {}


def test_a_simulator_for_one_command_says_that_its_keys_end(bare, public_pem):
    result = bare("-d", "sim", "import", "key.pem")
    assert done(result) == public_pem
    assert "ends with the command" in result.stderr
    assert "`litecurve sim`" in refusal(bare("-d", "sim", "pubkey", "--slot", 0))
