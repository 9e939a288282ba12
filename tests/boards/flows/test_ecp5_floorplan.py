"""Where the DSPs of the wide multipliers go."""

import copy
import itertools
import random

import pytest

from litecurve_boards.flows.ecp5_floorplan import pin_multipliers


def netlist(multipliers, limbs):
    """As from Yosys: cells and bits in no order, and further names for parts of a net."""
    rng = random.Random(0)
    numbers = iter(rng.sample(range(2, 10_000), 5000))
    cells, nets = [], {}
    for unit in range(multipliers):
        digit, word = ([next(numbers) for _ in range(18 * count)] for count in (2, limbs))
        nets |= {f"digit{unit}": digit, f"word{unit}": word, f"a{unit}": word[18:54]}
        for limb, half in itertools.product(range(limbs), range(2)):
            pins = {"A0": [digit[18 * half]], "B0": [word[18 * limb]]}
            cells.append(((unit, limb, half), {"type": "MULT18X18D", "attributes": {}, "connections": pins}))
    rng.shuffle(cells)
    return {"cells": dict(cells), "netnames": {name: {"bits": bits} for name, bits in nets.items()}}


def test_each_multiplier_lies_in_a_row_with_its_limbs_above_those_of_the_others():
    module = netlist(3, 14)
    pin_multipliers(module, ["--85k"])
    sites = [cell["attributes"]["BEL"].split("/") for _, cell in sorted(module["cells"].items())]
    assert [row for _, row, _ in sites] == ["Y10"] * 28 + ["Y34"] * 28 + ["Y58"] * 28
    columns = [int(column[1:]) for column, _, _ in sites]
    assert columns == sorted(set(columns)) * 3


def test_a_multiplier_that_is_longer_than_a_row_turns_back_in_the_next():
    module = netlist(1, 29)
    pin_multipliers(module, ["--85k"])
    sites = [cell["attributes"]["BEL"].split("/") for _, cell in sorted(module["cells"].items())]
    assert [row for _, row, _ in sites] == ["Y34"] * 52 + ["Y58"] * 6
    columns = [int(column[1:]) for column, _, _ in sites]
    rising = sorted(set(columns))
    assert columns == rising + rising[:-7:-1]


@pytest.mark.parametrize(("size", "row"), [(12, "Y13"), (25, "Y13"), (45, "Y22"), (85, "Y34")])
def test_on_every_chip_a_lone_multiplier_lies_in_one_row_in_order(size, row):
    module = netlist(1, 14)
    pin_multipliers(module, [f"--{size}k", "--speed", "6"])
    sites = [cell["attributes"]["BEL"].split("/") for _, cell in sorted(module["cells"].items())]
    assert [row for _, row, _ in sites] == [row] * 28
    columns = [int(column[1:]) for column, _, _ in sites]
    assert columns == sorted(set(columns))


@pytest.mark.parametrize(("multipliers", "limbs"), [(0, 0), (1, 28), (3, 8), (4, 14)])
def test_any_other_design_is_left_to_the_placer(multipliers, limbs):
    module = netlist(multipliers, limbs)
    before = copy.deepcopy(module)
    pin_multipliers(module, ["--85k"])
    assert module == before
