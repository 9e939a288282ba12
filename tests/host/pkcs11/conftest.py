"""One simulated board with a key store, and one build of the module, for all tests of a file."""

import pytest
from serial.tools import list_ports

import litecurve
from litecurve.pkcs11 import building
from tests import stores
from tests.host.cli.support import lasting_simulator
from tests.host.pkcs11.cryptoki import Cryptoki
from tests.host.pkcs11.support import IDENTITY, PASSPHRASE, Line, store_with


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test or helper looks for a real board, or writes to the user's folders."""
    monkeypatch.setenv("LITECURVE_DEVICE", str(tmp_path / "no-board"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    for name in ("LITECURVE_PKCS11_LOG", "LITECURVE_PKCS11_HIDE_25519", "SSH_AUTH_SOCK"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(list_ports, "comports", list)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def module(tmp_path_factory):
    return building.compile_module(tmp_path_factory.mktemp("module"))


@pytest.fixture(scope="session")
def _board(tmp_path_factory):
    flash = tmp_path_factory.mktemp("board") / "flash"
    flash.write_bytes(stores.chip(store_with("identity")))
    with lasting_simulator("--flash", flash) as (_, address):
        yield address


@pytest.fixture
def address(_board, _isolated, monkeypatch):
    """The board that the module finds. Its store has only the P-256 key `identity`, and its slots are empty."""
    monkeypatch.setenv("LITECURVE_DEVICE", _board)
    yield _board
    with litecurve.connect(_board) as device:
        device.erase_all()
        if added := set(device.store.labels()) - {"identity"}:
            device.store.unlock(PASSPHRASE)
        for label in added:
            device.erase(label)


@pytest.fixture
def line(address, monkeypatch):
    """The module's way to that board, which notes each request. Others must take it too while it is open."""
    with Line(address) as relay:
        monkeypatch.setenv("LITECURVE_DEVICE", relay.address)
        yield relay


@pytest.fixture
def identity(address):
    """That key's public half."""
    return IDENTITY.public_key()


@pytest.fixture
def start(module, _isolated):
    """Starts the module in this process. Its helper takes the environment as it is then."""
    library = Cryptoki(module)
    yield lambda: library("C_Initialize", None) or library
    library.code("C_Finalize", None)


@pytest.fixture
def library(address, start):
    return start()


@pytest.fixture
def session(library):
    """Writable, and logged in."""
    opened = library.open()
    opened.log_in(PASSPHRASE.encode())
    return opened
