"""The sequencer of a core with a wide operand RAM, which reads an instruction's operands in one cycle."""

from collections.abc import Sequence

from migen import Mux, Signal

from .. import isa
from ..logic import Expression, any_of, delayed, wire
from ..units.contract import Unit
from .sequencer import Sequencer


class WideSequencer(Sequencer):
    """Port i reads source i. Ports past the first read `further_addresses`, while `reads_further` is high."""

    def _reads_at_once(self, units: Sequence[Unit]) -> Expression:
        specs = [unit.spec for unit in units]
        at_once = {op: None for spec in specs for op in spec.ops if spec.issue_cycles(op) < op.sources}
        self.reads_further = any_of(self._is[op] for op in at_once)
        self.further_addresses = self._sources[1 : max(spec.read_ports for spec in specs)]
        return self.reads_further

    def _parameter(self) -> Signal:
        """It is chosen a cycle early, for whichever instruction will then be waiting."""
        coming, current = (
            wire(self, isa.IMMEDIATE_BITS, "next_parameter", self._parameter_in(word))
            for word in (self._raw, self._word)
        )
        parameter = Signal(isa.IMMEDIATE_BITS, name="parameter")
        self.sync += parameter.eq(Mux(self.advance, coming, current))
        return parameter

    def _is_at_work(self, units: Sequence[Unit]) -> Expression:
        return any_of([super()._is_at_work(units), delayed(self, self.written, 1, "will_be_written")[1]])
