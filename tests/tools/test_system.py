"""Installing system packages, on a PATH that holds only scripts which record their calls."""

import os
import platform
import shutil
import sys
from contextlib import nullcontext

import pytest

from tools import commands, system
from tools.steps import SetupError

WANTED = [system.Tool("present", "present-package"), system.Tool("wanted", "wanted-package")]
UPDATE = "apt-get -q update"
INSTALL = "apt-get -q install -y --no-install-recommends -o DPkg::Lock::Timeout=120 wanted-package"


class Machine:
    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        self.log = folder / "log"
        self.log.touch()
        (folder / "env").symlink_to(shutil.which("env"))
        self.install = f"{shutil.which('ln')} -s present '{folder}/wanted'"
        self.script("present", "")
        self.script("sudo", 'exec "$@"')
        self.script("apt-get", f'[ "$2" = update ] || {self.install}')
        monkeypatch.setenv("PATH", str(folder))
        self.release(ID="linuxmint", ID_LIKE="ubuntu debian")
        self.user(0)

    def script(self, name, body):
        (self.folder / name).write_text(f"#!/bin/sh\necho {name} \"$@\" >> '{self.log}'\n{body}\n")
        (self.folder / name).chmod(0o755)

    def release(self, **fields):
        self.monkeypatch.setattr(platform, "freedesktop_os_release", lambda: fields)

    def user(self, uid, stdin=None):
        self.monkeypatch.setattr(os, "geteuid", lambda: uid)
        self.monkeypatch.setattr(sys, "stdin", stdin)

    def calls(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


@pytest.fixture
def pipe():
    reader, writer = os.pipe()
    with open(reader) as stdin, open(writer, "w") as answers:
        yield stdin, answers


def test_nothing_runs_when_nothing_is_missing(machine, capfd):
    system.provide(WANTED[:1])
    assert machine.calls() == []
    assert capfd.readouterr() == ("", "")


def test_root_names_the_packages_and_goes_ahead(machine, capfd):
    system.provide(WANTED)
    assert machine.calls() == [UPDATE, INSTALL]
    assert capfd.readouterr() == ("", "Missing system packages: wanted-package\n")


def test_a_failed_update_does_not_stop_the_installation(machine):
    machine.script("apt-get", f'[ "$2" = install ] && {machine.install}')
    system.provide(WANTED)
    assert machine.calls() == [UPDATE, INSTALL]


@pytest.mark.parametrize(("status", "cause"), [(100, "could not install wanted-package"), (0, "check PATH")])
def test_an_installation_that_fails_or_has_no_effect(machine, status, cause):
    machine.script("apt-get", f"exit {status}")
    with pytest.raises(SetupError, match=cause):
        system.provide(WANTED)


def test_the_ssh_server_is_switched_off_before_it_is_installed(machine, monkeypatch):
    monkeypatch.setattr(system, "SSH_SERVER", WANTED[1])
    switch = "install -D -m644 /dev/null /etc/ssh/sshd_not_to_be_run"
    machine.script("install", "exit 1")
    with pytest.raises(SetupError, match="nothing was installed"):
        system.provide(WANTED)
    machine.user(1000)
    with pytest.raises(SetupError, match=f"`sudo {switch} && sudo apt-get update"):
        system.provide(WANTED)
    machine.user(0)
    machine.script("install", "")
    system.provide(WANTED)
    assert machine.calls() == [switch, switch, UPDATE, INSTALL]


def test_a_user_who_agrees_gets_sudo(machine, pipe):
    stdin, answers = pipe
    machine.user(1000, stdin)
    print("Y", file=answers, flush=True)
    system.provide(WANTED)
    assert machine.calls()[2:] == [f"sudo env DEBIAN_FRONTEND=noninteractive {INSTALL}", INSTALL]


@pytest.mark.parametrize("answer", ["n\n", "\n", "end of file", "silence", "no standard input"])
def test_without_consent_nothing_runs(machine, pipe, monkeypatch, answer):
    stdin, answers = pipe
    monkeypatch.setattr(system, "_PIPED_ANSWER_SECONDS", 0)
    machine.user(1000, None if answer == "no standard input" else stdin)
    if answer.endswith("\n"):
        print(answer, file=answers, flush=True)
    if answer == "end of file":
        answers.close()
    with pytest.raises(SetupError, match="sudo apt-get install wanted-package"):
        system.provide(WANTED)
    assert machine.calls() == []


def test_a_user_without_sudo_is_told_what_root_must_run(machine):
    machine.user(1000)
    (machine.folder / "sudo").unlink()
    with pytest.raises(SetupError, match=r"as root, run .*apt-get install wanted-package"):
        system.provide(WANTED)


def test_another_system_is_told_what_to_install(machine):
    machine.release(ID="fedora")
    with pytest.raises(SetupError, match="install wanted with this system's package manager"):
        system.provide(WANTED)
    assert machine.calls() == []


@pytest.mark.parametrize(
    ("gcc", "verilator", "complaint"),
    [
        (
            "() 10.2.0",
            "4.038 2020-07-11 rev v4.036-114",
            r"verilator is version 4.038, and 5 .*gcc is version 10.2.0",
        ),
        (
            "(SiFive GCC-Metal 12.1-2020.12.8) 10.2.0",
            "5.020 2024-01-01",
            r"^\S+gcc is version 10.2.0, and 11",
        ),
        ("(13.2.0-11ubuntu1+12) 13.2.0", "5.020 2024-01-01 rev (Debian 5.020-1)", None),
        ("(crosstool-NG 1.25.0) 11.1.0", "devel", None),
    ],
)
def test_tools_that_are_too_old_are_named_with_the_oldest_releases(machine, gcc, verilator, complaint):
    machine.script("riscv64-unknown-elf-gcc", f"echo 'riscv64-unknown-elf-gcc {gcc}'")
    machine.script("verilator", f"echo 'Verilator {verilator}'")
    for name in ("make", "g++"):
        machine.script(name, "")
    with pytest.raises(SetupError, match=f"{complaint}.*Ubuntu 24.04") if complaint else nullcontext():
        system.provide(system.SIMULATOR)
    assert "verilator --version" in machine.calls()


def test_a_python_without_ensurepip_gets_its_venv_package(machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SetupError, match="venv module cannot be found"):
        system.provide([system.VENV_MODULE])
    assert machine.calls()[-1].endswith(f" python3.{sys.version_info.minor}-venv")


def test_each_command_asks_for_its_own_packages():
    def packages(name, *arguments):
        return {tool.package for tool in commands.tools_for(name, list(arguments))}

    assert packages("demo") == {"make", "g++", "verilator", "gcc-riscv64-unknown-elf"}
    assert packages("test") - packages("demo") == {
        "openssl",
        "git",
        "iverilog",
        "libp11-kit-dev",
        "opensc",
        "openssh-client",
    }
    assert "openssh-server" in packages("test", "--long") - packages("setup")
    assert packages("lint") - packages("test") == {"clang-format", "cppcheck"}
    for name in ("load", "flash"):
        assert packages(name) - packages(name, "--dry-run") == {"openfpgaloader"}
    assert packages("load", "--help") == packages("export", "--no-bench") == set()
