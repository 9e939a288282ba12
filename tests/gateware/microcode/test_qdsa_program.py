"""qDSA's test of a signature, on the ISA model."""

import itertools
import random
from dataclasses import replace

import pytest

from litecurve import Divisor
from litecurve.curves import reference
from litecurve_boards.firmware.kummer_surface import CURVE
from litecurve_gateware.compiler.model import Model
from litecurve_gateware.compiler.programs import programs
from litecurve_gateware.compiler.rom import compile_programs
from litecurve_gateware.isa import Flag
from litecurve_gateware.microcode.families import kummer
from litecurve_gateware.microcode.jobs import Job
from litecurve_gateware.registers import Port
from tests.gateware.microcode.test_kummer_programs import PRIME, Core


@pytest.fixture(scope="module")
def matches():
    """The complete method comes first in the ROM, so the test borrows its addition."""
    core = Core(CURVE)
    support = replace(PRIME, family=kummer.QDSA, scheme=kummer.QDSA_SCHEME)
    profile = replace(core.profile, families=(PRIME, support))
    wanted = tuple(p for p in programs(profile) if p.job in (Job.SET_UP, Job.COMPLETE_METHOD, Job.MATCH))
    loaded, core.model = core.model, Model(profile, compile_programs(profile, wanted).instructions)
    core.model.ram[: len(loaded.ram)], core.model.parameters = loaded.ram, loaded.parameters
    core.numbers = {program.job: number for number, program in enumerate(wanted)}
    core.run(Job.SET_UP)

    def matches(a, b, claimed):
        for port, d in ((Port.TERMS, a), (Port.TERMS + 5, b)):
            u1, v1 = (0, 0) if len(d.v) == 1 else (d.u[1], d.v[1])
            core.write(port, u1, d.u[0], v1, d.v[0], len(d.v) - 1)
        return {Flag(0): True, Flag.REJECTED: False}[core.run(Job.MATCH, claimed)]

    return matches


def points(count):
    fibres = (reference.group_of(CURVE).fibre(number) for number in itertools.count(1))
    return [fibre[0] for fibre in itertools.islice(filter(None, fibres), count)]


def pairs():
    rng, (p, q, r) = random.Random(1), points(3)
    a, b = (reference.random_element(CURVE, rng) for _ in range(2))
    return {
        "random": (a, b),
        "equal": (a, a),
        "two points": (p, q),
        "one point twice": (p, p),
        "a point and a pair": (p, a),
        "a pair and a point": (a, p),
        "a shared point": (CURVE.add(p, q), CURVE.add(p, r)),
        "a point for a sum": (CURVE.add(a, p), a),
    }


def test_it_accepts_the_four_sums_and_not_the_terms(matches):
    for case, (a, b) in pairs().items():
        for x, y in itertools.product((a, CURVE.negate(a)), (b, CURVE.negate(b))):
            if (total := CURVE.add(x, y)).v:
                assert matches(a, b, total), case
        assert not matches(a, b, a) and not matches(a, b, b), case


def test_it_rejects_a_divisor_that_differs_in_one_place(matches):
    p, q = points(2)
    total = CURVE.add(p, q)
    a = reference.random_element(CURVE, random.Random(2))
    b = CURVE.add(total, CURVE.negate(a))
    assert matches(a, b, total)
    assert not matches(a, b, CURVE.add(p, CURVE.negate(q)))  # it has the same u
    for index in range(4):
        u0, u1, v0, v1 = (x ^ (i == index) for i, x in enumerate((*total.u[:2], *total.v)))
        assert not matches(a, b, Divisor((u0, u1, 1), (v0, v1)))


def test_a_point_is_not_the_pair_that_has_its_words(matches):
    (p,), a = points(1), reference.random_element(CURVE, random.Random(3))
    b = CURVE.add(p, CURVE.negate(a))
    assert matches(a, b, p)
    assert not matches(a, b, Divisor((0, p.u[0], 1), (p.v[0], 0)))
