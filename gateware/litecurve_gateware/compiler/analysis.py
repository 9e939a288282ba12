"""Where a program's cycles go, worked out from its instructions and the timing that the units declare."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..isa import JUMP_CYCLES, RAM_WORDS, WIPED_WORDS, Instruction, Op, Parameter, SpecialField
from ..profile import Profile
from ..registers import PORT_WORDS
from ..units.fused_binary import grace
from ..units.serial_prime.schedule import SWEEP_CYCLES
from .assembler import Rom
from .pacing import closes_round

_PRODUCTS = (Op.PMUL, Op.BMUL, Op.BMAC, Op.BMAC2, Op.BINV, Op.BFUSED)  # what the multipliers do


@dataclass(frozen=True)
class Analysis:
    cycles: int
    by_phase: dict[str, int]
    busy: dict[str, int]  # by kind of unit, shared among its copies
    read_port: int
    critical_path: int  # the longest chain of results: the time with no limit on units or issue
    floor: int  # the time if the multipliers never waited


def analyse(profile: Profile, rom: Rom, entry: int, parameters: Mapping[Parameter, int]) -> Analysis:
    """Leaves out the rare waits for the write port. A variable-time branch is taken every other time."""
    units = profile.units_in(SpecialField(parameters.get(Parameter.SPECIAL_FIELD, 0)))
    bits = parameters[Parameter.FIELD_BITS]
    able = {
        op: [i for i, unit in enumerate(units) if op in unit.ops] for op in profile.ops if not op.is_control
    }
    timings = {op: units[copies[0]].timing(op, bits) for op, copies in able.items()}
    issue_cycles = {op: units[copies[0]].issue_cycles(op) for op, copies in able.items()}
    free, written, depth = [0] * len(units), [0] * RAM_WORDS, [0] * RAM_WORDS
    by_phase: Counter[str] = Counter()
    counts: Counter[Op] = Counter()
    now, digit_ready = JUMP_CYCLES - 1 + rom.is_fused, 0
    for address, jumps in _walk(rom.instructions, entry, parameters):
        instruction, before = rom.instructions[address], now
        op = instruction.op
        if op in (Op.FETCH, Op.SEEK, Op.RESUME, Op.STRIDE, Op.SKIP, Op.PICK, Op.LOAD) and not rom.is_fused:
            now = max(now, digit_ready)
        if op.is_control and rom.is_fused:
            now += _fused_cycles(rom, address, jumps)
        elif op in (Op.HALT, Op.WIPE):
            now = max(now, *free, *written) + 1 + (WIPED_WORDS if op is Op.WIPE else 1)
            now += SWEEP_CYCLES * (op is Op.WIPE and not profile.row_bits)
        elif op.is_control:
            digit_ready = now + instruction.immediate + 2 if op is Op.FETCH else digit_ready
            now += JUMP_CYCLES if jumps else 1
        else:
            sources = (instruction.immediate,) if op is Op.LOAD else instruction.sources
            targets = (instruction.immediate,) if op is Op.STORE else (instruction.dest,) * op.writes
            unit, timing = min(able[op], key=free.__getitem__), timings[op]
            graces = grace(op, instruction.immediate) if rom.is_fused and op.sources else [0] * len(sources)
            if not rom.is_fused:
                now = max(now, free[unit], *(written[word] for word in (*sources, *targets)))
            free[unit] = now + timing.interval
            for word in targets:
                written[word] = now + timing.latency
                depth[word] = (
                    max(0, *(depth[s] - g for s, g in zip(sources, graces, strict=True))) + timing.latency
                )
            now += issue_cycles[op]
            counts[op] += 1
        by_phase[rom.phases[address]] += now - before

    def share(ops: Iterator[Op]) -> int:
        return sum(counts[op] * timings[op].interval // len(able[op]) for op in ops)

    return Analysis(
        now,
        dict(by_phase),
        {unit.title: share(iter(unit.ops)) for unit in units},
        sum(count * issue_cycles[op] for op, count in counts.items()),
        max(depth),
        share(op for op in able if op in _PRODUCTS or (op is Op.BTWIN and able[op] == able[Op.BMUL])),
    )


def _fused_cycles(rom: Rom, address: int, jumps: bool) -> int:
    """Of an instruction that the fused sequencer executes. A wipe is taken to follow no table."""
    op = rom.instructions[address].op
    if op is Op.WIPE:
        return PORT_WORDS + JUMP_CYCLES
    if op is Op.REPEAT and jumps and closes_round(rom.instructions[address - JUMP_CYCLES]):
        return 0
    return JUMP_CYCLES if jumps else 1


def _walk(
    instructions: tuple[Instruction, ...], pc: int, parameters: Mapping[Parameter, int]
) -> Iterator[tuple[int, bool]]:
    """The address of each instruction that runs, and whether it jumps."""
    stack: list[int] = []
    skips = False
    while True:
        op, immediate, target = instructions[pc].op, instructions[pc].immediate, None
        if op in (Op.LOOP, Op.LOOPP):
            stack.append(immediate if op is Op.LOOP else parameters[Parameter(immediate)])
        elif op is Op.CALL:
            stack.append(pc + 1)
        elif op is Op.REPEAT and (left := stack.pop() - 1):
            stack.append(left)
            target = immediate
        elif op is Op.RETURN:
            target = stack.pop()
        elif op is Op.SKIP:
            skips = not skips
        if op in (Op.JUMP, Op.CALL) or (op is Op.SKIP and skips):
            target = immediate
        yield pc, target is not None
        if op in (Op.HALT, Op.REFUSE):
            return
        pc = pc + 1 if target is None else target
