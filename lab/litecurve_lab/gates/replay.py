"""Builds and runs the toggle counter."""

import functools
import itertools
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litecurve_boards.common.cache import cached
from litecurve_boards.common.tools import BuildError, digest, require, run, step
from litecurve_boards.sim.transfer import Transfer

SOURCE = Path(__file__).with_suffix(".cpp")
_FLAGS = ("-std=c++17", "-O2", "-funroll-loops")
_LANES = 512
_RESTING = 2**32 - 1


@dataclass(frozen=True)
class Counts:
    """A row for each cycle in which the design was busy, and in the toggles a column for each part."""

    probe: NDArray[np.uint32]
    register_toggles: NDArray[np.uint32]
    toggles: NDArray[np.uint32]  # the registers' and all others


@dataclass(frozen=True)
class Totals:
    """The toggles of the whole design in each cycle in which it was busy, by script, and the first one's probe."""

    probe: NDArray[np.uint32]
    toggles: list[NDArray[np.uint32]]


def replay(netlist: Path, parts: int, transfers: Sequence[Transfer], title: str = "Replaying") -> Counts:
    """Raises BuildError unless every read gives the data of its transfer."""
    executable = _executable("-DLANES=1")
    with step(title):
        rows = _run(executable, netlist, [transfers]).reshape(-1, 1 + 2 * parts)
    registers, toggles = rows[:, 1 : 1 + parts], rows[:, 1 + parts :]
    toggles += registers
    return Counts(rows[:, 0], registers, toggles)


def replay_many(netlist: Path, scripts: Sequence[Sequence[Transfer]]) -> Totals:
    """Counts as `replay` does, for hundreds of scripts at a time. It is quickest if they run the same programs."""
    executable, probes, toggles = _executable(f"-DLANES={_LANES}", *_vector_flags()), [], []
    for first in range(0, len(scripts), _LANES):
        batch = scripts[first : first + _LANES]
        probe, *lanes = _run(executable, netlist, batch).reshape(-1, 1 + len(batch)).T
        probes.append(probe[lanes[0] != _RESTING])
        toggles += [lane[lane != _RESTING] for lane in lanes]
    return Totals(probes[0], toggles)


def _run(executable: Path, netlist: Path, scripts: Sequence[Sequence[Transfer]]) -> NDArray[np.uint32]:
    with tempfile.TemporaryDirectory() as folder:
        script_file, counts = Path(folder, "scripts"), Path(folder, "counts")
        np.fromiter(_words(scripts), np.uint32).tofile(script_file)
        command = [executable, netlist, script_file, counts]
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if ended.returncode != 0:
            raise BuildError(f"the replay failed: {ended.stderr.strip() or f'status {ended.returncode}'}")
        return np.fromfile(counts, np.uint32)


def _words(scripts: Sequence[Sequence[Transfer]]) -> Iterator[int]:
    yield len(scripts)
    for script in scripts:
        yield len(script)
        yield from itertools.chain.from_iterable(script)


@functools.cache
def _vector_flags() -> tuple[str, ...]:
    """For the widest vectors of this processor. They name the executable, so machines can share a cache."""
    command = [require("g++"), "-march=native", "-dM", "-E", "-x", "c++", "-"]
    macros = subprocess.run(command, input="", capture_output=True, text=True, check=False).stdout.split()
    return tuple(f"-m{name}" for name in ("avx2", "avx512f") if f"__{name.upper()}__" in macros)


def _executable(*options: str) -> Path:
    def make(work: Path) -> Path:
        with step("Compiling the toggle counter"):
            run([require("g++"), *_FLAGS, *options, str(SOURCE), "-o", "replay"], work, "g++.log")
        return work / "replay"

    return cached(f"replay-{digest(SOURCE.read_bytes(), *_FLAGS, *options)}", make)
