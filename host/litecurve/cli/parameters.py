"""One curve's parameters, for `curves CURVE`, and the filling in of those that a toy curve lacks."""

from litecurve.cli import output
from litecurve.curves import counting, notation
from litecurve.curves.curve import Curve
from litecurve.curves.curveentry import entry_of
from litecurve.errors import InvalidCurveError

DECIMAL_BITS = 32  # up to this size, numbers are shown in decimal


def completed(curve: Curve) -> Curve:
    """Raises InvalidCurveError if the curve has no keys, and cannot be given any."""
    if curve.n is not None and curve.generator is not None:
        return curve
    found = counting.completed(curve)
    assert found.n and found.cofactor
    generator = "its generator has" if curve.generator else "found a generator of"
    output.note(
        f"note: {curve.name} has {found.n * found.cofactor:,} elements; {generator} order {found.n:,}"
    )
    return found


def as_complete_as_can_be(curve: Curve) -> Curve:
    try:
        return completed(curve)
    except InvalidCurveError as error:
        output.note(f"note: {error}")
        return curve


def show(curve: Curve) -> None:
    numbers = {
        "modulus": curve.modulus,
        **dict(zip(curve.family.coefficient_names, curve.coefficients, strict=True)),
    }
    is_toy = curve.field_bits <= DECIMAL_BITS
    equation = notation.equation(curve.family.arithmetic(curve)) if is_toy else curve.family.equation
    rows = [("name", curve.name), ("family", curve.family.title), ("equation", equation)]
    rows += [("security", output.security(curve).lstrip())]
    if curve.strength and curve.strength.weakness:
        rows.append(("weakness", curve.strength.weakness))
    rows += [(name, hex(number)) for name, number in numbers.items()]
    entry = entry_of(curve)
    if curve.generator is not None:
        rows.append(("generator", curve.family.pack_element(curve, curve.generator).hex()))
        rows += [(name, entry[name]) for name in ("gx", "gy") if name in entry]
        rows += [(name, " ".join(terms)) for name, terms in entry.get("generator", {}).items()]
    rows += [(name, entry[name]) for name in ("n", "cofactor", "order") if name in entry]
    for name, text in rows:
        output.result(f"{name:11}{text}")
