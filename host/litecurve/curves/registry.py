"""The named curves, with their aliases, OIDs and JWK names. The table itself is named_curves.json."""

import difflib
import json
import re
from pathlib import Path
from typing import Any

from litecurve.curves.curve import Curve
from litecurve.curves.families import FAMILIES
from litecurve.errors import InvalidCurveError


def _curve(row: dict[str, Any]) -> Curve:
    family = FAMILIES[row["family"]]
    return Curve(
        name=row["name"],
        family=family,
        modulus=int(row["modulus"], 16),
        coefficients=tuple(int(number, 16) for number in row["coefficients"]),
        generator=family.element([int(number, 16) for number in row["generator"]]),
        n=int(row["n"], 16),
        cofactor=row["cofactor"],
    )


def _spelling(name: str) -> str:
    """What is left of a name without its case and separators, so that p256 finds P-256."""
    return re.sub(r"[-_\s]", "", name.lower())


_ROWS = {_curve(row): row for row in json.loads(Path(__file__).with_name("named_curves.json").read_bytes())}

NAMED_CURVES: tuple[Curve, ...] = tuple(_ROWS)
ALIASES: dict[Curve, tuple[str, ...]] = {curve: tuple(row["aliases"]) for curve, row in _ROWS.items()}
OIDS: dict[Curve, str] = {curve: row["oid"] for curve, row in _ROWS.items() if row["oid"]}
JWK_NAMES: dict[Curve, str] = {curve: row["jwk"] for curve, row in _ROWS.items() if row["jwk"]}

_BY_SPELLING = {_spelling(name): curve for curve in NAMED_CURVES for name in (curve.name, *ALIASES[curve])}
_BY_PARAMETERS = {curve: curve for curve in NAMED_CURVES}


def find(name: str) -> Curve | None:
    """The curve of that name or alias, if there is one."""
    return _BY_SPELLING.get(_spelling(name))


def named(name: str) -> Curve:
    """The curve of that name or alias, in any case."""
    if curve := find(name):
        return curve
    shown = name[:64]
    near = dict.fromkeys(
        _BY_SPELLING[s].name for s in difflib.get_close_matches(_spelling(shown), _BY_SPELLING)
    )
    hint = f"did you mean {' or '.join(near)}? " if near else ""
    raise InvalidCurveError(f"unknown curve {shown!r}; {hint}`litecurve curves` lists the names")


def identify(curve: Curve) -> Curve:
    """The named curve with the same parameters, or else `curve` itself."""
    return _BY_PARAMETERS.get(curve, curve)
