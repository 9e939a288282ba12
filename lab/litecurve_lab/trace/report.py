"""What `litecurve trace` prints and writes. The host finds `report` through an entry point."""

from dataclasses import asdict
from typing import Any

from litecurve.errors import DeviceError, UnsupportedError
from litecurve.link.simulation import ScalarMultOptions
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.recorder import recording
from litecurve_gateware.compiler.listing import comment
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.compiler.source import source_of
from litecurve_gateware.profiles import find_profile
from litecurve_lab.power.report import run_scalar_mult

from . import probe
from .chart import chart, shares
from .steps import Step, busy_units, programs_of, steps_of
from .values import values_of
from .waveform import waveform

FORMAT = 1
_CHART_COLUMNS = 64


class Report:
    """It lists `lines` instructions from the cycle `start`, or else from where the scalar method begins."""

    def __init__(self, profile: str, options: ScalarMultOptions, start: int | None, lines: int) -> None:
        with recording(profile) as recorder:
            self._result, self._inputs = run_scalar_mult(recorder.device, options)
            transfers = recorder.take()
        curve, method = self._result.curve, self._result.method
        self._cycles = min(self._result.cycles, probe.MAX_CYCLES)
        if start is not None and start >= self._cycles:
            raise UnsupportedError(f"the trace ends at cycle {self._cycles - 1:,}; give an earlier --from")

        self._profile = find_profile(profile)
        self._rom = compile_rom(self._profile)
        self._samples = probe.sample(self._profile, transfers)
        if (counted := len(self._samples.clocks(probe.SEQUENCER, "running"))) != self._cycles:
            raise BuildError(
                f"the core alone ran for {counted:,} cycles, and in the SoC for {self._cycles:,}"
            )
        self._steps = steps_of(self._samples, self._rom, curve.field_bits)
        self._values = values_of(self._steps, self._rom, self._profile, curve)
        self._programs = programs_of(self._steps, self._rom)
        if start is None:
            methods = (span for name, span in self._programs if name.endswith((method, "complete")))
            start = next(methods, range(0)).start
        self._shown = [step for step in self._steps if step.cycle >= start][:lines]

    def summary(self) -> dict[str, Any]:
        first, last = (self._shown or self._steps)[0].cycle, (self._shown or self._steps)[-1].cycle
        curve = self._result.curve
        return {
            "format": FORMAT,
            **self._inputs,
            "result": curve.family.pack_element(curve, self._result.value).hex(),
            "cycles": self._result.cycles,
            "traced_cycles": self._cycles,
            "traced_instructions": len(self._steps),
            "programs": [
                {"name": name, "start": span.start, "cycles": len(span)} for name, span in self._programs
            ],
            "units": {
                unit: {
                    "busy_cycles": int(busy.sum()),
                    "whole": shares(busy, _CHART_COLUMNS).round(3).tolist(),
                    "listed": shares(busy[first : last + 1], _CHART_COLUMNS).round(3).tolist(),
                }
                for unit, busy in busy_units(self._samples).items()
            },
            "instructions": [self._row(step) for step in self._shown],
        }

    def waveform(self) -> bytes:
        return waveform(self._samples, self._steps, self._values, self._rom, self._profile.clock_mhz)

    def plot(self, form: str) -> bytes:
        return chart(busy_units(self._samples), self.summary(), form)

    def _row(self, step: Step) -> dict[str, Any]:
        origin = self._rom.origins[step.address]
        return {
            "cycle": step.cycle,
            "done": step.done,
            "unit": ", ".join(step.units) or probe.SEQUENCER,
            "address": step.address,
            "instruction": str(self._rom.instructions[step.address]),
            "operands": [self._value(source) for source in step.sources],
            "result": self._value(step),
            "source": origin and asdict(source_of(origin)),
            "comment": comment(self._rom, step.address),
        }

    def _value(self, step: Step) -> dict[str, Any] | None:
        if (value := self._values.get(step)) is None:
            return None
        return {"value": f"{value.number:x}", "word": f"{step.word:x}", "is_plain": value.is_plain}


def report(profile: str, options: ScalarMultOptions, start: int | None, lines: int) -> Report:
    try:
        return Report(profile, options, start, lines)
    except BuildError as error:
        raise DeviceError(f"cannot trace the core: {str(error).splitlines()[0]}") from None
