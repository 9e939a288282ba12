"""Other programs at the same board, and a board that goes away."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

import litecurve
from litecurve.link.protocol import TOKEN_BYTES, Command, Status
from litecurve.pkcs11.standard import CKF, CKM, CKO, CKS
from tests import stores
from tests.checkout import ROOT
from tests.host.cli.support import LITECURVE, lasting_simulator
from tests.host.link.relay import Relay
from tests.host.pkcs11.cryptoki import refused
from tests.host.pkcs11.support import (
    IDENTITY,
    P256,
    PASSPHRASE,
    PATIENCE,
    PIN,
    Line,
    generate,
    point_of,
    run,
    signs,
    started,
    store_with,
    used_slots,
)

pytestmark = pytest.mark.long

CLIENT = """
import sys
from tests.host.pkcs11.cryptoki import Cryptoki
from tests.host.pkcs11.support import PIN, generate, signs
library = Cryptoki(sys.argv[1])
library("C_Initialize", None)
session = library.open()
session.log_in(PIN)
signs(session, session.pair("identity")[1])
generate(session, "X25519", TOKEN=False)
print("ready", flush=True)
input()
"""


def last_token(line):
    return [body for command, body in line.requests.values() if command is Command.SIGN][-1][-TOKEN_BYTES:]


def is_logged_in(address, token):
    with litecurve.connect(address) as device:
        return device.connection.request(Command.STORE_STATE, token)[0] == Status.OK.code


def helper_of(program):
    """It is no child of the program, but is the only other process that writes to its standard error."""
    pipe = os.readlink(f"/proc/{program.pid}/fd/2")
    (helper,) = {
        int(link.parts[2]) for link in Path("/proc").glob("[0-9]*/fd/2") if target_of(link) == pipe
    } - {program.pid}
    return helper


def target_of(link):
    with contextlib.suppress(OSError):
        return os.readlink(link)


def test_programs_and_the_command_get_their_turn_beside_one_that_never_rests(session, module, identity):
    _, private = session.pair("identity")
    Path("message").write_bytes(b"hello")
    tool = ("pkcs11-tool", "--module", module, "--pin", PASSPHRASE, "--sign", "-m", "ECDSA-SHA256")
    tools = [(*tool, "--signature-format", "openssl", "-i", "message", "-o", name) for name in "ab"]
    # The command waits for less time, which a slow simulator would use up on three others.
    Path("pin").write_bytes(PIN)
    sign = (*LITECURVE, "sign", "--label", "identity", "--password-file", "pin", "message", "-o", "c")
    for commands in (tools, [sign]):
        with ThreadPoolExecutor(len(commands)) as pool:
            others = [pool.submit(run, *command) for command in commands]
            while not all(other.done() for other in others):
                assert signs(session, private)
        for other in others:
            other.result()
    for name in "abc":
        identity.verify(Path(name).read_bytes(), b"hello", ec.ECDSA(hashes.SHA256()))
    assert signs(session, private)  # their logging out has not ended this login


@pytest.mark.full
def test_the_module_waits_for_a_program_that_has_the_port(session, address):
    _, private = session.pair("identity")
    threading.Timer(0.5, litecurve.connect(address).close).start()
    assert signs(session, private)


def test_locking_stops_a_program_until_it_logs_in_again(session, address):
    _, private = session.pair("identity")
    with litecurve.connect(address) as device:
        device.store.lock()
        device.store.unlock(PASSPHRASE)
        device.store.save_login()
    with refused("USER_NOT_LOGGED_IN"):
        signs(session, private)
    assert session.state() == CKS.RW_PUBLIC_SESSION
    session.log_in(PIN)
    assert signs(session, private)
    assert session.state() == CKS.RW_USER_FUNCTIONS


@pytest.mark.parametrize("end", ["C_Logout", "C_CloseSession", "C_Finalize"])
def test_the_board_ends_a_login_and_its_session_keys_before_the_call_returns(line, start, end):
    session = start().open()
    session.log_in(PIN)
    assert signs(session, session.pair("identity")[1])
    token = last_token(line)
    generate(session, "X25519", TOKEN=False)
    assert (is_logged_in(line.address, token), used_slots(line.address)) == (True, 1)
    session.library(end, *[None] if end == "C_Finalize" else [session.handle])
    assert (is_logged_in(line.address, token), used_slots(line.address)) == (False, 0)


@pytest.mark.parametrize("victim", ["program", "helper, gently", "helper"])
def test_a_kill_leaves_no_session_key(module, line, start, victim):
    with started(
        sys.executable,
        "-c",
        CLIENT,
        module,
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    ) as program:
        assert program.stdout.readline() == "ready\n", program.stderr.read()
        token, helper = last_token(line), helper_of(program)
        session = start().open()  # the key of a helper that lives is left alone
        assert (is_logged_in(line.address, token), used_slots(line.address)) == (True, 1)
        if victim != "program":
            os.kill(helper, signal.SIGKILL if victim == "helper" else signal.SIGTERM)
        program.kill()
        program.stderr.read()  # the helper has it open until it ends
    if victim == "helper":
        assert used_slots(line.address) == 1
        session.library("C_Finalize", None)
        start().open()
    else:
        assert not is_logged_in(line.address, token)
    assert used_slots(line.address) == 0


def test_no_reply_with_a_secret_is_the_last_of_a_turn(line, start):
    session = start().open()
    session.log_in(PIN)
    assert line.commands()[-2:] == [Command.STORE_UNLOCK, Command.GOODBYE]
    session.derive(CKM.ECDH1_DERIVE, session.pair("identity")[1], point_of(IDENTITY))
    assert line.commands()[-2:] == [Command.EXCHANGE, Command.GOODBYE]


def test_a_restarted_or_swapped_board_is_noticed(start, address, monkeypatch, tmp_path):
    port = tmp_path / "port"
    monkeypatch.setenv("LITECURVE_DEVICE", str(port))
    port.symlink_to(address)
    session = start().open()
    session.log_in(PIN)
    _, private = session.pair("identity")
    _, passing = generate(session, "P-256", TOKEN=False)
    Path("flash").write_bytes(stores.chip(store_with("other", "identity")))
    with lasting_simulator("--flash", "flash") as (_, other):
        port.unlink()
        port.symlink_to(other)
        with refused("KEY_HANDLE_INVALID"):
            signs(session, passing)
        with refused("USER_NOT_LOGGED_IN"):
            signs(session, private)
        assert len(session.find(CLASS=CKO.PUBLIC_KEY, TOKEN=True)) == 2
        session.log_in(PIN)
        assert signs(session, session.pair("other")[1])


@pytest.mark.parametrize(
    ("command", "doubt"),
    [
        (Command.STORE_CHANGE, "the passphrase may have been changed"),
        pytest.param(
            Command.STORE_GENERATE, "the key labelled 'new' may have been made", marks=pytest.mark.full
        ),
        pytest.param(
            Command.STORE_IMPORT, "the key labelled 'new' may have been made", marks=pytest.mark.full
        ),
        (Command.ERASE, "the key labelled 'identity' may have been erased"),
    ],
)
def test_a_write_that_is_cut_short_is_told_without_a_log(start, monkeypatch, capfd, command, doubt):
    Path("flash").write_bytes(stores.chip(store_with("identity")))
    with lasting_simulator("--flash", "flash") as (_, address), ThreadPoolExecutor(1) as pool:
        with Line(address) as line:
            monkeypatch.setenv("LITECURVE_DEVICE", line.address)
            session = start().open()
            session.log_in(PIN)
            _, private = session.pair("identity")
            new = {
                "CLASS": CKO.PRIVATE_KEY,
                "TOKEN": True,
                "LABEL": b"new",
                "EC_PARAMS": P256,
                "VALUE": b"\7",
            }
            writes = {
                Command.STORE_CHANGE: lambda: session.set_pin(PIN, b"another long one"),
                Command.STORE_GENERATE: lambda: generate(session, "P-256", LABEL=b"new"),
                Command.STORE_IMPORT: lambda: session.create(**new),
                Command.ERASE: lambda: session("C_DestroyObject", private),
            }
            sent = threading.Event()
            line.meddle = lambda seen: sent.set() if seen is command else None
            write = pool.submit(writes[command])
            assert sent.wait(PATIENCE)
        with refused("DEVICE_ERROR"):  # the cable was pulled
            write.result()
    assert doubt in capfd.readouterr().err


def test_a_frozen_or_unplugged_board_is_an_error_until_it_is_back(start, address, monkeypatch, tmp_path):
    port, frozen = tmp_path / "port", threading.Event()
    monkeypatch.setenv("LITECURVE_DEVICE", str(port))
    with Relay(address, to_device=lambda frame: b"" if frozen.is_set() else frame) as relay:
        port.symlink_to(relay.address)
        session = start().open()
        session.log_in(PIN)
        _, private = session.pair("identity")
        frozen.set()
        with refused("DEVICE_REMOVED"):
            signs(session, private)
        port.unlink()
    with refused("DEVICE_REMOVED"):
        signs(session, private)
    with refused("TOKEN_NOT_PRESENT"):
        session.library.open()
    port.symlink_to(address)
    assert signs(session, private)


def test_a_new_board_has_no_pin_and_may_vanish_within_a_call(start, monkeypatch):
    with lasting_simulator() as (simulator, address):
        monkeypatch.setenv("LITECURVE_DEVICE", address)
        library = start()
        flags = library.structure("96sL80x20s", "C_GetTokenInfo", 0)[1]
        assert flags == CKF.RNG | CKF.LOGIN_REQUIRED
        session = library.open()
        assert session.find() == []
        with refused("USER_PIN_NOT_INITIALIZED"):
            session.log_in(PIN)
        threading.Timer(0.2, simulator.terminate).start()
        with refused("DEVICE_REMOVED"):
            while True:
                session.find()
