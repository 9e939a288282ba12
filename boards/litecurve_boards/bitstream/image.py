"""The file that goes to a board. A comment at its head says what it was built for, so it can travel alone."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..common.tools import BuildError
from ..targets.board import Board

_MARK = b"LiteCurve: "
_UNSEALED = b"0" * 64  # stands for the digest while that is computed
_LABEL = re.compile(re.escape(_MARK) + rb"([0-9a-f]{64}) (\{[ -~]*\})")
_MOST_BYTES = 64 << 20  # a Gowin's, which is text, has 7 MB


@dataclass(frozen=True)
class Image:
    board: Board
    fpga: str
    profile: str
    baudrate: int
    path: Path

    def write(self, bitstream: bytes, completed: Callable[[bytes], bytes] = bytes) -> None:
        """`completed` adds what follows the bitstream in the flash."""
        facts = {
            "board": self.board.name,
            "fpga": self.fpga,
            "profile": self.profile,
            "baudrate": self.baudrate,
        }
        label = _MARK + _UNSEALED + b" " + json.dumps(facts).encode()
        whole = completed(self.board.family.flow.commented(bitstream, label))
        self.path.write_bytes(whole.replace(_UNSEALED, hashlib.sha256(whole).hexdigest().encode(), 1))


def read_image(path: Path, board: Board, fpga: str | None = None) -> Image:
    """Refuses a file that is not whole, or not for this board and, if one is named, this chip."""
    with path.open("rb") as file:
        whole = file.read(_MOST_BYTES)
    if not (label := _LABEL.search(whole)):
        raise BuildError(
            f"{path} does not say which board it is for; give the bitstream that `./make.py build` of "
            "LiteCurve 0.3 or later wrote, unpacked"
        )
    if whole.isascii():
        whole = whole.replace(b"\r\n", b"\n")  # the loader takes either
    if hashlib.sha256(whole.replace(label[1], _UNSEALED, 1)).hexdigest().encode() != label[1]:
        raise BuildError(f"{path} was cut short or changed after its build; copy it again, as a binary file")

    facts = json.loads(label[2])
    if facts["board"] != board.name:
        raise BuildError(
            f"{path} is for the {facts['board']}, not the {board.name}; build one for this board"
        )
    chips = [fpga.upper()] if fpga else list(board.chips)
    if facts["fpga"] not in chips:
        raise BuildError(
            f"{path} is for a {facts['fpga']}, not a {' or '.join(chips)}; build one for this chip"
        )
    if path.suffix != (suffix := board.family.flow.suffix):
        raise BuildError(f"the loader goes by a file's name, so rename {path} to end in {suffix}")
    return Image(board, facts["fpga"], facts["profile"], facts["baudrate"], path)
