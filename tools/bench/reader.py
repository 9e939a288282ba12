"""Makes tables and plots from the record. It notes which jobs each row reads, so a stale one is always marked."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from litecurve_boards.common.markdown import table

from .record import Entry

Row = tuple[object, ...]
Item = TypeVar("Item")

MARK = "†"
STALE_ROW = f"{MARK} Measured on an earlier version of the design. `./make.py bench` measures it again."
STALE_PLOT = "Some of these figures were measured on an earlier version of the design."
LEFT_OUT = "Rows that have not been measured yet are left out. `./make.py bench` measures them."


class UnmeasuredError(Exception):
    """The record lacks a figure."""


class Results:
    """`is_stale` says whether any figure that was read through this object is."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = entries
        self.is_stale = False

    def read(self, job: str, *keys: str) -> Any:
        """The job's figures, or the part of them that `keys` lead to."""
        try:
            found: Any = self.entries[job]["figures"]
            for key in keys:
                found = found[key]
        except KeyError:
            raise UnmeasuredError(" ".join((job, *keys))) from None
        self.is_stale |= self.entries[job]["stale"]
        return found

    def table(self, head: str, row: Callable[["Results", Item], Row], items: Iterable[Item]) -> str:
        """A row for each item. `row` must take every figure from the `Results` that it is given."""
        rows, notes = [], set()
        for item in items:
            own = Results(self.entries)
            try:
                first, *rest = row(own, item)
            except UnmeasuredError:
                notes.add(LEFT_OUT)
                continue
            if own.is_stale:
                first = f"{first} {MARK}"
                notes.add(STALE_ROW)
            rows.append((first, *rest))
        return table(head, rows) + "".join(f"\n{note}\n" for note in sorted(notes))
