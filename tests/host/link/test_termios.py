"""pyserial on a pseudo-terminal whose termios calls fail, as they do for unlisted rates on glibc 2.42."""

import errno
import os
import subprocess
import sys
import termios

import pytest
from serial import serialposix

from litecurve import LinkError
from litecurve.link import ports
from litecurve.link.protocol import DEFAULT_BAUDRATE, Command
from tests.host.link.test_rate import Board

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the fault is glibc's")

UNLISTED = 1_750_000


@pytest.fixture
def terminal(tmp_path):
    """Under another name, as the advice for a pseudo-terminal is about the simulator."""
    ends = os.openpty()
    (path := tmp_path / "ttyUSB0").symlink_to(os.ttyname(ends[1]))
    yield str(path)
    for end in ends:
        os.close(end)


@pytest.fixture
def new_glibc(monkeypatch):
    real = termios.tcsetattr

    def tcsetattr(descriptor, when, attributes):
        if serialposix.BOTHER in attributes[4:6]:
            raise termios.error(errno.EINVAL, "Invalid argument")
        real(descriptor, when, attributes)

    monkeypatch.setattr(termios, "tcsetattr", tcsetattr)


def unplugged(*_):
    raise termios.error(errno.EIO, "Input/output error")


def board_at(port, high):
    """The scripted device, whose changes of rate go to a real port."""

    class Attached(Board):
        baudrate = property(lambda _: port.baudrate, lambda _, rate: setattr(port, "baudrate", rate))

    return Attached(high)


def test_opening_at_an_unlisted_rate_names_the_cure_and_frees_the_port(terminal, new_glibc):
    with pytest.raises(LinkError, match=f"cannot set {terminal} to {UNLISTED} baud; .* a standard rate"):
        ports.open_port(terminal, UNLISTED)
    ports.open_port(terminal, 1_500_000).close()


@pytest.mark.parametrize("call", ["tcsetattr", "tcflush"])
def test_a_port_that_fails_while_it_is_opened_is_no_fault_of_the_rate(terminal, monkeypatch, call):
    monkeypatch.setattr(termios, call, unplugged)
    with pytest.raises(LinkError, match=r"Input/output error.*plug it in again"):
        ports.open_port(terminal, DEFAULT_BAUDRATE)


def test_a_refused_rise_is_reported_once_and_the_link_goes_on(terminal, new_glibc, caplog):
    with ports.open_port(terminal, DEFAULT_BAUDRATE) as port:
        assert board_at(port, UNLISTED).rates(3) == [DEFAULT_BAUDRATE] * 3
    (warning,) = caplog.messages
    assert f"to {UNLISTED} baud" in warning and "--keep-baudrate" in warning


def test_a_port_that_cannot_go_back_down_is_lost(terminal, monkeypatch, caplog):
    with ports.open_port(terminal, DEFAULT_BAUDRATE) as port:
        board = board_at(port, 3_000_000)
        assert board.rates(1) == [3_000_000]
        board.works = False
        monkeypatch.setattr(termios, "tcsetattr", unplugged)
        with pytest.raises(LinkError, match=r"unplugged or has stopped \(.*Input/output error"):
            board.link.request(Command.STATE, b"")
    assert not caplog.messages


def test_on_windows_termios_is_not_imported():
    program = (
        "import importlib, sys; from litecurve.link import ports;"
        "sys.platform, sys.modules['termios'] = 'win32', None;"
        "importlib.reload(ports).open_port('loop://', 115200).close()"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
