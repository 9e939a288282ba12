"""`sim`: a simulated device that outlasts one command."""

import contextlib
import signal
from pathlib import Path

import click

from litecurve.cli import options, output
from litecurve.link import simulation


@click.command()
@click.argument("profile", default=simulation.DEFAULT_PROFILE)
@click.option(
    "--tcp",
    metavar="PORT",
    type=options.Between(0, 65535),
    help="Listen on this loopback port instead of a pseudo-terminal; 0 takes any that is free.",
)
@click.option(
    "--flash",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the flash, and so the key store, in this file. A new one starts blank; a backup is only read.",
)
def sim(profile: str, tcp: int | None, flash: Path | None) -> None:
    """Run a simulated device until Ctrl-C.

    The first line printed is its address, for -d or LITECURVE_DEVICE.
    """
    # SIGINT too: a shell starts its background jobs with that signal ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with contextlib.closing(simulation.start(profile, flash)) as simulator:
        address = simulator.address if tcp is None else simulator.listen(tcp)
        with contextlib.suppress(KeyboardInterrupt):
            output.result(address)
            lost = "the keys in its slots" if flash else "its keys"
            output.note(f"try `litecurve -d {address} info`; Ctrl-C ends this device and {lost}")
            simulator.wait()
