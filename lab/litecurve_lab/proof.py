"""Proves that no secret reaches the core's control, by following every net of its gate-level netlist.

Secret is all that the operand RAM and the scalar RAM hold, and all that the bus's write data carries, at any time
but during a write to a register below OPERAND. So scalars and operands are secret on their way in too, and so is
whatever a master leaves on those lines while it reads or rests.

A net is tainted if a path of gates, registers and memories leads to it from a secret, in any number of cycles.
Take two runs that start alike and get the same inputs, except for the secrets. An untainted net has the same
value in both, in every cycle.

The proof assumes that:

- the bus's other lines, the reset, and the words written below OPERAND are public. That is the driver's duty, as
  is what it does with the results and flags that it reads;
- the guard raises no alarm;
- SKIP is not decoded in a program whose code cannot reach one;
- the netlist is true to the RTL. It is made without the reset, which only loads constants.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from migen import Signal

from litecurve_boards.common.tools import BuildError
from litecurve_gateware.compiler.programs import program_name, programs
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.isa import Immediate, Instruction, Op, Parameter
from litecurve_gateware.profile import Profile
from litecurve_gateware.registers import Register
from litecurve_gateware.rtl.core import Core
from litecurve_gateware.units.serial_prime.datapath import SerialPrimeLogic
from litecurve_lab.gates.circuit import bus_inputs, core_parts
from litecurve_lab.gates.influence import Influence, Known
from litecurve_lab.gates.netlist import Net, Netlist, bits_of
from litecurve_lab.gates.synthesis import ONE, ZERO

_ENDS = (Op.REFUSE, Op.HALT, Op.JUMP, Op.RETURN)


@dataclass(frozen=True)
class Verdict:
    """`leaks` names the control signals that a secret may steer."""

    program: str
    is_claimed: bool  # to take constant time
    leaks: tuple[str, ...]


def prove(profile: Profile) -> list[Verdict]:
    """A verdict for each program in the ROM."""
    circuit, rom = _Circuit(profile), compile_rom(profile)
    methods = ((support.family, method) for support in profile.families for method in support.methods)
    unclaimed = {
        program_name(family, method.name) for family, method in methods if not method.is_constant_time
    }

    # Only the branch tells one program's proof from another's, so there are two at most.
    leaks = cache(circuit.leaks)
    return [
        Verdict(
            program.name,
            program.name not in unclaimed,
            leaks(Op.SKIP in reachable_ops(rom.instructions, number)),
        )
        for number, program in enumerate(programs(profile))
    ]


def reachable_ops(rom: Sequence[Instruction], entry: int) -> set[Op]:
    """A call's return address is the instruction after it, which is followed too."""
    seen, waiting = set(), [entry]
    while waiting:
        address = waiting.pop()
        if address not in seen:
            seen.add(address)
            op = rom[address].op
            waiting += [rom[address].immediate] * (op.immediate is Immediate.TARGET)
            waiting += [address + 1] * (op not in _ENDS)
    return {rom[address].op for address in seen}


def _control(core: Core) -> dict[str, Signal]:
    """All that decides when anything happens. The address of a table look-up is secret, and is not among it."""
    sequencer = core.sequencer
    signals = {
        "busy": core.busy,
        "interrupt": core.irq,
        "bus acknowledge": core.bus.ack,
        "bus request": core.request.arrives,
        "bus write": core.request.writing,
        "bus address": core.request.address,
        "stored port": core.stored_port,
        "selected port": core.selected_port,
        "program counter": sequencer.pc,
        "advance": sequencer.advance,
        "RAM read enable": sequencer.read,
    }
    if not all(unit.spec.is_serial for unit in core.units):
        signals |= {"RAM write enable": sequencer.written, "RAM write address": sequencer.written_address}
    signals |= {f"parameter {p.name}": sequencer.parameters[p] for p in Parameter}
    for number, unit in enumerate(core.units):
        own = {"issue": unit.issue, "done": unit.done, "idle": unit.idle}
        if isinstance(unit, SerialPrimeLogic):
            own |= {"RAM read enable": unit.ram_reads, "RAM write enable": unit.ram_writes}
        own |= {f"ready for {op.name}": ready for op, ready in unit.ready.items()}
        signals |= {f"unit {number}, {unit.spec.title}: {name}": signal for name, signal in own.items()}
    return signals


class _Circuit:
    def __init__(self, profile: Profile) -> None:
        self._core = core = Core(profile)
        self._control = _control(core)
        self._branch = [core.sequencer.decoded[Op.SKIP]] if Op.SKIP in profile.ops else []
        self._alarms = [core.guard.alarm] if profile.is_guarded else []
        watched = [*self._control.values(), *self._branch, *self._alarms, core.request.data]
        self._netlist = Netlist(bus_inputs(core))
        for number, part in enumerate(core_parts(core, watched)):
            self._netlist.add(number, part)
        self._influence = Influence(self._netlist)

    def leaks(self, may_branch: bool) -> tuple[str, ...]:
        core, influence = self._core, self._influence
        held_low = self._nets(*self._alarms, *([] if may_branch else self._branch))
        assumed = influence.given(dict.fromkeys(held_low, 0))
        self._check_request(assumed)

        # One register takes public and secret words alike, so it is followed only in the cycles when it is secret.
        word = self._nets(core.request.data)
        touched = set().union(*(influence.in_one_cycle(word, case) for case in self._secret_cases(assumed)))
        written = [*self._nets(core.bus.dat_w), *filter(influence.holds_state, touched)]
        tainted = touched | influence.in_any_time(written, assumed, ends=word)

        rams = (self._netlist.memories.index(ram) for ram in (*core.operand_rams, core.scalar.memory))
        _require(
            tainted >= {*rams, *self._nets(core.bus.dat_r)}, "a secret does not reach the RAMs or a read"
        )
        return tuple(name for name, signal in self._control.items() if tainted & {*self._nets(signal)})

    def _secret_cases(self, assumed: Known) -> list[Known]:
        """The held word is secret if it is not being written, or if one of its address's top bits is set."""
        request = self._core.request
        first_secret = min(Register.OPERAND.offset, Register.SCALAR.offset) // 4
        top_bits = self._nets(request.address)[first_secret.bit_length() - 1 :]
        cases = [dict.fromkeys(self._nets(request.writing), 0), *({bit: 1} for bit in top_bits)]
        return [self._influence.given(case, assumed) for case in cases]

    def _check_request(self, assumed: Known) -> None:
        """Those cases are all there are only if a word being written came with its address, in a write."""
        request, bus, influence = self._core.request, self._core.bus, self._influence
        (arrives, writing, is_write) = self._nets(request.arrives, request.writing, bus.we)
        for low in (arrives, is_write):
            is_off = influence.outcome(writing, influence.given({low: 0}, assumed)) == 0
            _require(is_off, "the core may write without a write on the bus")

        arriving = influence.given({arrives: 1}, assumed)
        for held, lines in ((request.address, bus.adr), (request.data, bus.dat_w)):
            pairs = zip(self._nets(held), self._nets(lines), strict=False)
            for (bit, line), value in product(pairs, (0, 1)):
                follows = influence.outcome(bit, influence.given({line: value}, arriving)) == value
                _require(follows, "the core does not take a word and its address together")

    def _nets(self, *signals: Signal) -> list[Net]:
        """Without the constant bits. A signal that the netlist has lost reads as zero, and would pass unseen."""
        nets = [[self._netlist.source(net) for net in bits_of(signal)] for signal in signals]
        _require(all({*bits} != {ZERO} for bits in nets), "the netlist has lost a signal")
        return [net for bits in nets for net in bits if net not in (ZERO, ONE)]


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise BuildError(f"the proof does not fit this core: {otherwise}")
