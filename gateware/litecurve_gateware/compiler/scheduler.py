"""Orders a block's instructions for the in-order sequencer, against the timing that the units declare.

The hardware interlocks, or pacing.py adds pauses, so any order that respects the dependencies is right at every
field size. The order only decides how well the units are kept busy.

The search knows an instruction by its index in the block, which is quick, and lets equal blocks share one search.
"""

import functools
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..isa import JUMP_CYCLES, Op
from ..microcode.graph import Block, Location, MicrocodeError, Node
from ..units import fused_binary
from ..units.contract import Timing, UnitSpec

_LOOKAHEAD = 20  # instructions; a longer reach would hoist loads until the registers run out
_EFFORT = 6000  # instructions placed in a block's search, over all tries
_MOVES = 20  # tried in a loop, for each of its instructions
_SCALAR = -1  # the scalar RAM, as a unit
_GRACE = fused_binary.LATENCY - 1


class _Aims(NamedTuple):
    noise: int  # cycles of urgency, about two products
    registers: int  # for one block; the rest hold what its callers keep
    fetch_cycles: int  # beside one for each bit
    jump_cycles: int  # from one round of a loop to the next


_USUAL = _Aims(noise=50, registers=30, fetch_cycles=2, jump_cycles=JUMP_CYCLES)
_FUSED = _Aims(noise=12, registers=24, fetch_cycles=fused_binary.FETCH_CYCLES, jump_cycles=0)


@dataclass(frozen=True, slots=True)
class _Step:
    """An instruction. Units and registers are resources, which are numbered together."""

    sources: tuple[int, ...]  # steps; a value from before the block has a number beyond them
    before: frozenset[int]  # the steps that must issue first
    units: tuple[int, ...]  # it takes the first of these resources to be free
    needs: tuple[int, ...]  # and waits for all of these
    late: tuple[int, ...]  # but for these only until the cycle after their writer has begun
    register: int
    issue: int
    interval: int
    latency: int


class _Clock:
    """The sequencer's state, as far as time goes."""

    def __init__(self, now: int, free: list[int]) -> None:
        self.now = now
        self.free = free  # when each resource is

    def copy(self) -> "_Clock":
        return _Clock(self.now, self.free.copy())

    def slot(self, step: _Step) -> tuple[int, int]:
        """The earliest start, and on which unit. The search spends its time here, where max() is too slow."""
        start, free, unit = self.now, self.free, step.units[0]
        for other in step.units:
            if free[other] < free[unit]:
                unit = other
        for resource in step.needs:
            if free[resource] > start:
                start = free[resource]
        for resource in step.late:
            if free[resource] - _GRACE > start:
                start = free[resource] - _GRACE
        return (free[unit] if free[unit] > start else start), unit

    def issue(self, step: _Step) -> None:
        start, unit = self.slot(step)
        self.now = start + step.issue
        self.free[unit] = start + step.interval
        self.free[step.register] = start + step.latency

    def after(self, steps: Iterable[_Step]) -> "_Clock":
        clock = self.copy()
        for step in steps:
            clock.issue(step)
        return clock


def schedule(block: Block, units: Sequence[UnitSpec], field_bits: int, repeated: bool) -> None:
    if not block.nodes:
        return
    values = {node: index for index, node in enumerate(block.nodes)}
    resources: dict[Location | int, int] = {}

    def numbered(things: Iterable[Location | int]) -> tuple[int, ...]:
        return tuple(resources.setdefault(thing, len(resources)) for thing in things)

    def step(node: Node) -> _Step:
        assert node.op is not None
        able, timing = _executors(node.op, node.immediate, units, field_bits)
        sources = tuple(values.setdefault(source, len(values)) for source in node.sources)
        before = frozenset(values[other] for other in (*node.sources, *node.after) if other in inside)
        digit = [_SCALAR] if node.op is Op.LOAD or node.op.digit_mask(node.immediate) else []
        graces = fused_binary.grace(node.op, node.immediate) if is_fused else [0] * len(sources)
        read = list(zip(node.sources, graces, strict=True))
        needs = numbered([*digit, *(source.location for source, grace in read if not grace)])
        late = numbered(source.location for source, grace in read if grace)
        (register,) = numbered([node.location])
        issue = 1 if node.op.is_control else units[able[0]].issue_cycles(node.op)
        return _Step(
            sources, before, numbered(able), needs, late, register, issue, timing.interval, timing.latency
        )

    inside, is_fused = set(block.nodes), _aims(units) is _FUSED
    steps = tuple(map(step, block.nodes))
    block.nodes = [block.nodes[index] for index in _search(steps, len(resources), repeated, _aims(units))]


def _aims(units: Sequence[UnitSpec]) -> _Aims:
    return _FUSED if Op.BFUSED in units[0].ops else _USUAL


def _executors(
    op: Op, immediate: int, units: Sequence[UnitSpec], field_bits: int
) -> tuple[list[int], Timing]:
    if op.is_control:
        cycles = immediate + _aims(units).fetch_cycles if op is Op.FETCH else 1
        return [_SCALAR], Timing(cycles, cycles)
    able = [index for index, unit in enumerate(units) if op in unit.ops]
    if not able:
        raise MicrocodeError(f"no unit of this profile executes {op.name}")
    return able, units[able[0]].timing(op, field_bits)


@functools.cache
def _search(steps: tuple[_Step, ...], resources: int, repeated: bool, aims: _Aims) -> tuple[int, ...]:
    """Keeps the best of several list schedules. Their noise is seeded, so the ROM is always the same."""
    indices, idle = range(len(steps)), _Clock(0, [0] * resources)
    followers = [[other for other in indices if index in steps[other].before] for index in indices]

    @functools.cache
    def height(index: int) -> int:
        """The longest path to the block's end."""
        step = steps[index]
        waits = ((f, index in steps[f].sources and step.register in steps[f].needs) for f in followers[index])
        return max(
            [step.latency, *(height(f) + (step.latency if fully else step.issue) for f, fully in waits)]
        )

    @functools.cache
    def judged(order: tuple[int, ...]) -> tuple[tuple[int, int], _Clock]:
        """Its score, and the state in which a round begins. A loop's body is judged by its pace once rounds overlap."""
        ordered = [steps[index] for index in order]
        once, registers = idle.after(ordered), max(aims.registers, _pressure(steps, order))
        if repeated:
            once.now += aims.jump_cycles
            twice = once.after(ordered)
            twice.now += aims.jump_cycles
            return (registers, twice.after(ordered).now - once.now), once
        return (registers, max(once.free[step.register] for step in steps)), idle

    # Tries alternate between the critical path, which is fast, and the source's order, which needs few registers.
    noise = random.Random(0)
    best = _list_schedule(steps, followers, [-index for index in indices], idle.copy(), 2)
    for attempt in range(min(_EFFORT // len(steps), 4 * len(steps))):
        best_score, clock = judged(best)
        scale = noise.uniform(0, aims.noise)
        if attempt % 4 == 3 or best_score[0] > aims.registers:
            urgency = [scale * noise.random() - 4 * index for index in indices]
        else:
            urgency = [scale * noise.random() + height(index) for index in indices]
        order = _list_schedule(steps, followers, urgency, clock.copy(), noise.uniform(0, 0.3))
        if judged(order)[0] < best_score:
            best = order

    # A loop is worth more effort: single moves are kept unless they slow it down.
    for _ in range(_MOVES * len(steps) * repeated):
        order = _moved(best, steps, followers, noise)
        if judged(order)[0] <= judged(best)[0]:
            best = order
    return best


def _moved(
    order: tuple[int, ...], steps: Sequence[_Step], followers: list[list[int]], noise: random.Random
) -> tuple[int, ...]:
    """One instruction goes to a place nearby that its dependencies allow."""
    rest = list(order)
    index = rest.pop(place := noise.randrange(len(rest)))
    earliest = max([place - _LOOKAHEAD, 0, *(rest.index(step) + 1 for step in steps[index].before)])
    latest = min([place + _LOOKAHEAD, len(rest), *map(rest.index, followers[index])])
    rest.insert(noise.randint(earliest, latest), index)
    return tuple(rest)


def _pressure(steps: Sequence[_Step], order: Sequence[int]) -> int:
    """The most values that wait at once for a reader in this block."""
    live: set[int] = set()
    peak = 0
    for index in reversed(order):
        live.discard(index)
        live.update(steps[index].sources)
        if len(live) > peak:
            peak = len(live)
    return peak


def _list_schedule(
    steps: Sequence[_Step],
    followers: list[list[int]],
    urgency: Sequence[float],
    clock: _Clock,
    patience: float,
) -> tuple[int, ...]:
    """Takes what can start first. `patience` is the cycles it will wait for each cycle of urgency."""
    waiting = sorted(range(len(steps)), key=urgency.__getitem__, reverse=True)
    blockers = [len(step.before) for step in steps]
    order = []
    while waiting:
        chosen, least = None, 0.0
        for index in waiting[:_LOOKAHEAD]:
            if not blockers[index]:
                cost = clock.slot(steps[index])[0] - patience * urgency[index]
                if chosen is None or cost < least:
                    chosen, least = index, cost
                if cost == clock.now - patience * urgency[index]:
                    break  # it can start at once, and the rest are less urgent
        if chosen is None:
            chosen = next(index for index in waiting if not blockers[index])
        clock.issue(steps[chosen])
        waiting.remove(chosen)
        order.append(chosen)
        for follower in followers[chosen]:
            blockers[follower] -= 1
    return tuple(order)
