"""A board's design, from the netlist that Yosys makes of it and that nextpnr would get."""

import json
import re
from dataclasses import dataclass, replace

from litecurve_boards.bitstream import build
from litecurve_boards.bitstream.pins.executable import compiled
from litecurve_boards.bitstream.pins.top_level import TopLevel
from litecurve_boards.common.cache import cached
from litecurve_boards.flows import block_ram, ecp5, gowin, ice40
from litecurve_boards.soc.elaboration import TOP


@dataclass(frozen=True)
class _BlockRam:
    """Its contents are in the parameters `lines`, as words of `word_bits` with one in every `stride` bits."""

    cell: str
    lines: tuple[str, ...]
    word_bits: int
    stride: int
    row_bits: int

    def contents(self, cell):
        bits = "".join(cell["parameters"][line][::-1] for line in self.lines).replace("x", "0")
        return "".join(bits[start : start + self.word_bits] for start in range(0, len(bits), self.stride))

    def fill(self, cell, contents):
        words = [word.ljust(self.stride, "0") for word in re.findall(f".{{{self.word_bits}}}", contents)]
        for number, line in enumerate(self.lines):
            cell["parameters"][line] = "".join(words[16 * number : 16 * number + 16])[::-1]

    def fill_roms(self, cells, roms):
        blocks = [cell for cell in cells if cell["type"] == self.cell]
        placeholders = dict(enumerate(map(self.contents, blocks)))
        for number, contents in block_ram.replaced(placeholders, self.row_bits, roms).items():
            self.fill(blocks[number], contents)


def _fill_gowin_roms(cells, roms):
    """The models take a block's contents as one parameter."""
    for block in gowin.fill_roms(cells, roms):
        lines = [block["parameters"].pop(f"INIT_RAM_{line:02X}") for line in reversed(range(64))]
        block["parameters"]["INIT"] = "".join(lines)


_BLOCK_RAMS = {
    "ice40": _BlockRam("SB_RAM40_4K", tuple(f"INIT_{n:X}" for n in range(16)), 16, 16, ice40.ROW_BITS),
    "ecp5": _BlockRam("DP16KD", tuple(f"INITVAL_{n:02X}" for n in range(64)), 18, 20, ecp5.ROW_BITS),
}
_STAND_INS = {("ice40", "SB_RAM40_4K"): "colliding_SB_RAM40_4K", ("gowin", "LUT4"): "gowin_LUT4"}


def synthesised(target, elaborate):
    """The top module. `elaborate` gives a target's flow and Verilog."""

    def make(folder):
        elsewhere = replace(target, folder=folder)
        flow, verilog = elaborate(elsewhere)
        flow.synthesise(verilog, elsewhere.work)
        return elsewhere.work / f"{TOP}.json"

    flow, verilog = elaborate(target)
    module = json.loads(cached(f"netlist-{flow.identity(verilog)}.json", make).read_text())["modules"][TOP]
    module["cells"] = {name: cell for name, cell in module["cells"].items() if cell["type"] != "$scopeinfo"}
    return module


def compiled_netlist(module, roms, wiring, folder, more_models=""):
    cells, family = list(module["cells"].values()), wiring.family
    fill_roms = _fill_gowin_roms if family == "gowin" else _BLOCK_RAMS[family].fill_roms
    fill_roms(cells, roms)
    options = ("--output-split", "200000", "--output-split-cfuncs", "2000", "-MAKEFLAGS", "OPT_FAST=-O1")
    # The reset has no net of a known name here.
    return compiled(wiring, _verilog(module["ports"], cells, family) + more_models, "0", options, folder)


class Netlist(TopLevel):
    def _compile(self):
        module = synthesised(self.target, lambda target: (target.flow, build.elaborated(target)))
        self.cells = module["cells"].values()
        roms = self.design.roms(self.firmware, self.microcode)
        return compiled_netlist(module, roms, self.wiring, self.target.work)


def _model_of(cell, family):
    if "keep" in cell["attributes"] and "LUT" in cell["type"]:
        return f"{family}_ring_lut"
    return _STAND_INS.get((family, cell["type"]), cell["type"])


def _verilog(ports, cells, family):
    """Every bit is a wire of its own, so that Verilator sees no loop through a vector."""
    connections = [bits for cell in cells for bits in cell["connections"].values()]
    connections += [port["bits"] for port in ports.values()]
    nets = sorted({bit for bits in connections for bit in bits if isinstance(bit, int)})
    lines = [f"module {TOP}({', '.join(port['direction'] + ' ' + name for name, port in ports.items())});"]
    lines += [f"wire n{net};" for net in nets]
    for name, port in ports.items():
        ends = (name, _signal(port["bits"]))
        lines.append("assign {} = {};".format(*(ends if port["direction"] == "output" else ends[::-1])))
    for number, cell in enumerate(cells):
        parameters = ", ".join(f".{name}({_value(text)})" for name, text in cell["parameters"].items())
        pins = ", ".join(f".{name}({_signal(bits)})" for name, bits in cell["connections"].items())
        lines.append(f"{_model_of(cell, family)} #({parameters}) c{number} ({pins});")
    return "\n".join([*lines, "endmodule", ""])


def _signal(bits):
    return "{" + ", ".join(f"n{bit}" if isinstance(bit, int) else f"1'b{bit}" for bit in reversed(bits)) + "}"


def _value(text):
    """Yosys puts a space after a string that looks like bits."""
    return f"{len(text)}'b{text}" if re.fullmatch("[01xz]+", text) else f'"{text.removesuffix(" ")}"'
