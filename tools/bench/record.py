"""docs/results.json: for each job, its figures, the identity of what it measured, and whether that has changed."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from filelock import FileLock

from litecurve_boards.common.tools import BuildError

from .job import Figures, Illustrated

RESULTS, PLOTS, LOCKS = Path("docs", "results.json"), Path("docs", "plots"), Path("build", "bench")


class Entry(TypedDict):
    identity: str | None
    stale: bool
    figures: Figures


def load(root: Path) -> dict[str, Entry]:
    try:
        entries: dict[str, Entry] = json.loads((root / RESULTS).read_bytes())
    except ValueError as error:
        raise BuildError(f"{RESULTS} is damaged ({error}); mend it, or restore it with git") from None
    return entries


@contextmanager
def editing(root: Path) -> Iterator[dict[str, Entry]]:
    """The entries as they are now, which are saved afterwards. Other runs wait, so none undoes another's work."""
    with FileLock(root / LOCKS / "results.lock"):
        entries = load(root)
        yield entries
        text = json.dumps(dict(sorted(entries.items())), indent=1) + "\n"
        write_whole(root / RESULTS, text.encode())


def save(root: Path, name: str, identity: str, found: Figures | Illustrated) -> None:
    found = found if isinstance(found, Illustrated) else Illustrated(found, {})
    with editing(root) as entries:
        for file, picture in found.pictures.items():
            write_whole(root / PLOTS / file, picture)
        entries[name] = Entry(identity=identity, stale=False, figures=found.figures)


def holds(entries: Mapping[str, Entry], name: str, identity: str) -> bool:
    return name in entries and entries[name]["identity"] == identity


def write_whole(path: Path, contents: bytes) -> None:
    """A kill leaves the old file or the new one, and never half of it."""
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(contents)
    draft.replace(path)
