"""The genus-2 vector files: JSON with a curve and lists of vectors."""

from collections.abc import Callable
from typing import Any

from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.elements import Divisor
from litecurve.curves.encoding import shared_secret
from litecurve.kat.vector import Agreement, BadElement, BadPeer, Check, Multiple, Vector, from_sections


def parse(document: dict[str, Any]) -> list[Vector]:
    """Raises ValueError for a damaged file."""
    if not isinstance(document.get("curve"), dict):
        return []
    curve = load_curve(document["curve"])
    if curve.family.genus != 2:
        raise ValueError(f"{curve.name} is not a genus-2 curve")
    return from_sections(document, curve, _SECTIONS)


def _scalar_mult(entry: Any, curve: Curve) -> list[Check]:
    return [Multiple("result", int(entry["k"], 16), _divisor(entry["D"]), _divisor(entry["result"]))]


def _dh(entry: Any, curve: Curve) -> list[Check]:
    a, b = int(entry["a"], 16), int(entry["b"], 16)
    public_a, public_b, shared = (_divisor(entry[name]) for name in ("A", "B", "shared"))
    return [
        Multiple("A", a, curve.generator, public_a),
        Multiple("B", b, curve.generator, public_b),
        Agreement("[a]B", a, public_b, shared_secret(curve, shared)),
        Agreement("[b]A", b, public_a, shared_secret(curve, shared)),
    ]


def _invalid(entry: Any, curve: Curve) -> list[Check]:
    """An element outside the subgroup is no key, yet has multiples. A curve of unknown order has no keys."""
    element = _divisor(entry["D"])
    as_element = _scalar_mult(entry, curve) if entry["reason"] == "not_in_subgroup" else [BadElement(element)]
    return [*as_element, BadPeer(element)] if curve.n else [*as_element]


def _divisor(entry: Any) -> Divisor:
    return Divisor((int(c, 16) for c in entry["u"]), (int(c, 16) for c in entry["v"]))


_SECTIONS: dict[str, Callable[[Any, Curve], list[Check]]] = {
    "scalar_mult": _scalar_mult,
    "edge_scalars": _scalar_mult,
    "special_scalar_mult": _scalar_mult,
    "dh": _dh,
    "invalid": _invalid,
}
