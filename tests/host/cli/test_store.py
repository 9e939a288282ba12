"""`store`, `--label` and `sim --flash`."""

import functools
import getpass
from pathlib import Path

import pytest

from litecurve_boards.sim.flash_file import opened_flash
from tests import stores
from tests.host.cli.support import done, lasting_simulator, refusal, run_shell_session
from tests.lasting import flash_with, region_of, stored


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("store init", 1, "sim --flash"),
        ("keygen P-256 --label a", 1, "sim --flash"),
        ("pubkey --label a", 1, "sim --flash"),
        ("keygen P-256 --label a --slot 0", 2, "either --slot or --label"),
        ("erase --label a --all", 2, "either --slot or --all, or else --label"),
        (f"pubkey --label {'a' * 65}", 2, "1 to 64 bytes"),
    ],
)
def test_a_command_that_cannot_work_says_so_at_once(bare, command, status, words):
    assert words in refusal(bare("-d", "sim", *command.split()), status)


def test_nobody_is_asked_for_the_passphrase_of_a_store_that_is_not_there(cli):
    assert "litecurve store init" in refusal(cli("store", "unlock"))
    assert "no key store yet" in done(cli("info"))


def test_sim_leaves_a_file_alone_that_is_no_flash_or_is_in_use(bare):
    Path("notes.txt").write_text("mine")
    assert "not the image of a flash" in refusal(bare("sim", "--flash", "notes.txt"))
    assert Path("notes.txt").read_text() == "mine"
    assert "cannot keep the flash" in refusal(bare("sim", "--flash", "no/such/folder"))
    Path("short").write_bytes(b"\xff" * 100)
    with opened_flash(Path("short")):
        assert "another simulator" in refusal(bare("sim", "--flash", "short"))
    assert Path("short").read_bytes() == stores.chip(b"")


@pytest.mark.long
def test_the_manuals_session_makes_a_store_in_a_new_file():
    with lasting_simulator("--flash", "board.flash") as (_, address):
        assert run_shell_session("store.md", address).split()[-5:] == [
            "P-256",
            "sign,",
            "derive",
            "Verified",
            "OK",
        ]
    assert Path("board.flash").stat().st_mode & 0o077 == 0


@pytest.mark.long
def test_prompts_password_files_the_list_and_a_reset(bare, tmp_path, monkeypatch):
    keys = [stored("broken", "g2-b83"), stored("here", "g2-b83"), stored("elsewhere", "P-256")]
    region = stores.region(keys)
    region[stores.cell_at(0) + 200] ^= 1
    flash = flash_with(tmp_path, region)
    Path("notepad.txt").write_text(f"{stores.PASSPHRASE}\r\n", encoding="utf-16")
    typed = iter(["new", "typo", "new", "new", "new"])
    monkeypatch.setattr(getpass, "getpass", lambda _: next(typed))
    with lasting_simulator("hecc-binary", "--flash", flash) as (_, address):
        cli = functools.partial(bare, "-d", address)
        assert [line.split(maxsplit=2) for line in done(cli("store", "list")).splitlines()[1:]] == [
            ["broken", "?", "damaged"],
            ["elsewhere", "P-256", "none on profile hecc-binary"],
            ["here", "g2-b83", "derive"],
        ]
        done(cli("pubkey", "--label", "here", "-o", "here.pem"))
        derive = "derive", "--label", "here", "--peer", "here.pem"
        assert "litecurve store unlock" in refusal(cli(*derive))
        assert "has a key store already" in refusal(cli("store", "init"))
        assert "differ" in refusal(cli("store", "passphrase", "--password-file", "notepad.txt"))
        assert "this short" in cli("store", "passphrase", "--password-file", "notepad.txt").stderr
        assert "passphrase is wrong" in refusal(cli("store", "unlock", "--password-file", "notepad.txt"))
        assert "'broken': its record in the flash is damaged" in cli("store", "unlock").stderr
        assert done(cli(*derive))
        done(cli("erase", "--label", "broken"))
        done(cli("erase", "--all"))
        for answer in ("n\n", ""):
            declined = cli("store", "reset", stdin=answer)
            assert declined.exit_code == 1 and "lost for good: 'elsewhere', 'here'" in declined.stderr
        assert "unlocked, with 'elsewhere', 'here'" in done(cli("info"))
        assert cli("store", "reset", stdin="y\n").exit_code == 0
    assert region_of(flash).rstrip(b"\xff") == stores.CLAIM
