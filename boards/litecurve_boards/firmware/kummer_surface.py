"""The Kummer surface of Gaudry and Schost's curve, as the words that the driver loads into Port.SURFACE."""

from litecurve.curves.arithmetic.kummer import DUAL_THETAS, THETAS, planes, ratio, roots
from litecurve.curves.curve import Curve
from litecurve.curves.registry import NAMED_CURVES

CURVE: Curve = next(curve for curve in NAMED_CURVES if curve.name == "g2-gs127")


def surface_words() -> tuple[int, ...]:
    """Four roots of f, four ratios of theta constants, and an inverse. `families/kummer.py` reads them."""
    _, a, b, c, d = roots()
    ac, bd, ad, bc = (plane[0] for plane in planes())
    weighted_offsets = (b - d) * ac + (a - c) * bd - (b - c) * ad - (a - d) * bc
    thetas = (ratio(THETAS[1], theta) for theta in THETAS[2:])
    duals = (ratio(DUAL_THETAS[0], dual) for dual in DUAL_THETAS[2:])
    return a, b, c, d, *thetas, *duals, ratio(1, weighted_offsets)
