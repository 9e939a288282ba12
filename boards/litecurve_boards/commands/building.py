"""The commands that build: bitstreams, the export, the microcode and the firmware."""

import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from litecurve.link.protocol import DEFAULT_BAUDRATE
from litecurve_gateware.compiler.listing import listing as listing_of
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES
from litecurve_gateware.rtl.buses import BUSES

from ..bitstream import loader, programmer
from ..bitstream.build import REPORT, Target, build, check_profile, target_for
from ..common.tools import BuildError
from ..firmware import compiling
from ..sim.simulated_soc import elaborate_simulated
from ..targets import BOARDS
from ..targets.board import Board
from .options import board_option, named_profile

Command = Callable[..., None]


def _target_options(command: Command) -> Command:
    for option in (
        click.option(
            "--seed", type=click.IntRange(1, 2**31 - 1), help="The placer's.  [default: 1, 2, then 3]"
        ),
        click.option("--baudrate", default=DEFAULT_BAUDRATE, show_default=True, help="The UART's rate."),
        click.option("--output", type=click.Path(path_type=Path), help="[default: build/BOARD-PROFILE]"),
        click.option(
            "--profile", help=f"One of {', '.join(PROFILES)}, with options after commas, or a FILE.py."
        ),
        click.option("--fpga", help="The board's chip, such as 25F."),
        board_option,
    ):
        command = option(command)
    return command


def _target(
    board: Board, fpga: str | None, profile: str | None, output: Path | None, **numbers: Any
) -> Target:
    try:
        return target_for(board, fpga, profile, output, **numbers)
    except BuildError as error:
        raise click.UsageError(str(error)) from None


@click.command("boards")
def boards_command() -> None:
    """Lists the boards, their chips, and the profiles that fit. The first of each is the default."""
    for board in BOARDS.values():
        for fpga, chip in board.chips.items():
            click.echo(f"{board.name:15}{fpga:10}{' '.join(chip.profiles)}")
    click.echo(
        "note: on the icebreaker, choose small-prime for P-256 and X25519, or small for binary genus 2",
        err=True,
    )


@click.command("build")
@_target_options
def build_command(**options: Any) -> None:
    """Writes the bitstream, firmware included, and report.json."""
    target = _target(**options)
    report = build(target)
    click.echo(
        "{luts:,} LUTs, {ffs:,} flip-flops, {brams} block RAMs, {dsps} DSPs; "
        "{fmax_mhz} MHz after routing, for a clock of {clock_mhz} MHz".format(**report)
    )
    if target.profile.has_own_clock:
        click.echo("The CPU: {cpu_fmax_mhz} MHz, for a clock of {cpu_clock_mhz} MHz".format(**report))
    click.echo(
        "Free in the ROMs: {firmware_bytes_free:,} bytes for firmware, "
        "{microcode_words_free:,} words for microcode".format(**report)
    )
    click.echo(f"{target.bitstream}\n{target.folder / REPORT}")


def _writing_command(name: str, memory: str, to_flash: bool) -> click.Command:
    @click.command(name, help=f"Builds if stale, writes the board's {memory}, and runs the self-test.")
    @_target_options
    @click.option("--device", help="The board's serial port, if it is not found.")
    @click.option("--dry-run", is_flag=True, help="Print the commands, and run none.")
    def write(device: str | None, dry_run: bool, **options: Any) -> None:
        target = _target(**options)
        check_profile(target)
        if not (to_flash or target.board.usb.loads_sram):
            click.echo(
                f"note: the {target.board.name} starts only from flash, so `load` writes its flash", err=True
            )
        if dry_run:
            if to_flash and target.board.usb.user_image_offset:
                click.echo("note: unlike `flash`, this command does not spare a bootloader", err=True)
            link = [*(["--device", device] if device else []), "--baudrate", str(target.baudrate)]
            click.echo(shlex.join(loader.write_command(target, to_flash)))
            click.echo(shlex.join(["litecurve", *link, "selftest"]))
            return
        programmer.check(target, device)  # before the long part
        build(target)
        programmer.write(target, device, to_flash)
        programmer.selftest(target, device)
        click.echo("self-test passed")

    return write


load = _writing_command("load", "SRAM", to_flash=False)
flash = _writing_command("flash", "flash", to_flash=True)


@click.command()
@click.argument("words", metavar="[PROGRAM]", nargs=-1)
@click.option("--profile", default="standard", show_default=True)
def listing(words: tuple[str, ...], profile: str) -> None:
    """Prints the microcode ROM, with the Python behind each instruction.

    With a PROGRAM, such as `prime window`, it prints only that one and the subroutines that it calls.
    """
    rom = compile_rom(named_profile(profile))
    try:
        click.echo(listing_of(rom, " ".join(words) or None), nl=False)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="PROGRAM") from None


@click.command("export")
@click.option("--profile", default="standard", show_default=True)
@click.option("--output", type=click.Path(path_type=Path), help="[default: build/export-PROFILE]")
@click.option("--bus", type=click.Choice(list(BUSES)), default="wishbone", show_default=True)
@click.option("--no-bench", is_flag=True, help="Leave out the test bench, which takes the simulator to make.")
def export_command(profile: str, output: Path | None, bus: str, no_bench: bool) -> None:
    """Writes standalone Verilog, its test bench, the C driver and the register reference."""
    from ..integrate.export import export  # it loads NumPy

    found = named_profile(profile)
    folder = output or Path("build", f"export-{found.name}")
    export(found, folder, bus, with_testbench=not no_bench)
    click.echo(folder)


@click.command("check-c")
def check_c() -> None:
    """Compiles the firmware of each profile with warnings as errors, and runs cppcheck."""
    for profile in PROFILES.values():
        with tempfile.TemporaryDirectory() as folder:
            compiling.check(profile, elaborate_simulated(profile, Path(folder)).headers, Path(folder))
