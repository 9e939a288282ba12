"""The programs in a profile's ROM: what each reads from the ports, which method it runs, what it reports."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..isa import Flag, Immediate, Op
from ..profiles import Profile
from ..registers import Port
from .field import BinaryField, Condition, Field, PrimeField
from .formulas import genus2, genus2_binary, genus2_complete, genus2_prime, prime_weierstrass, x_only
from .methods import WINDOW_BITS, Group, ladder, signed_window


class Role(enum.Enum):
    """What the driver uses a program for."""

    WIPE = enum.auto()
    SET_UP = enum.auto()
    CHECK = enum.auto()  # REJECTED unless the element is on the curve
    MULTIPLY = enum.auto()  # the result, or SPECIAL
    COMPLETE = enum.auto()  # the result, after SPECIAL
    HALVABLE = enum.auto()  # REJECTED unless the element is twice another
    QUARTERABLE = enum.auto()  # REJECTED unless it is four times another; m must be odd


@dataclass(frozen=True)
class Program:
    """`family` is None for one that serves a whole field. The schedule is best at `tuned_bits`."""

    role: Role
    family: str | None
    field: type[PrimeField] | type[BinaryField]
    body: Callable[[Any], None]
    tuned_bits: int
    window_bits: int = 0  # 0 for a ladder

    @property
    def name(self) -> str:
        subject = "core" if self.role is Role.WIPE else self.family or f"{self.field.name} field"
        return f"{subject} {self.role.name}".lower().replace("_", " ")


def family_bits(profile: Profile) -> dict[str, int]:
    """The widest field of each curve family."""
    return {
        "PRIME": profile.prime_bits,
        "BINARY": profile.binary_bits,
        "PRIME_GENUS2": profile.prime_genus2_bits,
        "BINARY_GENUS2": profile.binary_bits,
        "MONTGOMERY": profile.prime_bits,
    }


def programs(profile: Profile) -> tuple[Program, ...]:
    """The first one runs after every reset."""
    prime, binary = min(profile.prime_bits, 256), min(profile.binary_bits, 163)
    prime2, binary2 = min(profile.prime_genus2_bits, 127), min(profile.binary_bits, 127)
    return (
        Program(Role.WIPE, None, PrimeField, partial(_wipe, profile), prime),
        Program(Role.SET_UP, None, PrimeField, PrimeField.set_up, prime),
        Program(Role.SET_UP, None, BinaryField, BinaryField.set_up, binary),
        Program(Role.CHECK, "PRIME", PrimeField, _prime_check, prime),
        Program(Role.MULTIPLY, "PRIME", PrimeField, partial(_prime_multiply, False), prime, WINDOW_BITS),
        Program(Role.COMPLETE, "PRIME", PrimeField, partial(_prime_multiply, True), prime, WINDOW_BITS),
        Program(Role.MULTIPLY, "MONTGOMERY", PrimeField, _montgomery_multiply, prime),
        Program(Role.CHECK, "BINARY", BinaryField, _binary_check, binary),
        Program(Role.MULTIPLY, "BINARY", BinaryField, _binary_multiply, binary),
        Program(Role.HALVABLE, "BINARY", BinaryField, _binary_halvable, binary),
        Program(Role.QUARTERABLE, "BINARY", BinaryField, _binary_quarterable, binary),
        Program(Role.CHECK, "PRIME_GENUS2", PrimeField, _genus2_check, prime2),
        Program(Role.MULTIPLY, "PRIME_GENUS2", PrimeField, _prime_genus2_multiply, prime2, WINDOW_BITS),
        Program(Role.COMPLETE, "PRIME_GENUS2", PrimeField, _genus2_complete, prime2, WINDOW_BITS),
        Program(Role.CHECK, "BINARY_GENUS2", BinaryField, _genus2_check, binary2),
        Program(Role.MULTIPLY, "BINARY_GENUS2", BinaryField, _binary_genus2_multiply, binary2, WINDOW_BITS),
        Program(Role.COMPLETE, "BINARY_GENUS2", BinaryField, _genus2_complete, binary2, WINDOW_BITS),
        Program(Role.HALVABLE, "BINARY_GENUS2", BinaryField, _binary_genus2_halvable, binary2),
    )


def _wipe(profile: Profile, field: Field) -> None:
    """Clears the RAMs, then pushes zeros through the registers of every unit.

    The units are configured anew, so that the time taken does not depend on the fields used before.
    """
    tracer = field.tracer
    tracer.emit(Op.WIPE)
    tracer.fence()
    zero = tracer.load(Port.ZERO)
    for op in (op for unit in profile.units for op in unit.ops):
        if op.immediate in (Immediate.NONE, Immediate.NUMBER):
            tracer.fence()
            result = tracer.emit(op, *[zero] * op.sources)
            if op.writes:
                tracer.flag(Flag.REJECTED, result, if_zero=False)


def _prime_check(field: PrimeField) -> None:
    prime_weierstrass.contains(*field.inputs(Port.ELEMENT, 2), *field.inputs(Port.COEFFICIENT, 2)).require()


def _prime_multiply(complete: bool, field: PrimeField) -> None:
    law = prime_weierstrass
    (x, y), (a,) = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 1)

    def add_complete(p: law.Jacobian, q: law.Term) -> law.Jacobian:
        return field.tracer.function("prime complete addition", law.add_complete, p, q, a)

    group = Group(
        "prime complete" if complete else "prime",
        law.double,
        add_complete if complete else partial(law.add, a=a),
        law.negate,
        law.as_term,
        partial(law.as_total, a=a),
        is_special=None if complete else lambda p: p.z.is_zero(),
        closing_add=None if complete else add_complete,
        unrolled=not complete,
    )
    result = signed_window(field.tracer, group, law.Jacobian(x, 2 * y, field.one, a))
    result.z.is_zero().report(Flag.IDENTITY)
    field.output(*law.affine(result))


def _montgomery_multiply(field: PrimeField) -> None:
    (x,), (a,) = field.inputs(Port.ELEMENT, 1), field.inputs(Port.COEFFICIENT, 1)
    result, _ = ladder(
        field.tracer,
        x_only.Butterfly.of(field.one, field.zero),
        x_only.Butterfly.of(x, field.one),
        partial(x_only.montgomery_double, a_plus_two=a + 2),
        partial(x_only.montgomery_add, x=x),
    )
    field.output((result.plus + result.minus) * (result.plus - result.minus).inverse())


def _binary_check(field: BinaryField) -> None:
    (x, y), (a, b) = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 2)
    (y * (y + x) + x**2 * (x + a) + b).is_zero().require()


def _binary_multiply(field: BinaryField) -> None:
    (x, y), (_, b) = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 2)
    result, following = ladder(
        field.tracer,
        x_only.Projective(field.one, field.zero),
        x_only.Projective(x, field.one),
        partial(x_only.binary_double, b=b),
        partial(x_only.binary_add, x=x),
    )
    result.z.is_zero().report(Flag.IDENTITY)
    field.output(*x_only.binary_recover(result, following, x, y))


def _binary_halvable(field: BinaryField) -> None:
    (x,), (a,) = field.inputs(Port.ELEMENT, 1), field.inputs(Port.COEFFICIENT, 1)
    field.trace(x + a).is_zero().require()


def _binary_quarterable(field: BinaryField) -> None:
    """Halves the point as far as the square of the half's x, which has the same trace (Knudsen, 1999)."""
    (x, y), (a,) = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 1)
    slope = field.half_trace(x + a)
    (slope**2 + slope + x + a).is_zero().require()
    field.trace(y + x * (slope + 1) + a).is_zero().require()


def _genus2_curve(field: Field) -> genus2.Curve:
    f0, f1, f2, f3 = field.inputs(Port.COEFFICIENT, 4)
    if isinstance(field, BinaryField):
        return genus2.Curve(f0, field.zero, field.one, f3, h=field.one)
    return genus2.Curve(f0, f1, f2, f3, h=field.zero)


def _divisor(field: Field) -> tuple[genus2.Mumford, Condition]:
    """The element, and whether it is a single point."""
    is_point = Condition(field.tracer, field.tracer.load(Port.WEIGHT_TWO))
    return genus2.Mumford(*field.inputs(Port.ELEMENT, 4)), is_point


def _never(field: Field) -> Condition:
    return Condition(field.tracer, field.tracer.load(Port.UNIT))


def _genus2_check(field: Field) -> None:
    (d, is_point), curve = _divisor(field), _genus2_curve(field)
    is_point.choose(genus2.contains_point(-d.u0, d.v0, curve), genus2.contains(d, curve)).require()


def _same(value: Any) -> Any:
    return value


def _prime_genus2_multiply(field: PrimeField) -> None:
    law, curve = genus2_prime, _genus2_curve(field)
    double, add = partial(law.double, curve=curve), partial(law.add, curve=curve)
    group = Group("prime genus2", double, add, law.negate, _same, _same, law.is_special)
    base = law.Jacobian(_divisor(field)[0], field.one, field.one)
    field.output(*law.affine(signed_window(field.tracer, group, base)))


def _binary_genus2_multiply(field: BinaryField) -> None:
    law, curve = genus2_binary, _genus2_curve(field)
    double = partial(law.double, curve=curve)
    group = Group("binary genus2", double, law.add, law.negate, _same, _same, lambda p: p.special)
    field.output(*signed_window(field.tracer, group, law.Affine(_divisor(field)[0], _never(field))).d)


def _genus2_complete(field: Field) -> None:
    law, tracer, curve = genus2_complete, field.tracer, _genus2_curve(field)
    name = f"{field.name} genus2 complete"

    def add_point(
        p: law.General, point: law.Point, spare: law.Point, _: Any
    ) -> tuple[law.General, law.Point]:
        return tracer.function(f"{name} point addition", partial(law.add_point, curve=curve), p, point, spare)

    def add(p: law.General, q: law.General) -> law.General:
        return tracer.function(f"{name} addition", partial(law.add, curve=curve, add_point=add_point), p, q)

    group = Group(name, lambda p: add(p, p), add, partial(law.negate, curve=curve), _same, _same)
    d, is_point = _divisor(field)
    base = law.General(law.swap_layout(d, is_point), field.one, is_point, _never(field))
    result = signed_window(tracer, group, base)
    result.is_identity.report(Flag.IDENTITY)
    result.below_two.report(Flag.WEIGHT_BELOW_TWO)
    field.output(*law.affine(result))


def _binary_genus2_halvable(field: BinaryField) -> None:
    field.trace(genus2_binary.halving_obstruction(*_divisor(field), _genus2_curve(field))).is_zero().require()
