"""The noise source: the jitter of free-running rings of LUTs, after Wold and Tan.

Rings of one length run at nearly one frequency, so they pull each other into step, and then cancel in the XOR.
These lengths are primes: no ring is near a low harmonic of another. The rings never stop, as a ring that
starts again from a known state has forgotten the jitter that it had gathered.
"""

from collections.abc import Callable
from typing import Protocol

from migen import C, Cat, Instance, Module, Signal

from litecurve_gateware.logic import Expression, xor_of

# From a name, a truth table, two inputs and the output. Synthesis must keep it.
Lut = Callable[[str, C, Signal, Expression, Signal], Instance]

RING_LENGTHS = (3, 5, 7, 11, 13, 17)
LEAST_SAMPLE_MICROSECONDS = 10  # jitter grows with time, whatever the clock is
_NAND, _INVERTER = C(0x7777, 16), C(0x5555, 16)


class Sampler(Protocol):
    noise: Signal
    due: Signal


class RingOscillators(Module):
    """Offers `sampler` a sample every 2^n cycles: the parity of every ring in each of those cycles.

    One look at a ring is uncertain only if an edge is near. The parity of many looks is uncertain if any is.

    The rings start when `running` rises. It must not come from a register of the SoC's clock: nextpnr would
    then time a path through a loop, and report a meaningless Fmax.
    """

    def __init__(self, sampler: Sampler, lut: Lut, running: Expression, clock_mhz: int) -> None:
        self.levels = levels = [self._ring(length, running, lut) for length in RING_LENGTHS]

        timer = Signal((LEAST_SAMPLE_MICROSECONDS * clock_mhz - 1).bit_length(), name="sample_timer")
        self.sync += [
            Cat(timer, sampler.due).eq(timer + 1),
            sampler.noise.eq(xor_of([sampler.noise & ~sampler.due, *levels])),
        ]

    def _ring(self, length: int, running: Expression, lut: Lut) -> Signal:
        """Only one stage is held before the start, so that a single edge goes round, and not a train of them."""
        stages = [Signal(name=f"ring{length}_stage{i}") for i in range(length)]
        # The build knows these cells by their names, as a loop cannot be timed.
        self.specials += lut(f"noise_ring{length}_0", _NAND, stages[-1], running, stages[0])
        self.specials += [
            lut(f"noise_ring{length}_{i}", _INVERTER, stages[i - 1], 0, stages[i]) for i in range(1, length)
        ]
        # The second register gives the first a cycle to settle.
        caught, settled = Signal(name=f"ring{length}_caught"), Signal(name=f"ring{length}_settled")
        self.sync += caught.eq(stages[-1]), settled.eq(caught)
        return settled
