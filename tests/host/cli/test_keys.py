"""`keygen`, `import`, `pubkey` and `erase`."""

import base64
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

import litecurve
from litecurve import Device, Key, LiteCurveError, keyfiles
from litecurve.cli import keys
from litecurve.cli.target import Target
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
    note = "note: a key in a slot ends with the power; --label NAME makes one that lasts\n"
    assert (first.stderr, second.stderr) == ("K-163 key in slot 0\n" + note, "K-163 key in slot 1\n" + note)
    assert first.stdout != Path("second.pem").read_text() == done(cli("pubkey", "--slot", 1))
    assert stored() == {0: "K-163", 1: "K-163"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_an_overwrite_whose_output_fails_keeps_the_new_key_and_says_so(cli):
    old = done(cli("keygen", "K-163", "--slot", 0))
    failed = cli("keygen", "K-163", "--slot", 0, "--overwrite", "-o", "/dev/full")
    assert failed.exit_code == 1 and "the key in slot 0 is replaced; `litecurve pubkey" in failed.stderr
    assert done(cli("pubkey", "--slot", 0)) != old


def test_wait_says_how_long_a_busy_port_is_tried(cli, address, monkeypatch):
    with litecurve.connect(address) as holder:
        monkeypatch.setattr(time, "sleep", lambda _: holder.close())
        assert "is busy" in refusal(cli("--wait", 0, "info"))
        assert done(cli("--wait", 600, "info"))


def test_import_and_pubkey_write_what_openssl_writes(cli, public_pem):
    assert done(cli("import", "-", "--slot", 3, stdin=Path("key.pem").read_bytes())) == public_pem

    def pubkey(*options):
        return cli("pubkey", "--slot", 3, *options).stdout_bytes

    der = openssl("pkey", "-in", "key.pem", "-pubout", "-outform", "DER")
    assert pubkey("--format", "DER") == der
    assert pubkey("--format", "raw") == der[-49:]
    assert pubkey("--format", "hex") == der[-49:].hex().encode() + b"\n"
    assert pubkey("--format", "base64") == base64.b64encode(der[-49:]) + b"\n"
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
    done(cli("import", "-", "--curve", "B-163", stdin="01" * 21))
    assert cause in refusal(cli("keygen", *arguments, "--slot", 0, "--overwrite"))
    assert stored() == {0: "B-163"}


@pytest.mark.long
def test_no_key_stays_if_writing_fails(cli, stored, monkeypatch):
    def full_disk(*_, **__):
        raise LiteCurveError("no space left on device")

    monkeypatch.setattr(keyfiles, "write_file", full_disk)
    assert "no space" in refusal(cli("keygen", "K-163", "-o", "public.pem"))
    assert stored() == {}


@pytest.mark.long
@pytest.mark.parametrize(
    ("owner", "step", "status"),
    [
        (keys.PublicKeyOutput, "write", 130),
        (keyfiles, "write_file", 130),
        (keys.output, "note", 0),
        (Device, "close", 0),
        (Target, "warn_if_keys_end", 0),
    ],
)
def test_ctrl_c_leaves_a_key_only_if_the_command_succeeds(cli, stored, monkeypatch, owner, step, status):
    original, erase = getattr(owner, step), Key.erase

    def after_ctrl_c(function):
        def interrupted(*arguments, **options):
            signal.raise_signal(signal.SIGINT)
            return function(*arguments, **options)

        return interrupted

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, after_ctrl_c(original))
        patch.setattr(Key, "erase", after_ctrl_c(erase))  # a second one, during the cleaning up
        result = cli("import", "-", "--curve", "K-163", stdin="01" * 21)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert (result.exit_code, stored()) == (status, {} if status else {0: "K-163"})


def test_halves_that_disagree_are_refused_by_the_name_of_their_file(cli, stored, public_pem):
    sec1 = openssl("ec", "-in", "key.pem", "-outform", "DER")
    Path("halves.der").write_bytes(sec1[:20] + bytes([sec1[20] ^ 1]) + sec1[21:])
    Path("peer.pem").write_text(public_pem)
    for command in (["import"], ["derive", "--peer", "peer.pem", "--key"]):
        assert refusal(cli(*command, "halves.der")).startswith(
            "error: halves.der: the private key does not match"
        )
    assert stored() == {}


@pytest.mark.parametrize(
    "command", ["import", "derive --peer - --key", "sign - --key", "csr --subject / --key"]
)
def test_a_bare_key_that_may_be_another_is_refused_by_the_name_of_its_file(bare, command):
    for name, digits, cause in (("short.hex", 62, "may be a number"), ("a.pub", 64, "this is a public key")):
        Path(name).write_text("c" * digits)
        line = refusal(bare(*command.split(), name, "--curve", "P-256"))
        assert line.startswith(f"error: {name}: ") and cause in line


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
        done(cli("import", "-", "--curve", "K-163", "--slot", slot, stdin="01" * 21))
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
