"""What a core needs of the ECP5's flow to pass 110 MHz, where a path has time for four LUTs.

ABC lets any path grow as slow as its module's longest, which is the CPU's. So the core's logic is mapped apart. So is
that of the wires marked ONE_LUT, at which all paths are cut meanwhile. A rewrite of Yosys's netlist follows.
"""

import copy
import itertools
from collections import defaultdict
from typing import Any

from litecurve_gateware.logic import ONE_LUT

from ..soc.crossing import CORE_DOMAIN
from ..soc.elaboration import TOP
from .ecp5_carries import Bit, Cell

LEAST_MHZ = 110

# Yosys's commands: before all others, before ABC, and after it.
_GATES_BEFORE = "%ci*:+$_AND_,$_OR_,$_XOR_,$_XNOR_,$_NOT_,$_MUX_[A,B,S,Y] t:$_*_ %i"
CUT = (
    "add -mod boundary; add -input A 1 boundary; add -output Y 1 boundary; blackbox boundary; "
    f"insbuf -buf boundary A Y {TOP}/a:{ONE_LUT}"
)
SPLIT = (
    f"submod -name marked t:boundary %ci1:+[A] {_GATES_BEFORE}; "
    f"submod -name core {TOP}/w:{CORE_DOMAIN}_clk %co1:+[CLK] %ci1:+[DI,CE,LSR] {_GATES_BEFORE}"
)
JOIN = "flatten; chtype -map boundary $_BUF_"

_COLUMNS = 8  # of four bits, which share a copy of their address


def copy_addresses(module: dict[str, Any]) -> None:
    """A flip-flop that addresses many LUT RAMs gets a copy for each group of them that hold neighbouring bits."""
    cells: dict[str, Cell] = module["cells"]
    registers = {
        cell["connections"]["Q"][0]: name for name, cell in cells.items() if cell["type"] == "TRELLIS_FF"
    }
    rams = [name for name, cell in cells.items() if cell["type"] == "TRELLIS_DPR16X4"]
    rams.sort(key=lambda name: (len(name), name))  # Yosys numbers them from the lowest bit up
    columns: dict[Bit, dict[tuple[Bit, ...], list[list[Bit]]]] = defaultdict(lambda: defaultdict(list))
    for pins in (cells[name]["connections"] for name in rams):
        for bit in registers.keys() & pins["RAD"]:
            columns[bit][tuple(pins["DI"])].append(pins["RAD"])

    nets = (bit for cell in cells.values() for bits in cell["connections"].values() for bit in bits)
    named = (bit for net in module["netnames"].values() for bit in net["bits"])
    fresh = itertools.count(1 + max(bit for bit in (*nets, *named) if isinstance(bit, int)))
    for bit, by_data in sorted(columns.items()):
        addresses = list(by_data.values())
        for first in range(0, len(addresses), _COLUMNS) if len(addresses) > 2 * _COLUMNS else ():
            twin = cells[f"{registers[bit]}_copy{first}"] = copy.deepcopy(cells[registers[bit]])
            twin["connections"]["Q"] = [net := next(fresh)]
            for address in itertools.chain(*addresses[first : first + _COLUMNS]):
                address[address.index(bit)] = net
