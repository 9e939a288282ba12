"""Welch's t-test between requests with one fixed key and with random ones, on simulated switching activity."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litecurve import UnsupportedError, operations
from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Element
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve_boards.common.tools import BuildError, step
from litecurve_boards.sim.recorder import Recorder, recording
from litecurve_lab.leakage.multiples import multiples_of
from litecurve_lab.power.trace import Recorded, trace_many

EXCHANGE, SIGNATURE = "exchange", "signature"
THRESHOLD = 4.5
MAX_SAMPLES = 200_000_000  # of one run; the test on them takes about 3 GB
_ROUNDING_VARIANCE = 1 / 12  # a simulated trace has no noise, so both sets may be constant


@dataclass(frozen=True)
class Inputs:
    """The same for each build. The fixed key and random ones take turns. Every signature is of one message."""

    curve: Curve
    peer: Element
    keys: list[tuple[int | bytes, int]]
    is_fixed: NDArray[np.bool_]
    request: str

    def first(self, traces: int) -> "Inputs":
        return replace(self, keys=self.keys[:traces], is_fixed=self.is_fixed[:traces])


@dataclass(frozen=True)
class Run:
    """`traces` has a row for each request, with the whole core's toggles in each cycle in which it ran."""

    traces: NDArray[np.uint32]
    phases: list[str]
    phase: NDArray[np.uint16]
    t: NDArray[np.float64]
    leaks: NDArray[np.bool_]

    def summary(self) -> dict[str, Any]:
        def counted(cycles: Any) -> dict[str, Any]:
            t = np.abs(self.t[cycles])
            return {
                "cycles": len(t),
                "leaking_cycles": int(self.leaks[cycles].sum()),
                "max_t": round(float(t.max()), 1),
            }

        phases = {name: counted(self.phase == index) for index, name in enumerate(self.phases)}
        return {"leaks": bool(self.leaks.any()), **counted(slice(None)), "phases": phases}


def inputs_for(curve: Curve, traces: int, seed: int, request: str = EXCHANGE) -> Inputs:
    rng = random.Random(seed)
    fixed, peer = (
        curve.family.random_key(curve, rng),
        reference.scalar_mult(curve, curve.family.random_key(curve, rng)[1], curve.generator),
    )
    is_fixed = np.arange(traces) % 2 == 0
    keys = [fixed if flag else curve.family.random_key(curve, rng) for flag in is_fixed]
    return Inputs(curve, peer, keys, is_fixed, request)


def run(profile: str, inputs: Inputs, seed: int) -> Run:
    with step(f"Recording {len(inputs.keys):,} {inputs.request}s on `{profile}`"):
        first_use, *requests = _record(profile, inputs, seed)
    # If the first request on a curve does more than the others, they may need what it leaves in the core.
    earlier = None if _accesses(first_use) == _accesses(requests[0]) else first_use
    with step("Counting their toggles"):
        rows, phases, phase = trace_many(profile, requests, earlier)
    return Run(rows, phases, phase, welch(rows, inputs.is_fixed), leaking(rows, inputs.is_fixed))


def _record(profile: str, inputs: Inputs, seed: int) -> Iterator[Recorded]:
    """A request that is the curve's first use, and then one for each key."""
    lengths = set()
    with recording(profile, seed) as recorder:
        requests = _signatures if inputs.request == SIGNATURE else _exchanges
        for number, is_right in enumerate(requests(recorder, inputs)):
            timing = recorder.device.last_timing
            if timing is None or not is_right:
                raise BuildError(f"the {inputs.request} on {inputs.curve.name} is wrong; run ./make.py test")
            if number:
                lengths.add(timing.core_cycles)
                _check_lengths(lengths, inputs)
            yield Recorded(recorder.take(), timing.core_cycles)


def _exchanges(recorder: Recorder, inputs: Inputs) -> Iterator[bool]:
    curve = inputs.curve
    peer, multiple = encode_public(curve, inputs.peer), multiples_of(curve, inputs.peer)
    for private, k in [inputs.keys[0], *inputs.keys]:
        yield recorder.device.exchange_once(curve, private, peer) == shared_secret(curve, multiple(k))


def _signatures(recorder: Recorder, inputs: Inputs) -> Iterator[bool]:
    curve, device = inputs.curve, recorder.device
    for number, (private, _) in enumerate([inputs.keys[0], *inputs.keys]):
        key = device.import_key(curve, private, slot=0, overwrite=True)
        if number == 0:  # another generator takes the comb's table, so that the replay sees this one made
            device.public_key_once(replace(curve, generator=inputs.peer), private)
        if curve.family.takes_challenge:  # or else its first signature would ask for this
            key.public_bytes()
        recorder.take()
        yield operations.is_right_signature(curve, private, key.sign(operations.MESSAGE))


def _accesses(request: Recorded) -> list[tuple[int, int]]:
    return [(transfer.writes, transfer.address) for transfer in request.transfers]


def _check_lengths(lengths: set[int], inputs: Inputs) -> None:
    cycles = max(lengths)
    if cycles * len(inputs.keys) > MAX_SAMPLES:
        raise UnsupportedError(
            f"each {inputs.request} takes {cycles:,} cycles, so give --traces {MAX_SAMPLES // cycles} or fewer"
        )
    if len(lengths) > 1:
        raise UnsupportedError(
            f"some {inputs.request}s on {inputs.curve.name} meet a special case, so the traces do not line up; "
            "choose a larger curve"
        )


def welch(traces: NDArray[np.uint32], is_fixed: NDArray[np.bool_]) -> NDArray[np.float64]:
    fixed, others = traces[is_fixed], traces[~is_fixed]
    spread = sum((rows.var(axis=0, ddof=1) + _ROUNDING_VARIANCE) / len(rows) for rows in (fixed, others))
    t: NDArray[np.float64] = (fixed.mean(axis=0) - others.mean(axis=0)) / np.sqrt(spread)
    return t


def leaking(traces: NDArray[np.uint32], is_fixed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Among 100,000 cycles some pass the threshold by chance, so each half of the traces must, with one sign."""
    half = len(traces) // 2
    first, second = (welch(traces[part], is_fixed[part]) for part in (slice(half), slice(half, None)))
    leaks: NDArray[np.bool_] = (np.minimum(first, second) > THRESHOLD) | (
        np.maximum(first, second) < -THRESHOLD
    )
    return leaks
