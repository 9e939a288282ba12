"""Prime Weierstrass curves."""

from functools import partial

from ...isa import Flag, Parameter, SpecialField
from ...registers import Port
from .. import signatures
from ..comb import CombTable
from ..field import Element, FieldKind
from ..formulas import co_z, prime_affine
from ..formulas import prime_weierstrass as law
from ..jobs import Job
from ..methods import Group, ladder, signed_window
from ..prime_field import PrimeField
from ..prime_window import prime_window
from .family import Comb, Family, Method, Recoding, Scheme

TEETH = 5


def _check(field: PrimeField) -> None:
    law.contains(*field.inputs(Port.ELEMENT, 2), *field.inputs(Port.COEFFICIENT, 2)).require()


def _root(field: PrimeField) -> None:
    """By Cipolla's method: if w = t^2 - c is no square, (t + sqrt w)^((p + 1) / 2) is a root of c.

    The scalar is that exponent. If c is no square, its root is a multiple of sqrt w.
    """
    (x, t), (a, b), tracer = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 2), field.tracer
    c = (x**2 + a) * x + b
    w = t**2 - c
    power = tracer.variable((field.one, field.zero))
    tracer.seek(Parameter.SCALAR_TOP)
    tracer.fetch(1)
    with tracer.loop(Parameter.SCALAR_ROUNDS):
        tracer.fetch(1)
        u, v = power.get()
        u, v = u**2 + v**2 * w, 2 * u * v
        power.set(tracer.pick(1, (u, v), (u * t + v * w, u + v * t)))
    u, v = power.get()
    is_root, has_none = (u**2 - c).is_zero(), u.is_zero() & (v**2 * w - c).is_zero()
    (~(is_root | has_none)).report(Flag.SPECIAL)
    is_root.require()
    field.output(u, -u)


def _add_complete(p: law.Jacobian, q: law.Term, a: Element) -> law.Jacobian:
    return a.tracer.function("prime complete addition", law.add_complete, p, q, a)


def _complete_group(a: Element) -> Group[law.Jacobian, law.Term]:
    add, as_total = partial(_add_complete, a=a), partial(law.as_total, a=a)
    return Group("prime complete", law.double, add, law.negate, law.as_term, as_total)


def _output(field: PrimeField, result: law.Jacobian) -> None:
    result.z.is_zero().report(Flag.IDENTITY)
    field.output(*law.affine(result))


def _window(complete: bool, field: PrimeField) -> None:
    (x, y), (a,) = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 1)
    base = law.jacobian(x, y, a, field.scale)
    if complete:
        result = signed_window(field.tracer, _complete_group(a), base)
    else:
        result = prime_window(field.tracer, base, a, _add_complete)
    _output(field, result)


def _add(field: PrimeField) -> None:
    (x, y, other_x, other_y), (a, b) = field.inputs(Port.ELEMENT, 4), field.inputs(Port.COEFFICIENT, 2)
    law.contains(x, y, a, b).require()
    other = law.as_term(law.jacobian(other_x, other_y, a, field.one))
    _output(field, _add_complete(law.jacobian(x, y, a, field.one), other, a))


def _affine_ladder(field: PrimeField) -> None:
    (x, y), (a,) = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 1)
    ends = (prime_affine.Point(x, y, flag) for flag in (~field.never, field.never))
    infinity, base = map(prime_affine.level, ends)
    line, _ = ladder(
        field.tracer, infinity, base, partial(prime_affine.double, a=a), prime_affine.add, swaps=True
    )
    result = prime_affine.point(line)
    result.is_infinite.report(Flag.IDENTITY)
    field.output(result.x, result.y)


def fill_comb(name: str, x: Element, y: Element, a: Element) -> None:
    """Raises SPECIAL if an entry is the point at infinity."""

    def as_entry(p: law.Jacobian) -> co_z.Pair:
        p.z.is_zero().report(Flag.SPECIAL)
        return co_z.Pair(p.x, p.y).scaled(p.z.inverse())

    table = CombTable(x.tracer, name, TEETH, co_z.Pair(x, 2 * y))
    table.fill(_complete_group, a, law.jacobian(x, y, a, x.field.one), as_entry)


def comb_multiple(name: str, x: Element, y: Element, a: Element) -> tuple[co_z.Pair, Element]:
    """The multiple and its z."""
    twice = law.double(law.jacobian(x, y, a, x.field.scale))
    pair, z = CombTable(x.tracer, name, TEETH, co_z.Pair(x, 2 * y)).multiply(
        (co_z.Pair(twice.x, twice.y), twice.z),
        lambda total, entry: co_z.double_and_add(*total, entry),
        co_z.negate,
    )
    z.is_zero().report(Flag.SPECIAL)
    return pair, z


def _tabulate(field: PrimeField) -> None:
    (x, y), (a,) = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 1)
    fill_comb("prime", x, y, a)


def _comb(field: PrimeField) -> None:
    pair, z = comb_multiple("prime", *field.inputs(Port.ELEMENT, 2), *field.inputs(Port.COEFFICIENT, 1))
    field.output(*law.affine(law.Jacobian(*pair, z, field.zero)))


PRIME = Family("PRIME", FieldKind.PRIME, 1, 256, {Job.CHECK: _check, Job.ROOT: _root}, SpecialField.P256)
WINDOW = Method("window", partial(_window, False), Recoding.WINDOWS)
COMPLETE = Method("complete", partial(_window, True), Recoding.WINDOWS, is_complete=True)
LADDER_AFFINE = Method("ladder-affine", _affine_ladder, Recoding.BITS, is_complete=True)
COMB = Comb(TEETH, _tabulate, _comb)
ECDSA = Scheme("ecdsa", {Job.ADD: _add}, signatures.ECDSA)
