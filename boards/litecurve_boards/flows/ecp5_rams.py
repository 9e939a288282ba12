"""Rewrites the block RAMs in Yosys's netlist for the ECP5."""

from collections import defaultdict
from typing import Any

from .ecp5_carries import Bit, Cell

_BYTE_BITS = 9
_PLAIN = {"CEMUX": "1", "CLKMUX": "CLK", "REGSET": "RESET"}  # always enabled, and zero at first


def allow_write_modes(module: dict[str, Any]) -> None:
    """Yosys sets read-before-write wherever the mode does not matter, but the chip has it only from nine bits up."""
    for settings in (cell["parameters"] for cell in module["cells"].values() if cell["type"] == "DP16KD"):
        for port in "AB":
            is_narrow = int(settings[f"DATA_WIDTH_{port}"], 2) < _BYTE_BITS
            if is_narrow and settings.get(f"WRITEMODE_{port}") == "READBEFOREWRITE":
                settings[f"WRITEMODE_{port}"] = "NORMAL"


def absorb_registers(module: dict[str, Any]) -> None:
    """A block RAM's word takes 5.8 ns, but only 1 ns from the RAM's own output register, which Yosys never uses.

    So a RAM takes in the flip-flops behind it, if each of its outputs goes to a plain one and nowhere else.
    """
    cells: dict[str, Cell] = module["cells"]
    readers: dict[Bit, list[str | None]] = defaultdict(list)
    for bit in (bit for port in module["ports"].values() for bit in port["bits"]):
        readers[bit].append(None)
    for name, cell in cells.items():
        for pin, bits in cell["connections"].items():
            for bit in bits if cell["port_directions"][pin] == "input" else ():
                readers[bit].append(name)

    for ram in [cell for cell in cells.values() if cell["type"] == "DP16KD"]:
        pins = ram["connections"]
        outputs = {
            pin: readers[bits[0]] for pin, bits in pins.items() if pin[:2] == "DO" and readers[bits[0]]
        }
        clocks = {pins[clock][0] for clock in ("CLKA", "CLKB")} - {"0"}
        if outputs and all(
            _is_one_register(names, cells, pins[pin], clocks) for pin, names in outputs.items()
        ):
            for pin, (register,) in outputs.items():
                pins[pin] = cells.pop(str(register))["connections"]["Q"]
            ram["parameters"] |= {"REGMODE_A": "OUTREG", "REGMODE_B": "OUTREG"}
            pins |= {"OCEA": ["1"], "OCEB": ["1"]}


def _is_one_register(
    names: list[str | None], cells: dict[str, Cell], net: list[Bit], clocks: set[Bit]
) -> bool:
    cell = cells.get(names[0] or "")
    if len(names) > 1 or cell is None or cell["type"] != "TRELLIS_FF":
        return False
    pins = cell["connections"]
    is_plain = all(cell["parameters"][name].strip() == value for name, value in _PLAIN.items())
    return is_plain and pins["DI"] == net and {*pins["CLK"]} == clocks and pins.get("LSR", ["0"]) == ["0"]
