"""What several commands take."""

from typing import Any

import click

from litecurve_gateware import own_file
from litecurve_gateware.profile import Profile
from litecurve_gateware.profiles import find_profile

from ..targets import BOARDS
from ..targets.board import Board


def named_profile(text: str) -> Profile:
    try:
        return find_profile(text)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--profile") from None


class BoardChoice(click.Choice[Any]):
    """A board's name, or a Python file that sets BOARD."""

    def __init__(self) -> None:
        super().__init__(list(BOARDS), case_sensitive=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Board:
        if not value.endswith(own_file.SUFFIX):
            return BOARDS[super().convert(value, param, ctx)]
        try:
            return own_file.defined_in(value, "BOARD", Board)
        except ValueError as error:
            self.fail(str(error), param, ctx)


board_option = click.option("--board", required=True, type=BoardChoice(), help="Or a FILE.py of your own.")
fpga_option = click.option("--fpga", help="The board's chip, such as 25F.")
device_option = click.option("--device", help="The board's serial port, if it is not found.")
