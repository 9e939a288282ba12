"""The Edwards curve of Ed25519."""

from functools import partial

from ...isa import Flag, SpecialField
from ...registers import Port
from .. import signatures
from ..comb import CombTable
from ..field import Element, FieldKind
from ..formulas import edwards as law
from ..jobs import Job
from ..methods import Group, signed_window
from ..prime_field import PrimeField
from .family import Comb, Family, Method, Recoding, Scheme

TEETH = 5


def _curve(field: PrimeField) -> tuple[Element, Element, Element]:
    """The element's x and y, and d."""
    (x, y), (d,) = field.inputs(Port.ELEMENT, 2), field.inputs(Port.COEFFICIENT, 1)
    return x, y, d


def _group(d: Element) -> Group[law.Extended, law.Term]:
    def negate(q: law.Term) -> law.Term:
        return q._replace(entry=law.negate(q.entry))

    return Group("extended", law.double, law.add, negate, partial(law.as_term, d=d), law.as_total)


def _entry(x: Element, y: Element, d: Element) -> law.Entry:
    return law.as_term(law.extended(x, y, d.field.one), d).entry


def _check(field: PrimeField) -> None:
    law.contains(*_curve(field)).require()


def _root_power(w: Element) -> Element:
    """w^((p - 5) / 8) for p = 2^255 - 19. That exponent is 250 ones, and then 01."""
    tracer, ones, length = w.tracer, w, 1
    for times in (5, 5, 10):
        power = tracer.variable(ones)
        with tracer.loop(times - 1):
            with tracer.loop(length):
                power.set(power.get() ** 2)
            power.set(power.get() * ones)
        ones, length = power.get(), length * times
    return ones**4 * w


def _decode(field: PrimeField) -> None:
    """x^2 is u / v. By Atkin's method, b (i - 1) is the inverse of a root of u v, and i is a root of -1."""
    _, y, d = _curve(field)
    u, v = y**2 - 1, d * y**2 + 1
    w = 2 * u * v
    b = _root_power(w)
    x = u * b * (w * b**2 - 1)
    (x**2 * v - u).is_zero().require()
    law.has_small_order(x, y).report(Flag.IDENTITY)
    field.output(x, -x)


def _add(field: PrimeField) -> None:
    (x, y, d), other = _curve(field), field.inputs(Port.ELEMENT, 4)[2:]
    law.contains(x, y, d).require()
    term = law.Term(_entry(other[0], other[1], d), field.one)
    field.output(*law.affine(law.add(law.extended(x, y, field.one), term)))


def _window(field: PrimeField) -> None:
    x, y, d = _curve(field)
    field.output(*law.affine(signed_window(field.tracer, _group(d), law.extended(x, y, field.scale))))


def _table(x: Element, y: Element, d: Element) -> CombTable[law.Entry]:
    return CombTable(d.tracer, "edwards", TEETH, _entry(x, y, d))


def _tabulate(field: PrimeField) -> None:
    x, y, d = _curve(field)
    _table(x, y, d).fill(_group, d, law.extended(x, y, field.one), lambda p: _entry(*law.affine(p), d))


def _comb(field: PrimeField) -> None:
    x, y, d = _curve(field)
    total = _table(x, y, d).multiply(
        law.double(law.extended(x, y, field.scale)),
        lambda total, entry: law.add(law.double(total), law.Term(entry, field.one)),
        law.negate,
    )
    field.output(*law.affine(total))


EDWARDS = Family("EDWARDS", FieldKind.PRIME, 1, 255, {Job.CHECK: _check}, SpecialField.P25519)
WINDOW = Method("window", _window, Recoding.WINDOWS, is_complete=True)
COMB = Comb(TEETH, _tabulate, _comb)
ED25519 = Scheme("ed25519", {Job.DECODE: _decode, Job.ADD: _add}, signatures.SCHNORR)
