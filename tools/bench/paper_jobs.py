"""The cycles and gates of each variant of the papers' designs."""

import random
from dataclasses import replace
from functools import partial

import litecurve
from litecurve.operations import multiply
from litecurve_boards.common.tools import digest
from litecurve_boards.sim.own_profile import simulate
from litecurve_gateware.isa import Flag, Op
from litecurve_gateware.microcode.families.family import Method, Recoding
from litecurve_gateware.microcode.field import Field
from litecurve_gateware.profile import Profile
from litecurve_gateware.profiles import find_profile
from litecurve_gateware.registers import Port
from litecurve_lab.gates.area import gate_equivalents

from . import identity, papers
from .job import Figures, Job
from .papers import Case

SCALARS_IN_A_MEAN = 32
_CHAINS = (8, 16)


def count_case(device: litecurve.Device, case: Case) -> int:
    """For a variable-time method, the mean over seeded scalars below n."""
    curve, rng = litecurve.load_curve(case.curve), random.Random(case.curve)
    runs = SCALARS_IN_A_MEAN if case.method in device.info().variable_time_methods else 1
    scalars = (rng.randrange(1, 1 << case.bits if case.bits else curve.n or 0) for _ in range(runs))
    return round(sum(multiply(device, curve, k, case.method, case.bits).cycles for k in scalars) / runs)


def count_operation(profile: Profile, curve_name: str, op: Op) -> dict[str, int]:
    """The cycles from one `op` to the next, if they are independent and if each needs the one before."""
    curve, (support,) = litecurve.load_curve(curve_name), profile.families
    probes = {
        (kind, length): Method(
            f"{kind}-{length}", partial(_chain, op, length, kind == "latency"), Recoding.BITS
        )
        for kind in ("interval", "latency")
        for length in _CHAINS
    }
    support = replace(support, methods=(*support.methods, *probes.values()))
    with simulate(replace(profile, families=(support,))) as device:
        cycles = {key: multiply(device, curve, 1, probe.name, bits=1).cycles for key, probe in probes.items()}
    short, long = _CHAINS
    return {kind: (cycles[kind, long] - cycles[kind, short]) // (long - short) for kind, _ in probes}


def _chain(op: Op, length: int, is_dependent: bool, field: Field) -> None:
    values = [field.word(Port.ELEMENT)]
    for _ in range(length):
        field.tracer.fence()  # or the compiler would see that they are all the same
        values.append(field.apply(op, *[values[-1 if is_dependent else 0]] * op.sources))
    # Every result must be used, and both lengths must end alike. The fallback then gives the answer.
    for value in values[::-1] + values[:1] * (max(_CHAINS) - length):
        field.tracer.fence()
        field.tracer.flag(Flag.SPECIAL, value.node, if_zero=False)


def _cases_job(profile: str) -> Job:
    """Its figures are the cycles of each method."""
    cases = [case for cases in papers.CASES.values() for case in cases if case.profile == profile]

    def identify() -> str:
        requests = (f"{identity.curves(case.curve)} {case.method} {case.bits}" for case in cases)
        return digest(identity.core_cycles(profile), str(SCALARS_IN_A_MEAN), *requests)

    def measure() -> Figures:
        with litecurve.connect(f"sim:{profile}") as device:
            return {case.method: count_case(device, case) for case in cases}

    return Job(f"paper/{profile}", identify, measure)


def _operation_job(profile: str, curve: str, op: Op) -> Job:
    return Job(
        f"operation/{profile}",
        lambda: digest(identity.microcode(profile), identity.curves(curve), op.name),
        lambda: count_operation(find_profile(profile), curve, op),
    )


def _gates_job(profile: str) -> Job:
    return Job(
        f"gates/{profile}", lambda: identity.gates(profile), lambda: gate_equivalents(find_profile(profile))
    )


_VARIANTS = [profile for profiles in papers.VARIANTS.values() for profile in profiles]
JOBS = (
    *map(_gates_job, _VARIANTS),
    *map(_cases_job, _VARIANTS),
    *(_operation_job(profile, "g2-b83", Op.BINV) for profile in papers.FAN_SWEEP),
    *(_operation_job(profile, "secp160r1", Op.PMUL) for profile in papers.KIM_PRODUCTS),
)
