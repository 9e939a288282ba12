"""The power fails inside every write of every operation, in each way that a write can tear.

Bits that a torn write leaves weak read one way after the first restart, and the other way after the second.
"""

import itertools
import random

import pytest

from litecurve.link.protocol import Status
from tests import stores
from tests.firmware.store.board import KEY, NEW_KEY, Tear, Weak
from tests.firmware.store.cases import CASES, LATER, cases, content, having, start, writes_of

READINGS = [(Weak.AS_ZEROS, Weak.AS_ONES), (Weak.AS_ONES, Weak.AS_ZEROS), (Weak.AT_RANDOM, Weak.AT_RANDOM)]
WEAK_TEARS = (Tear.ALL_WEAK, Tear.SOME_WEAK, Tear.ONE_WEAK)


def cut_short(board, case, image, write, tear):
    start(board, image)
    board.cut(write, tear)
    assert case.operation(board) is not Status.OK, "it was acknowledged without power"
    return board.image


def check_recovery(board, name, readings, moves=False):
    """Either outcome will do. It must then stay, and so must a key that is acknowledged afterwards."""
    case = CASES[name]
    board.restart(readings[0])
    found = content(board)
    assert found in (case.before, case.after)
    if found is None:
        assert name == "reset" or board.state() is not Status.STORE_DAMAGED
        if name == "reset":
            assert board.reset() is Status.OK
        if (status := board.create()) is Status.STORE_EXISTS:  # a weak mark has come back
            status = board.unlock()
        assert status is Status.OK
    for _ in range(1 + moves):  # the second replaces the first, in the other bank
        assert board.add(LATER, overwrites=True) is Status.OK
    key, keys = found or having()
    outcomes = [keys | {"later": LATER}]
    if name == "erase":  # a mark that is too weak to be seen may show later
        outcomes.append(case.after[1] | {"later": LATER})

    board.restart(readings[1])
    assert board.unlock(key) is Status.OK
    assert board.keys() in outcomes
    return found


@pytest.mark.parametrize("name", cases(*CASES))
def test_a_cut_in_any_write_leaves_the_old_state_or_the_new(board, name):
    case, outcomes = CASES[name], []
    image, writes = writes_of(board, case)
    for write, tear in itertools.product(range(writes), Tear):
        torn = cut_short(board, case, image, write, tear)
        sequels = list(itertools.product(READINGS, (False, True)))
        for readings, moves in sequels if tear in WEAK_TEARS else sequels[:1]:
            board.load(*torn)
            outcomes.append(check_recovery(board, name, readings, moves))
    assert case.before in outcomes and case.after in outcomes


@pytest.mark.parametrize("name", cases("add", "erase", "compact", "replace", "change", "reset"))
def test_more_cuts_during_the_repair_do_no_harm(board, name, full):
    case, rng, repairs_cut = CASES[name], random.Random(name), 0
    image, writes = writes_of(board, case)
    for _ in range(5000 if full else 150):
        cut_short(board, case, image, rng.randrange(writes), rng.choice(list(Tear)))
        for _ in range(rng.randint(1, 3)):
            board.restart(rng.choice(list(Weak)))
            board.cut(rng.randrange(rng.choice([4, 30, 90])), rng.choice(list(Tear)))
            if board.unlock(KEY) is Status.WRONG_PASSPHRASE:
                board.unlock(NEW_KEY)
            repairs_cut += not board["is_on"]
        check_recovery(board, name, rng.choice(READINGS))
    assert repairs_cut >= 10


def test_a_weak_mark_that_a_repair_has_relied_on_holds_through_another_cut(board, full):
    image, writes = writes_of(board, CASES["change"])
    for write in range(writes):
        torn = cut_short(board, CASES["change"], image, write, Tear.ALL_WEAK)
        for second in range(0, 90, 1 if full else 30):
            board.load(*torn)
            board.restart(Weak.AS_ZEROS)
            board.cut(second, Tear.NOTHING)
            board.unlock(NEW_KEY)
            check_recovery(board, "change", (Weak.AS_ONES, Weak.AS_ZEROS))


@pytest.mark.parametrize("name", cases("erase", "replace", "change"))
def test_once_the_new_state_is_unlocked_nothing_of_the_old_can_be_read(board, name):
    case = CASES[name]
    image, writes = writes_of(board, case)
    old_cell = image[0][stores.cell_at(0) :]
    traces = [old_cell[8:24], old_cell[40 + 369 :][:32], *[stores.KDF_PARAMS[4:]] * (name == "change")]
    assert all(trace in image[0] for trace in traces)
    completed = 0
    for write, tear in itertools.product(range(writes), (Tear.NOTHING, Tear.FIRST_HALF, Tear.LAST_HALF)):
        cut_short(board, case, image, write, tear)
        board.restart()
        if content(board) == case.after:
            completed += 1
            assert not any(trace in board.flash for trace in traces)
    assert completed >= 10
