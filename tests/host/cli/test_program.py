"""What every command shares: usage, errors, streams and signals."""

import importlib.metadata
import os
import select
import signal
import subprocess
import sys

import click
import pytest

from litecurve import keyfiles
from litecurve.cli import keys, main, target
from tests.checkout import ROOT
from tests.host.cli.support import LITECURVE, PATIENCE, clean_environment, done, refusal, run_process

MANUAL = ROOT / "docs" / "cli.md"


def test_version(bare):
    assert done(bare("--version")) == f"litecurve {importlib.metadata.version('litecurve')}\n"


def test_no_command_shows_the_help_as_wrong_usage(bare):
    result = bare()
    assert result.exit_code == 2
    assert "derive" in result.stderr


@pytest.mark.parametrize("name", main.commands)
def test_the_manual_has_every_command_and_option(bare, name):
    manual = MANUAL.read_text()
    assert f"Usage: litecurve {name}" in done(bare(name, "--help"))
    assert f"litecurve {name}" in manual
    for option in (*main.params, *main.commands[name].params):
        assert not isinstance(option, click.Option) or option.opts[0] in manual


def test_the_formats_are_those_of_the_key_files():
    assert keys.FORMS == keyfiles.FORMS


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("encrypt", "No such command"),
        ("info -d sim", "-d goes before the command"),
        ("--baudrate fast info", "--baudrate"),
        ("--baudrate 0 info", "--baudrate"),
        ("--device= info", "empty"),
        ("keygen", "CURVE"),
        ("keygen P-256 --overwrite", "needs --slot"),
        ("keygen P-256 --format xml", "'pem'"),
        ("pubkey", "--slot"),
        ("erase", "either --slot or --all"),
        ("erase --all --slot 0", "either --slot or --all"),
        ("derive --peer p", "either --slot or --key"),
        ("derive --peer p --slot 0 --key k", "either --slot or --key"),
        ("derive --slot 0", "--peer"),
        ("derive --peer - --key -", "standard input"),
        ("derive --peer p --slot 0 --salt s", "need --hkdf"),
        ("derive --peer p --slot 0 --hkdf 8161", "8160"),
        ("derive --peer p --slot 0 --hkdf 32 --info hex:abc", "hex digits"),
        ("derive --peer p --key k --password secret", "No such option"),
        ("sim --tcp 65536", "65535"),
    ],
)
def test_wrong_usage(bare, command, cause):
    assert cause in refusal(bare(*command.split()), status=2)


def test_the_simulator_is_never_picked_unasked(bare):
    assert "no board found" in refusal(bare("info"))


def test_an_error_is_one_unwrapped_line_with_the_users_text(bare, tmp_path):
    name = f"{tmp_path}/[red]{'long ' * 30}[/blue]:smile:"
    assert name in refusal(bare("-d", name, "info"))
    assert r"a\nb\x1b[2J" in refusal(bare("-d", f"{tmp_path}/a\nb\x1b[2J", "info"))


def test_a_bug_is_one_line_too(bare, monkeypatch):
    monkeypatch.setattr(target, "device_name", lambda *_, **__: 1 // 0)
    result = bare("info")
    assert result.exit_code == 1
    assert result.stderr.startswith("error: a bug in litecurve: ZeroDivisionError")
    assert result.stderr.count("\n") == 1


def test_start_up_loads_nothing_heavy():
    code = "import sys, litecurve.cli; print(*sys.modules)"
    loaded = set(run_process(sys.executable, "-c", code, text=True).stdout.split())
    assert "click" in loaded
    assert not loaded & {"rich", "cryptography", "asn1crypto", "migen", "litex", "litecurve_boards"}


@pytest.mark.parametrize("command", ["--help", "curves", "keygen K-163"])
def test_a_closed_pipe_gets_no_traceback(address, stored, command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        process = run_process(*LITECURVE, "-d", address, *command.split(), stdout=pipe)
    assert process.returncode == 1
    assert process.stderr in (b"", b"error: cannot write standard output: broken pipe\n")
    assert stored() == {}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gets_one_line(address):
    with open("/dev/full", "wb") as full_disk:
        process = run_process(*LITECURVE, "-d", address, "info", stdout=full_disk)
    assert process.returncode == 1
    assert process.stderr == b"error: input or output: no space left on device\n"


def test_ctrl_c_while_waiting_for_a_device():
    silent_device, port = os.openpty()
    command = [*LITECURVE, "-d", os.ttyname(port), "info"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        env=clean_environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # ignored in a background job
    ) as process:
        assert select.select([silent_device], [], [], PATIENCE)[0]
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == b"error: interrupted"
    assert process.returncode == 130
    os.close(silent_device)
    os.close(port)
