"""The table of programs: what the driver may ask of the core, with the inputs and outputs of each.

The compiler holds every program to its row, and the driver's names for them are generated from here.
"""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..isa import Flag, Parameter
from ..registers import Port

Body = Callable[[Any], None]  # traces a program, given its Field

# The driver sets these with the field, and with the curve and an element on it.
_FIELD = (
    Port.ZERO,
    Port.UNIT,
    Port.MODULUS,
    Parameter.FIELD_ROUNDS,
    Parameter.EXPONENT_TOP,
    Parameter.EXPONENT_ROUNDS,
)
_ELEMENT = (*_FIELD, Port.COEFFICIENT, Port.ELEMENT, Port.WEIGHT_TWO)
_SCALAR = (Port.SCALE, Parameter.SCALAR_TOP, Parameter.SCALAR_ROUNDS)
_NUMBERS = (*_FIELD, Port.NUMBERS, Port.SCALE)
_OUTCOME = Flag.REJECTED | Flag.IDENTITY | Flag.WEIGHT_BELOW_TWO


@dataclass(frozen=True)
class Interface:
    """A program may read any of `inputs`, and may raise any of `flags`.

    It must write all of `outputs`, unless it can raise SPECIAL and leave them to its fallback.
    """

    purpose: str
    inputs: tuple[Port | Parameter, ...]
    outputs: tuple[Port, ...] = ()
    flags: Flag = Flag.REJECTED
    fills_tables: bool = False  # those that outlive the wipe, so it must never be given a secret


class Job(enum.Enum):
    WIPE = Interface("Clears the RAMs and the units.", tuple(Port))
    IDENTIFY = Interface(
        "Rejects a scalar that is not the ROM's fingerprint.",
        (Port.ZERO, Port.UNIT, Parameter.SCALAR_TOP),
        flags=Flag.IDENTITY | Flag.REJECTED,
    )
    SET_UP = Interface(
        "Configures the units for a field. It rejects constants under which 1 comes out as 0.",
        (*_FIELD, Port.MULTIPLIER, Port.QUOTIENT, Port.TOP_BIT),
    )
    CHECK = Interface("Rejects an element that is not on the curve.", (*_ELEMENT, Port.H))
    HALVABLE = Interface("Rejects an element that is not twice another.", _ELEMENT)
    QUARTERABLE = Interface("Rejects an element that is not four times another. Needs an odd m.", _ELEMENT)
    SQUARE_AT_ROOTS = Interface(
        "Rejects a divisor that is not twice another, given the roots of f. Needs p = 2^127 - 1.",
        (*_ELEMENT, Port.SURFACE),
    )
    ROOT = Interface(
        "Finds both y of the element's x, or rejects it. It raises SPECIAL to ask for another number in y's place.",
        (*_ELEMENT, Parameter.SCALAR_TOP, Parameter.SCALAR_ROUNDS),
        (Port.RESULT,),
        Flag.REJECTED | Flag.SPECIAL,
    )
    TABULATE = Interface(
        "Makes the comb's table for the element, or raises SPECIAL.",
        (*_ELEMENT, Parameter.SCALAR_ROUNDS),
        flags=Flag.SPECIAL,
        fills_tables=True,
    )
    COMB = Interface(
        "Multiplies the element of that table by the scalar, or raises SPECIAL.",
        (*_ELEMENT, *_SCALAR),
        (Port.RESULT,),
        Flag.REJECTED | Flag.SPECIAL,
    )
    DECODE = Interface(
        "Finds both x of the element's y, or rejects it. It raises IDENTITY if the point has a small order.",
        _ELEMENT,
        (Port.RESULT,),
        Flag.REJECTED | Flag.IDENTITY,
    )
    ADD = Interface(
        "Adds the two points in the element's four words. It rejects a first that is not on the curve.",
        _ELEMENT,
        (Port.RESULT,),
        Flag.REJECTED | Flag.IDENTITY,
    )
    MATCH = Interface(
        "Rejects an element unless, up to its sign, it is the sum or the difference of the two terms.",
        (*_ELEMENT, Port.TERMS, Port.NUMBERS),  # the terms run on into those words
    )
    REDUCE = Interface("Reduces a wide number modulo n.", _NUMBERS, (Port.RESULT,), Flag(0))
    SIGN = Interface(
        "Finds r and s, or raises SPECIAL to ask for another nonce.", _NUMBERS, (Port.RESULT,), Flag.SPECIAL
    )
    AUDIT = Interface("Rejects a signature that does not follow from the nonce and the key.", _NUMBERS)
    SPLIT = Interface(
        "Finds the factors of the generator and the public key in a verification.",
        _NUMBERS,
        (Port.RESULT,),
        Flag(0),
    )
    FAST_METHOD = Interface(
        "Multiplies the element by the scalar, or raises SPECIAL.",
        (*_ELEMENT, *_SCALAR, Port.SURFACE),
        (Port.RESULT,),
        _OUTCOME | Flag.SPECIAL,
    )
    COMPLETE_METHOD = Interface(
        "Multiplies any element by any scalar.", (*_ELEMENT, *_SCALAR, Port.H), (Port.RESULT,), _OUTCOME
    )


# A family has at most one program for each of these.
FAMILY_JOBS = tuple(
    job for job in Job if job not in (Job.WIPE, Job.IDENTIFY, Job.FAST_METHOD, Job.COMPLETE_METHOD)
)
