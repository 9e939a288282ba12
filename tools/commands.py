"""make.py's commands: what each needs, and what it then runs."""

import argparse
import os
from pathlib import Path
from typing import NamedTuple, NoReturn

from tools import system
from tools.environment import Environment
from tools.lint import lint
from tools.steps import SetupError, say

ROOT = Path(__file__).resolve().parent.parent
FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130

# By file, as the tests of one file share a simulator.
PYTEST = ("pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile")


class Command(NamedTuple):
    summary: str
    tools: tuple[system.Tool, ...]
    takes_arguments: bool = True
    module: str = "litecurve_boards"  # that has the command, if make.py does not run it itself


COMMANDS = {
    "demo": Command("run the self-test and key agreements on the simulated SoC", system.SIMULATOR),
    "test": Command(
        "run the quick tests; --long or --full runs more, and the rest goes to pytest", system.TESTS
    ),
    "setup": Command("create .venv/ and install the system tools for demo and test", system.TESTS, False),
    "lint": Command("check the style and types of the Python and the C", system.LINTERS, False),
    "boards": Command("list the boards, their chips and the profiles that fit", ()),
    "build": Command("build a bitstream, as in `build --board ulx3s --fpga 25F`", system.FIRMWARE),
    "load": Command(
        "build if stale, write the board's SRAM and self-test", (*system.FIRMWARE, system.LOADER)
    ),
    "flash": Command("the same for the board's flash", (*system.FIRMWARE, system.LOADER)),
    "bringup": Command("find which part of a board fails, with a tiny image", (system.LOADER,)),
    "backup": Command("copy a board's sealed key store to a file", (system.LOADER,)),
    "restore": Command("write such a file to a board of any kind", (system.LOADER,)),
    "export": Command("write the core as plain Verilog, with its C driver", system.SIMULATOR),
    "listing": Command("print the microcode, or one program, with the Python behind it", ()),
    "profile": Command(
        "show where the cycles of a key agreement go", system.SIMULATOR, module="litecurve_lab"
    ),
    "prove": Command("prove constant time on the netlist", (), module="litecurve_lab"),
    "faults": Command(
        "count how exchanges end when a bit is flipped in each", system.SIMULATOR, module="litecurve_lab"
    ),
    "bench": Command(
        "measure the stale figures, and rewrite them in the docs", system.SIMULATOR, module="tools.bench"
    ),
    "docs": Command(
        "rewrite the docs' tables, and mark stale figures", system.FIRMWARE, module="tools.bench"
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(WRONG_USAGE, f"error: {message}; see `./make.py --help`\n")


def main(arguments: list[str]) -> int:
    name, rest = _parse(arguments)
    environment = Environment(ROOT)
    try:
        venv_module = [] if environment.is_reusable() else [system.VENV_MODULE]
        system.provide([*venv_module, *tools_for(name, rest)])
        environment.update()
        return _run(name, rest, environment)
    except (SetupError, OSError) as error:
        say(f"error: {error}")
        return FAILED
    except KeyboardInterrupt:
        say("\nerror: interrupted")
        return INTERRUPTED


def tools_for(name: str, arguments: list[str]) -> list[system.Tool]:
    if {"-h", "--help", "--no-bench"} & set(arguments):
        return []
    if name == "test" and {"--long", "--full"} & set(arguments):
        return list(system.LONG_TESTS)
    is_built = any(argument.partition("=")[0] == "--bitstream" for argument in arguments)
    tools = (system.LOADER,) if is_built else COMMANDS[name].tools
    return [tool for tool in tools if not (tool is system.LOADER and "--dry-run" in arguments)]


def _parse(arguments: list[str]) -> tuple[str, list[str]]:
    """Only the command's name is read here; the program that it leads to reads the rest."""
    parser = _Parser(
        usage="./make.py COMMAND [ARGUMENTS]",
        description="Each command first sets up what it needs.\n\ncommands:\n"
        + "\n".join(f"  {name:9}{command.summary}" for name, command in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", metavar="COMMAND", choices=COMMANDS, help=argparse.SUPPRESS)
    name, rest = parser.parse_args(arguments[:1] or ["--help"]).command, arguments[1:]
    if not COMMANDS[name].takes_arguments:
        parser.parse_args(arguments)
    return name, rest


def _hand_over(environment: Environment, module: str, *arguments: str) -> NoReturn:
    """The module takes this process's place, so signals and the exit status are its own."""
    python = str(environment.python)
    os.execve(python, [python, "-m", module, *arguments], environment.variables())


def _run(name: str, arguments: list[str], environment: Environment) -> int:
    if name == "setup":
        say(f"Ready: try `{os.path.relpath(environment.bin / 'litecurve')} -d sim demo`")
        return 0
    if name == "lint":
        return lint(environment)
    if name == "demo":
        _hand_over(environment, "litecurve", "-d", "sim", "demo", *arguments)
    if name in ("test", "bench", "docs"):  # these work on the checkout
        os.chdir(environment.root)
    if name == "test":
        _hand_over(environment, *PYTEST, *arguments)
    _hand_over(environment, COMMANDS[name].module, name, *arguments)
