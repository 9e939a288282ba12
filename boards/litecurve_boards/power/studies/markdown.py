"""The form of the studies' tables."""

from collections.abc import Iterable


def table(head: str, rows: Iterable[Iterable[str | int]]) -> str:
    columns = head.split("|")
    lines = (columns, ["---"] * len(columns), *rows)
    cells = ([f"{cell:,}" if isinstance(cell, int) else cell for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def millions(toggles: int) -> str:
    return f"{toggles / 1e6:,.1f}"
