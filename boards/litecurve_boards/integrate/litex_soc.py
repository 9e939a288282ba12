"""Adds the coprocessor to any LiteX SoC. docs/integrating.md is the manual."""

import logging
import os
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from litex.soc.integration.soc import SoC, SoCRegion
from litex.soc.interconnect import wishbone
from migen import Module

from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profile import Profile
from litecurve_gateware.profiles import find_profile
from litecurve_gateware.registers import WINDOW_BYTES
from litecurve_gateware.rtl.core import Core
from litecurve_gateware.rtl.names import name_signals
from litecurve_gateware.rtl.sha512 import Sha512Unit

from ..common import generated_folder
from ..firmware.driver_files import driver_files
from .clocks import known_clock
from .reference import pages


def _widened(module: Module, own: wishbone.Interface, address_bits: int) -> wishbone.Interface:
    """LiteX's bridges want a slave whose addresses are as wide as the main bus's."""
    bus = wishbone.Interface(data_width=32, address_width=address_bits, addressing="word")
    module.comb += bus.connect(own)
    return bus


class Coprocessor(Module):
    """What `add_litecurve` returns. `irq` and `busy` are signals in the `sys` domain."""

    def __init__(self, profile: Profile, address_bits: int, name: str) -> None:
        self._profile = profile
        self._sha512_address: int | None = None
        core = Core(profile)
        core.rom.init = compile_rom(profile).words()
        self.submodules.core = core
        self._bus = _widened(self, core.bus, address_bits)
        self.irq, self.busy = core.irq, core.busy
        self.ev = SimpleNamespace(irq=core.irq)  # where LiteX looks for a module's interrupt
        name_signals(self, prefix=name)

    def write_driver(self, folder: str | os.PathLike[str]) -> None:
        """Writes this core's C driver, its reference and the licence. Raises OSError if your file is in the way."""
        generated_folder.write(
            Path(folder), driver_files(self._profile, self._sha512_address) | pages(self._profile)
        )


def add_litecurve(
    soc: Any,
    profile: str | Profile = "standard",
    *,
    name: str = "litecurve",
    origin: int | None = None,
    sha512_unit: bool = False,
) -> Coprocessor:
    """Adds a core on the `sys` clock, as the submodule, uncached bus region and interrupt called `name`.

    Args:
        soc: An `SoCCore` or `SoCMini`, with any CPU or none, that is not yet finalised.
        profile: A profile's name, with its options after commas, or a Profile of your own.
        name: LiteX's headers then define NAME_BASE and, if the CPU has a free line, NAME_INTERRUPT.
        origin: The address of the core's window. By default `soc.mem_map[name]`, or else the lowest free one.
        sha512_unit: Whether to add that too, as NAME_sha512 at the next free address. The driver then uses it.

    Raises:
        ValueError: An argument is unusable. The SoC is then as it was.
    """
    _check_soc(soc)
    if not isinstance(profile, str | Profile):
        raise ValueError('the profile must be a name, such as "standard", or a Profile')
    found = find_profile(profile) if isinstance(profile, str) else profile
    _check_name(soc, name)
    if sha512_unit:
        _check_name(soc, f"{name}_sha512")
    if origin is None:
        origin = soc.mem_map[name] if name in soc.mem_map else _free_origin(soc)
    if not isinstance(origin, int):
        raise ValueError(f"the origin must be an int, such as 0xB000_0000, not {origin!r}")
    if fault := _fault_of(soc, origin):
        raise ValueError(f"{name} cannot lie at {origin:#x}, {fault}; choose another origin, or give none")
    sha512_origin = _free_origin(soc, beside=origin) if sha512_unit else None
    known = known_clock(found, soc.platform.device or "")
    if soc.sys_clk_freq > known.mhz * 10**6:
        logging.getLogger("LiteCurve").warning(
            "%s, and this SoC runs at %g MHz; check the timing report", known.fact, soc.sys_clk_freq / 1e6
        )

    core = Coprocessor(found, soc.bus.address_width, name)
    soc.add_module(name, core)
    soc.bus.add_slave(name, core._bus, SoCRegion(origin, WINDOW_BYTES, cached=False))
    if soc.irq.enabled and (name in soc.irq.locs or len(soc.irq.locs) < soc.irq.n_locs):
        soc.irq.add(name, use_loc_if_exists=True)
    if sha512_origin is not None:
        _add_sha512_unit(soc, f"{name}_sha512", sha512_origin)
        core._sha512_address = sha512_origin
    return core


def _add_sha512_unit(soc: Any, name: str, origin: int) -> None:
    module = Module()
    module.submodules.unit = unit = Sha512Unit()
    bus = _widened(module, unit.bus, soc.bus.address_width)
    name_signals(module, prefix=name)
    soc.add_module(name, module)
    soc.bus.add_slave(name, bus, SoCRegion(origin, WINDOW_BYTES, cached=False))


def _check_soc(soc: Any) -> None:
    if not isinstance(soc, SoC):
        raise ValueError(f"the first argument must be a LiteX SoC, not {type(soc).__name__}")
    if not hasattr(soc, "cpu"):
        raise ValueError(
            "the SoC has no memory map yet; call add_litecurve after SoCCore.__init__ or add_cpu"
        )
    if soc.finalized:
        raise ValueError("the SoC is already finalised; call add_litecurve before building it")


def _check_name(soc: Any, name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise ValueError(f"the name {name!r} goes into C macros; use a-z, then a-z, 0-9 and _")
    if hasattr(soc, name) or name in _taken(soc) or name in soc.bus.io_regions:
        raise ValueError(f"the SoC already has something called {name!r}; pass another name=")


def _taken(soc: Any) -> dict[str, range]:
    """LiteX adds the CSRs' region only when it finalises, so its own allocator may give that away."""
    taken = {name: range(r.origin, r.origin + r.size_pow2) for name, r in soc.bus.regions.items()}
    if "csr" in soc.mem_map:
        taken.setdefault("csr", range(soc.mem_map["csr"], soc.mem_map["csr"] + (4 << soc.csr.address_width)))
    return taken


def _fault_of(soc: Any, origin: int) -> str | None:
    """LiteX checks much the same, but its error closes standard error and names no cure."""
    bus = soc.bus
    if not 0 <= origin < 1 << bus.address_width:
        return f"outside the bus's {bus.address_width}-bit addresses"
    if origin % WINDOW_BYTES:
        return f"which is not a multiple of {WINDOW_BYTES:#x}"
    if bus.io_regions_check and not bus.check_region_is_io(SoCRegion(origin, WINDOW_BYTES)):
        uncached = ", ".join(f"{r.origin:#x} to {r.origin + r.size - 1:#x}" for r in bus.io_regions.values())
        return f"which the CPU caches (it leaves uncached: {uncached or 'nothing'})"
    for name, span in _taken(soc).items():
        if span.start < origin + WINDOW_BYTES and origin < span.stop:
            return f"as {name} occupies {span.start:#x} to {span.stop - 1:#x}"
    return None


def _free_origin(soc: Any, beside: int | None = None) -> int:
    """A gap begins where an uncached region does, or where something ends: perhaps a window still to be added."""
    edges = [*(r.origin for r in soc.bus.io_regions.values()), *(span.stop for span in _taken(soc).values())]
    edges += [] if beside is None else [beside + WINDOW_BYTES]
    for origin in sorted({edge + -edge % WINDOW_BYTES for edge in edges} - {beside}):
        is_uncached = soc.bus.check_region_is_io(SoCRegion(origin, WINDOW_BYTES))
        if is_uncached and origin not in soc.mem_map.values() and not _fault_of(soc, origin):
            return int(origin)
    raise ValueError(
        f"the SoC has no {WINDOW_BYTES} uncached bytes free; shrink a region, or add an SoCIORegion"
    )
