"""From the JSON description of a curve to a Curve, and back. The shape is checked here, the mathematics in vetting."""

import re
from collections.abc import Mapping
from typing import Any

from litecurve.curves import families
from litecurve.curves.arithmetic.polynomials import trimmed
from litecurve.curves.curve import Curve, Family
from litecurve.curves.elements import Divisor, Point
from litecurve.errors import InvalidCurveError

_MAX_NAME_LENGTH = 64
_NOT_IN_A_LINE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_HEX = re.compile(r"-?0[xX][0-9a-fA-F]+")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,999})")  # leading zeros are a sign of hex


def parse_entry(entry: Mapping[str, Any], default_name: str) -> Curve:
    """The curve that `entry` describes, not yet vetted. Unknown keys are ignored."""
    name = entry.get("name") or ""
    if not isinstance(name, str) or _NOT_IN_A_LINE.search(name.strip()):
        raise InvalidCurveError('a curve\'s "name" must be one line of text')
    name = (name.strip() or default_name)[:_MAX_NAME_LENGTH]
    try:
        binary, modulus = _field(entry.get("field"))
        family, coefficients, generator = (_genus2 if "f" in entry else _weierstrass)(entry, binary)
        return Curve(name, family, modulus, coefficients, generator, *_orders(entry))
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
        entry["f"] = list(map(hex, (*curve.coefficients, 0, 1)))
        entry["h"] = list(map(hex, (0, 1) * family.is_binary))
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


def _field(field: object) -> tuple[bool, int]:
    if not isinstance(field, Mapping) or field.get("type") not in ("prime", "binary"):
        raise InvalidCurveError(
            '"field" must be {"type": "prime", "p": ...} or {"type": "binary", "m": ..., "modulus": ...}'
        )
    if field["type"] == "prime":
        return False, _number(field.get("p"), "p")
    modulus = _number(field.get("modulus"), "modulus")
    degree = modulus.bit_length() - 1
    if _optional(field, "m") not in (None, degree):
        raise InvalidCurveError(f'the modulus has degree {degree}, which is not "m"; include its leading bit')
    return True, modulus


def _weierstrass(entry: Mapping[str, Any], binary: bool) -> tuple[Family, tuple[int, ...], Point | None]:
    if "a" not in entry and "b" not in entry:
        raise InvalidCurveError(
            'unsupported form: give "a" and "b" for Weierstrass, or "f" and "h" for genus 2'
        )
    coefficients = _number(entry.get("a"), "a"), _number(entry.get("b"), "b")
    generator = None
    if entry.get("gx") is not None or entry.get("gy") is not None:
        generator = Point(_number(entry.get("gx"), "gx"), _number(entry.get("gy"), "gy"))
    elif entry.get("generator") is not None:
        raise InvalidCurveError('a Weierstrass curve gives its generator as "gx" and "gy"')
    return families.BINARY if binary else families.PRIME, coefficients, generator


def _genus2(entry: Mapping[str, Any], binary: bool) -> tuple[Family, tuple[int, ...], Divisor | None]:
    form, usual_h = (
        (families.BINARY_GENUS2.equation, (0, 1)) if binary else (families.PRIME_GENUS2.equation, ())
    )
    f = trimmed(_numbers(entry, "f"))
    if len(f) != 6 or f[5] != 1:
        raise InvalidCurveError(
            f"unsupported form: f must be monic of degree 5, constant term first, for {form}"
        )
    if f[4] != 0:
        raise InvalidCurveError(f"unsupported form: f has an x^4 term; change variables to reach {form}")
    if entry.get("h") is not None and trimmed(_numbers(entry, "h")) != usual_h:
        raise InvalidCurveError(f"unsupported form: h must be {list(usual_h)}, for {form}")
    generator = entry.get("generator")
    if generator is not None:
        if not isinstance(generator, Mapping):
            raise InvalidCurveError('"generator" must be {"u": [...], "v": [...]}, or null')
        generator = Divisor(_numbers(generator, "u"), _numbers(generator, "v"))
    return families.BINARY_GENUS2 if binary else families.PRIME_GENUS2, f[:4], generator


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


def _numbers(entry: Mapping[str, Any], key: str) -> list[int]:
    values = entry.get(key)
    if not isinstance(values, list | tuple):
        raise InvalidCurveError(f'"{key}" must be a list of coefficients, from the constant term up')
    return [_number(value, f"{key}[{i}]") for i, value in enumerate(values)]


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
