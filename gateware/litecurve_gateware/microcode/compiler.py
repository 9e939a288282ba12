"""Turns a profile's programs into a ROM: trace, fuse, schedule, allocate, assemble."""

import functools
from dataclasses import dataclass, replace

from ..isa import ENTRY_POINTS, Instruction, Op, Parameter
from ..profiles import Profile
from .allocator import allocate
from .field import BinaryField, PrimeField
from .graph import Block, Item, Location, Loop, MicrocodeError, Routine, blocks
from .passes import prepare
from .programs import Program, programs
from .scheduler import schedule
from .tracer import Tracer


@dataclass(frozen=True)
class Rom:
    """A program's number is its index in `programs`."""

    instructions: tuple[Instruction, ...]
    labels: dict[int, str]
    programs: tuple[Program, ...]

    def words(self) -> list[int]:
        return [instruction.encode() for instruction in self.instructions]

    def listing(self) -> str:
        lines, depth = [], 0
        for address, instruction in enumerate(self.instructions):
            if address in self.labels:
                lines += ["", f"{self.labels[address]}:"]
            depth -= instruction.op is Op.REPEAT
            named = instruction.op in (Op.CALL, Op.JUMP)
            comment = f"  ; {self.labels[instruction.immediate]}" if named else ""
            lines.append(f"{address:5}  {instruction.encode():09x}  {'  ' * depth}{instruction}{comment}")
            depth += instruction.op in (Op.LOOP, Op.LOOPP)
        return "\n".join(lines).lstrip("\n") + "\n"


@functools.cache
def compile_rom(profile: Profile) -> Rom:
    return compile_programs(profile, programs(profile))


def compile_programs(profile: Profile, wanted: tuple[Program, ...]) -> Rom:
    """Raises MicrocodeError if the programs do not fit the profile."""
    tracer = Tracer()
    fields = {kind: kind(tracer) for kind in (PrimeField, BinaryField)}
    entries = []
    field_bits: dict[str, int] = {}  # a shared subroutine is tuned for its first caller
    for program in wanted:
        entries.append(tracer.program(program.name, functools.partial(program.body, fields[program.field])))
        field_bits = dict.fromkeys(tracer.routines, program.tuned_bits) | field_bits

    prepare([block for routine in tracer.routines.values() for block, _ in blocks(routine.body)])
    for name, routine in tracer.routines.items():
        for block, repeated in blocks(routine.body):
            schedule(block, profile.units, field_bits[name], repeated)

    instructions, labels = assemble(entries, list(tracer.routines.values()))
    if len(instructions) > profile.rom_words:
        raise MicrocodeError(
            f"the microcode has {len(instructions)} instructions, but the ROM of `{profile.name}` holds "
            f"{profile.rom_words}; raise its rom_words or leave out a program"
        )
    return Rom(instructions, labels, wanted)


def assemble(
    entries: list[Routine], routines: list[Routine]
) -> tuple[tuple[Instruction, ...], dict[int, str]]:
    # The core maps every number past the table to its last entry, which must therefore refuse.
    if len(entries) >= ENTRY_POINTS:
        raise MicrocodeError(f"a ROM holds at most {ENTRY_POINTS - 1} programs")
    registers = allocate(entries)
    code = [Instruction(Op.JUMP if number < len(entries) else Op.REFUSE) for number in range(ENTRY_POINTS)]
    targets = dict(enumerate(entries))
    addresses = {}
    for routine in routines:
        addresses[routine] = len(code)
        _append(routine.body, code, targets, registers)
        code.append(Instruction(Op.HALT if routine in entries else Op.RETURN))
    for address, routine in targets.items():
        code[address] = replace(code[address], immediate=addresses[routine])
    return tuple(code), {0: "entry points"} | {
        address: routine.name for routine, address in addresses.items()
    }


def _append(
    body: list[Item], code: list[Instruction], targets: dict[int, Routine], registers: dict[Location, int]
) -> None:
    for item in body:
        if isinstance(item, Block):
            for node in item.nodes:
                assert node.op is not None
                sources = tuple(registers[source.location] for source in node.sources)
                code.append(
                    Instruction(node.op, registers.get(node.location, 0), sources, node.immediate, node.mask)
                )
        elif isinstance(item, Loop):
            code.append(
                Instruction(
                    Op.LOOPP if isinstance(item.rounds, Parameter) else Op.LOOP, immediate=item.rounds
                )
            )
            top = len(code)
            _append(item.body, code, targets, registers)
            code.append(Instruction(Op.REPEAT, immediate=top))
        else:
            targets[len(code)] = item
            code.append(Instruction(Op.CALL))
