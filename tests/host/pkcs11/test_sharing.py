"""Other programs at the same board, and a board that goes away."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

import litecurve
from litecurve.pkcs11.standard import CKF, CKM, CKS
from tests.host.cli.support import LITECURVE, lasting_simulator
from tests.host.link.relay import Relay
from tests.host.pkcs11.cryptoki import refused
from tests.host.pkcs11.support import PASSPHRASE, run

PIN = PASSPHRASE.encode()
pytestmark = pytest.mark.long


def signs(session, private):
    return len(session.sign(CKM.ECDSA_SHA256, private, b"hello")) == 64


def test_programs_and_the_command_get_their_turn_beside_one_that_never_rests(session, module, identity):
    _, private = session.pair("identity")
    Path("message").write_bytes(b"hello")
    tool = ("pkcs11-tool", "--module", module, "--pin", PASSPHRASE, "--sign", "-m", "ECDSA-SHA256")
    tools = [(*tool, "--signature-format", "openssl", "-i", "message", "-o", name) for name in "ab"]
    # The command waits for less time, which a slow simulator would use up on three others.
    for commands in (tools, [(*LITECURVE, "sign", "--label", "identity", "message", "-o", "c")]):
        with ThreadPoolExecutor(len(commands)) as pool:
            others = [pool.submit(run, *command) for command in commands]
            while not all(other.done() for other in others):
                assert signs(session, private)
        for other in others:
            other.result()
    for name in "abc":
        identity.verify(Path(name).read_bytes(), b"hello", ec.ECDSA(hashes.SHA256()))
    assert signs(session, private)  # their logging out has not locked the store


@pytest.mark.full
def test_the_module_waits_for_a_program_that_has_the_port(session, address):
    _, private = session.pair("identity")
    threading.Timer(0.5, litecurve.connect(address).close).start()
    assert signs(session, private)


def test_locking_stops_a_program_until_anyone_unlocks(session, address):
    _, private = session.pair("identity")
    Path("pin").write_bytes(PIN)
    for unlock in (
        lambda: session.log_in(PIN),
        lambda: run(*LITECURVE, "store", "unlock", "--password-file", "pin"),
    ):
        with litecurve.connect(address) as device:
            device.store.lock()
        with refused("USER_NOT_LOGGED_IN"):
            signs(session, private)
        assert session.state() == CKS.RW_PUBLIC_SESSION
        unlock()
        assert signs(session, private)
        assert session.state() == CKS.RW_USER_FUNCTIONS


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
        assert flags == CKF.LOGIN_REQUIRED
        session = library.open()
        assert session.find() == []
        with refused("USER_PIN_NOT_INITIALIZED"):
            session.log_in(PIN)
        threading.Timer(0.2, simulator.terminate).start()
        with refused("DEVICE_REMOVED"):
            while True:
                session.find()
