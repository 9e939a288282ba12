"""The arithmetic of signatures modulo the group's order n, for which the driver sets up a field of its own.

Ed25519 and qDSA both have Schnorr's equation: s = nonce + challenge * key.

An input may be any number of that field's length, as entering the field reduces it. A secret meets a random
blinder before it meets anything that an observer knows.
"""

import enum
from collections.abc import Mapping
from typing import NamedTuple

from ..isa import Flag
from ..registers import Port
from .field import Element
from .jobs import Body, Job
from .prime_field import PrimeField


class Number(enum.IntEnum):
    """The words from Port.NUMBERS on. A wide number, such as a hash, is high * ROOT^2 + low."""

    ROOT = 0
    HIGH = 1  # what REDUCE takes; in a signature, the wide nonce
    LOW = 2
    NONCE = 3  # the generator's factor: the reduced nonce, or what stands for it in a verification
    KEY = 4  # the other factor: the private key, or the public key's multiplier
    FIRST = 5  # in ECDSA, the x of the nonce's multiple, and the digest; else the wide challenge
    SECOND = 6
    R = 7  # the signature. Schnorr's R is an element, and has no place here.
    S = 8


def _number(field: PrimeField, number: Number) -> Element:
    return field.input(Port.NUMBERS, number)


def _blinded(field: PrimeField, number: Number, blinder: Element) -> Element:
    return field.scaled_input(Port.NUMBERS, number, blinder)


def _wide(field: PrimeField, high: Number, low: Number) -> Element:
    return _number(field, high) * _number(field, Number.ROOT) ** 2 + _number(field, low)


def _blinder(field: PrimeField) -> Element:
    random = field.input(Port.SCALE)
    return random.is_zero().choose(field.one, random)


def _reduce(field: PrimeField) -> None:
    field.output(_wide(field, Number.HIGH, Number.LOW))


def _audited_nonce(field: PrimeField, blinder: Element) -> Element:
    """A nonce that was reduced wrongly makes a valid signature, and yet can give the key away."""
    nonce = _blinded(field, Number.NONCE, blinder)
    (nonce - blinder * _wide(field, Number.HIGH, Number.LOW)).is_zero().require()
    return nonce


def _ecdsa_numerator(field: PrimeField, r: Element, blinder: Element) -> Element:
    """s times the nonce, blinded."""
    return _blinded(field, Number.SECOND, blinder) + r * _blinded(field, Number.KEY, blinder)


def _ecdsa_sign(field: PrimeField) -> None:
    r, blinder = _number(field, Number.FIRST), _blinder(field)
    s = _ecdsa_numerator(field, r, blinder) / _blinded(field, Number.NONCE, blinder)
    (r * s).is_zero().report(Flag.SPECIAL)
    field.output(r, s)


def _ecdsa_audit(field: PrimeField) -> None:
    r, s, blinder = _number(field, Number.R), _number(field, Number.S), _blinder(field)
    (r - _number(field, Number.FIRST)).is_zero().require()
    (s * _audited_nonce(field, blinder) - _ecdsa_numerator(field, r, blinder)).is_zero().require()


def _ecdsa_split(field: PrimeField) -> None:
    inverse = _number(field, Number.S).inverse()
    field.output(_number(field, Number.SECOND) * inverse, _number(field, Number.R) * inverse)


def _schnorr_sign(field: PrimeField) -> None:
    """The blinder is added, as a factor would cost an inversion."""
    challenge, blinder = _wide(field, Number.FIRST, Number.SECOND), field.input(Port.SCALE)
    hidden = challenge * (_number(field, Number.KEY) + blinder)
    field.output(field.zero, hidden + (_number(field, Number.NONCE) - challenge * blinder))


def _schnorr_audit(field: PrimeField) -> None:
    challenge, blinder = _wide(field, Number.FIRST, Number.SECOND), _blinder(field)
    expected = _audited_nonce(field, blinder) + challenge * _blinded(field, Number.KEY, blinder)
    (_blinded(field, Number.S, blinder) - expected).is_zero().require()


class Equation(NamedTuple):
    """How a signature's s follows from the nonce and the key. Its programs bear its name."""

    name: str
    programs: Mapping[Job, Body]


ECDSA = Equation(
    "ecdsa", {Job.REDUCE: _reduce, Job.SIGN: _ecdsa_sign, Job.AUDIT: _ecdsa_audit, Job.SPLIT: _ecdsa_split}
)
SCHNORR = Equation("schnorr", {Job.REDUCE: _reduce, Job.SIGN: _schnorr_sign, Job.AUDIT: _schnorr_audit})
