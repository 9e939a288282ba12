"""Equations as text, with decimal coefficients. Over a binary field, bit i of one is its coefficient of z^i."""

from typing import Any

from litecurve.curves.arithmetic.group import Group
from litecurve.curves.arithmetic.polynomials import Polynomial
from litecurve.curves.curve import Curve


def equation(group: Group[Any], x: str = "x", y: str = "y") -> str:
    h = _terms(group.h, x)
    middle = [f"({' + '.join(h)}){y}"] if len(h) > 1 else [f"{term}{y}" if term != "1" else y for term in h]
    return f"{' + '.join([f'{y}^2', *middle])} = {' + '.join(_terms(group.f, x))}"


def device_change(curve: Curve) -> str | None:
    """The equation on which the device computes and how it follows from the curve's own, if the two differ."""
    form, change = curve.family.device_form(curve)
    if change is None or change.numbers == (1, 0, 1):
        return None
    x = " + ".join(_terms((change.b, change.a), "X"))
    y = " + ".join(_terms((0, change.c), "Y") + _terms(change.t, "X"))
    return f"{equation(form.family.arithmetic(form), 'X', 'Y')}, where x = {x} and y = {y}"


def _terms(polynomial: Polynomial, variable: str) -> list[str]:
    powers = ["", variable, *(f"{variable}^{i}" for i in range(2, len(polynomial)))]
    terms = [
        f"{'' if c == 1 and power else c}{power}" for c, power in zip(polynomial, powers, strict=False) if c
    ]
    return terms[::-1]
