"""The commands that copy the key store from a board to a file, and back."""

from pathlib import Path

import click

from litecurve.wording import counted

from ..bitstream.backup import back_up, restore
from ..targets.board import Board
from .options import board_option


@click.command("backup")
@board_option
@click.option("-o", "--output", metavar="FILE", required=True, help="The backup; only you may read it.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def backup_command(board: Board, output: str, overwrite: bool) -> None:
    """Copies the sealed key store to a file, through the programmer. The board restarts.

    The file opens with the store's present passphrase: on any board after `restore`, or in the simulator with
    `litecurve sim --flash FILE`.
    """
    keys = back_up(board, output, overwrite)
    click.echo(f"backed up {counted(keys, 'key')} to {output}", err=output in ("-", "/dev/stdout"))


@click.command("restore")
@board_option
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the board's store, or other data in its place.")
@click.option("--unprotect-flash", is_flag=True, help="Lift the flash's write protection while writing.")
def restore_command(board: Board, file: Path, overwrite: bool, unprotect_flash: bool) -> None:
    """Writes a backup to the board's key store, and reads it back. The board restarts."""
    keys = restore(board, file, overwrite, unprotect_flash)
    click.echo(f"restored {counted(keys, 'key')}")
