"""Lasting simulators that the tests of the command share, as each start costs seconds."""

import functools

import pytest
from click.testing import CliRunner
from serial.tools import list_ports

import litecurve
from litecurve.cli import main
from tests.host.cli.support import lasting_simulator


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test finds a real board, and each has a folder of its own."""
    for name in ("LITECURVE_DEVICE", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(list_ports, "comports", list)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def _standard():
    with lasting_simulator() as (_, address):
        yield address


@pytest.fixture(scope="session")
def _wide():
    with lasting_simulator("wide") as (_, address):
        yield address


def _lend(address):
    yield address
    with litecurve.connect(address) as device:
        device.erase_all()


@pytest.fixture
def address(_standard):
    """The port of a `standard` device with every slot empty."""
    yield from _lend(_standard)


@pytest.fixture
def wide_address(_wide):
    yield from _lend(_wide)


@pytest.fixture
def bare():
    """Runs `litecurve ARGUMENTS`."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, [*map(str, arguments)], stdin, prog_name="litecurve")

    return run


@pytest.fixture
def cli(bare, address):
    """Runs `litecurve -d ADDRESS ARGUMENTS`."""
    return functools.partial(bare, "-d", address)


@pytest.fixture
def wide_cli(bare, wide_address):
    return functools.partial(bare, "-d", wide_address)


@pytest.fixture
def stored(address):
    """Tells the curve of each occupied slot."""

    def look():
        with litecurve.connect(address) as device:
            return {slot.number: slot.curve.name for slot in device.info().slots if slot.curve}

    return look
