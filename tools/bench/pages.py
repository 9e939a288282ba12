"""Keeps the docs' tables and plots equal to their sources.

A table stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from litecurve_boards.common.tools import BuildError
from litecurve_lab.figures import render, with_footnote

from . import (
    build_tables,
    choices,
    comparison,
    paper_tables,
    plots,
    record,
    reference_tables,
    roms,
    security,
    signatures,
    speed_tables,
    studies,
    throughput,
    tutorial,
)
from .reader import STALE_PLOT, Results, UnmeasuredError

_MARKED = re.compile(r"<!-- table: ([\w ]+) -->\n.*?<!-- end -->", re.DOTALL)


def tables(results: Results) -> dict[str, str]:
    found = reference_tables.tables() | tutorial.tables()
    for measured in (
        speed_tables,
        signatures,
        throughput,
        build_tables,
        roms,
        choices,
        comparison,
        paper_tables,
        security,
        studies,
    ):
        found |= measured.tables(results)
    return found


def refreshed(root: Path) -> dict[Path, str]:
    """Each page of the checkout at `root`, with its tables up to date. The record says what is stale."""
    known = tables(Results(record.load(root)))

    def filled(mark: re.Match[str]) -> str:
        if mark[1] not in known:
            raise BuildError(f"a page asks for the table {mark[1]!r}; choose from {', '.join(known)}")
        return f"<!-- table: {mark[1]} -->\n{known[mark[1]]}<!-- end -->"

    pages = root / "README.md", *root.glob("docs/*.md")
    return {page: _MARKED.sub(filled, page.read_text(encoding="utf-8")) for page in pages}


def redrawn(root: Path) -> Iterator[tuple[Path, bytes]]:
    """Each plot whose figures have all been measured, with a footnote if one of them is stale."""
    entries = record.load(root)
    for name, draw in (plots.PLOTS | studies.PLOTS).items():
        results = Results(entries)
        try:
            figure = draw(results)
        except UnmeasuredError:
            continue
        footnote = STALE_PLOT if results.is_stale else None
        yield root / record.PLOTS / f"{name}.svg", render(figure, "svg", footnote)
    for job, file in security.PICTURES.items():
        if job in entries:
            path = root / record.PLOTS / file
            yield path, with_footnote(path.read_bytes(), STALE_PLOT if entries[job]["stale"] else None)


def rewrite(root: Path) -> None:
    with record.editing(root):  # so that no other run saves a job meanwhile
        pages = ((page, text.encode()) for page, text in refreshed(root).items())
        for path, contents in (*pages, *redrawn(root)):
            if not path.exists() or path.read_bytes() != contents:
                record.write_whole(path, contents)
