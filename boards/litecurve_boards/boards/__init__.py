"""The supported boards, one to a file."""

from .ulx3s import ULX3S

BOARDS = {board.name: board for board in (ULX3S,)}
