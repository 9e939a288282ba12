"""Builds the core alone with its inner signals brought out, and samples them while it repeats a request."""

import itertools
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from migen import C, Cat
from numpy.typing import NDArray

from litecurve_boards.common.cache import cached
from litecurve_boards.common.sources import sources_digest
from litecurve_boards.common.tools import digest, run, step
from litecurve_boards.sim.transfer import Transfer
from litecurve_boards.sim.verilator import verilate
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.logic import Expression, any_of
from litecurve_gateware.profile import Profile
from litecurve_gateware.rtl.core import Core
from litecurve_gateware.rtl.pins import core_verilog

MAX_CYCLES = 200_000  # their samples fill about 100 MB
BUS, SEQUENCER = "bus", "sequencer"
_PLAYER = Path(__file__).with_name("player.cpp")
_LAYOUT = "layout.json"
_WORD_BITS = 32


@dataclass(frozen=True)
class Samples:
    """Each part's signals. A signal has a row for each clock, of 32-bit words from the lowest up."""

    words: dict[str, dict[str, NDArray[np.uint32]]]
    widths: dict[str, dict[str, int]]

    @property
    def units(self) -> list[str]:
        return [part for part, signals in self.widths.items() if "issue" in signals]

    def column(self, part: str, name: str) -> NDArray[np.uint32]:
        """A signal of up to 32 bits."""
        return self.words[part][name][:, 0]

    def value(self, part: str, name: str, clock: int) -> int:
        return int.from_bytes(self.words[part][name][clock].tobytes(), "little")

    def clocks(self, part: str, name: str) -> list[int]:
        """Those in which the signal is not zero."""
        return list(map(int, np.flatnonzero(self.column(part, name))))


def sample(profile: Profile, transfers: Sequence[Transfer]) -> Samples:
    """Up to MAX_CYCLES in which a program runs, and the clocks between programs."""
    built = _built(profile)
    widths: dict[str, dict[str, int]] = json.loads((built / _LAYOUT).read_text())
    sizes = [_words(bits) for signals in widths.values() for bits in signals.values()]
    with tempfile.TemporaryDirectory() as name:
        folder = shutil.copytree(built, Path(name, "run"))  # the program reads its ROM from where it runs
        (folder / "transfers").write_text("".join("{} {} {} {}\n".format(*each) for each in transfers))
        run(["./model", "transfers", "rows", str(MAX_CYCLES)], folder, "player.log")
        rows = np.fromfile(folder / "rows", np.uint32).reshape(-1, sum(sizes))
    columns = iter(np.split(rows, list(itertools.accumulate(sizes)), axis=1))
    return Samples({part: {name: next(columns) for name in widths[part]} for part in widths}, widths)


def _watched(core: Core) -> dict[str, dict[str, Expression]]:
    bus, sequencer = core.bus, core.sequencer
    parts = {
        BUS: {
            "strobe": bus.stb,
            "write": bus.we,
            "address": core.request.address,
            "write_data": bus.dat_w,
            "read_data": bus.dat_r,
            "acknowledge": bus.ack,
        },
        SEQUENCER: {
            "running": sequencer.running,
            "executes": sequencer.advance & any_of(sequencer.decoded.values()),
            "pc": sequencer.pc,
            "digit": core.scalar.digit,
            "wiping": sequencer.wiping,
        },
    }
    titles = [unit.spec.title for unit in core.units]
    seen: Counter[str] = Counter()
    for title, unit in zip(titles, core.units, strict=True):
        seen[title] += 1
        parts[f"{title} {seen[title]}" if titles.count(title) > 1 else title] = {
            "issue": unit.issue,
            "busy": unit.issue | ~unit.idle,
            "delivers": unit.done & unit.taken,
            "result_address": unit.result_address,
        }
    for memory in core.operand_rams:
        reader, writer = memory.ports
        read = {"read_address": reader.adr, "read_data": reader.dat_r}
        is_copy = memory.name_override.startswith("register_copy")
        written = {"write": writer.we, "write_address": writer.adr, "write_data": writer.dat_w}
        parts[memory.name_override] = read if is_copy else read | written
    return parts


def _built(profile: Profile) -> Path:
    def make(work: Path) -> Path:
        core, product = Core(profile), work / "player"
        core.rom.init = compile_rom(profile).words()
        parts = _watched(core)
        widths = {part: {name: len(each) for name, each in parts[part].items()} for part in parts}
        signals = (each for part in parts.values() for each in part.values())
        padded = [Cat(each, C(0, gap)) if (gap := -len(each) % _WORD_BITS) else each for each in signals]
        product.mkdir()
        (product / _LAYOUT).write_text(json.dumps(widths))
        with step(f"Building the core of `{profile.name}` with a probe"):
            verilog = core_verilog(core, "core", watched=padded)
            for name, contents in verilog.data_files.items():
                (product / name).write_text(contents)
            (work / "core.v").write_text(verilog.main_source)
            shutil.copy(_PLAYER, work)
            # Optimising would take longer than any trace.
            shutil.move(verilate(["-MAKEFLAGS", "OPT_FAST=-O0", "core.v", _PLAYER.name], work), product)
        return product

    own = [Path(profile.file).read_bytes()] if profile.file else []
    sources = sources_digest("litecurve_gateware"), Path(__file__).read_bytes(), _PLAYER.read_bytes()
    return cached(f"probe-{digest(profile.spelling, *own, *sources)}", make)


def _words(bits: int) -> int:
    return -(-bits // _WORD_BITS)
