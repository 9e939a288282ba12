"""A profile's netlist with its microcode, and the names that go with it."""

import json
from dataclasses import dataclass
from pathlib import Path

from litecurve_boards.common.cache import cached
from litecurve_boards.common.sources import sources_digest
from litecurve_boards.common.tools import digest
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import find_profile
from litecurve_gateware.rtl.core import Core

from .circuit import bus_inputs, bus_outputs, core_parts, probed
from .netlist import link
from .synthesis import yosys_version

_NETLIST, _NAMES = "netlist", "names.json"


@dataclass(frozen=True)
class Model:
    """`phases` has a name for each ROM address. The program counter is the lowest `pc_bits` of the probe."""

    netlist: Path
    parts: list[str]
    phases: list[str]
    pc_bits: int


def model_of(profile_name: str) -> Model:
    def make(work: Path) -> Path:
        profile = find_profile(profile_name)
        core, rom = Core(profile), compile_rom(profile)
        core.rom.init = rom.words()
        parts = core_parts(core)
        names = {
            "parts": [part.name for part in parts],
            "phases": rom.phases,
            "pc_bits": len(core.sequencer.pc),
        }
        folder = work / "model"
        folder.mkdir()
        (folder / _NETLIST).write_bytes(link(parts, bus_inputs(core), bus_outputs(core), probed(core)))
        (folder / _NAMES).write_text(json.dumps(names))
        return folder

    sources = sources_digest("litecurve_gateware", "litecurve_lab.gates")
    folder = cached(f"model-{digest(profile_name, sources, yosys_version())}", make)
    return Model(folder / _NETLIST, **json.loads((folder / _NAMES).read_text()))
