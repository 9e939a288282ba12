"""A ROM as text, with the Python that each instruction came from."""

import difflib
import re

from ..isa import Op
from .assembler import Rom
from .source import source_of


def listing(rom: Rom, name: str | None = None) -> str:
    """The whole ROM, or the routine of that name and all that it calls. A ValueError lists the names."""
    starts = sorted(rom.labels)
    spans = dict(zip(starts, map(range, starts, [*starts[1:], len(rom.instructions)]), strict=True))
    shown = starts if name is None else [_address_of(rom, name)]
    for start in shown:  # which grows
        called = (rom.instructions[at].immediate for at in spans[start] if rom.instructions[at].op is Op.CALL)
        shown += [target for target in dict.fromkeys(called) if target not in shown]
    return "\n".join(_routine(rom, spans[start]) for start in shown)


def comment(rom: Rom, address: int) -> str:
    """Where a call leads, or else where the instruction came from."""
    instruction, origin = rom.instructions[address], rom.origins[address]
    if instruction.op in (Op.CALL, Op.JUMP):
        return rom.labels[instruction.immediate]
    return str(source_of(origin)) if origin else ""


def _routine(rom: Rom, addresses: range) -> str:
    texts, depth = [], 0
    for address in addresses:
        instruction = rom.instructions[address]
        depth -= instruction.op is Op.REPEAT
        texts.append(f"{address:5}  {instruction.encode():09x}  {'  ' * depth}{instruction}")
        depth += instruction.op in (Op.LOOP, Op.LOOPP)
    width = max(map(len, texts))
    lines = (
        f"{text:{width}}  ; {comment(rom, address)}".rstrip("; ")
        for address, text in zip(addresses, texts, strict=True)
    )
    return "\n".join([f"{rom.labels[addresses.start]}:", *lines, ""])


def _address_of(rom: Rom, name: str) -> int:
    def spelling(text: str) -> str:
        return re.sub(r"[-_\s]", "", text.lower())

    addresses = {spelling(label): address for address, label in rom.labels.items()}
    if spelling(name) in addresses:
        return addresses[spelling(name)]
    near = difflib.get_close_matches(spelling(name), addresses, n=1)
    hint = f"did you mean {rom.labels[addresses[near[0]]]!r}? " if near else ""
    entries = (rom.instructions[at] for at in range(sorted(rom.labels)[1]))
    programs = ", ".join(rom.labels[entry.immediate] for entry in entries if entry.op is Op.JUMP)
    raise ValueError(f"this ROM has no program {name!r}; {hint}it has: {programs}")
