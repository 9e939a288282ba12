"""What `power`, `leakage` and `trace` share: a simulator of their own, a file of data and a plot."""

import json
import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from litecurve.cli import inputs, output
from litecurve.cli.target import Target
from litecurve.curves.curvefile import load_curve
from litecurve.errors import UnsupportedError
from litecurve.link import simulation

Command = TypeVar("Command", bound=Callable[..., None])
_PLOT_FORMS = ("png", "svg")


def file_options(stem: str) -> Callable[[Command], Command]:
    archive = click.option(
        "-o",
        "--output",
        "archive",
        metavar="FILE",
        default=f"{stem}.npz",
        show_default=True,
        help="For NumPy.",
    )
    plot = click.option(
        "--plot", metavar="FILE", default=f"{stem}.png", show_default=True, help="A .png or .svg file."
    )
    return lambda command: archive(plot(command))


def simulated_profile(target: Target, command: str) -> str:
    profile = simulation.profile_of(target.name or "")
    if profile is None:
        raise UnsupportedError(
            f"`{command}` looks inside a simulator of its own, and cannot trace {target.name or 'a board'}; "
            "give -d sim or -d sim:PROFILE"
        )
    return profile


def scalar_mult_options(
    name: str | None, method: str | None, scalar: int | None, bits: int | None, seed: int
) -> simulation.ScalarMultOptions:
    if scalar is not None and bits is not None and scalar.bit_length() > bits:
        raise click.UsageError(f"The scalar has {scalar.bit_length()} bits; raise --bits, or leave it out.")
    return simulation.ScalarMultOptions(
        None if name is None else load_curve(name), method, scalar, bits, seed
    )


def check_files(curve_name: str | None, data: str | None, plot: str | None, option: str = "-o") -> None:
    """`option` is the one that names the file `data`."""
    if plot is not None and form_of(plot) not in _PLOT_FORMS:
        raise click.UsageError(f"The name after --plot must end in .png or .svg, and {plot!r} does not.")
    if data in (inputs.STANDARD_STREAM, "/dev/stdout"):
        raise click.UsageError(f"Standard output takes the tables; give {option} a file.")
    if data and plot and os.path.realpath(data) == os.path.realpath(plot):
        raise click.UsageError(f"{option} and --plot name the same file; give each its own.")
    for path in (data, plot):
        inputs.check_paths([curve_name], path)


def deliver(
    report: simulation.Report, archive: str, plot: str, show: Callable[[dict[str, Any]], None] | None
) -> None:
    """Prints JSON unless there is a `show`."""
    write_files({archive: report.archive(), plot: report.plot(form_of(plot))})
    if show is None:
        click.echo(json.dumps(report.summary(), indent=2))
    else:
        show(report.summary())
    output.note(f"wrote {archive} and {plot}")


def write_files(files: dict[str, bytes]) -> None:
    from litecurve import keyfiles

    for path, data in files.items():
        keyfiles.write_file(path, data, secret=False)


def form_of(plot: str) -> str:
    return os.path.splitext(plot)[1][1:].lower()
