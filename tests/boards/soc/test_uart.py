"""The UART's queues, a cycle at a time."""

import random

from migen import Memory, run_simulation

from litecurve_boards.soc.uart import Phy, Rates, Uart

DEPTH = 8


def test_a_queue_keeps_the_order_fills_up_and_wipes_what_was_taken():
    queue, rng = Uart(Phy(Rates(115200)), DEPTH, DEPTH).received, random.Random(0)
    (memory,) = (special for special in queue._fragment.specials if isinstance(special, Memory))
    given, taken, levels, left = [], [], set(), []

    def testbench():
        for giving, taking in ((0.2, 0.9), (0.9, 0.1), (0.3, 0.3), (0, 1)):
            for _ in range(100):
                yield queue.sink.valid.eq(rng.random() < giving)
                yield queue.sink.data.eq(rng.randrange(1, 256))
                yield queue.source.ready.eq(rng.random() < taking)
                yield
                for end, moved in ((queue.sink, given), (queue.source, taken)):
                    if (yield end.valid) and (yield end.ready):
                        moved.append((yield end.data))
                levels.add(len(given) - len(taken))
        for address in range(DEPTH):
            left.append((yield memory[address]))

    run_simulation(queue, testbench())
    assert taken == given
    assert levels == set(range(DEPTH + 1))
    assert left == [0] * DEPTH
