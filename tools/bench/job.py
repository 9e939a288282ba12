"""One measurement of `./make.py bench`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Figures = dict[str, Any]  # plain JSON data


@dataclass(frozen=True)
class Illustrated:
    """Figures with a PNG, by its file name, that only the job can draw, as it needs whole traces."""

    figures: Figures
    pictures: Mapping[str, bytes]


@dataclass(frozen=True)
class Job:
    """`identity` is a digest of all that the figures depend on. It is quick, and `measure` may take an hour."""

    name: str
    identity: Callable[[], str]
    measure: Callable[[], Figures | Illustrated]
