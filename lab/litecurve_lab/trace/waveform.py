"""Writes the samples as a VCD file, with the instructions spelled out beside the signals."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from vcd import VCDWriter

from litecurve_gateware.compiler.assembler import Rom

from .probe import SEQUENCER, Samples
from .steps import Step, cycles_of
from .values import Value

_TOP = "litecurve"
Change = tuple[int, Any, int | str]  # a clock, a variable, and its value from then on


def waveform(samples: Samples, steps: list[Step], values: dict[Step, Value], rom: Rom, mhz: int) -> bytes:
    text, half = io.StringIO(), round(1e6 / mhz / 2)
    with VCDWriter(text, timescale="1 ps", date="", version="LiteCurve") as writer:
        clock, cycle = (
            writer.register_var(_TOP, *each) for each in (("clock", "wire", 1), ("cycle", "integer"))
        )
        changes: list[list[tuple[Any, int | str]]] = [[(cycle, int(count))] for count in cycles_of(samples)]
        for at, variable, value in (*_signals(writer, samples), *_notes(writer, samples, steps, values, rom)):
            changes[at].append((variable, value))
        for at, changed in enumerate(changes):
            for variable, value in ((clock, 1), *changed):
                writer.change(variable, 2 * half * at, value)
            writer.change(clock, 2 * half * at + half, 0)
    return text.getvalue().encode()


def _signals(writer: VCDWriter, samples: Samples) -> Iterator[Change]:
    for part, signals in samples.words.items():
        for name, rows in signals.items():
            variable = writer.register_var(_scope(part), name, "wire", samples.widths[part][name])
            for at in (0, *(np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1)) + 1).tolist()):
                yield at, variable, samples.value(part, name, at)


def _notes(
    writer: VCDWriter, samples: Samples, steps: list[Step], values: dict[Step, Value], rom: Rom
) -> Iterator[Change]:
    """What is no wire of the core. Viewers end a string at a space, so the strings have none."""
    bits = max(1, *(value.number.bit_length() for value in values.values()))
    address = writer.register_var(_scope(SEQUENCER), "address", "integer")
    phase = writer.register_var(_scope(SEQUENCER), "phase", "string")
    taken = {
        part: writer.register_var(_scope(part), "instruction", "string")
        for part in (SEQUENCER, *samples.units)
    }
    results = {unit: writer.register_var(_scope(unit), "value", "wire", bits) for unit in samples.units}
    texts = [re.sub(" +", "_", str(each).replace(", ", ",")) for each in rom.instructions]
    for step in steps:
        yield step.clock, address, step.address
        yield step.clock, phase, _name(rom.phases[step.address])
        for part in dict.fromkeys((SEQUENCER, *step.units)):
            yield step.clock, taken[part], texts[step.address]
        if step.done is not None and step in values:
            yield step.clock + step.done - step.cycle, results[step.units[0]], values[step].number


def _scope(part: str) -> tuple[str, str]:
    return _TOP, _name(part)


def _name(title: str) -> str:
    return re.sub(r"\W+", "_", title, flags=re.ASCII)
