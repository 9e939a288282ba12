"""A noise source for the ECP5: the jitter of free-running rings of LUTs, after Wold and Tan."""

from migen import Instance, Module, Signal

from litecurve_gateware.logic import xor_of

_RING_LENGTHS = (3, 5) * 8
_NAND = 0x7777


class RingOscillators(Module):
    """`noise` is the parity of every ring in every cycle so far. The rings stand still unless `enable`."""

    def __init__(self, enable: Signal) -> None:
        self.noise = Signal(name="ring_noise")
        samples = []
        for length in _RING_LENGTHS:
            stages = [Signal(name="ring") for _ in range(length)]
            self.specials += [
                Instance(
                    "LUT4",
                    p_INIT=_NAND,
                    i_A=stages[i - 1],
                    i_B=enable,
                    i_C=0,
                    i_D=0,
                    o_Z=stage,
                    attr={"keep"},
                )
                for i, stage in enumerate(stages)
            ]
            # The second register gives the first a cycle to settle.
            caught, settled = Signal(name="ring_caught"), Signal(name="ring_settled")
            self.sync += caught.eq(stages[0]), settled.eq(caught)
            samples.append(settled)
        self.sync += self.noise.eq(xor_of([self.noise, *samples]))
