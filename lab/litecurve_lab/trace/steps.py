"""Reads the samples as instructions: when each ran, on which unit, and the words that it took and gave."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from litecurve_gateware.compiler.assembler import Rom
from litecurve_gateware.isa import REGISTERS, Op
from litecurve_gateware.rtl import serial_ram
from litecurve_gateware.rtl.fused_ram import REGISTER_FILE
from litecurve_gateware.units.contract import NOTICE_CYCLES
from litecurve_gateware.units.fused_binary import LATE_CYCLE, FusedBinaryUnit
from litecurve_gateware.units.serial_prime import schedule
from litecurve_gateware.units.serial_prime.unit import SerialPrimeUnit

from .probe import SEQUENCER, Samples

_PC_LEAD = 3  # of the program counter over the instruction that executes
_OPERAND_RAM = "operand_ram"


@dataclass(eq=False)
class Step:
    """`clock` indexes the samples. `cycle` and `done` count only clocks in which a program ran, as the core does."""

    clock: int
    cycle: int
    address: int
    units: list[str]  # none if the sequencer executes it, and several if it configures them
    sources: tuple["Step", ...]  # those that wrote its operands
    done: int | None = None
    word: int | None = None  # as the RAM took it


def cycles_of(samples: Samples) -> NDArray[np.int64]:
    """For each clock, what the core's counter holds."""
    running = samples.column(SEQUENCER, "running").astype(np.int64)
    return np.cumsum(running) - running


def busy_units(samples: Samples) -> dict[str, NDArray[np.bool_]]:
    """By cycle."""
    running = samples.column(SEQUENCER, "running") != 0
    return {unit: samples.column(unit, "busy")[running] != 0 for unit in samples.units}


def steps_of(samples: Samples, rom: Rom, field_bits: int) -> list[Step]:
    cycles, counters = cycles_of(samples).tolist(), samples.column(SEQUENCER, "pc").tolist()
    takers = defaultdict(list)
    deliveries: dict[int, str] = {}
    for unit in samples.units:
        for clock in samples.clocks(unit, "issue"):
            takers[clock].append(unit)
        deliveries |= dict.fromkeys(samples.clocks(unit, "delivers"), unit)
    executing = set(samples.clocks(SEQUENCER, "executes"))

    rams, steps = _Rams(samples, field_bits), []
    writers: dict[int, Step] = {}  # by register
    latest: dict[str, Step] = {}  # by unit
    issued: dict[int, Step] = {}  # by clock
    for clock in sorted(executing | deliveries.keys()):
        if clock in deliveries and clock + NOTICE_CYCLES < len(cycles):
            unit = deliveries[clock]
            register = samples.value(unit, "result_address", clock)
            if (
                unit == FusedBinaryUnit.title
            ):  # several of its instructions may be on their way to one register
                step = issued[clock - LATE_CYCLE]
                step.done = cycles[clock]
                if rom.instructions[step.address].op.writes:
                    step.word = rams.word(unit, register, clock + NOTICE_CYCLES)
            elif register >= REGISTERS:  # a STORE
                latest[unit].done = cycles[clock]
            else:
                writer = writers[register]
                writer.done, writer.word = cycles[clock], rams.word(unit, register, clock + NOTICE_CYCLES)
        if clock in executing:
            address = (counters[clock] - _PC_LEAD) % (1 << samples.widths[SEQUENCER]["pc"])
            instruction = rom.instructions[address]
            sources = tuple(writers[register] for register in instruction.sources)
            steps.append(Step(clock, cycles[clock], address, takers[clock], sources))
            issued[clock] = steps[-1]
            latest |= dict.fromkeys(takers[clock], steps[-1])
            if instruction.op.writes:
                writers[instruction.dest] = steps[-1]
    return steps


def programs_of(steps: list[Step], rom: Rom) -> list[tuple[str, range]]:
    """Each program that ran, and its cycles."""
    programs, start, name = [], 0, None
    for step in steps:
        name = name or rom.phases[step.address]
        if rom.instructions[step.address].op is Op.HALT or step is steps[-1]:
            programs.append((name, range(start, step.cycle + 1)))
            start, name = step.cycle + 1, None
    return programs


class _Rams:
    """What the RAMs hold, from the writes to them. Time only moves forward."""

    def __init__(self, samples: Samples, field_bits: int) -> None:
        self._samples, self._serial_words = samples, schedule.words(field_bits)
        names = [name for name in (_OPERAND_RAM, REGISTER_FILE, serial_ram.NAME) if name in samples.words]
        self._coming = {name: samples.clocks(name, "write")[::-1] for name in names}
        self._written_at: dict[str, dict[int, int]] = {name: {} for name in names}

    def word(self, unit: str, register: int, clock: int) -> int:
        if unit != SerialPrimeUnit.title:
            return self._at(REGISTER_FILE if unit == FusedBinaryUnit.title else _OPERAND_RAM, register, clock)
        addresses = range(register * schedule.WORDS, register * schedule.WORDS + self._serial_words)
        parts = (self._at(serial_ram.NAME, at, clock) % (1 << schedule.WORD_BITS) for at in addresses)
        return sum(part << schedule.WORD_BITS * index for index, part in enumerate(parts))

    def _at(self, ram: str, address: int, clock: int) -> int:
        coming, written_at = self._coming[ram], self._written_at[ram]
        while coming and coming[-1] <= clock:
            written = coming.pop()
            written_at[self._samples.value(ram, "write_address", written)] = written
        return self._samples.value(ram, "write_data", written_at[address])
