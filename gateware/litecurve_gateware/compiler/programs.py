"""The programs in a profile's ROM. A program's number is its position."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from ..isa import Flag, Immediate, Op, SpecialField
from ..microcode.families.family import Family, Support
from ..microcode.field import Field, FieldKind
from ..microcode.jobs import Body, Job
from ..profile import Profile
from ..registers import Port
from . import fingerprint

WIPE, IDENTIFY = "core wipe", "core fingerprint"


@dataclass(frozen=True)
class Program:
    """Its schedule is best at `tuned_bits`, in `tuned_field`."""

    name: str
    job: Job
    field: FieldKind
    body: Body
    tuned_bits: int
    tuned_field: SpecialField = SpecialField.NONE


def program_name(family: Family, title: str) -> str:
    """`title` is a method's name, or a job's."""
    return f"{(family.borrows_from or family).name.lower().replace('_', ' ')} {title}"


def _program(support: Support, name: str, job: Job, body: Body) -> Program:
    family = support.family
    return Program(name, job, family.field, body, min(support.bits, family.usual_bits), family.usual_field)


def job_programs(support: Support) -> list[Program]:
    """A family's programs but for its methods, one for each job. Families over one kind of field share the first."""
    family = support.family
    return [
        _program(support, f"{family.field} field set up", Job.SET_UP, lambda field: field.set_up()),
        *(
            _program(support, program_name(family, job.name.lower()), job, body)
            for job, body in support.programs.items()
        ),
        *_order_programs(support),
    ]


def _order_programs(support: Support) -> Iterator[Program]:
    """n is no special prime. All schemes share their reduction, and those with one equation share the rest."""
    if scheme := support.scheme:
        for job, body in scheme.equation.programs.items():
            name = f"{'order' if job is Job.REDUCE else scheme.equation.name} {job.name.lower()}"
            yield replace(_program(support, name, job, body), tuned_field=SpecialField.NONE)


def programs(profile: Profile) -> tuple[Program, ...]:
    """The first one runs after every reset. The second must stay second, for the drivers of other versions."""
    found = {
        WIPE: _program(profile.families[0], WIPE, Job.WIPE, partial(_wipe, profile)),
        IDENTIFY: _program(profile.families[0], IDENTIFY, Job.IDENTIFY, fingerprint.compare),
    }
    for support in profile.families:
        methods = (
            _program(support, program_name(support.family, m.name), m.job, m.body) for m in support.methods
        )
        for program in (*job_programs(support), *methods):
            found.setdefault(program.name, program)
    return tuple(found.values())


def _wipe(profile: Profile, field: Field) -> None:
    """Clears the RAMs, then pushes zeros through the registers of every unit. A serial or fused one clears itself.

    The units are configured anew, so that the time taken does not depend on the fields used before.
    """
    tracer = field.tracer
    tracer.emit(Op.WIPE)
    if profile.is_fused:
        return
    tracer.fence()
    copies = Counter(op for unit in profile.units if not unit.is_serial for op in unit.ops)
    zeros = [tracer.load(Port.ZERO, index) for index in range(max(copies.values(), default=0))]
    for op, count in copies.items():
        if op.immediate in (Immediate.NONE, Immediate.NUMBER):
            # Back to back, so that each copy of a unit gets one.
            tracer.fence()
            results = [
                tracer.emit(op, *[zero] * op.sources) for zero in zeros[: 1 if op.configures else count]
            ]
            tracer.fence()
            for result in results * op.writes:
                tracer.flag(Flag.REJECTED, result, if_zero=False)
