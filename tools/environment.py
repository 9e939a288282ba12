"""The virtual environment in .venv/: pinned packages, and the checkout installed in place."""

import contextlib
import fcntl
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.steps import SetupError, run_quietly, say

_INPUTS = ("requirements.txt", "pyproject.toml")


class Environment:
    """Its stamp is written last and removed first, so a set-up that was cut short never counts as done."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.bin = self.folder / "bin"
        self.python = self.bin / "python"
        self._stamp = self.folder / "setup.json"

    def is_reusable(self) -> bool:
        """Its scripts hold absolute paths, so it survives neither a move nor the loss of its Python."""
        intact = self.python.exists() and (self.bin / "litecurve").exists()
        return intact and self._recorded().get("root") == str(self.root)

    def is_current(self) -> bool:
        return self.is_reusable() and self._recorded() == self._wanted()

    def update(self) -> None:
        if self.is_current():
            return
        with self._lock():
            if not self.is_current():
                self._install()

    def variables(self) -> dict[str, str]:
        """The process environment that activating it would give."""
        path = f"{self.bin}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        return {**os.environ, "PATH": path, "VIRTUAL_ENV": str(self.folder)}

    def _install(self) -> None:
        wanted, reusable = self._wanted(), self.is_reusable()
        if self.folder.is_symlink() and not reusable:  # starting over would empty the folder that it leads to
            raise SetupError(".venv is a link, but must be this checkout's own folder; remove the link")
        self._stamp.unlink(missing_ok=True)
        if not reusable:
            # The real path, as this may be running on the Python of the folder that is about to be cleared.
            create = [os.path.realpath(sys.executable), "-m", "venv", "--clear", str(self.folder)]
            run_quietly("Creating .venv", create, "remove .venv, and check that this folder is writable")
        # With -I, pip does not take a package on PYTHONPATH for one that is installed.
        pip = [str(self.python), "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
        run_quietly(
            "Installing the pinned Python packages",
            [*pip, "-r", str(self.root / "requirements.txt")],
            "check the network and the free disk space, then run this again",
        )
        run_quietly(
            "Installing LiteCurve",
            [*pip, "--no-deps", "--no-build-isolation", "-e", str(self.root)],
            "check that the checkout is complete",
        )
        self._stamp.write_text(json.dumps(wanted))

    def _wanted(self) -> dict[str, str]:
        digests = {name: hashlib.sha256((self.root / name).read_bytes()).hexdigest() for name in _INPUTS}
        return {"root": str(self.root), **digests}

    def _recorded(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._stamp.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    @contextlib.contextmanager
    def _lock(self) -> Iterator[None]:
        with open(self.root / "requirements.txt", "rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say("Waiting for another make.py to finish setting up")
                fcntl.flock(file, fcntl.LOCK_EX)
            yield
