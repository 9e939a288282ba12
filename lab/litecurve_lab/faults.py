"""Flips one bit in each of many simulated requests, and counts how they end."""

import contextlib
import itertools
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from litecurve import LinkError, LiteCurveError, UnsupportedError, load_curve, operations
from litecurve.curves import reference
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import encode_public, shared_secret
from litecurve_boards.common.tools import BuildError
from litecurve_boards.sim.seeded_soc import SeededSoc, seeded_soc

CORE = RAM, SEQUENCER = "operand RAM", "sequencer"
CPU = "CPU registers", "CPU RAM"
REQUESTS = EXCHANGE, PUBLIC_KEY, SIGNATURE = "exchange", "public key", "signature"
OUTCOMES = RIGHT, REFUSED, WRONG, HUNG, CRASHED = "right", "refused", "wrong", "hung", "crashed"
_WORST_FIRST = (WRONG, HUNG, CRASHED, REFUSED, RIGHT)
_PATIENCE = 8  # times a request's usual cycles: more than with a table to make
_TRIES_TO_RECOVER = 3

Counts = dict[str, dict[str, int]]


@dataclass(frozen=True)
class _Keys:
    curve: Curve
    private: int | bytes
    peer: bytes
    answers: dict[str, bytes]  # by request
    fallback_cycles: int  # more than a blinded one takes


def campaign(
    profile: str,
    curve: Curve | str,
    runs: int,
    seed: int = 0,
    request: str = EXCHANGE,
    parts: tuple[str, ...] = CORE,
) -> Counts:
    """By part and outcome. The parts share the runs, and within one each bit and cycle is as likely as another."""
    rng = random.Random(seed)
    keys, counts = _draw_keys(profile, load_curve(curve), rng), {}
    for number, part in enumerate(parts):
        share = len(range(number, runs, len(parts)))
        found = Counter(itertools.islice(_outcomes(profile, keys, request, part, rng), share))
        counts[part] = {outcome: found[outcome] for outcome in OUTCOMES}
    return counts


def _draw_keys(profile: str, curve: Curve, rng: random.Random) -> _Keys:
    private, k = curve.family.random_key(curve, rng)
    peer = reference.scalar_mult(curve, curve.family.random_key(curve, rng)[1], curve.generator)
    answers = {PUBLIC_KEY: encode_public(curve, reference.scalar_mult(curve, k, curve.generator))}
    if curve.family.derives:
        answers[EXCHANGE] = shared_secret(curve, reference.scalar_mult(curve, k, peer))
    return _Keys(curve, private, encode_public(curve, peer), answers, 2 * _fallback_cycles(profile, curve))


def _fallback_cycles(profile: str, curve: Curve) -> int:
    """Unblinded, and 0 in a family that needs none."""
    with seeded_soc(profile, 0) as soc, contextlib.suppress(UnsupportedError):
        return soc.device.scalar_mult(curve, 1, curve.generator, "complete").cycles
    return 0


def _outcomes(profile: str, keys: _Keys, request: str, part: str, rng: random.Random) -> Iterator[str]:
    """A SoC that does not recover is replaced, so that one flip spoils only one run."""
    while True:
        with seeded_soc(profile, rng.getrandbits(32)) as soc:
            victim = _Victim(soc, keys, request, rng)
            while victim.is_usable:
                yield victim.run_in_cpu(part) if part in CPU else victim.run(part)


class _Victim:
    """The core keeps a table for public keys, so a flip may show only in a later request.

    A run therefore goes on with a public key if it has left the RAM changed, and it counts by its worst answer.
    """

    def __init__(self, soc: SeededSoc, keys: _Keys, request: str, rng: random.Random) -> None:
        self._soc, self._keys, self._request, self._rng = soc, keys, request, rng
        self.is_usable = True
        self._import_key()
        self._hangs_after = 0
        for warm_up in (PUBLIC_KEY, request):
            if not self._is_answered_rightly(warm_up):  # a curve that cannot do it says so here
                raise BuildError(
                    f"the {warm_up} on {keys.curve.name} is wrong with no fault; run ./make.py test"
                )
        timing = soc.device.last_timing
        if timing is None or not timing.core_cycles:
            raise BuildError(f"the core takes no part in the {request}, so no flip could reach it")
        self._usual_cycles, self._core_cycles = timing.total_cycles, timing.core_cycles
        self._hangs_after = _PATIENCE * self._usual_cycles + keys.fallback_cycles
        self._cycles_after_a_refusal = 0  # of a public key, which may have to make the table again
        self._sound_ram: bytes | None = soc.contents(RAM)

    def run(self, part: str) -> str:
        outcomes = [self._ask(self._request, flipped=part)]
        if outcomes == [REFUSED] and self._goes_straight_on(part):
            self._sound_ram = None
        elif self.is_usable and (outcomes != [RIGHT] or self._soc.contents(RAM) != self._sound_ram):
            outcomes += self._recover()
        return min(outcomes, key=_WORST_FIRST.index)

    def run_in_cpu(self, part: str) -> str:
        """A flip that has done no harm yet stays, as in a kept key, and counts in the first run that it spoils."""
        self._hangs_after = 2 * self._usual_cycles  # the table is there, and a hang takes long to simulate
        outcome = self._ask(self._request, flipped=part)
        self.is_usable = outcome == RIGHT
        return outcome

    def _goes_straight_on(self, part: str) -> bool:
        """Whether the next flip comes while the core may have no table."""
        if self._request == EXCHANGE:
            return part == SEQUENCER  # nearly all of these are refused, and an exchange needs no table
        return bool(self._cycles_after_a_refusal) and self._rng.random() < 0.5  # to hit the making of one

    def _recover(self) -> Iterator[str]:
        for _ in range(_TRIES_TO_RECOVER):
            yield (outcome := self._ask(PUBLIC_KEY))
            if outcome == RIGHT:
                self._sound_ram = self._soc.contents(RAM)
                if timing := self._soc.device.last_timing:
                    cycles = timing.core_cycles if self._request == SIGNATURE else timing.total_cycles
                    self._cycles_after_a_refusal = max(self._cycles_after_a_refusal, cycles)
                return
        self.is_usable = False

    def _ask(self, request: str, flipped: str | None = None) -> str:
        try:
            if request == PUBLIC_KEY and self._request != SIGNATURE:
                self._import_key()  # neither the host nor the firmware can have a new key's answer at hand
            if flipped:
                self._arm(flipped)
            elif self._hangs_after:
                self._soc.simulator.ask("watch", self._hangs_after)
            outcome = RIGHT if self._is_answered_rightly(request) else WRONG
        except LinkError:  # the firmware waits for requests, but answers none
            outcome = HUNG
        except LiteCurveError:
            outcome = REFUSED
        hangs, crashes = map(int, self._soc.simulator.ask("restarts").split())
        if hangs or crashes or outcome == HUNG:
            self.is_usable = False
            return WRONG if outcome == WRONG else CRASHED if crashes else HUNG
        return outcome

    def _is_answered_rightly(self, request: str) -> bool:
        keys = self._keys
        if request == SIGNATURE:
            return operations.is_right_signature(keys.curve, keys.private, self._key.sign(operations.MESSAGE))
        answer = self._key.public_bytes() if request == PUBLIC_KEY else self._key.exchange(keys.peer)
        return answer == keys.answers[request]

    def _import_key(self) -> None:
        self._key = self._soc.device.import_key(self._keys.curve, self._keys.private, slot=0, overwrite=True)

    def _arm(self, part: str) -> None:
        """For much of a signature's time only the CPU works, so a flip in the core comes in one of its own cycles."""
        in_busy_core = self._request == SIGNATURE and part in CORE
        command, usual = ("flip-busy", self._core_cycles) if in_busy_core else ("flip", self._usual_cycles)
        longest = max(usual, self._cycles_after_a_refusal * (self._request != EXCHANGE))
        cycle = self._rng.randrange(longest if self._sound_ram is None else usual)
        self._soc.simulator.ask(command, *_random_bit(self._soc, part, self._rng), cycle, self._hangs_after)


def _random_bit(soc: SeededSoc, part: str, rng: random.Random) -> tuple[str, int, int]:
    signals = soc.state[part]
    (name,) = rng.choices(list(signals), [words * bits for words, bits in signals.values()])
    return name, rng.randrange(signals[name][0]), rng.randrange(signals[name][1])
