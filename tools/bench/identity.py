"""Digests of what a measurement can depend on. Each job names only those that its figures do depend on.

None holds a path or a date, so they are the same in every clone.
"""

import functools
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from importlib import metadata
from pathlib import Path

import litecurve_gateware
from litecurve import load_curve
from litecurve.link import wire
from litecurve_boards.common.cache import cached
from litecurve_boards.common.sources import sources_digest
from litecurve_boards.common.tools import BuildError, digest
from litecurve_boards.firmware import compiling
from litecurve_boards.firmware.driver_files import driver_files
from litecurve_boards.sim.simulated_soc import elaborate_simulated
from litecurve_boards.soc.cpu import cpu_of
from litecurve_gateware.compiler.analysis import analyse
from litecurve_gateware.compiler.programs import programs
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.isa import Parameter, SpecialField
from litecurve_gateware.profiles import find_profile
from litecurve_gateware.rtl.core import Core
from litecurve_lab.gates import circuit, netlist, replay, synthesis
from litecurve_lab.power import trace

_C_COMMENT = re.compile(r"(?s)/\*.*?\*/|//[^\n]*")


def core_cycles(profile: str) -> str:
    """The microcode, the timing of the units and the sequencer, and the driver, which makes the requests."""
    return digest(microcode(profile), driver(profile))


def toggles(profile: str) -> str:
    """The gates, what runs on them, and the code that counts."""
    counter = code(netlist.__file__, replay.SOURCE, trace.__file__)
    return digest(gates(profile), microcode(profile), driver(profile), counter)


def curves(*names: str) -> str:
    return digest(*names, *(wire.pack_curve(load_curve(name), for_keys=True) for name in names))


def code(*files: str | Path) -> str:
    """For the few modules whose every line shapes a figure."""
    return digest(*(Path(file).read_text() for file in files))


def microcode(name: str) -> str:
    def compute(_: Path) -> Iterable[object]:
        profile = find_profile(name)
        rom = compile_rom(profile)
        yield rom.words(), rom.phases
        for bits in sorted({support.bits for support in profile.families}):
            units = (unit for field in SpecialField for unit in profile.units_in(field))
            yield [(unit.stream, [unit.timing(op, bits) for op in unit.ops]) for unit in units]
            # The compiler's count of cycles stands for the sequencer's timing.
            lengths = dict.fromkeys(Parameter, 2) | {Parameter.FIELD_BITS: bits, Parameter.SPECIAL_FIELD: 0}
            yield [analyse(profile, rom, entry, lengths).cycles for entry in range(len(programs(profile)))]

    return remembered(f"microcode {name}", compute, _gateware_sources)


@functools.cache
def driver(profile: str) -> str:
    """Its C, without comments or layout."""
    files = sorted(driver_files(find_profile(profile)).items())
    return digest(*(" ".join(_C_COMMENT.sub(" ", text).split()) for _, text in files))


def firmware(name: str) -> str:
    """The compiled image, and the CPU that runs it."""
    cpu = cpu_of(find_profile(name)).variant, metadata.version("pythondata-cpu-vexriscv")
    return digest(str(firmware_words(name)), str(cpu))


def firmware_words(name: str) -> list[int]:
    """Of the simulated SoC."""

    def compute(work: Path) -> str:
        profile = find_profile(name)
        headers = elaborate_simulated(profile, work).headers
        return json.dumps(compiling.build(profile, headers, work / "firmware").words)

    return list(json.loads(_kept(f"firmware {name}", compute, _all_sources)))


def simulated_soc(profile: str) -> str:
    """Its Verilog."""
    return remembered(
        f"simulated SoC {profile}",
        lambda work: [elaborate_simulated(find_profile(profile), work).fingerprint],
    )


def gates(profile: str) -> str:
    """The core's Verilog, in which signals have only numbers, and how it is synthesised."""

    def compute(_: Path) -> Iterable[object]:
        for part in circuit.core_parts(Core(find_profile(profile))):
            yield part.name, part.verilog, [(memory.width, memory.depth) for memory in part.memories]

    logic = remembered(f"gates {profile}", compute, _gateware_sources)
    return digest(logic, synthesis.yosys_version(), code(synthesis.__file__))


def _all_sources() -> str:
    return sources_digest(
        "litecurve", "litecurve_gateware", "litecurve_boards", "litecurve_lab", "tools.bench"
    )


def _gateware_sources() -> str:
    files = sorted(Path(litecurve_gateware.__file__).parent.rglob("*.py"))
    return code(*files, __file__, circuit.__file__)


def remembered(
    name: str, compute: Callable[[Path], Iterable[object]], sources: Callable[[], str] = _all_sources
) -> str:
    """The digest of what `compute` gives."""
    return _kept(name, lambda work: digest(*map(str, compute(work))), sources)


def _kept(name: str, compute: Callable[[Path], str], sources: Callable[[], str]) -> str:
    """What `compute` gives in an empty folder. That takes seconds, so the cache keeps it."""

    def make(work: Path) -> Path:
        with tempfile.TemporaryDirectory() as folder:
            (work / "identity").write_text(compute(Path(folder)))
        if sources() != _AT_START[sources]:  # this process still runs the Python that it started with
            raise BuildError("the sources have changed since this command started; run it again")
        return work / "identity"

    return cached(f"identity-{digest(name, _AT_START[sources], _installed())}", make).read_text()


@functools.cache
def _installed() -> str:
    packages = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
    with tempfile.TemporaryDirectory() as folder:
        return digest(sys.version, compiling.compiler_version(Path(folder)), *packages)


_AT_START = {sources: sources() for sources in (_all_sources, _gateware_sources)}
