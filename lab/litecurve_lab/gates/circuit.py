"""Cuts a Migen design into parts that are synthesised apart, so that each net has one owner."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from litex.gen.fhdl.verilog import convert
from migen import ClockDomain, Memory, Module, Signal
from migen.fhdl.tools import list_signals, list_special_ios, list_targets

from litecurve_gateware.rtl.buses import WISHBONE, wishbone_signal
from litecurve_gateware.rtl.core import Core

TOP = "part"
SEQUENCER, REST = "sequencer", "operand RAM and bus"
# A block goes with its line, as LiteX writes one only in a process that has made a SoC.
_COMMENT = re.compile(r"(?s)/\*.*?\*/\n?|//[^\n]*")


@dataclass(frozen=True)
class Part:
    """`verilog` leaves the memories out. `ports` are the signals that it shares, by their names in there."""

    name: str
    verilog: str
    ports: dict[str, Signal]
    memories: tuple[Memory, ...]


def core_parts(core: Core, watched: Sequence[Signal] = ()) -> list[Part]:
    """Each unit, the sequencer with the scalar RAM, the guard, and the rest. `watched` signals stay reachable."""
    titles = [unit.spec.title for unit in core.units]
    seen: Counter[str] = Counter()
    groups = {}
    for title, unit in zip(titles, core.units, strict=True):
        seen[title] += 1
        groups[f"{title} {seen[title]}" if titles.count(title) > 1 else title] = [unit]
    groups[SEQUENCER] = [core.sequencer, core.scalar]
    if hasattr(core, "guard"):
        groups["guard"] = [core.guard]
    groups[REST] = [core]
    return split(groups, bus_inputs(core), [*bus_outputs(core), core.irq, *probed(core), *watched])


def bus_inputs(design: Module) -> list[Signal]:
    """In the order of the pins, which replay.cpp follows."""
    return [wishbone_signal(design.bus, pin) for pin in WISHBONE.pins if not pin.is_output]


def bus_outputs(design: Module) -> list[Signal]:
    return [*(wishbone_signal(design.bus, pin) for pin in WISHBONE.pins if pin.is_output), design.busy]


def probed(core: Core) -> list[Signal]:
    """What tells the program's phase. These nets are there anyway, so watching them adds no gate."""
    sequencer = core.sequencer
    return [sequencer.pc, sequencer.stops, sequencer.wiping, *(unit.issue for unit in core.units)]


def split(
    groups: Mapping[str, Sequence[Module]], inputs: Sequence[Signal], outputs: Sequence[Signal]
) -> list[Part]:
    """A module must come before the one that holds it, whose part is then what is left. It uses the modules up."""
    fragments = {}
    for name, modules in groups.items():
        group = Module()
        group.submodules += modules
        fragments[name] = group.get_fragment()

    driven, users = set(inputs), Counter([*inputs, *outputs])
    for fragment in fragments.values():
        memory_signals = list_special_ios(fragment, ins=True, outs=True, inouts=False)
        driven |= list_targets(fragment) | list_special_ios(fragment, ins=False, outs=True, inouts=False)
        users.update([*list_signals(fragment), *memory_signals])
    shared = {signal for signal in driven if users[signal] > 1}
    return [_part(name, fragment, shared) for name, fragment in fragments.items()]


def _part(name: str, fragment: Any, shared: set[Signal]) -> Part:
    memories = sorted((item for item in fragment.specials if isinstance(item, Memory)), key=lambda m: m.duid)
    fragment.specials = set()
    # Flip-flops start at their reset values instead. Gates for a reset would pass every change of a bus.
    domain = ClockDomain("sys", reset_less=True)
    domain.clk.name_override = "clock"
    fragment.clock_domains.append(domain)

    # Plain numbers make a unit's text, and so its place in the cache, the same in every core.
    targets, ports, terminals = list_targets(fragment), {}, {domain.clk}
    for number, signal in enumerate(sorted(list_signals(fragment), key=lambda signal: signal.duid)):
        signal.name_override, signal.attr = f"s{number}", set()
        if signal in shared:
            terminal = signal
            if signal in targets:  # LiteX gives a register no initial value if it is a port
                terminal = Signal(len(signal), name_override=f"out{number}")
                fragment.comb.append(terminal.eq(signal))
            ports[terminal.name_override] = signal
            terminals.add(terminal)
    verilog = convert(fragment, ios=terminals, name=TOP).main_source
    return Part(name, _COMMENT.sub("", verilog), ports, tuple(memories))
