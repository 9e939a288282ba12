"""The commands that build: bitstreams, the export, the microcode and the firmware."""

import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from litecurve.link.protocol import DEFAULT_BAUDRATE
from litecurve_gateware.compiler.listing import listing as listing_of
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES
from litecurve_gateware.rtl.buses import BUSES

from ..bitstream import loader, programmer
from ..bitstream.build import REPORT, Target, build, check_profile, synthesise, target_for
from ..bitstream.image import Image, read_image
from ..common.tools import BuildError
from ..firmware import compiling
from ..sim.simulated_soc import elaborate_simulated
from ..targets import BOARDS
from ..targets.board import Board
from .options import board_option, device_option, fpga_option, named_profile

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
        fpga_option,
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


@click.command("build")
@_target_options
@click.option(
    "--synthesis-only", is_flag=True, help="Stop after synthesis, and say whether the profile fits."
)
def build_command(synthesis_only: bool, **options: Any) -> None:
    """Writes the bitstream, firmware included, and report.json."""
    target = _target(**options)
    report = synthesise(target) if synthesis_only else build(target)
    cells = "{luts:,} LUTs, {ffs:,} flip-flops, {brams} block RAMs, {dsps} DSPs".format(**report)
    room = (
        "Free in the ROMs: {firmware_bytes_free:,} bytes for firmware, "
        "{microcode_words_free:,} words for microcode".format(**report)
    )
    if synthesis_only:
        click.echo(f"`{target.profile.name}` fits the {target.fpga}: {cells}\n{room}")
        click.echo("note: only a whole build shows whether it routes and meets timing", err=True)
        return
    click.echo(cells + "; {fmax_mhz} MHz after routing, for a clock of {clock_mhz} MHz".format(**report))
    if target.profile.has_own_clock:
        click.echo("The CPU: {cpu_fmax_mhz} MHz, for a clock of {cpu_clock_mhz} MHz".format(**report))
    click.echo(f"{room}\n{target.bitstream}\n{target.folder / REPORT}")


def _writing_command(name: str, memory: str, to_flash: bool) -> click.Command:
    @click.command(name, help=f"Builds if stale, writes the board's {memory}, and runs the self-test.")
    @_target_options
    @click.option(
        "--bitstream",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Write this file from an earlier build, and build nothing.",
    )
    @device_option
    @click.option("--dry-run", is_flag=True, help="Print the commands, and run none.")
    def write(bitstream: Path | None, device: str | None, dry_run: bool, **options: Any) -> None:
        if bitstream:
            target, image = None, _built_image(bitstream, **options)
        else:
            check_profile(target := _target(**options))
            image = target.image
        if not (to_flash or image.board.usb.loads_sram):
            click.echo(
                f"note: the {image.board.name} starts only from flash, so `load` writes its flash", err=True
            )
        if dry_run:
            if to_flash and image.board.usb.user_image_offset:
                click.echo("note: unlike `flash`, this command does not spare a bootloader", err=True)
            link = [*(["--device", device] if device else []), "--baudrate", str(image.baudrate)]
            click.echo(shlex.join(loader.write_command(image, to_flash)))
            click.echo(shlex.join(["litecurve", *link, "selftest"]))
            return
        programmer.check(image, device)  # before the long part
        if target:
            build(target)
        programmer.write(image, device, to_flash)
        programmer.selftest(image, device)
        click.echo("self-test passed")

    return write


def _built_image(path: Path, board: Board, fpga: str | None, **of_a_build: Any) -> Image:
    """An option that agrees with the file is harmless, so one command line can serve `build` and `load`."""
    image, source = read_image(path, board, fpga), click.get_current_context().get_parameter_source
    for name, value in of_a_build.items():
        if source(name) is not ParameterSource.DEFAULT and value != getattr(image, name, None):
            raise click.UsageError(f"{path} is built already, so --{name} cannot change it; leave that out")
    return image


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
