"""Spaces a ROM's instructions for the fused sequencer, which waits for nothing.

A pause goes wherever another sequencer would wait. The pipeline drains at each jump, except at the end of a loop of
straight code. There the fourth instruction from the end `closes_round`: the sequencer jumps while the last three are
on their way, and meets the REPEAT only after the last round. So such a loop costs no cycle.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..form import Form
from ..isa import JUMP_CYCLES, Immediate, Instruction, Op
from ..units.fused_binary import FETCH_CYCLES, LATENCY, grace

PAUSE = Instruction(Op.PAUSE)
_STACK_CYCLES = 3  # from a change of the stack until a jump can depend on it
_STOP_CYCLES = 2  # more than a LOAD waits for a STORE, until the bus can read that
_STACK, _DIGIT, _OUTCOME = "stack", "digit", "outcome"
_OPENING = (Op.LOOP, Op.LOOPP)
_JUMPS = (Op.JUMP, Op.CALL, Op.RETURN, Op.REPEAT)

# Each instruction with its old address. A pause has that of what it holds back.
_Placed = list[tuple[int, Instruction]]


def paced(code: Sequence[Instruction]) -> tuple[list[Instruction], list[int]]:
    """The new code, and the old address of each of its instructions."""
    placed, clock, moved = _Placed(), _Clock(), []
    for address, instruction in enumerate(code):
        moved.append(len(placed))
        body = placed[moved[instruction.immediate] :] if instruction.op is Op.REPEAT else []
        if _can_close_early(body) and (closed := _closed_early(body, address)):
            placed[-len(body) :] = [*closed, (address, instruction)]
            clock.now += len(closed) - len(body)
            clock.free[_STACK] = clock.now + _STACK_CYCLES
            clock.now += 1
        else:
            placed += [(address, PAUSE)] * clock.issue(instruction) + [(address, instruction)]

    retargeted = (
        replace(each, immediate=moved[each.immediate]) if each.op.immediate is Immediate.TARGET else each
        for _, each in placed
    )
    return list(retargeted), [old for old, _ in placed]


def closes_round(instruction: Instruction) -> bool:
    return instruction.op is Op.BFUSED and Form.decode(instruction.immediate).closes_round


def _can_close_early(body: _Placed) -> bool:
    """A STORE may depend on the count, which would change too soon."""
    ops = {instruction.op for _, instruction in body}
    return len(body) >= JUMP_CYCLES + _STACK_CYCLES and not ops & {*_OPENING, *_JUMPS, Op.STORE, Op.WIPE}


def _closed_early(body: _Placed, end: int) -> _Placed | None:
    """With the pauses that let the next round follow at once. None if no BFUSED then stands where it must."""
    for pauses in range(JUMP_CYCLES):
        padded, clock = body + [(end, PAUSE)] * pauses, _Clock()
        if not any(clock.issue(instruction) for _, instruction in 2 * padded):
            old, closing = padded[-JUMP_CYCLES]
            if closing.op is Op.BFUSED:
                shape = replace(Form.decode(closing.immediate), closes_round=True)
                padded[-JUMP_CYCLES] = old, replace(closing, immediate=shape.encode())
                return padded
    return None


class _Clock:
    def __init__(self) -> None:
        self.now = 0
        self.free: dict[int | str, int] = defaultdict(int)  # when each word of RAM is, and each of the rest

    def issue(self, instruction: Instruction) -> int:
        """Returns the pauses that it needs."""
        op, before = instruction.op, self.now
        self.now = start = max([before, *self._awaited(instruction)])
        if op in (*_JUMPS, Op.HALT, Op.REFUSE) and op is not Op.REPEAT:  # which also falls through
            self.free.clear()
        if op in _OPENING or op is Op.REPEAT:
            self.free[_STACK] = start + _STACK_CYCLES
        if op is Op.FETCH:
            self.free[_DIGIT] = start + instruction.immediate + FETCH_CYCLES
        if op is Op.STORE:
            self.free |= dict.fromkeys(_words(instruction), start + LATENCY)
        if op.writes:
            self.free[instruction.dest] = start + LATENCY
        elif not op.is_control:
            self.free[_OUTCOME] = max(self.free[_OUTCOME], start + LATENCY + _STOP_CYCLES * (op is Op.STORE))
        self.now += 1
        return start - before

    def _awaited(self, instruction: Instruction) -> list[int]:
        op, free = instruction.op, self.free
        if op in (Op.HALT, Op.REFUSE):
            return [free[_OUTCOME], free[_DIGIT]]
        if op in _OPENING:
            return [ready - 1 for ready in free.values()]
        if op in _JUMPS:
            return [free[_STACK], *(ready - JUMP_CYCLES for ready in free.values())]
        if op is Op.WIPE:
            return list(free.values())
        if op.is_control:
            return [free[_DIGIT]] * (op is not Op.PAUSE)
        sources = zip(instruction.sources, grace(op, instruction.immediate), strict=True)
        awaited = [free[source] - cycles for source, cycles in sources]
        if op is Op.LOAD:
            awaited += [free[word] for word in _words(instruction)]
        uses_digit = instruction.mask if op is Op.LOAD else op.digit_mask(instruction.immediate)
        return awaited + [free[_DIGIT]] * bool(uses_digit)


def _words(instruction: Instruction) -> set[int]:
    """Those that a LOAD or a STORE may mean."""
    return {instruction.immediate ^ index & instruction.mask for index in range(instruction.mask + 1)}
