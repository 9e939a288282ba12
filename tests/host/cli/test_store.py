"""`store`, `--label` and `sim --flash`."""

import functools
import getpass
import json
import os
from pathlib import Path

import pytest

import litecurve
from litecurve.cli import target
from litecurve_boards.sim.flash_file import opened_flash
from tests import stores
from tests.flashed import flash_with, public_of, region_of, stored
from tests.host.cli.support import done, lasting_simulator, refusal, run_shell_session

NEW = "the new passphrase"


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("store init", 1, "sim --flash"),
        ("keygen P-256 --label a", 1, "sim --flash"),
        ("pubkey --label a", 1, "sim --flash"),
        ("keygen P-256 --label a --slot 0", 2, "either --slot or --label"),
        ("erase --label a --all", 2, "either --slot or --all, or else --label"),
        ("store reset --forgotten --password-file a", 2, "either --password-file or --forgotten"),
        ("--wait nan info", 2, "from 0 up"),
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
    typed = iter([NEW, "a typo", *[NEW] * 3])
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
        done(cli("store", "passphrase", "--password-file", "notepad.txt"))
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


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"plum orbit tinsel\nvapor\nwick\nmule\n", "several lines"),
        (b"\na passphrase on the second line\n", "several lines"),
        (b"six words from cmd.exe's echo \r\n", "ends with a space"),
        (b"x\n", "at least 12"),
    ],
)
def test_a_new_passphrase_that_is_ambiguous_or_tiny_is_refused_before_connecting(bare, content, words):
    Path("passphrase").write_bytes(content)
    assert words in refusal(bare("-d", "absent", "store", "init", "--password-file", "passphrase"))


@pytest.fixture
def owner(bare, tmp_path):
    """The command, on a board whose store has the key `id`. The file `old` opens it, and `peer` is a public key."""
    flash = flash_with(tmp_path, stores.region([stored("id", "g2-b83")]))
    Path("old").write_text(f"{stores.PASSPHRASE}\nas ever, what follows the first line is not read\n")
    Path("new").write_text(f"{NEW}\r\n\r\n")
    Path("peer").write_bytes(public_of("g2-b83", 5))
    with lasting_simulator("hecc-binary", "--flash", flash) as (_, address):
        command = functools.partial(bare, "-d", address)
        command.address = address
        yield command


DERIVE = "derive", "--label", "id", "--peer", "peer"


def test_a_saved_login_serves_its_user_alone_and_outlasts_their_change_of_passphrase(owner, monkeypatch):
    done(owner("store", "unlock", "--password-file", "old"))
    (saved,) = Path(os.environ["XDG_RUNTIME_DIR"]).rglob("*.login")
    secret, token = done(owner(*DERIVE)), saved.read_bytes()
    assert saved.stat().st_mode & 0o777 == 0o600
    with monkeypatch.context() as stranger:
        Path("stranger").mkdir(0o700)
        stranger.setenv("XDG_RUNTIME_DIR", os.path.abspath("stranger"))
        for words in (
            DERIVE,
            ("keygen", "g2-b83", "--label", "id", "--overwrite"),
            ("erase", "--label", "id"),
        ):
            assert "litecurve store unlock" in refusal(owner(*words))
        assert "needs the passphrase" in refusal(owner("store", "reset", "--yes"))
        assert "needs the passphrase" in refusal(owner("store", "reset", "--yes", "--forgotten"))
        assert "passphrase is wrong" in refusal(owner("store", "reset", "--yes", "--password-file", "new"))
        assert not json.loads(done(owner("store", "list", "--json")))["unlocked"]
    with litecurve.connect(owner.address) as device:
        assert device.key("id").exchange(public_of("g2-b83", 5)).hex() == secret.strip()

    done(owner("store", "passphrase", "--password-file", "old", "--new-password-file", "new"))
    assert done(owner(*DERIVE)) == secret and saved.read_bytes() != token
    done(owner("store", "lock"))
    assert "is locked" in refusal(owner(*DERIVE)) and not saved.exists()


def test_a_file_or_a_prompt_logs_in_for_one_command(owner, monkeypatch):
    done(owner("keygen", "g2-b83", "--label", "drawn", "--password-file", "old"))
    assert "is locked" in refusal(owner(*DERIVE))
    with monkeypatch.context() as terminal:
        typed = [stores.PASSPHRASE]
        terminal.setattr(target, "has_terminal", lambda: True)
        terminal.setattr(getpass, "getpass", lambda _: typed.pop())
        assert "no key is labelled" in refusal(owner("erase", "--label", "typo"))
        assert done(owner(*DERIVE)) and not typed
    listed = json.loads(done(owner("store", "list", "--json")))
    assert (listed["unlocked"], [key["generated"] for key in listed["keys"]]) == (False, [True, False])
    assert listed["keys"][1] == {
        "label": "id",
        "curve": "g2-b83",
        "usage": "derive",
        "uses": ["derive"],
        "public_key": public_of("g2-b83").hex(),
        "generated": False,
        "error": None,
    }


def test_a_forgotten_passphrase_is_no_bar_to_a_reset_just_after_power_on(owner):
    assert owner("store", "reset", "--forgotten", stdin="y\n").exit_code == 0
    assert "no key store yet" in refusal(owner("store", "list"))
