"""The core's pins, and the core or the SHA-512 unit as a Verilog module that has just these."""

from collections.abc import Sequence
from typing import Any

from litex.gen import LiteXContext
from litex.gen.fhdl.verilog import convert
from migen import Cat, ClockDomain, Module, Signal

from ..logic import Expression
from .buses import WISHBONE, Bus, Pin
from .core import Core
from .names import name_signals
from .sha512 import Sha512Unit

CLOCK = Pin("clk", 1, False, "Everything happens on its rising edge.")
RESET = Pin("rst", 1, False, "Synchronous, active high. One clock is enough.")
STATUS_PINS = (
    Pin("irq", 1, True, "A level: DONE, while IRQ_ENABLE is set."),
    Pin("busy", 1, True, "High while a program runs."),
)


def pins_with(bus: Bus) -> tuple[Pin, ...]:
    return CLOCK, RESET, *bus.pins, *STATUS_PINS


def core_verilog(
    core: Core | Sha512Unit, module_name: str, bus: Bus = WISHBONE, watched: Sequence[Expression] = ()
) -> Any:
    """LiteX's output: `main_source`, and `data_files` with the ROM's contents. It uses `core` up.

    What is `watched` comes out side by side at one more pin, `probe`, for a test bench.
    """
    top = Module()
    top.submodules.core = core
    top.clock_domains.cd_sys = domain = ClockDomain("sys")
    domain.clk.name_override, domain.rst.name_override = CLOCK.name, RESET.name
    ports = {domain.clk, domain.rst}
    status = {"irq": core.irq, "busy": core.busy} if isinstance(core, Core) else {}
    inside = bus.attach(top, core.bus) | status
    for pin in (*bus.pins, *(STATUS_PINS if status else ())):
        # Wires of their own: LiteX gives a register no initial value if it is a port.
        ports.add(port := Signal(pin.bits, name_override=pin.name))
        top.comb += port.eq(inside[pin.name]) if pin.is_output else inside[pin.name].eq(port)
    if watched:
        ports.add(probe := Signal(len(Cat(*watched)), name_override="probe"))
        top.comb += probe.eq(Cat(*watched))
    name_signals(top)
    LiteXContext.top = None  # or the last SoC's hierarchy is written into this Verilog
    return convert(top, ports, module_name, attr_translate={"keep": ("keep", "true")})
