"""`backup` and `restore`, with a stand-in for openFPGALoader, and a backup in the simulator."""

import gzip
import os
import struct
from pathlib import Path

import pytest
import serial

from litecurve import DeviceError
from litecurve_boards.bitstream import loader
from litecurve_boards.common.store_image import key_cells, pack_backup
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.flash_file import opened_flash
from litecurve_boards.targets import BOARDS
from tests import stores
from tests.checkout import ROOT
from tests.flashed import powered
from tests.stores import BANK, CELL, KEYS, REGION, cell_at
from tests.usb_ports import FT231X, usb_port

OFFSETS = dict.fromkeys(BOARDS, 0x3E0000) | {"colorlight-i5": 0x1E0000}
# The firmware wrote this one. It has three keys and an erased one.
STORE = gzip.decompress((ROOT / "tests/formats/store-v1.bin.gz").read_bytes())
PASSPHRASE = "pässword for the fixture"
IN_A_KEY = next(STORE.index(cell) for cell in key_cells(STORE)) + 200
FILE = Path("keys.backup")
NEIGHBOUR = b"another's data. " * (52 * 64)  # the rest of the store's last erase block


def small_store(*labels, **options):
    return bytes(stores.region([stores.Stored(label, b"secret") for label in labels], bytes(32), **options))


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch, request):
    if "desk" in request.fixturenames:
        monkeypatch.setenv("LITECURVE_CACHE", str(tmp_path / "cache"))


def attach(desk, region=b"", board="ulx3s", after=b"", **setup):
    """Returns the flash's contents. A design lies before the store."""
    contents = b"a design" * (OFFSETS[board] // 8) + region.ljust(REGION, b"\xff") + after
    usual = {
        "protected": "colorlight" in board,
        "version": "v0.12.0" if board == "tangnano20k" else "v0.10.0",
    }
    desk.attach(board, contents, **usual | setup)
    return desk.flash.read_bytes()


def with_store(flash, region, board="ulx3s"):
    return flash[: OFFSETS[board]] + region + flash[OFFSETS[board] + REGION :]


def backup(board="ulx3s"):
    return "backup", "--board", board, "-o", FILE


def restore(board="ulx3s"):
    FILE.write_bytes(pack_backup(STORE))
    return "restore", "--board", board, FILE


@pytest.mark.parametrize(("first", "second"), list(zip(BOARDS, [*list(BOARDS)[1:], "ulx3s"], strict=True)))
def test_a_store_moves_to_another_kind_of_board_and_nothing_else_changes(desk, first, second):
    before = attach(desk, STORE, first)
    result = desk.run(*backup(first))
    assert (result.exit_code, result.stdout) == (0, "backed up 3 keys to keys.backup\n")
    assert "restarts" in result.stderr
    assert (FILE.stat().st_mode & 0o777, desk.flash.read_bytes() == before) == (0o600, True)
    before = attach(desk, b"", second, NEIGHBOUR)
    assert desk.run("restore", "--board", second, FILE).stdout == "restored 3 keys\n"
    assert desk.flash.read_bytes() == with_store(before, STORE, second)
    assert not list(Path("cache").iterdir())


def test_the_simulator_opens_a_backup_and_cannot_change_it(tmp_path):
    file = tmp_path / FILE
    file.write_bytes(pack_backup(STORE))
    file.chmod(0o400)
    with powered(file) as (device, _):
        assert device.store.unlock(PASSPHRASE) == []
        assert len(device.key("ssh").sign(b"message")) == 64
        device.erase("ssh")
        assert device.store.labels() == ["clé 2", "identity"]
    assert file.read_bytes() == pack_backup(STORE)


@pytest.mark.parametrize("board", ["ulx3s", "icebreaker"])
def test_a_new_board_with_no_design_is_restored(desk, board):
    desk.attach(board, starts=False)
    before = desk.flash.read_bytes()
    assert desk.run(*restore(board)).exit_code == 0
    assert desk.flash.read_bytes() == with_store(before, STORE, board)


def test_any_chip_of_the_board_will_do_but_not_another_boards(desk):
    attach(desk, STORE, detect="echo 'idcode 0x41113043'")
    assert desk.run(*backup()).exit_code == 0
    attach(desk, b"", "colorlight-i5", detect="echo 'idcode 0x41112043'")
    assert "is no colorlight-i5" in desk.refusal(*restore("colorlight-i5"))


def test_a_later_header_and_a_longer_record_are_carried(desk):
    region = bytearray(small_store(version=2))
    region[cell_at(0) : cell_at(1)] = stores.with_crc(
        stores.KEPT + bytes(32) + struct.pack("<HH", 900, 70) + bytes(980) + stores.KEPT
    )
    attach(desk, bytes(region))
    assert desk.run(*backup()).stdout.startswith("backed up 1 key ")
    assert FILE.read_bytes() == pack_backup(region)


def test_the_bank_with_more_moves_counts_and_a_half_written_key_does_not():
    newer = bytearray(small_store("a", "b", "c"))
    newer[cell_at(2) + 1] = newer[cell_at(3) - 3] = newer[cell_at(2) + 50] = 0xFF
    header = stores.sealed_cell(bytes(32), b"a serial" + struct.pack("<I", 2), b"\1" + stores.KDF_PARAMS)
    newer[cell_at(KEYS) : cell_at(KEYS + 2)] = header + bytes(CELL)
    banks = [bytes(region[cell_at(0) : cell_at(BANK)]) for region in (newer, small_store("a"))]
    for order in (banks, banks[::-1]):
        assert len(key_cells(STORE[: cell_at(0)] + b"".join(order))) == 2


@pytest.mark.parametrize("misreads", [[IN_A_KEY], [None, 5000], [3, 70_000]])
def test_a_misread_bit_is_outvoted(desk, misreads):
    attach(desk, STORE, misreads=misreads)
    assert desk.run(*backup()).exit_code == 0
    assert FILE.read_bytes() == pack_backup(STORE)


@pytest.mark.parametrize(
    ("region", "setup", "words"),
    [
        (STORE, {"misreads": [1, 2, 3, 4]}, "4 readings of the ulx3s's flash all differ"),
        (STORE, {"misreads": [IN_A_KEY] * 2}, "1 of the store's 3 keys failed the CRC"),
        (STORE, {"dump": 'printf short > "$8"; echo Failed to read flash'}, "(Failed to read flash)"),
        (b"", {}, "has no key store"),
        (stores.CLAIM, {}, "has no key store"),
        (bytes(REGION), {}, "has no key store"),
    ],
    ids=["noise", "stuck bit", "short dump", "blank", "reset", "zeros"],
)
def test_a_backup_that_fails_leaves_the_earlier_one(desk, region, setup, words):
    FILE.write_bytes(b"earlier")
    attach(desk, region, **setup)
    assert words in desk.refusal(*backup(), "--overwrite")
    assert FILE.read_bytes() == b"earlier"


def test_a_file_is_replaced_only_if_asked(desk):
    attach(desk, STORE)
    FILE.write_bytes(b"earlier")
    assert "--overwrite" in desk.refusal(*backup())
    assert "folder does not exist" in desk.refusal("backup", "--board", "ulx3s", "-o", "no/such")
    assert (FILE.read_bytes(), desk.steps) == (b"earlier", [])
    assert desk.run(*backup(), "--overwrite").exit_code == 0
    assert (FILE.read_bytes(), FILE.stat().st_mode & 0o777) == (pack_backup(STORE), 0o600)
    assert desk.run(*backup(), "--overwrite").exit_code == 0  # only a backup replaces a backup
    FILE.write_text("-----BEGIN PRIVATE KEY-----")
    assert "holds a private key" in desk.refusal(*backup(), "--overwrite")


@pytest.mark.parametrize(
    ("region", "words"),
    [
        (small_store("other"), "a key store with 1 key,"),
        (small_store(), "a key store with 0 keys"),
        (STORE[: cell_at(3)] + key_cells(STORE)[0] + STORE[cell_at(4) :], "a key store with 4 keys"),
        (small_store("other")[: cell_at(KEYS)], "a damaged key store"),
        (b"\xff" * (REGION - 1) + b"\xfe", "other data between 0x3e0000 and 0x3f2fff"),
    ],
    ids=["another", "empty", "before the erase", "no header", "one bit"],
)
def test_a_store_or_other_data_is_replaced_only_if_asked(desk, region, words):
    before = attach(desk, region)
    assert words in desk.refusal(*restore())
    assert desk.steps == ["detect"]
    assert desk.run(*restore(), "--overwrite").exit_code == 0
    assert desk.flash.read_bytes() == with_store(before, STORE)


@pytest.mark.parametrize(
    ("region", "steps"), [(stores.CLAIM, ["--write-flash"]), (STORE, [])], ids=["reset", "same"]
)
def test_a_store_that_was_reset_or_is_the_same_needs_no_asking(desk, region, steps):
    before = attach(desk, region)
    assert desk.run(*restore()).exit_code == 0
    assert (desk.flash.read_bytes() == with_store(before, STORE), desk.steps[1:]) == (True, steps)


@pytest.mark.parametrize("written", [0, 7, IN_A_KEY, cell_at(KEYS + 1) + 9, REGION + 100])
def test_the_same_command_finishes_a_restore_that_was_cut_short(desk, written):
    before = attach(desk, b"", "colorlight-i5", NEIGHBOUR, cut_after=written)
    assert "repeat the command" in desk.refusal(*restore("colorlight-i5"))
    assert NEIGHBOUR not in desk.flash.read_bytes()
    desk.install()
    assert desk.run(*restore("colorlight-i5")).exit_code == 0
    assert desk.flash.read_bytes() == with_store(before, STORE, "colorlight-i5")


@pytest.mark.parametrize(
    "setup",
    [
        {"miswrites": IN_A_KEY},
        {"miswrites": REGION + 5},
        {"miswrites": IN_A_KEY, "misreads": [None, None, IN_A_KEY]},  # the two cancel in one reading
        {"write": "echo Done"},
    ],
)
def test_a_wrong_write_does_not_pass(desk, setup):
    attach(desk, **setup)
    assert "does not hold what was written" in desk.refusal(*restore())


@pytest.mark.parametrize("board", ["ulx3s", "icebreaker", "tangnano20k"])
def test_protection_that_a_board_is_not_sold_with_is_lifted_only_if_asked(desk, board):
    before = attach(desk, b"", board, protected=True)
    assert "add --unprotect-flash" in desk.refusal(*restore(board))
    assert desk.run(*restore(board), "--unprotect-flash").exit_code == 0
    assert desk.flash.read_bytes() == with_store(before, STORE, board)


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (pack_backup(STORE)[:-1], "is cut short"),
        (pack_backup(STORE)[:30], "is cut short"),
        (pack_backup(STORE) + b"\n", "is damaged"),
        (pack_backup(STORE).replace(STORE[IN_A_KEY:][:9], bytes(9)), "is damaged"),
        (STORE, "no backup"),
        (b"-----BEGIN PUBLIC KEY-----", "no backup"),
    ],
    ids=["a byte short", "a stub", "a byte long", "changed", "a bare region", "text"],
)
def test_a_cut_or_foreign_file_touches_neither_board_nor_simulator(desk, contents, words):
    FILE.write_bytes(contents)
    assert words in desk.refusal("restore", "--board", "ulx3s", FILE)
    with pytest.raises(DeviceError, match=words), opened_flash(FILE):
        pass
    assert (desk.steps, FILE.read_bytes()) == ([], contents)


def test_a_loader_that_cannot_read_the_tang_nano_is_named(desk):
    attach(desk, STORE, "tangnano20k", version="v0.11.0")
    for command in (backup, restore):
        assert "from v0.12 on, and this is v0.11" in desk.refusal(*command("tangnano20k"))
    assert not desk.steps


def test_a_loader_that_dies_of_long_reads_on_the_icebreaker_gets_short_ones(desk):
    attach(desk, STORE, "icebreaker", hardened=True)
    assert loader.read_flash(BOARDS["icebreaker"], 0x3E0000 + IN_A_KEY, 1234) == STORE[IN_A_KEY:][:1234]
    desk.install(hardened=True, starts=False)
    with pytest.raises(BuildError, match="would take hours"):
        loader.read_flash(BOARDS["icebreaker"], 0, 1234)


def test_a_board_that_a_program_uses_is_left_alone(desk):
    ends = os.openpty()
    desk.ports.append(usb_port(os.ttyname(ends[1]), FT231X, "ULX3S"))
    with serial.Serial(desk.ports[0].device, exclusive=True):
        assert "is busy" in desk.refusal(*backup())
    for end in ends:
        os.close(end)
    assert not desk.steps


def test_a_board_without_a_flash_says_so(desk):
    desk.install(version="v1.1.1", detect="echo 'idcode 0x81b'")
    assert "has no key store" in desk.refusal(*backup(ROOT / "examples/own_gowin_board.py"))
