"""The C driver as an integrator gets it: one source file and its headers, for one profile."""

import re

from litecurve.curves.curve import Curve
from litecurve.link import c_array
from litecurve_gateware.profile import Profile

from ..common.c_header import header
from ..common.sources import FIRMWARE
from .driver_headers import driver_headers
from .known_answers import named_curves

_DRIVER = FIRMWARE / "driver"
_INCLUDE = re.compile(r'(?m)^#include "(.+)"\n')


def driver_files(profile: Profile, sha512_address: int | None = None) -> dict[str, str]:
    """By name. They compile in one folder, with no include path."""
    generated = driver_headers(profile)
    if sha512_address is not None:
        generated["litecurve_core.h"] += f"#define LITECURVE_SHA512_UNIT {sha512_address:#x}u\n"
    private = {"litecurve_core.h": generated.pop("litecurve_core.h").replace("#pragma once\n", "")}
    private |= {path.relative_to(_DRIVER).as_posix(): path.read_text() for path in _DRIVER.glob("*/*.[ch]")}
    curves = (curve for support in profile.families for curve in named_curves(support))
    return {
        "litecurve.c": _joined(private),
        **{path.name: path.read_text() for path in sorted(_DRIVER.glob("*.h"))},
        **generated,
        "litecurve_curves.h": header(dict(map(_curve_macro, curves))),
    }


def _joined(files: dict[str, str]) -> str:
    """Every source, each after the private headers that it includes."""
    parts: dict[str, str] = {}

    def add(name: str) -> None:
        if name in files and name not in parts:
            for included in _INCLUDE.findall(files[name]):
                add(included)
            parts[name] = f"/* ---- {name} ---- */\n\n{_INCLUDE.sub('', files[name]).lstrip()}"

    for name in sorted(files):
        add(name)
    head = '/* The LiteCurve driver, generated from its sources for one core. */\n#include "litecurve.h"\n'
    return "\n".join([head, *parts.values()])


def _curve_macro(curve: Curve) -> tuple[str, str]:
    """An initialiser for the bytes that litecurve_parse_curve takes."""
    name = c_array.identifier(curve).upper()
    return f"LITECURVE_CURVE_{name}", " \\\n    ".join(["{", *c_array.initialiser_lines(curve)]) + "}"
