"""The SHA-512 unit alone, against hashlib."""

import hashlib
import random
from math import isqrt

from migen.sim import passive, run_simulation

from litecurve_gateware.rtl.sha512 import Register, Sha512Unit

INITIAL_STATE = [isqrt(prime << 128) % 2**64 for prime in (2, 3, 5, 7, 11, 13, 17, 19)]


def compress(bus, state, block):
    words = [*reversed(state), *(int.from_bytes(block[i : i + 8]) for i in range(0, 128, 8))]
    for word in words:
        yield from bus.write(Register.DATA.value, word % 2**32)
        yield from bus.write(Register.DATA.value, word >> 32)
    yield from bus.write(Register.START.value, 0)
    for i in reversed(range(8)):
        low = yield from bus.read(Register.DATA.value)
        high = yield from bus.read(Register.DATA.value)
        state[i] = (state[i] + (high << 32 | low)) % 2**64


def test_it_hashes_in_constant_time_and_keeps_nothing():
    """It starts full of ones, as if the CPU had been reset in the middle of a block."""
    unit, message = Sha512Unit(), random.Random(512).randbytes(128)
    padding = b"\x80" + (8 * len(message)).to_bytes(127)
    state, clock, ends, left_over = list(INITIAL_STATE), [0], [], []

    @passive
    def count():
        while True:
            yield
            clock[0] += 1

    def hash_message():
        for half in (*unit.schedule, *unit.state):
            yield half.eq(2**32 - 1)
        for block in (message, padding):
            yield
            started = clock[0]
            yield from compress(unit.bus, state, block)
            ends.append(clock[0] - started)
            yield
            for half in (*unit.schedule, *unit.state):
                left_over.append((yield half))

    run_simulation(unit, [count(), hash_message()])
    assert b"".join(word.to_bytes(8) for word in state) == hashlib.sha512(message).digest()
    assert ends[0] == ends[1] <= 320 + 65 * 3
    assert set(left_over) == {0}
