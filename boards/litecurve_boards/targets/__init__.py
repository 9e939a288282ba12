"""The supported boards, one to a file."""

from .colorlight import COLORLIGHT_I5, COLORLIGHT_I9
from .icebreaker import ICEBREAKER
from .icepi_zero import ICEPI_ZERO
from .tang_nano_20k import TANG_NANO_20K
from .ulx3s import ULX3S

BOARDS = {
    board.name: board
    for board in (ULX3S, COLORLIGHT_I5, COLORLIGHT_I9, ICEPI_ZERO, ICEBREAKER, TANG_NANO_20K)
}
