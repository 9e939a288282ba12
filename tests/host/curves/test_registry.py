"""The named curves against their sources, and the manual against the named curves."""

import json

import pytest

from litecurve.curves import families, reference, registry
from litecurve.curves.curve import Curve
from litecurve.curves.curveentry import parse_entry
from litecurve.curves.registry import NAMED_CURVES, identify, named
from litecurve.curves.vetting import vet
from litecurve.errors import InvalidCurveError
from tests import vectors
from tests.checkout import ROOT


@pytest.mark.parametrize("curve", NAMED_CURVES, ids=str)
def test_named_curve_passes_vetting(curve):
    assert vet(curve) == curve
    assert reference.contains(curve, curve.generator)
    for name in (curve.name, *registry.ALIASES[curve]):
        assert named(name.upper()) is named(name.lower()) is curve


def test_genus2_curves_equal_their_vector_files():
    for curve in NAMED_CURVES:
        if curve.name.startswith("g2-"):
            assert parse_entry(vectors.genus2(curve.name)["curve"], "") == curve


def test_weierstrass_curves_equal_the_published_parameters():
    for entry in json.loads(vectors.ecc_path("ecc_curves.json").read_bytes())["curves"]:
        assert parse_entry(entry, "") == named(entry["name"])


def test_security_levels():
    levels = {"secp160r1": 80, "P-224": 112, "X25519": 128, "K-233": 112, "P-521": 256, "g2-b113": 112}
    assert {name: named(name).security_bits for name in levels} == levels
    legacy = {"secp160r1", "P-192", "K-163", "B-163", "g2-b83", "g2-p81", "g2-gs83"}
    assert {curve.name for curve in NAMED_CURVES if curve.legacy} == legacy
    unknown = Curve("toy", families.PRIME, 23, (1, 1))
    assert unknown.security_bits is None
    assert unknown.legacy


def test_unknown_names():
    with pytest.raises(InvalidCurveError, match=r"did you mean .*P-256"):
        named("P-265")
    with pytest.raises(InvalidCurveError, match="did you mean g2-gs127"):
        named("g2-gs127-rosenhain")


def test_identify_goes_by_parameters():
    k163 = named("K-163")
    parameters = (k163.family, k163.modulus, k163.coefficients, k163.generator, k163.n, k163.cofactor)
    assert identify(Curve("mine", *parameters)) is k163
    assert identify(Curve("mine", *parameters[:3])).name == "mine"


def table_row(curve):
    level = f"{curve.security_bits}{', legacy' if curve.legacy else ''}"
    sizes = (curve.field_bits, curve.n.bit_length(), curve.cofactor)
    cells = (f"`{curve.name}`", curve.family.title, *sizes, level, ", ".join(registry.ALIASES[curve]))
    return f"| {' | '.join(map(str, cells))} |"


def test_manual_lists_the_registry():
    manual = (ROOT / "docs" / "curves.md").read_text()
    assert "|\n" + "\n".join(map(table_row, NAMED_CURVES)) + "\n\n" in manual
