"""The commands of make.py that get the design onto a chip."""

from typing import Any

import click

from litecurve import LiteCurveError
from litecurve_gateware.microcode.graph import MicrocodeError

from ..common.tools import BuildError
from . import backups, bringup, building


class Commands(click.Group):
    """Reports an expected failure in one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (BuildError, MicrocodeError, LiteCurveError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=Commands,
    commands=[
        building.boards_command,
        building.build_command,
        building.load,
        building.flash,
        bringup.bringup,
        backups.backup_command,
        backups.restore_command,
        building.listing,
        building.export_command,
        building.check_c,
    ],
)
def commands() -> None:
    """Builds LiteCurve for a board."""
