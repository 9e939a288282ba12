"""Finds a flipped bit in the sequencer's registers or the RAMs, and a core that has stopped.

It only watches: no result and no decision passes through it, and each check is cut into stages. An alarm comes
within five cycles of the flip, or of the first read of the damaged word.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from migen import Case, Cat, If, Memory, Module, Signal
from migen.fhdl.specials import READ_FIRST
from migen.fhdl.tools import flat_iteration, list_targets

from ..logic import Expression, any_of, delayed, xor_of
from .names import given_name

Statement = Any
_LUT_INPUTS = 4
_COMPARED_AT_ONCE = 32
_PATIENCE_BITS = 13  # the slowest instruction, an inversion modulo 521 bits, takes 4,843 cycles


def clocked_statements(module: Module) -> list[Statement]:
    return list(module._fragment.sync["sys"])


def registers_of(*modules: Module) -> list[Signal]:
    targets = list_targets([clocked_statements(module) for module in modules])
    return sorted(targets, key=lambda signal: signal.duid)


class Guard(Module):
    """`alarm` is a register."""

    def __init__(self) -> None:
        self.alarm = Signal(name="alarm")
        self._findings: list[Signal] = []

    def do_finalize(self) -> None:
        self.sync += self.alarm.eq(any_of(self._findings))

    def _expect_never(self, name: str, condition: Expression) -> None:
        self._findings.append(Signal(name=name))
        self.sync += self._findings[-1].eq(condition)

    def watch_registers(self, registers: Sequence[Signal], statements: Iterable[Statement]) -> None:
        """Gives each a twin that `statements` write too. It holds the complement, or synthesis would merge them."""
        twins = {
            signal: Signal(
                len(signal),
                f"twin_of_{given_name(signal)}",
                reset=~signal.reset.value % 2 ** len(signal),
                reset_less=signal.reset_less,
            )
            for signal in registers
        }
        self.sync += _mirrored(statements, twins)
        ours, theirs = Cat(*twins), Cat(*twins.values())
        for start in range(0, len(ours), _COMPARED_AT_ONCE):
            part = slice(start, start + _COMPARED_AT_ONCE)
            self._expect_never("twins_differ", ours[part] != ~theirs[part])

    def watch_memory(self, memory: Memory, is_read: Expression, output: Signal | None = None) -> None:
        """Keeps a parity bit for each word. `is_read` says that the address on the read port is one that counts.

        If a register takes each word that is read, that is its `output`, and the check comes a cycle later.
        """
        (writer,) = (port for port in memory.ports if port.we is not None)
        (reader,) = (port for port in memory.ports if port.we is None)
        parities = Memory(1, memory.depth, name=f"{memory.name_override}_parities")
        keeper = parities.get_port(write_capable=True, mode=READ_FIRST)
        checker = parities.get_port(mode=READ_FIRST)
        self.specials += parities, keeper, checker

        # The parities see the same reads and writes, a cycle later.
        self.sync += keeper.we.eq(writer.we), keeper.adr.eq(writer.adr), checker.adr.eq(reader.adr)
        self.comb += keeper.dat_w.eq(self._parity(writer.dat_w))
        found = self._parity(reader.dat_r if output is None else output)
        if reader.async_read:
            found = delayed(self, found, 1, "found")[1]

        # What is read from a word while it is written is undefined.
        was_read = delayed(self, is_read, 1, "was_read")[1]
        counts = delayed(self, was_read & ~(keeper.we & (keeper.adr == checker.adr)), 1, "counts")[1]
        kept = checker.dat_r
        if output is not None:
            counts, kept = delayed(self, counts, 1, "counts")[1], delayed(self, kept, 1, "kept")[1]
        self._expect_never(f"{memory.name_override}_is_damaged", counts & (found != kept))

    def watch_parity(self, word: Signal, is_read: Expression) -> None:
        """For a memory that keeps its own parity bit. `word` comes a cycle after `is_read`."""
        self._expect_never("is_odd", delayed(self, is_read, 2, "was_read")[2] & self._parity(word))

    def watch_progress(self, is_stalled: Expression) -> None:
        waited = Signal(_PATIENCE_BITS + 1, name="waited")
        self.sync += If(delayed(self, is_stalled, 1, "stalled")[1], waited.eq(waited + 1)).Else(waited.eq(0))
        self._expect_never("is_stuck", waited[-1])

    def _parity(self, word: Signal) -> Expression:
        """A cycle late. Only one LUT lies before the register, as the word itself comes late in its cycle."""
        groups = [xor_of(word[i : i + _LUT_INPUTS]) for i in range(0, len(word), _LUT_INPUTS)]
        partial = Signal(len(groups), name="partial_parities", reset_less=True)
        self.sync += partial.eq(Cat(*groups))
        return xor_of(partial)


def _mirrored(statements: Iterable[Statement], twins: dict[Signal, Signal]) -> list[Statement]:
    """The same conditions, with each write to a register replaced by that of the complement to its twin."""
    result: list[Statement] = []
    for statement in flat_iteration(statements):
        if not any(target in twins for target in list_targets(statement)):
            continue
        assert not isinstance(statement, Case)
        if isinstance(statement, If):
            result.append(
                If(statement.cond, *_mirrored(statement.t, twins)).Else(*_mirrored(statement.f, twins))
            )
        else:
            targets = statement.l.l if isinstance(statement.l, Cat) else [statement.l]
            result.append(Cat(*(twins[target] for target in targets)).eq(~statement.r))
    return result
