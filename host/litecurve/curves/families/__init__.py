"""The curve families, one to a file. Other code asks `curve.family` for what it needs, never which it is."""

from litecurve.curves.families.ed25519 import EDWARDS
from litecurve.curves.families.genus2 import BINARY_GENUS2, GENERAL_BINARY_GENUS2, PRIME_GENUS2
from litecurve.curves.families.qdsa import QDSA
from litecurve.curves.families.weierstrass import BINARY, PRIME
from litecurve.curves.families.x25519 import MONTGOMERY

FAMILIES = {
    family.name: family
    for family in (
        PRIME,
        BINARY,
        PRIME_GENUS2,
        BINARY_GENUS2,
        MONTGOMERY,
        EDWARDS,
        QDSA,
        GENERAL_BINARY_GENUS2,
    )
}

__all__ = [
    "BINARY",
    "BINARY_GENUS2",
    "EDWARDS",
    "FAMILIES",
    "GENERAL_BINARY_GENUS2",
    "MONTGOMERY",
    "PRIME",
    "PRIME_GENUS2",
    "QDSA",
]
