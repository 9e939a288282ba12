"""Measures the figures of docs/results.md: cycles on the simulated SoC, area and clock after routing."""

import random
from typing import Any

import litecurve
from litecurve import reference
from litecurve.curve import Family
from litecurve.encoding import encode_public
from litecurve_gateware.profiles import PROFILES

from .boards import BOARDS
from .build import Target, build, default_folder
from .tools import BuildError, step

BUILDS = (("ulx3s", "25F", "standard"), ("ulx3s", "85F", "wide"))


def measure() -> dict[str, Any]:
    builds = []
    for board_name, fpga, profile_name in BUILDS:
        board, profile = BOARDS[board_name], PROFILES[profile_name]
        builds.append(build(Target(board, fpga, profile, default_folder(board, profile))))

    # Each curve is measured on the smallest profile that takes it.
    cycles: dict[str, dict[str, Any]] = {}
    for profile_name in PROFILES:
        with litecurve.connect(f"sim:{profile_name}") as device, step(f"Counting cycles on `{profile_name}`"):
            for name in device.info().curves:
                if name not in cycles:
                    cycles[name] = {"profile": profile_name} | count_cycles(device, name)
    return {"builds": builds, "cycles": cycles}


def count_cycles(device: litecurve.Device, name: str) -> dict[str, int | None]:
    curve = litecurve.load_curve(name)
    k = random.Random(name).randrange(1, curve.n or 0)
    result = device.scalar_mult(curve, k, curve.generator)
    if result.value != reference.scalar_mult(curve, k, curve.generator):
        raise BuildError(f"the device's result on {name} is wrong; run ./make.py test")
    try:
        fallback = device.scalar_mult(curve, k, curve.generator, method="complete").cycles
    except litecurve.UnsupportedError:
        fallback = None

    key = device.import_key(curve, k.to_bytes(curve.field_bytes) if curve.family is Family.MONTGOMERY else k)
    key.exchange(encode_public(curve, result.value))
    timing = device.last_timing
    key.erase()
    assert timing is not None
    return {
        "scalar_mult": result.cycles,
        "fallback": fallback,
        "exchange_core": timing.core_cycles,
        "exchange_total": timing.total_cycles,
    }
