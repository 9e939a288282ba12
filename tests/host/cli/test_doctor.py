"""`doctor`, and the udev rules that it names."""

import os
import re
import select

import pytest
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from litecurve import ports
from litecurve.cli import doctor
from tests.host.cli.support import done

ULX3S = ports.USB_BOARDS[0]


def usb_port(path, product):
    port = ListPortInfo(path, skip_link_detection=True)
    port.vid, port.pid, port.product, port.description = ULX3S.vendor, ULX3S.product, product, product
    return port


def verdicts(stdout):
    return {row[1]: row[0] for row in (re.split(r"\s{2,}", line) for line in stdout.splitlines())}


@pytest.fixture
def stranger():
    """A port that is no board: its path, and a check that nothing was written to it."""
    far_end, port = os.openpty()
    yield os.ttyname(port), lambda: not select.select([far_end], [], [], 0)[0]
    os.close(far_end)
    os.close(port)


def test_it_talks_to_a_board_and_to_no_other_port(bare, address, stranger, monkeypatch):
    path, untouched = stranger
    attached = [usb_port(path, "FT231X USB UART"), usb_port(address, "ULX3S FPGA 25K v3.0.8")]
    monkeypatch.setattr(list_ports, "comports", lambda: attached)
    found = verdicts(done(bare("doctor")))
    assert (found[address], found[path]) == ("ok", "ignored")
    assert found["verilator"] == found["fpga extra"] == "ok"
    assert untouched()


def test_missing_tools_are_named_with_their_packages(bare, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    stdout = done(bare("doctor"))
    found = verdicts(stdout)
    for subject in ("verilator", "make", "g++", "riscv64-unknown-elf-gcc", "openFPGALoader", "board"):
        assert found[subject] == "absent"
    assert "apt install gcc-riscv64-unknown-elf" in stdout


def test_a_device_that_does_not_work_fails(bare, tmp_path):
    result = bare("-d", tmp_path / "port", "doctor")
    assert result.exit_code == 1
    assert verdicts(result.stdout)[str(tmp_path / "port")] == "FAILED"
    assert "there is no port" in result.stdout


def test_it_names_the_udev_rules_until_they_are_installed(bare, monkeypatch, tmp_path):
    monkeypatch.setattr(doctor, "UDEV_FOLDERS", (tmp_path,))
    assert str(doctor.UDEV_RULES) in done(bare("doctor"))
    (tmp_path / doctor.UDEV_RULES.name).write_bytes(doctor.UDEV_RULES.read_bytes())
    assert verdicts(done(bare("doctor")))["udev rules"] == "ok"


def test_the_udev_rules_are_those_of_the_boards():
    rules = [line for line in doctor.UDEV_RULES.read_text().splitlines() if line and line[0] != "#"]
    assert rules == [
        f'SUBSYSTEMS=="usb", ATTRS{{idVendor}}=="{board.vendor:04x}", '
        f'ATTRS{{idProduct}}=="{board.product:04x}", ATTRS{{product}}=="*{board.product_text}*", '
        'TAG+="uaccess", ENV{ID_MM_DEVICE_IGNORE}="1"'
        for board in ports.USB_BOARDS
    ]
