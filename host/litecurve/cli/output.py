"""Results on standard output; notes, errors and progress on standard error. Text is never markup."""

import contextlib
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TextIO, TypeVar

import click

from litecurve.curves.curve import Curve
from litecurve.wording import counted

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

_NEVER_WRAP = 10_000
_PROGRESS_LINES = 10
_VERDICT_COLOURS = {
    "green": ("passed", "match", "ok", "yes"),
    "yellow": ("absent",),
    "red": ("FAILED", "MISMATCH"),
}
_STYLES = {word: colour for colour, words in _VERDICT_COLOURS.items() for word in words}


def result(line: str = "") -> None:
    click.echo(_printable(line, sys.stdout))


def note(line: str) -> None:
    with contextlib.suppress(OSError):  # there is nowhere left to complain
        click.echo(_printable(line, sys.stderr), err=True)


def table(rows: Iterable[Sequence[str]], header: Sequence[str] = (), right: Collection[str] = ()) -> None:
    """Aligned columns that are never cut or wrapped. `right` names those that hold numbers."""
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, show_header=bool(header))
    for title in header:
        grid.add_column(title, justify="right" if title in right else "left")
    for row in rows:
        grid.add_row(*(Text(_printable(cell, sys.stdout), style=_STYLES.get(cell, "")) for cell in row))
    console = _console(stderr=False, width=_NEVER_WRAP)
    for segments in console.render_lines(grid, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line)


def security(curve: Curve) -> str:
    bits = curve.security_bits
    level = "unknown" if bits is None else " " * (3 - len(str(bits))) + counted(bits, "bit")
    if curve.strength and curve.strength.is_broken:
        return f"{level}, broken"
    return f"{level}, legacy" if curve.legacy else level


def verdict(passed: bool) -> str:
    return "passed" if passed else "FAILED"


@contextlib.contextmanager
def progress(items: Sequence[T], noun: str) -> Iterator[Iterable[T]]:
    """Yields `items` to loop over, under a bar. A log gets a line for each tenth instead."""
    from rich import progress as bars

    console = _console(stderr=True)
    if not console.is_interactive:
        yield _logged(items, noun)
        return
    columns = bars.BarColumn(), bars.MofNCompleteColumn(), noun, bars.TimeRemainingColumn()
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        yield bar.track(items)


def _logged(items: Sequence[T], noun: str) -> Iterator[T]:
    shown = 0
    for count, item in enumerate(items, 1):
        yield item
        if (filled := count * _PROGRESS_LINES // len(items)) > shown:
            note(f"[{'#' * filled:.<{_PROGRESS_LINES}}] {count}/{len(items)} {noun}")
            shown = filled


def _console(stderr: bool, width: int | None = None) -> "Console":
    from rich.console import Console

    # With only one of the two, rich takes a dumb terminal for 80 columns wide.
    height = None if width is None else 1
    return Console(stderr=stderr, width=width, height=height, markup=False, emoji=False, highlight=False)


def _printable(text: str, stream: TextIO) -> str:
    """Names come from users, files and devices. None may break the line, steer the terminal or fail to encode."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    visible = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
    return visible.encode(encoding, "backslashreplace").decode(encoding)
