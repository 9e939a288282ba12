"""What make.py runs once it has set up."""

import os
import runpy
import subprocess
import sys

import pytest

from tools import commands, lint, system
from tools.environment import Environment
from tools.steps import SetupError

MAKE = commands.ROOT / "make.py"


class HandedOver(Exception):
    pass


@pytest.fixture(autouse=True)
def _already_set_up(monkeypatch, tmp_path):
    def execve(_program, arguments, _variables):
        raise HandedOver(*arguments)

    monkeypatch.setattr(system, "provide", lambda _: None)
    monkeypatch.setattr(Environment, "update", lambda _: None)
    monkeypatch.setattr(os, "execve", execve)
    monkeypatch.chdir(tmp_path)


def handed_over(*arguments):
    with pytest.raises(HandedOver) as call:
        commands.main(list(arguments))
    python, flag, *rest = call.value.args
    assert (python, flag) == (str(commands.ROOT / ".venv" / "bin" / "python"), "-m")
    return rest


@pytest.mark.parametrize("name", ["build", "load", "flash", "backup", "restore", "listing", "profile"])
def test_board_commands_get_their_arguments_and_folder_untouched(name, tmp_path):
    arguments = ["--output", "my $(folder); *", "--", "-h"]
    module = "litecurve_lab" if name == "profile" else "litecurve_boards"
    assert handed_over(name, *arguments) == [module, name, *arguments]
    assert os.path.samefile(".", tmp_path)


@pytest.mark.parametrize("name", ["bench", "docs"])
def test_the_bench_runs_in_the_checkout(name):
    assert handed_over(name, "--list") == ["tools.bench", name, "--list"]
    assert os.path.samefile(".", commands.ROOT)


def test_demo_uses_the_simulator():
    assert handed_over("demo", "P-256") == ["litecurve", "-d", "sim", "demo", "P-256"]


def test_pytest_gets_the_arguments_and_runs_in_the_checkout():
    command = handed_over("test", "--full", "-k", "a or b")
    assert (command[0], command[-3:]) == ("pytest", ["--full", "-k", "a or b"])
    assert os.path.samefile(".", commands.ROOT)


def test_lint_runs_every_check_and_fails_if_one_does(monkeypatch, capsys):
    ran = []

    def run(command, **_):
        ran.append(command)
        return subprocess.CompletedProcess(command, int("mypy" in command))

    monkeypatch.setattr(subprocess, "run", run)
    assert commands.main(["lint"]) == 1
    assert ran[-1][-2:] == ["litecurve_boards", "check-c"]
    assert capsys.readouterr().err.endswith("error: lint failed in mypy\n")


def test_lint_finds_the_c_sources(tmp_path):
    for name in ("firmware/app/a.c", "firmware/a.ld", "boards/b.cpp", "tests/c.h", "build/d.c"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert lint.c_sources(tmp_path) == ["boards/b.cpp", "firmware/app/a.c", "tests/c.h"]


@pytest.mark.parametrize(("error", "status"), [(SetupError("no luck"), 1), (KeyboardInterrupt(), 130)])
def test_a_set_up_that_stops_gets_one_line(monkeypatch, capsys, error, status):
    def stop(_):
        raise error

    monkeypatch.setattr(system, "provide", stop)
    assert commands.main(["demo"]) == status
    assert capsys.readouterr().err.strip() in ("error: no luck", "error: interrupted")


@pytest.mark.parametrize("arguments", [["dance"], ["setup", "--full"]])
def test_wrong_usage(capsys, arguments):
    with pytest.raises(SystemExit, match="2"):
        commands.main(arguments)
    assert capsys.readouterr().err.count("\n") == 1


def test_it_starts_on_the_standard_library_alone():
    process = subprocess.run([sys.executable, "-S", MAKE, "--help"], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    assert all(f"  {name} " in process.stdout for name in commands.COMMANDS)


def test_an_old_python_is_told_so(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        patch.setattr(sys, "version_info", (3, 10, 12))
        runpy.run_path(str(MAKE), run_name="__main__")
