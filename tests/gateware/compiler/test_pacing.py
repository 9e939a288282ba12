"""The pauses that the compiler adds for the fused sequencer. test_core.py holds them to the RTL."""

import pytest

from litecurve_gateware.compiler.pacing import PAUSE, closes_round, paced
from litecurve_gateware.form import Form, Join, Term
from litecurve_gateware.isa import Instruction, Op

FIRST = Term(Join.FIRST)


def fused(dest, sources=(0,) * 6, a=FIRST, c=FIRST):
    return Instruction(Op.BFUSED, dest, sources, Form(a, FIRST, c).encode())


def loop(*body):
    return paced([Instruction(Op.LOOP, immediate=3), *body, Instruction(Op.REPEAT, immediate=1)])[0]


@pytest.mark.parametrize(
    ("reader", "pauses"),
    [
        (fused(2, (1, 0, 0, 0, 0, 0)), 5),
        (fused(2, (0, 0, 0, 1, 0, 0), a=Term(Join.PICK)), 5),
        (fused(2, (0, 0, 1, 0, 0, 0)), 0),
        (fused(2, (0, 0, 0, 0, 0, 1), c=Term(Join.PICK)), 0),
        (fused(2, (0, 0, 1, 0, 0, 0), c=Term(Join.SUM)), 0),
        (fused(2, (0, 0, 0, 0, 0, 1), c=Term(Join.SUM)), 5),
        (fused(2, (0, 0, 1, 0, 0, 0), c=Term(Join.FIRST, 1)), 5),
        (Instruction(Op.STORE, sources=(1,), immediate=80), 0),
        (Instruction(Op.IFZERO, 2, (0, 1, 0)), 5),
        (Instruction(Op.IFZERO, 2, (0, 0, 1)), 0),
    ],
    ids=str,
)
def test_only_a_late_operand_may_follow_its_writer_at_once(reader, pauses):
    assert paced([fused(1), reader]) == ([fused(1), *[PAUSE] * pauses, reader], [0, *[1] * (pauses + 1)])


def test_a_straight_loop_closes_early_and_its_next_round_waits_for_this_one():
    body = [fused(1, (8,) * 6), *map(fused, range(2, 9)), *map(fused, range(9, 12))]
    code = loop(*body)
    assert code[-3:] == [PAUSE, PAUSE, Instruction(Op.REPEAT, immediate=1)]
    assert [at for at, instruction in enumerate(code) if closes_round(instruction)] == [len(code) - 5]


def test_a_loop_with_a_store_jumps_as_usual():
    store = Instruction(Op.STORE, sources=(0,), immediate=128, mask=3)
    assert not any(map(closes_round, loop(*map(fused, range(1, 9)), store)))
