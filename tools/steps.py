"""Telling the user what is going on. Standard output is left to the command that they asked for."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

_SECONDS_PER_DOT = 2
_LOG_LINES = 20


class SetupError(Exception):
    """Its message names the cause and the cure."""


def say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)


def run_quietly(title: str, command: Sequence[str | Path], cure: str) -> None:
    """Shows dots while the command runs, and its output only if it fails."""
    say(f"{title} ", end="")
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as process:
            try:
                while not _ends_soon(process):
                    say(".", end="")
            finally:
                process.kill()  # on Ctrl-C; the next run starts over
        say(" failed" if process.returncode else " done")
        if process.returncode:
            log.seek(0)
            say("".join(log.readlines()[-_LOG_LINES:]), end="")
            raise SetupError(f"{title[0].lower()}{title[1:]} failed; {cure}")


def _ends_soon(process: subprocess.Popen[bytes]) -> bool:
    try:
        process.wait(_SECONDS_PER_DOT)
    except subprocess.TimeoutExpired:
        return False
    return True
