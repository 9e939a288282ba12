"""The totals of one traced scalar multiplication."""

import random
from collections import Counter
from typing import Any

import numpy as np

from litecurve import load_curve
from litecurve_boards.common.tools import digest
from litecurve_boards.sim.recorder import recording
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import find_profile
from litecurve_lab.power.trace import trace_scalar_mult
from tools.bench import identity
from tools.bench.job import Job

Case = dict[str, Any]


def typical_scalar(length: int) -> int:
    """Half of its bits are set, and a third of the digits of its non-adjacent form."""
    rng = random.Random(length)
    while True:
        k = rng.getrandbits(length) | 1 << length - 1
        if (k.bit_count(), (3 * k ^ k).bit_count()) == (length // 2, length // 3):
            return k


def measure_case(profile: str, curve_name: str, method: str, k: int, bits: int) -> Case:
    """`Trace.totals`, and in `issues` how often each operation went to a unit."""
    curve = load_curve(curve_name)
    with recording(profile) as soc:
        traced = trace_scalar_mult(soc, profile, curve, k, method, bits)
    instructions = compile_rom(find_profile(profile)).instructions
    issues: Counter[str] = Counter()
    for address, count in zip(*np.unique(traced.address[traced.issued], return_counts=True), strict=True):
        issues[instructions[address].op.name] += int(count)
    return traced.totals() | {"issues": issues}


def case_job(profile: str, curve: str, method: str, k: int, bits: int) -> Job:
    return Job(
        f"energy/{profile}/{method}",
        lambda: digest(identity.toggles(profile), identity.curves(curve), f"{method} {k} {bits}"),
        lambda: measure_case(profile, curve, method, k, bits),
    )


def a_cycle(row: Case) -> float:
    """Toggles a cycle, of a case or of one of its phases."""
    return float(row["toggles"] / row["cycles"])
