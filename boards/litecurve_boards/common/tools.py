"""Runs the external tools, with progress for the user and a log for when they fail."""

import hashlib
import math
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from .cleanup import cleanup

_APT_PACKAGES = {
    "riscv64-unknown-elf-gcc": "gcc-riscv64-unknown-elf",
    "riscv64-unknown-elf-objcopy": "binutils-riscv64-unknown-elf",
    "riscv64-unknown-elf-nm": "binutils-riscv64-unknown-elf",
    "openFPGALoader": "openfpgaloader",
}
OLDEST_VERSIONS = {"riscv64-unknown-elf-gcc": 11, "verilator": 5}
_LOG_LINES_SHOWN = 12
_YOWASP_COMPILES = re.compile(rb"Preparing to run (?:yowasp-)?([\w-]+)\. ")
_ROUTER_ROW = re.compile(rb"Info: +\d+ \|[\d ]+\|[\d ]+\| +(\d+)\|")  # ends with the arcs that are left
_SECONDS_BETWEEN_NOTES = 30  # in a log, where each is a line of its own
_note_progress: ContextVar[Callable[[str], None] | None] = ContextVar("note_progress", default=None)


class BuildError(Exception):
    """A step failed. The message names the cause and the cure."""


def require(program: str) -> str:
    if shutil.which(program) is None:
        package = _APT_PACKAGES.get(program, program)
        raise BuildError(f"{program} is not installed; on Debian or Ubuntu: sudo apt-get install {package}")
    if program in OLDEST_VERSIONS and _major_version(program) < OLDEST_VERSIONS[program]:
        raise BuildError(
            f"{program} is too old; install version {OLDEST_VERSIONS[program]} or later, "
            "as Debian 12 and Ubuntu 24.04 have"
        )
    return program


def _major_version(program: str) -> float:
    """A version that cannot be read gets the benefit of the doubt."""
    banner = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    found = re.search(r" (\d+)\.", re.sub(r"\(.*\)", "", banner))
    return int(found[1]) if found else math.inf


def run(
    command: Sequence[str], folder: Path, log_name: str | Path, environment: Mapping[str, str] | None = None
) -> str:
    """Runs in `folder`, and returns the output, which is also left there as `log_name`."""
    log = folder / log_name
    with log.open("wb", buffering=0) as output, ExitStack() as afterwards, cleanup() as (group, scratch):
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"TMPDIR": str(scratch)} | dict(environment or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            process_group=group,
        )
        for line in afterwards.enter_context(process).stdout or ():
            output.write(line)
            if compiling := _YOWASP_COMPILES.match(line):
                tool = compiling[1].decode()
                print(f"  {tool} is compiling itself (about a minute, once)", file=sys.stderr, flush=True)
            if (note := _note_progress.get()) and (progress := _progress_in(line)):
                note(progress)
        status = process.wait()
    text = log.read_text(errors="replace")
    if status != 0:
        ending = "\n".join(text.splitlines()[-_LOG_LINES_SHOWN:])
        raise BuildError(f"{log.stem} failed; its log is {log}\n{ending}")
    return text


def _progress_in(line: bytes) -> str | None:
    """What a line of nextpnr's tells of its progress."""
    if row := _ROUTER_ROW.match(line):
        return f"routing, {int(row[1]):,} connections left"
    return "placing" if b" wirelen = " in line or b" hpwl: " in line else None


def yowasp(
    package: str,
    tool: str,
    arguments: Sequence[str],
    folder: Path,
    environment: Mapping[str, str] | None = None,
    log_name: str | None = None,
) -> str:
    """Goes through this interpreter, as the tools' scripts need not be on the PATH."""
    code = f"import sys, yowasp_{package}; sys.exit(yowasp_{package}.run_{tool}(sys.argv[1:]))"
    return run([sys.executable, "-c", code, *arguments], folder, log_name or f"{tool}.log", environment)


@contextmanager
def step(title: str) -> Iterator[None]:
    """Shows a step on standard error, with a running clock if that is a terminal. One inside it shows nothing."""
    if _note_progress.get():
        yield
        return
    with _shown(title) as note:
        token = _note_progress.set(note)
        try:
            yield
        finally:
            _note_progress.reset(token)


@contextmanager
def _shown(title: str) -> Iterator[Callable[[str], None]]:
    """Yields the function that shows how far the step has come."""
    console = Console(stderr=True)
    started = noted = time.monotonic()

    def print_note(text: str) -> None:
        nonlocal noted
        if time.monotonic() - noted >= _SECONDS_BETWEEN_NOTES:
            noted = time.monotonic()
            print(f"  after {noted - started:.0f} s: {text}", file=sys.stderr, flush=True)

    if console.is_terminal:
        columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
        with Progress(*columns, console=console) as progress:
            task = progress.add_task(title, total=None)
            yield lambda text: progress.update(task, description=f"{title}: {text}")
    else:
        print(f"{title} ...", file=sys.stderr, flush=True)
        yield print_note
        print(f"  done in {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)


def digest(*parts: str | bytes) -> str:
    """A name for this content."""
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hasher.hexdigest()[:20]
