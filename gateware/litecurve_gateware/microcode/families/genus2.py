"""Genus-2 curves over prime and binary fields."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...isa import Flag, Op, SpecialField
from ...registers import Port
from ..binary_field import BinaryField
from ..comb import CombTable
from ..field import Condition, Field, FieldKind
from ..formulas import genus2, genus2_affine, genus2_binary, genus2_complete, genus2_prime
from ..formulas.genus2_affine import Affine
from ..jobs import Job
from ..methods import Group, always_add, double_and_add, same, signed_window
from ..prime_field import PrimeField
from .family import Comb, Family, Method, Recoding

_TEETH = 6


def curve_of(field: Field, is_general: bool = False) -> genus2.Curve:
    """Unless it is in the general form, h is x over a binary field and 0 over a prime one."""
    (f0, f1, f2, f3), zero, one = field.inputs(Port.COEFFICIENT, 4), field.zero, field.one
    if is_general:
        h0, h1, h2 = field.inputs(Port.H, 3)
        return genus2.Curve(f0, f1, f2, f3, h1, h0, h2)
    if isinstance(field, BinaryField):
        return genus2.Curve(f0, zero, one, f3, h=one, h0=zero, h2=zero)
    return genus2.Curve(f0, f1, f2, f3, h=zero, h0=zero, h2=zero)


def _name(field: Field, is_general: bool) -> str:
    return f"{'general ' * is_general}{field.kind} genus2"


def divisor_of(field: Field) -> tuple[genus2.Mumford, Condition]:
    """The element, and whether it is a single point."""
    is_point = Condition(field.tracer, field.tracer.load(Port.WEIGHT_TWO))
    return genus2.Mumford(*field.inputs(Port.ELEMENT, 4)), is_point


def _check(field: Field, is_general: bool = False) -> None:
    (d, is_point), curve = divisor_of(field), curve_of(field, is_general)
    is_point.choose(genus2.contains_point(-d.u0, d.v0, curve), genus2.contains(d, curve)).require()


def _halvable(field: BinaryField) -> None:
    field.trace(genus2_binary.halving_obstruction(*divisor_of(field), curve_of(field))).is_zero().require()


def _jacobian_window(field: PrimeField) -> None:
    law, curve = genus2_prime, curve_of(field)
    double, add = partial(law.double, curve=curve), partial(law.add, curve=curve)
    as_total = partial(law.as_total, curve=curve)
    group = Group("prime genus2", double, add, law.negate, lambda total: total.p, as_total, law.is_special)
    base = law.jacobian(divisor_of(field)[0], field.scale)
    field.output(*law.affine(signed_window(field.tracer, group, as_total(base)).p))


def _affine_group(field: Field, is_general: bool = False) -> tuple[Group[Affine, Affine], Affine]:
    """The group, and the element."""
    law, curve = genus2_affine, curve_of(field, is_general)
    double = genus2_binary.double if isinstance(field, BinaryField) and not is_general else law.double
    group = Group(
        _name(field, is_general),
        partial(double, curve=curve),
        partial(law.add, curve=curve),
        partial(law.negate, curve=curve),
        same,
        same,
        lambda p: p.special,
    )
    return group, Affine(divisor_of(field)[0], field.never)


def _affine_window(field: Field, is_general: bool = False) -> None:
    field.output(*signed_window(field.tracer, *_affine_group(field, is_general)).d)


def _affine_naf(field: Field) -> None:
    field.output(*double_and_add(field.tracer, *_affine_group(field), signed=True).d)


def _affine_always_add(field: Field) -> None:
    field.output(*always_add(field.tracer, *_affine_group(field), field.never).d)


def _comb_table(base: Affine) -> CombTable[genus2.Mumford]:
    return CombTable(base.special.tracer, "binary genus2", _TEETH, base.d)


def _tabulate(field: BinaryField) -> None:
    group, base = _affine_group(field)

    def add(p: Affine, q: Affine) -> Affine:
        return field.tracer.function(f"{group.name} table addition", group.add, p, q)

    def as_entry(p: Affine) -> genus2.Mumford:
        p.special.report(Flag.SPECIAL)
        return p.d

    _comb_table(base).fill(lambda _: replace(group, add=add), (), base, as_entry)


def _comb(field: BinaryField) -> None:
    group, base = _affine_group(field)
    result = _comb_table(base).multiply(
        group.double(base),
        lambda total, entry: group.add(group.double(total), Affine(entry, total.special)),
        lambda entry: group.negate(base._replace(d=entry)).d,
    )
    result.special.report(Flag.SPECIAL)
    field.output(*result.d)


def complete_group(
    field: Field, is_general: bool = False
) -> Group[genus2_complete.General, genus2_complete.General]:
    """Its addition is a subroutine, which all programs share."""
    law, tracer, curve = genus2_complete, field.tracer, curve_of(field, is_general)
    name = f"{_name(field, is_general)} complete"
    tracer.share(name, curve[1:])  # no addition reads f0

    def add_point(
        p: law.General, point: law.Point, spare: law.Point, _: Any
    ) -> tuple[law.General, law.Point]:
        return tracer.function(f"{name} point addition", partial(law.add_point, curve=curve), p, point, spare)

    def add(p: law.General, q: law.General) -> law.General:
        return tracer.function(f"{name} addition", partial(law.add, curve=curve, add_point=add_point), p, q)

    return Group(name, lambda p: add(p, p), add, partial(law.negate, curve=curve), same, same)


def _complete(field: Field, is_general: bool = False) -> None:
    law, tracer, group = genus2_complete, field.tracer, complete_group(field, is_general)
    (d, is_point), scale = divisor_of(field), field.scale
    base = law.General(law.swap_layout(d, is_point).scaled(scale), scale, is_point, field.never)
    result = signed_window(tracer, group, base)
    result.is_identity.report(Flag.IDENTITY)
    result.below_two.report(Flag.WEIGHT_BELOW_TWO)
    field.output(*law.affine(result))


PRIME_GENUS2 = Family("PRIME_GENUS2", FieldKind.PRIME, 2, 127, {Job.CHECK: _check}, SpecialField.MERSENNE_127)
BINARY_GENUS2 = Family(
    "BINARY_GENUS2",
    FieldKind.BINARY,
    2,
    127,
    {Job.CHECK: _check, Job.HALVABLE: _halvable},
    SpecialField.TRINOMIAL_127,
)
GENERAL_BINARY_GENUS2 = Family(
    "GENERAL_BINARY_GENUS2", FieldKind.BINARY, 2, 127, {Job.CHECK: partial(_check, is_general=True)}
)
JACOBIAN_WINDOW = Method("window", _jacobian_window, Recoding.WINDOWS)
AFFINE_WINDOW = Method("window", _affine_window, Recoding.WINDOWS)
NAF_AFFINE = Method("naf-affine", _affine_naf, Recoding.NAF_DIGITS, control=(Op.SKIP,))
ALWAYS_ADD_AFFINE = Method("always-add-affine", _affine_always_add, Recoding.BITS, control=(Op.RESUME,))
COMPLETE = Method("complete", _complete, Recoding.WINDOWS, is_complete=True)
GENERAL_METHODS = tuple(
    replace(method, body=partial(body, is_general=True))
    for method, body in ((AFFINE_WINDOW, _affine_window), (COMPLETE, _complete))
)
BINARY_COMB = Comb(_TEETH, _tabulate, _comb)
