"""A curve's description as C, for the driver's litecurve_parse_curve."""

import re
import textwrap

from litecurve.curves import notation
from litecurve.curves.curve import Curve
from litecurve.link import wire


def identifier(curve: Curve) -> str:
    """Only letters, digits and underscores, whatever the curve's name holds."""
    return re.sub(r"\W", "_", curve.name, flags=re.ASCII)


def initialiser_lines(curve: Curve) -> list[str]:
    has_keys = None not in (curve.n, curve.cofactor, curve.generator)
    form, _ = curve.family.device_form(curve)
    return textwrap.wrap(", ".join(f"0x{byte:02x}" for byte in wire.pack_curve(form, has_keys)), 96)


def definition(curve: Curve) -> str:
    body = "".join(f"    {line}\n" for line in initialiser_lines(curve))
    change = notation.device_change(curve)
    comment = f"/* The driver's elements belong to {change}. */\n" if change else ""
    return f"{comment}static const uint8_t curve_{identifier(curve).lower()}[] = {{\n{body}}};"
