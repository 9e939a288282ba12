"""The core's area in gate equivalents."""

from litecurve_gateware.profile import Profile
from litecurve_gateware.rtl.core import Core

from .circuit import core_parts
from .synthesis import CELL_TYPES, synthesise


def gate_equivalents(profile: Profile) -> dict[str, int]:
    """NAND2 equivalents of each part's gates and flip-flops, without RAM and ROM. `CELL_TYPES` has the weights."""
    return {
        part.name: round(sum(CELL_TYPES[cell.type].area for cell in synthesise(part).cells))
        for part in core_parts(Core(profile))
    }
