"""The command that finds which part of a board fails."""

import hashlib
import platform
import shlex
from importlib import metadata
from pathlib import Path

import click

from litecurve.link import ports
from litecurve.wording import counted

from ..bitstream import loader, programmer
from ..bitstream.bringup import building, checking
from ..common.tools import BuildError
from ..targets.board import Board
from .options import board_option, device_option, fpga_option


@click.command()
@board_option
@fpga_option
@click.option("--output", type=click.Path(path_type=Path), help="[default: build/BOARD-bringup]")
@device_option
@click.option("--dry-run", is_flag=True, help="Only build the image, and print the command that loads it.")
def bringup(board: Board, fpga: str | None, output: Path | None, device: str | None, dry_run: bool) -> None:
    """Loads a tiny image that checks the board part by part, and prints a report for a bug report."""
    try:
        target = building.bringup_target(board, fpga, output)
    except BuildError as error:
        raise click.UsageError(str(error)) from None
    image = building.image_of(target)
    if not board.usb.loads_sram:
        click.echo(
            f"note: the {board.name} starts only from flash, so this image replaces the design there. The key "
            "store is kept; run `./make.py flash` afterwards",
            err=True,
        )
    if not dry_run:
        programmer.check(image, device)  # before the long part
    design = building.build(target)
    if dry_run:
        click.echo(shlex.join(loader.write_command(image, to_flash=False)))
        return

    programmer.write(image, device, to_flash=False)
    tools = ", ".join(f"{name} {version}" for name, version in target.flow.tool_versions().items())
    click.echo(f"LiteCurve {metadata.version('litecurve')}: bring-up of the {board.name}, {target.fpga}")
    click.echo(f"{platform.platform()}, Python {platform.python_version()}, {loader.banner()}\n{tools}")
    click.echo(f"SHA-256 of the image: {hashlib.sha256(image.path.read_bytes()).hexdigest()}")
    if design.has_leds:
        click.echo("The LEDs should now blink, from the crystal alone. In a bug report, say whether they do.")
    failures = 0
    with programmer.opened(image, device, ports.open_port) as port:
        for line in checking.lines(port, design):
            click.echo(line)
            failures += line.outcome == "FAILED"
    if failures:
        raise BuildError(f"{counted(failures, 'check')} failed; docs/bringup.md says what to try")
    click.echo("bring-up passed")
