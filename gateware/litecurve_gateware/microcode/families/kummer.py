"""Montgomery's ladder on the Kummer surfaces of genus-2 curves. Each method ends with the whole divisor.

A step is right for every pair of points. So SPECIAL depends on the element and on the result alone, never on a
part of the scalar. A fault in the ladder leaves a result that is not on the curve.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from ...isa import Flag
from ...registers import Port
from .. import signatures
from ..binary_field import BinaryField
from ..field import Condition, Element
from ..formulas import genus2_complete, kummer_binary, kummer_maps, kummer_prime
from ..formulas.genus2 import Mumford
from ..jobs import Job
from ..methods import ladder, ladder_of_steps, unrolled_ladder
from ..prime_field import PrimeField
from ..tracer import Variable
from .family import Method, Recoding, Scheme
from .genus2 import PRIME_GENUS2, complete_group, curve_of, divisor_of

_MERSENNE_BITS = 127


def _binary_ladder(field: BinaryField, is_unrolled: bool = False) -> None:
    law, curve, (base, _) = kummer_binary, curve_of(field), divisor_of(field)
    surface = law.Surface(curve.f3, field.fourth_root(curve.f0))
    base.u0.is_zero().report(Flag.SPECIAL)
    start, difference = law.embed(base, surface, field.scale)
    tracer, identity, double = field.tracer, law.identity(field.scale), partial(law.double, surface=surface)
    climb, add = unrolled_ladder if is_unrolled else ladder, partial(law.add, difference=difference)
    multiple, following = climb(tracer, identity, start, double, add)
    result, is_void = law.recover(base, multiple, following, surface, at_once=is_unrolled)
    is_void.report(Flag.SPECIAL)
    field.output(*result)


def _surface(field: PrimeField) -> tuple[kummer_maps.Roots, kummer_prime.Thetas, Element]:
    """The last is the `over_offsets` of `off_planes`."""
    words = field.inputs(Port.SURFACE, 9)
    return kummer_maps.Roots(*words[:4]), kummer_prime.Thetas(*words[4:8]), words[8]


def _prime_ladder(field: PrimeField) -> None:
    law, maps, tracer = kummer_prime, kummer_maps, field.tracer
    curve, (base, _), (roots, thetas, over_offsets) = curve_of(field), divisor_of(field), _surface(field)
    planes, k = maps.planes_of(roots), maps.embed(base, curve)
    identity = law.identity(thetas, field.scale)
    start = law.times(identity, maps.onto_planes(base, k, planes))
    difference, has_zero = law.difference(start)
    has_zero.report(Flag.SPECIAL)
    pair = ladder_of_steps(tracer, identity, start, partial(law.step, thetas=thetas, base=difference))

    def to_flynn(p: law.Point) -> maps.Flynn:
        return maps.off_planes(law.over_thetas(p, thetas), roots, planes, over_offsets)

    own, following = (tracer.function("prime kummer to Flynn", to_flynn, p) for p in pair)
    result, is_void = maps.recover(base, k, own, following, curve)
    is_void.report(Flag.SPECIAL)
    field.output(*result)


def _square_at_roots(field: PrimeField) -> None:
    """For p = 2^127 - 1 alone. (p + 1) / 2 is 2^126, so an element is a square if 126 squarings give it back."""
    (d, is_point), (roots, _, _) = divisor_of(field), _surface(field)
    (~is_point.choose(d.v0.is_zero(), d.v0.is_zero() & d.v1.is_zero())).require()  # order 2
    values = kummer_maps.descent_values(d, is_point, roots, field.one)
    powers = field.tracer.variable(values)
    with field.tracer.loop(_MERSENNE_BITS - 1):
        powers.set(tuple(power**2 for power in powers.get()))
    for power, value in zip(powers.get(), values, strict=True):
        (power - value).is_zero().require()


def _match(field: PrimeField) -> None:
    """qDSA's test of a signature. Its terms are known only up to their signs, so it tries all four sums."""
    law, tracer, group = genus2_complete, field.tracer, complete_group(field)

    def term(first: int, sign: Element) -> law.General:
        u = (field.input(Port.TERMS, first + index) for index in (0, 1))
        v = (field.scaled_input(Port.TERMS, first + index, sign) for index in (2, 3))
        is_point = Condition(tracer, tracer.load(Port.TERMS, first + 4))
        return law.General(law.swap_layout(Mumford(*u, *v), is_point), field.one, is_point, field.never)

    @contextmanager
    def both_signs() -> Iterator[Variable[Element]]:
        sign = tracer.variable(field.one)
        with tracer.loop(2):
            yield sign
            sign.set(-sign.get())

    is_found = tracer.variable(field.never)
    with both_signs() as first, both_signs() as second:
        total, (d, is_point) = group.add(term(0, first.get()), term(5, second.get())), divisor_of(field)
        matches = total.is_identity.choose(field.never, is_point.choose(total.below_two, ~total.below_two))
        for own, wanted in zip(total.d, law.swap_layout(d, is_point).scaled(total.z), strict=True):
            matches &= (own - wanted).is_zero()
        is_found.set(is_found.get() | matches)
    is_found.get().require()


BINARY_KUMMER = Method("kummer", _binary_ladder, Recoding.BITS)
UNROLLED_BINARY_KUMMER = Method("kummer", partial(_binary_ladder, is_unrolled=True), Recoding.WINDOWS)

# These two serve only a curve whose constants the driver has put in Port.SURFACE.
PRIME_KUMMER = Method("kummer", _prime_ladder, Recoding.BITS, needs_surface=True)
PRIME_GENUS2_WITH_SURFACE = replace(
    PRIME_GENUS2, programs={**PRIME_GENUS2.programs, Job.SQUARE_AT_ROOTS: _square_at_roots}
)

# qDSA has that curve's arithmetic, with keys and signatures of its own.
QDSA = replace(PRIME_GENUS2_WITH_SURFACE, name="QDSA", borrows_from=PRIME_GENUS2_WITH_SURFACE)
QDSA_SCHEME = Scheme("qdsa", {Job.MATCH: _match}, signatures.SCHNORR)
