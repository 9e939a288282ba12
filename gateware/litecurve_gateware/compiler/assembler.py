"""Lays scheduled routines out as a ROM."""

from dataclasses import dataclass, field, replace

from ..form import FORM_BITS
from ..isa import FORM_SHIFT, REGISTERS, Instruction, Op, Parameter
from ..microcode.graph import Block, Branch, Item, Loop, MicrocodeError, Routine
from ..microcode.origin import Origin
from ..units import fused_binary
from .allocator import allocate
from .pacing import paced

_ENTRY_LABEL = "entry points"


@dataclass(frozen=True)
class Rom:
    """`labels` names the address of each routine, and `phases` and `origins` have an entry for every instruction."""

    instructions: tuple[Instruction, ...]
    labels: dict[int, str]
    phases: tuple[str, ...]
    origins: tuple[Origin | None, ...] = field(compare=False)
    fingerprint: int = 0
    is_fused: bool = False

    def words(self) -> list[int]:
        return [rom_word(instruction, self.is_fused) for instruction in self.instructions]


def rom_word(instruction: Instruction, is_fused: bool) -> int:
    """The fused sequencer's have even parity."""
    word = instruction.encode()
    return word | is_fused * word.bit_count() % 2 << FORM_SHIFT + FORM_BITS


def assemble(entries: list[Routine], routines: list[Routine], entry_points: int, is_fused: bool) -> Rom:
    # The core maps every number past the table to its last entry, which must therefore refuse.
    if len(entries) >= entry_points:
        raise MicrocodeError(f"this ROM holds at most {entry_points - 1} programs")
    registers = allocate(entries, routines, fused_binary.REGISTERS if is_fused else REGISTERS)
    code = [Instruction(Op.JUMP if number < len(entries) else Op.REFUSE) for number in range(entry_points)]
    phases = [entries[number].name if number < len(entries) else _ENTRY_LABEL for number in range(len(code))]
    origins: list[Origin | None] = [None] * len(code)
    targets = dict(enumerate(entries))

    def put(instruction: Instruction, phase: str | None = None, origin: Origin | None = None) -> None:
        code.append(instruction)
        origins.append(origin)
        phases.append(phase or phases[-1])

    def lay_out(body: list[Item], phase: str | None = None) -> None:
        for item in body:
            start = len(code)
            if isinstance(item, Block):
                for node in item.nodes:
                    assert node.op is not None
                    dest, sources = (
                        registers.get(node.location, 0),
                        (registers[s.location] for s in node.sources),
                    )
                    instruction = Instruction(node.op, dest, tuple(sources), node.immediate, node.mask)
                    put(instruction, item.phase, node.origin)
            elif isinstance(item, Loop):
                put(
                    Instruction(
                        Op.LOOPP if isinstance(item.rounds, Parameter) else Op.LOOP, immediate=item.rounds
                    ),
                    phase,
                    item.origin,
                )
                lay_out(item.body)
                put(Instruction(Op.REPEAT, immediate=start + 1), origin=item.origin)
            elif isinstance(item, Branch):
                put(Instruction(Op.SKIP, mask=item.mask), origin=item.origin)
                lay_out(item.body)
                code[start] = replace(code[start], immediate=len(code))
            else:
                targets[start] = item
                put(Instruction(Op.CALL), phase)

    addresses = {}
    for routine in routines:
        addresses[routine] = len(code)
        lay_out(routine.body, routine.name)
        put(Instruction(Op.HALT if routine in entries else Op.RETURN), routine.name)
    for address, routine in targets.items():
        code[address] = replace(code[address], immediate=addresses[routine])
    labels = {0: _ENTRY_LABEL} | {address: routine.name for routine, address in addresses.items()}
    code, old = paced(code) if is_fused else (code, list(range(len(code))))
    labels = {old.index(address): name for address, name in labels.items()}
    return Rom(
        tuple(code),
        labels,
        tuple(phases[at] for at in old),
        tuple(origins[at] for at in old),
        is_fused=is_fused,
    )
