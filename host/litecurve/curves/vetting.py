"""The checks that a user's curve passes before a device sees it."""

import dataclasses
import functools

from litecurve.curves import reference, registry
from litecurve.curves.arithmetic.primality import is_irreducible, is_prime
from litecurve.curves.curve import Curve
from litecurve.curves.elements import Divisor, Point
from litecurve.curves.families import FAMILIES, genus2
from litecurve.curves.orders import checked_cofactor
from litecurve.errors import InvalidCurveError

MAX_FIELD_BITS = 1024


def vet(curve: Curve) -> Curve:
    """Checks every parameter, or raises InvalidCurveError.

    In the curve returned, `cofactor` is known exactly when `n` is.
    """
    try:
        _check_types(curve)
        return dataclasses.replace(curve, cofactor=_vetted_cofactor(curve))
    except InvalidCurveError as error:
        raise InvalidCurveError(f"curve {curve.name}: {error}") from None


def _check_types(curve: Curve) -> None:
    """Runs ahead of the cache, to which 3.0 and 3 are the same key."""
    if curve.family not in (*FAMILIES.values(), *genus2.ANY_FORM.values()):
        raise InvalidCurveError("its family is none of LiteCurve's; make curves with load_curve")
    numbers = [curve.modulus, *curve.coefficients]
    numbers += [number for number in (curve.n, curve.cofactor) if number is not None]
    match curve.generator:
        case Point(x, y):
            numbers += [x, y]
        case Divisor(u, v):
            numbers += [*u, *v]
        case int() | None:
            pass
        case _:
            raise InvalidCurveError("the generator must be a Point, a Divisor or None")
    if not all(isinstance(number, int) for number in numbers):
        raise InvalidCurveError("every parameter must be an int")


@functools.lru_cache(maxsize=256)
def _vetted_cofactor(curve: Curve) -> int | None:
    if only := curve.family.only_curve:
        if curve != registry.named(only):
            raise InvalidCurveError(
                f"{only} is the only {curve.family.title} curve; give others in Weierstrass form"
            )
        return curve.cofactor
    _check_field(curve)
    _check_equation(curve)
    if curve.generator is not None:
        _check_generator(curve)
    return None if curve.n is None else checked_cofactor(curve, curve.n)


def _check_field(curve: Curve) -> None:
    if curve.field_bits > MAX_FIELD_BITS:
        raise InvalidCurveError(f"the field has {curve.field_bits} bits; the limit is {MAX_FIELD_BITS}")
    if curve.family.is_binary:
        if curve.modulus < 2:
            raise InvalidCurveError("the modulus must be an irreducible polynomial of degree 1 or more")
        if not is_irreducible(curve.modulus):
            raise InvalidCurveError("the modulus is a reducible polynomial; it must be irreducible")
    elif curve.modulus < 3:
        raise InvalidCurveError("the modulus p must be an odd prime, 3 or more")
    elif not is_prime(curve.modulus):
        fault = "composite" if curve.modulus % 2 else "even, so composite"
        raise InvalidCurveError(f"the modulus p is {fault}; it must be an odd prime")


def _check_equation(curve: Curve) -> None:
    names = curve.family.coefficient_names
    if len(curve.coefficients) != len(names):
        raise InvalidCurveError(f"the {curve.family.title} form has the coefficients {', '.join(names)}")
    for name, coefficient in zip(names, curve.coefficients, strict=True):
        if not 0 <= coefficient < curve.field.size:
            largest = f"2^{curve.field_bits} - 1" if curve.family.is_binary else "p - 1"
            raise InvalidCurveError(f"the coefficient {name} is out of range; reduce it to 0..{largest}")
    curve.family.check_form(curve)
    if (group := reference.group_of(curve)).is_singular():
        if not curve.family.is_binary:
            cause = "its discriminant is 0"
        elif not group.h:
            cause = "h is 0, which a binary field does not allow"
        elif group.h == (0, 1) and group.f[:2] == (0, 0):
            cause = f"{'f0' if group.genus == 2 else 'b'} is 0"
        else:
            cause = "h shares a root with f'^2 + h'^2 f"
        raise InvalidCurveError(f"it is singular: {cause}")


def _check_generator(curve: Curve) -> None:
    if not reference.contains(curve, curve.generator):
        raise InvalidCurveError("the generator is not on the curve, or has a coordinate out of range")
    if curve.generator == reference.identity(curve):
        raise InvalidCurveError("the generator is the identity, which has the wrong order")
