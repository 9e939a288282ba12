"""The rings' wiring, their pace, and the sampler. No simulation can show the jitter itself."""

import itertools
import math
import random

import pytest
from migen import Instance, Module, run_simulation

from litecurve_boards.soc.peripherals import NoiseSampler
from litecurve_boards.targets.families.ecp5 import ECP5
from litecurve_boards.targets.families.gowin import GOWIN
from litecurve_boards.targets.families.ice40 import ICE40
from litecurve_boards.targets.parts import noise


def rings_of(lut, clock_mhz=24):
    """Also gives each LUT's name, table and input by its output."""
    top, stages = Module(), {}

    def record(name, table, a, b, out):
        stages[out] = name, table.value, a
        return lut(name, table, a, b, out)

    top.submodules.sampler = NoiseSampler()
    top.submodules += noise.RingOscillators(top.sampler, record, 1, clock_mhz)
    return top, stages


@pytest.mark.parametrize("lut", [ECP5.lut, ICE40.lut, GOWIN.lut])
def test_the_rings_are_loops_of_inverters_whose_lengths_are_odd_and_share_no_factor(lut):
    top, stages = rings_of(lut)
    cells = [cell for cell in top.get_fragment().specials if isinstance(cell, Instance)]
    assert len({cell.name_override for cell in cells}) == len(stages)
    assert all(cell.name_override.startswith("noise_ring") and cell.of.endswith("LUT4") for cell in cells)
    lengths = []
    while stages:
        first = stage = next(iter(stages))
        lengths.append(0)
        while stage in stages:
            _, table, stage = stages.pop(stage)
            assert table >> 2 & 3 == 0b01  # with the other input high, it inverts
            lengths[-1] += 1
        assert stage is first
    assert len(lengths) == 6 and all(length % 2 for length in lengths)
    assert math.lcm(*lengths) == math.prod(lengths)


@pytest.mark.parametrize(("clock_mhz", "cycles"), [(18, 256), (24, 256), (27, 512), (75, 1024)])
def test_a_sample_is_the_parity_of_all_rings_over_ten_microseconds_or_more(clock_mhz, cycles):
    top, stages = rings_of(lambda *_: [], clock_mhz)
    ends = [before for name, _, before in stages.values() if name.endswith("_0")]
    rng, parities, samples = random.Random(clock_mhz), [], {}

    def testbench():
        for cycle in range(3 * cycles + 8):
            levels = rng.choices([0, 1], k=len(ends))
            parities.append(sum(levels) % 2)
            for end, level in zip(ends, levels, strict=True):
                yield end.eq(level)
            yield
            if (yield top.sampler.due):
                samples[cycle] = yield top.sampler.noise

    run_simulation(top, testbench())
    latency = 2  # the two registers after each ring
    assert cycles >= 10 * clock_mhz and len(samples) == 3
    for earlier, later in itertools.pairwise(samples):
        assert later - earlier == cycles
        assert samples[later] == sum(parities[earlier - latency : later - latency]) % 2


@pytest.mark.parametrize(("most_delay", "misses"), [(30, False), (200, True)])
def test_the_sampler_gives_each_sample_once_and_misses_none_for_a_prompt_reader(most_delay, misses):
    sampler, rng, offered, taken, read = NoiseSampler(), random.Random(most_delay), [], [], []

    def testbench():
        next_read = 0
        for cycle in range(3000):
            yield sampler.due.eq(cycle % 4 == 0)
            yield sampler.noise.eq(rng.getrandbits(1))
            yield sampler._samples.we.eq(cycle == next_read)
            yield
            offered.extend([(yield sampler.noise)] * (yield sampler.due))
            taken.extend([(yield sampler.noise)] * (yield sampler.taken))
            if cycle == next_read:
                marked = yield sampler._samples.status
                read.extend(marked >> bit & 1 for bit in range(1, 9) if marked & 1)
                next_read += rng.randint(1, most_delay)

    run_simulation(sampler, testbench())
    assert len(read) > 100 and read == taken[: len(read)] and len(taken) - len(read) <= 16
    assert (taken != offered) == misses
