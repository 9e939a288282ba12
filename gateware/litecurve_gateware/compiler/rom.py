"""Turns a profile's programs into a ROM: trace, fuse, check, schedule, allocate, assemble."""

import functools

from ..isa import entry_points
from ..microcode.binary_field import BinaryField
from ..microcode.field import FieldKind
from ..microcode.graph import MicrocodeError, Routine, blocks
from ..microcode.prime_field import prime_field
from ..microcode.tracer import Tracer
from ..profile import Profile
from .assembler import Rom, assemble
from .fingerprint import stamped
from .interfaces import check_interface
from .passes import prepare
from .programs import IDENTIFY, Program, programs
from .scheduler import schedule


@functools.cache
def compile_rom(profile: Profile) -> Rom:
    return stamped(compile_programs(profile, programs(profile)), IDENTIFY, profile.name)


def compile_programs(profile: Profile, wanted: tuple[Program, ...]) -> Rom:
    """A program's number is its index. Raises MicrocodeError if the programs do not fit their jobs or the profile."""
    tracer = Tracer()
    prime = prime_field(tracer, profile.arithmetic, profile.ops)
    binary = BinaryField(tracer, profile.ops, profile.binary_bits)
    entries: list[Routine] = []
    tuned_as: dict[str, Program] = {}  # a shared subroutine is tuned for its first caller
    for program in wanted:
        binary.marks_squares = program.tuned_field in profile.special_fields
        field = prime if program.field is FieldKind.PRIME else binary
        entries.append(tracer.program(program.name, functools.partial(program.body, field)))
        tuned_as = dict.fromkeys(tracer.routines, program) | tuned_as

    routines = list(tracer.routines.values())
    prepare([block for routine in routines for block, _ in blocks(routine.body)], profile.ops)
    for program, entry in zip(wanted, entries, strict=True):
        check_interface(entry, program.job)
    for routine in routines:
        program = tuned_as[routine.name]
        for block, repeated in blocks(routine.body):
            schedule(block, profile.units_in(program.tuned_field), program.tuned_bits, repeated)

    rom = assemble(entries, routines, entry_points(profile.rom_words), profile.is_fused)
    if missing := {instruction.op for instruction in rom.instructions} - set(profile.ops):
        raise MicrocodeError(f"a method uses {missing.pop().name}, so it must list that in its `control`")
    if len(rom.instructions) > profile.rom_words:
        raise MicrocodeError(
            f"the microcode has {len(rom.instructions)} instructions, but the ROM of `{profile.name}` holds "
            f"{profile.rom_words}; raise its rom_words or leave out a program"
        )
    return rom
