"""Which VexRiscv runs the firmware."""

from typing import NamedTuple

from litecurve_gateware.profile import Profile


class Cpu(NamedTuple):
    variant: str  # in LiteX
    architecture: str  # for GCC
    is_quick: bool = False  # whether it shifts and multiplies in a cycle


_CPUS = {
    "standard": Cpu("standard", "rv32im", is_quick=True),  # it takes four DSPs, and caches data too
    "lite": Cpu("lite", "rv32im"),  # the largest that leaves every DSP to the coprocessor
    "minimal": Cpu("minimal", "rv32i"),  # no cache and no multiplier
}


def cpu_of(profile: Profile) -> Cpu:
    return _CPUS[profile.cpu]
