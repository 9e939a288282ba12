"""What the driver needs to recognise a field or a curve for which the core has a shorter way."""

from litecurve_gateware.isa import SpecialField
from litecurve_gateware.profile import Profile
from litecurve_gateware.units.montgomery.schedule import SPECIAL_PRIMES

from . import kummer_surface
from .c_literals import braced, c_members, c_string


def special_facts(profile: Profile) -> dict[str, int | str]:
    surface = kummer_surface.surface_words()
    facts: dict[str, int | str] = {"LC_SURFACE_PORTS": len(surface)}
    has_two_rams = profile.has_serial_unit and profile.row_bits
    facts["LC_FIELD_OF_OTHER_PRIMES"] = int(SpecialField.ANY_PRIME if has_two_rams else SpecialField.NONE)
    if profile.special_fields:
        facts["LC_SPECIAL_FIELDS"] = ", ".join(
            _field_row(field, modulus, field not in SPECIAL_PRIMES)
            for field, modulus in profile.special_fields.items()
        )
    if any(support.surface_method for support in profile.families):
        curve = kummer_surface.CURVE
        equation = (number.to_bytes(curve.field_bytes) for number in (curve.modulus, *curve.coefficients))
        words = (
            number >> shift & 2**32 - 1 for number in surface for shift in range(0, curve.field_bits, 32)
        )
        facts["LC_SURFACE_BITS"] = curve.field_bits
        facts["LC_SURFACE_EQUATION"] = c_string(b"".join(equation))
        facts["LC_SURFACE_WORDS"] = ", ".join(f"{word:#x}u" for word in words)
    return facts


def _field_row(number: int, modulus: int, is_binary: bool) -> str:
    """A description leaves out a polynomial's leading term."""
    bits = modulus.bit_length() - is_binary
    written = c_string((modulus % (1 << bits)).to_bytes((bits + 7) // 8))
    return braced(
        c_members({"bits": bits, "binary": int(is_binary), "number": int(number), "modulus": written})
    )
