import json
import shlex
import sys

import pytest
from click.testing import CliRunner
from serial.tools import list_ports

from litecurve_boards.bitstream import programmer
from litecurve_boards.commands import building, commands
from tests.boards.bitstream import loader_model


class Desk:
    """A board behind a stand-in for openFPGALoader, the machine's ports, and a log of the writes and the builds."""

    def __init__(self, folder):
        self.folder, self.ports = folder, []
        self.script, self.log, self.flash = (folder / name for name in ("openFPGALoader", "log", "flash"))
        self.log.touch()
        self.attach("ulx3s")

    def attach(self, board, contents=b"", **setup):
        self.board = board
        self.flash.write_bytes(contents.ljust(loader_model.BOARDS[board][2] << 20, b"\xff"))
        self.install(**setup)

    def install(self, version="v0.10.0", detect=None, write=None, dump=None, **setup):
        """`detect`, `write` and `dump` are shell commands in place of the model, which reads `setup`."""
        (self.folder / "setup.json").write_text(json.dumps({"board": self.board, "version": version} | setup))
        model = shlex.join(["exec", sys.executable, "-IS", loader_model.__file__, str(self.folder)]) + ' "$@"'
        self.script.write_text(
            f"""#!/bin/sh
            case "$*" in
            -V) echo openFPGALoader {version};;
            *--detect) echo detect >> {shlex.quote(str(self.log))}; {detect or model};;
            *--dump-flash*) {dump or model};;
            *) echo "$3" >> {shlex.quote(str(self.log))}; {write or model};;
            esac"""
        )
        self.script.chmod(0o755)

    def build(self, target):
        self.log.write_text(self.log.read_text() + "build\n")
        target.folder.mkdir(parents=True, exist_ok=True)
        target.bitstream.touch()

    @property
    def steps(self):
        return self.log.read_text().split()

    def run(self, *arguments):
        return CliRunner().invoke(commands, [*map(str, arguments)], catch_exceptions=False)

    def refusal(self, *arguments):
        result = self.run(*arguments)
        assert (result.exit_code, result.stdout) == (1, "")
        return result.stderr.splitlines()[-1]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    desk = Desk(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(list_ports, "comports", lambda: desk.ports)
    monkeypatch.setattr(building, "build", desk.build)
    monkeypatch.setattr(programmer, "_START_SECONDS", 0)
    return desk
