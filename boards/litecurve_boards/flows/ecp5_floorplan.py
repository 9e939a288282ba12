"""Lays the wide multipliers along the chip's rows of DSPs, with their limbs in order.

Left to itself, the placer needs a third more wire for these designs, and the router takes several times as long.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

# The column where each block of DSPs begins, in every row of them.
_BLOCKS_25F = (4, 13, 22, 33, 42, 51, 60)
_BLOCKS_45F = (4, 13, 22, 31, 42, 51, 60, 69, 78)
_BLOCKS_85F = (4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114)


def _sites(row: int, blocks: tuple[int, ...]) -> list[str]:
    return [f"X{block + place}/Y{row}/MULT18_{place}" for block in blocks for place in (0, 1, 4, 5)]


def _in_rows(blocks: tuple[int, ...], *rows: int) -> list[list[list[str]]]:
    """A plan for one multiplier, in the first row, another for two, and so on."""
    return [[_sites(row, blocks) for row in sorted(rows[: count + 1])] for count in range(len(rows))]


_PLANS = {  # by nextpnr's option for the chip; a plan has the sites of each multiplier
    "--12k": _in_rows(_BLOCKS_25F, 13),  # the same die
    "--25k": _in_rows(_BLOCKS_25F, 13),
    "--45k": _in_rows(_BLOCKS_45F[1:8], 22, 46),
    "--85k": [
        *_in_rows(_BLOCKS_85F[2:9], 34, 58, 10),  # the CPU gets the room between them and the pins
        [_sites(34, _BLOCKS_85F) + _sites(58, _BLOCKS_85F)[:-7:-1]],  # the top three limbs turn back
    ],
}


def pin_multipliers(module: dict[str, Any], chip: Sequence[str]) -> None:
    """A multiplier is known by the one register that feeds all its DSPs. Other designs stay as they are."""
    dsps = {name: cell for name, cell in module["cells"].items() if cell["type"] == "MULT18X18D"}
    digits, limbs = (_sources(module, dsps, pin) for pin in ("A0", "B0"))
    multipliers = defaultdict(list)
    for name in sorted(dsps, key=lambda name: (limbs[name], digits[name])):
        multipliers[limbs[name][0]].append(dsps[name])
    for plan in (plan for option in chip for plan in _PLANS.get(option, ())):
        if list(map(len, multipliers.values())) == list(map(len, plan)):
            for cells, sites in zip(multipliers.values(), plan, strict=True):
                for cell, site in zip(cells, sites, strict=True):
                    cell["attributes"]["BEL"] = site


def _sources(module: dict[str, Any], cells: dict[str, Any], pin: str) -> dict[str, tuple[str, int]]:
    """The net and its bit on each cell's pin. Of a bit's names, that which reaches the most cells counts."""
    bits = {name: cell["connections"][pin][0] for name, cell in cells.items()}
    wanted, nets = set(bits.values()), module["netnames"]
    places: dict[int, tuple[str, int]] = {}
    for name in sorted(nets, key=lambda name: (len(wanted.intersection(nets[name]["bits"])), -len(name))):
        places |= {bit: (name, index) for index, bit in enumerate(nets[name]["bits"]) if bit in wanted}
    return {name: places.get(bit, ("", 0)) for name, bit in bits.items()}
