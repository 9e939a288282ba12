"""Ends the tools that this program starts and removes their temporary files, even if the program is killed."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

# `read` returns when we write a line, or when we die. A tool may add one more file as it ends.
_WATCH = """trap '' TERM HUP; read line; kill 0; rm -rf "$1" || { sleep 1; rm -rf "$1"; }"""


class Cleanup(NamedTuple):
    process_group: int
    scratch: Path


@contextmanager
def cleanup() -> Iterator[Cleanup]:
    """When the block or this program ends, the group's processes get SIGTERM and the folder is removed."""
    scratch = tempfile.mkdtemp(prefix="litecurve-")
    watcher = subprocess.Popen(
        ["/bin/sh", "-c", _WATCH, "litecurve-cleanup", scratch],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )
    try:
        yield Cleanup(watcher.pid, Path(scratch))
    finally:
        watcher.communicate(b"\n")
