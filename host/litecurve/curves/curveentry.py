"""From the JSON description of a curve to a Curve, and back. The shape is checked here, the mathematics in vetting."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from litecurve.curves import families
from litecurve.curves.arithmetic.group import usual_h
from litecurve.curves.arithmetic.polynomials import Polynomial, trimmed
from litecurve.curves.curve import Curve, Family
from litecurve.curves.elements import Divisor, Point
from litecurve.curves.families.genus2 import form_of
from litecurve.errors import InvalidCurveError

_MAX_NAME_LENGTH = 64
_NOT_IN_A_LINE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_HEX = re.compile(r"-?0[xX][0-9a-fA-F]+")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,999})")  # leading zeros are a sign of hex


class _Field(NamedTuple):
    """As a file gives it, not yet vetted."""

    is_binary: bool
    modulus: int

    def element(self, value: object, key: str) -> int:
        """-c is the element that c cancels, so over a binary field it is c. A number that is too large stays."""
        number = _number(value, key)
        if number >= 0 or self.is_binary or self.modulus <= 0:
            return abs(number)
        return number % self.modulus

    def polynomial(self, entry: Mapping[str, Any], key: str) -> Polynomial:
        values = entry.get(key)
        if not isinstance(values, list | tuple):
            raise InvalidCurveError(f'"{key}" must be a list of coefficients, from the constant term up')
        return trimmed(self.element(value, f"{key}[{i}]") for i, value in enumerate(values))


def parse_entry(entry: Mapping[str, Any], default_name: str) -> Curve:
    """The curve that `entry` describes, not yet vetted. Unknown keys are ignored."""
    name = entry.get("name") or ""
    if not isinstance(name, str) or _NOT_IN_A_LINE.search(name.strip()):
        raise InvalidCurveError('a curve\'s "name" must be one line of text')
    name = (name.strip() or default_name)[:_MAX_NAME_LENGTH]
    try:
        field = _field(entry.get("field"))
        family, coefficients, generator = (_genus2 if "f" in entry else _weierstrass)(entry, field)
        if entry.get("family") == families.QDSA.title:  # its numbers alone are those of g2-gs127
            family = families.QDSA
        return Curve(name, family, field.modulus, coefficients, generator, *_orders(entry))
    except InvalidCurveError as error:
        raise InvalidCurveError(f"curve {name}: {error}") from None


def entry_of(curve: Curve) -> dict[str, Any]:
    """What `parse_entry` reads. X25519 and Ed25519 get the same shape, though no file may describe them."""
    family = curve.family
    field: dict[str, Any] = {"type": "prime", "p": hex(curve.modulus)}
    if family.is_binary:
        field = {"type": "binary", "m": curve.field_bits, "modulus": hex(curve.modulus)}
    entry: dict[str, Any] = {"name": curve.name, "family": family.title, "field": field}
    if family.genus == 2:
        group = family.arithmetic(curve)
        entry |= {"f": list(map(hex, group.f)), "h": list(map(hex, group.h))}
    else:
        entry |= zip(family.coefficient_names, map(hex, curve.coefficients), strict=True)
    match curve.generator:
        case Point(x, y):
            entry |= {"gx": hex(x), "gy": hex(y)}
        case Divisor(u, v):
            entry["generator"] = {"u": list(map(hex, u)), "v": list(map(hex, v))}
        case int(x):
            entry["gx"] = hex(x)
    if curve.n and curve.cofactor:
        entry |= {"n": hex(curve.n), "cofactor": hex(curve.cofactor), "order": hex(curve.n * curve.cofactor)}
    return entry


def read_as_hex(value: Any, depth: int = 3) -> Any:
    """An entry as it would be if its decimal strings were hex that lacks its 0x."""
    if isinstance(value, Mapping) and depth:
        return {
            key: item if key in ("name", "m") else read_as_hex(item, depth - 1) for key, item in value.items()
        }
    if isinstance(value, list | tuple) and depth:
        return [read_as_hex(item, depth - 1) for item in value]
    return int(value, 16) if isinstance(value, str) and _DECIMAL.fullmatch(value.strip()) else value


def _field(field: object) -> _Field:
    if not isinstance(field, Mapping) or field.get("type") not in ("prime", "binary"):
        raise InvalidCurveError(
            '"field" must be {"type": "prime", "p": ...} or {"type": "binary", "m": ..., "modulus": ...}'
        )
    if field["type"] == "prime":
        return _Field(False, _number(field.get("p"), "p"))
    modulus = _number(field.get("modulus"), "modulus")
    degree = modulus.bit_length() - 1
    if _optional(field, "m") not in (None, degree):
        raise InvalidCurveError(f'the modulus has degree {degree}, which is not "m"; include its leading bit')
    return _Field(True, modulus)


def _weierstrass(entry: Mapping[str, Any], field: _Field) -> tuple[Family, tuple[int, ...], Point | None]:
    if "a" not in entry and "b" not in entry:
        raise InvalidCurveError(
            'unsupported form: give "a" and "b" for Weierstrass, or "f" and "h" for genus 2'
        )
    coefficients = field.element(entry.get("a"), "a"), field.element(entry.get("b"), "b")
    generator = None
    if entry.get("gx") is not None or entry.get("gy") is not None:
        generator = Point(field.element(entry.get("gx"), "gx"), field.element(entry.get("gy"), "gy"))
    elif entry.get("generator") is not None:
        raise InvalidCurveError('a Weierstrass curve gives its generator as "gx" and "gy"')
    return families.BINARY if field.is_binary else families.PRIME, coefficients, generator


def _genus2(entry: Mapping[str, Any], field: _Field) -> tuple[Family, tuple[int, ...], Divisor | None]:
    f = field.polynomial(entry, "f")
    h = usual_h(field.is_binary) if entry.get("h") is None else field.polynomial(entry, "h")
    _check_degrees(f, h)
    generator = entry.get("generator")
    if generator is not None:
        if not isinstance(generator, Mapping):
            raise InvalidCurveError('"generator" must be {"u": [...], "v": [...]}, or null')
        generator = Divisor(field.polynomial(generator, "u"), field.polynomial(generator, "v"))
    return *form_of(field.is_binary, f, h), generator


def _check_degrees(f: Polynomial, h: Polynomial) -> None:
    if len(f) == 6 and len(h) <= 3:
        return
    degree = max(len(f) - 1, 2 * (len(h) - 1))  # of the equation
    if degree > 6:
        kind = f"its degrees are those of genus {(degree - 1) // 2}"
    elif degree == 6:
        kind = "it is a model of degree 6" + ", as h has degree 3" * (len(f) < 7)
    else:
        kind = f"f has degree {len(f) - 1}" if f else "f is 0"
    raise InvalidCurveError(
        f"unsupported form: {kind}; in y^2 + h(x) y = f(x), f must have degree 5 and h degree 2 or less, "
        "each listed from its constant term up"
    )


def _orders(entry: Mapping[str, Any]) -> tuple[int | None, int | None]:
    n, cofactor, order = (_optional(entry, key) for key in ("n", "cofactor", "order"))
    if n is None or order is None:
        return n, cofactor
    if cofactor is None:
        cofactor = order // n if n else 0
    if order != cofactor * n:
        raise InvalidCurveError('"order" is not cofactor * n; one of the three is wrong')
    return n, cofactor


def _optional(entry: Mapping[str, Any], key: str) -> int | None:
    return None if entry.get(key) is None else _number(entry[key], key)


def _number(value: object, key: str) -> int:
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    if isinstance(value, str) and (_HEX.fullmatch(value.strip()) or _DECIMAL.fullmatch(value.strip())):
        return int(value, 0)
    if value is None:
        raise InvalidCurveError(f'"{key}" is missing')
    raise InvalidCurveError(
        f'"{key}" must be an integer, a decimal string, or a hex string that starts with 0x'
    )
