"""The toggles of a request in each cycle, by part of the core and by phase of the program."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litecurve import operations
from litecurve.curves.curve import Curve
from litecurve.errors import UnsupportedError
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.recorder import Recorder
from litecurve_boards.sim.transfer import Transfer
from litecurve_lab.gates.model import Model, model_of
from litecurve_lab.gates.replay import replay, replay_many

MAX_CYCLES = 20_000_000  # the counts of these fill about a gigabyte
_CYCLES_BETWEEN_REQUESTS = 16
_PC_LEAD = 3  # of the program counter over the instruction that executes


@dataclass(frozen=True)
class Recorded:
    """A request's transfers, and the core's cycles that the SoC counted for them."""

    transfers: Sequence[Transfer]
    cycles: int


@dataclass(frozen=True)
class Trace:
    """Arrays have a row for each cycle in which the core ran. `phase` holds indices into `phases`."""

    parts: list[str]
    phases: list[str]
    toggles: NDArray[np.uint32]
    register_toggles: NDArray[np.uint32]
    issued: NDArray[np.bool_]
    address: NDArray[np.uint16]
    phase: NDArray[np.uint16]

    def totals(self) -> dict[str, Any]:
        def counted(rows: Any, columns: Any) -> dict[str, int]:
            return {
                "toggles": int(self.toggles[rows, columns].sum(dtype=np.int64)),
                "register_toggles": int(self.register_toggles[rows, columns].sum(dtype=np.int64)),
            }

        every = slice(None)
        phases = {}
        for index, name in enumerate(self.phases):
            rows = self.phase == index
            phases[name] = {"cycles": int(rows.sum())} | counted(rows, every)
        return {
            "cycles": len(self.phase),
            **counted(every, every),
            "parts": {name: counted(every, column) for column, name in enumerate(self.parts)},
            "phases": phases,
        }


def trace_scalar_mult(
    recorder: Recorder, profile: str, curve: Curve, k: int, method: str, bits: int
) -> Trace:
    """The SoC runs first, so a request that it refuses costs no synthesis."""
    result = operations.multiply(recorder.device, curve, k, method, bits)
    return trace(profile, recorder.take(), result.cycles)


def trace(profile: str, transfers: Sequence[Transfer], cycles: int) -> Trace:
    """`cycles` is what the SoC counted for these transfers."""
    if cycles > MAX_CYCLES:
        raise UnsupportedError(
            f"the request takes {cycles:,} cycles, and a trace holds up to {MAX_CYCLES:,}; give fewer --bits"
        )
    model = model_of(profile)
    title = f"Counting the toggles of {cycles:,} cycles on `{profile}`"
    counts = replay(model.netlist, len(model.parts), transfers, title)
    _check_cycles(len(counts.probe), cycles)
    address = addresses(counts.probe, model.pc_bits)
    phases, phase = _phases(model, address)
    issued = counts.probe >> model.pc_bits + 2 != 0
    return Trace(model.parts, phases, counts.toggles, counts.register_toggles, issued, address, phase)


def trace_many(
    profile: str, requests: Sequence[Recorded], earlier: Recorded | None = None
) -> tuple[NDArray[np.uint32], list[str], NDArray[np.uint16]]:
    """The whole core's toggles by request and cycle, and then `phases` and `phase` as in a `Trace`.

    The requests must be of one length. Each starts from a reset, or from the state that `earlier` leaves.
    """
    model, before = model_of(profile), earlier or Recorded([], 0)
    start = before.transfers[-1].after + _CYCLES_BETWEEN_REQUESTS if before.transfers else 0
    scripts = [
        [*before.transfers, *(each._replace(after=start + each.after) for each in request.transfers)]
        for request in requests
    ]
    totals = replay_many(model.netlist, scripts)
    for toggles, request in zip(totals.toggles, requests, strict=True):
        _check_cycles(len(toggles) - before.cycles, request.cycles)
    rows = np.array([toggles[before.cycles :] for toggles in totals.toggles])
    return rows, *_phases(model, addresses(totals.probe[before.cycles :], model.pc_bits))


def _check_cycles(netlist: int, soc: int) -> None:
    if netlist != soc:
        raise BuildError(f"the netlist ran for {netlist:,} cycles, and the SoC for {soc:,}")


def addresses(probe: NDArray[np.uint32], pc_bits: int) -> NDArray[np.uint16]:
    """For each cycle, the instruction that last issued or wiped in that program, or else the first that will.

    Above the program counter, the probe has a bit for a program's last cycle, one for a wipe, and each unit's issue.
    """
    counter, stops, marked = probe % (1 << pc_bits), probe >> pc_bits & 1, probe >> pc_bits + 1 != 0
    found = np.zeros(len(probe), np.uint16)
    start = 0
    for end in np.flatnonzero(stops) + 1:
        if len(marks := np.flatnonzero(marked[start:end])):
            spans = np.diff([0, *marks[1:], end - start])
            found[start:end] = np.repeat((counter[start + marks] - _PC_LEAD) % (1 << pc_bits), spans)
        start = int(end)
    return found


def _phases(model: Model, address: NDArray[np.uint16]) -> tuple[list[str], NDArray[np.uint16]]:
    """The phases that occur, in the order in which they first do."""
    visited, first_cycles = np.unique(address, return_index=True)
    names = list(dict.fromkeys(model.phases[at] for at in visited[np.argsort(first_cycles)]))
    indices = np.array([names.index(name) if name in names else 0 for name in model.phases], np.uint16)
    return names, indices[address]
