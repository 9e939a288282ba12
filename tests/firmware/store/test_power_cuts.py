"""The power fails inside every write of every operation, in each way that a write can tear.

Bits that a torn write leaves weak read one way after the first restart, and the other way after the second.
"""

import itertools
import random
from dataclasses import dataclass, replace

import pytest

from litecurve.link.protocol import Status
from tests import stores
from tests.firmware.store.board import KEY, NEW_KEY, Board, Tear, Weak, sample

OLD, KEPT, NEW, LATER = map(sample, ("old", "kept", "new", "later"))
REPLACEMENT = replace(OLD, private=b"its replacement".ljust(32))
READINGS = [(Weak.AS_ZEROS, Weak.AS_ONES), (Weak.AS_ONES, Weak.AS_ZEROS), (Weak.AT_RANDOM, Weak.AT_RANDOM)]
WEAK_TEARS = (Tear.ALL_WEAK, Tear.SOME_WEAK, Tear.ONE_WEAK)


def having(*keys, sealed_by=KEY):
    return sealed_by, {key.label: key for key in keys}


def blank(board):
    pass


def usual(board):
    """With the remains of a key whose erasure was acknowledged."""
    board.load(stores.region([OLD, sample("erased"), KEPT], KEY))
    assert (board.unlock(), board.erase("erased")) == (Status.OK, Status.OK)


def in_second_bank(board):
    usual(board)
    assert board.add(OLD, overwrites=True) is Status.OK


def used_up(board):
    """No cell is blank, so the next key needs a compaction."""
    usual(board)
    for _ in range(stores.KEYS - 3):
        assert (board.add(NEW), board.erase("new")) == (Status.OK, Status.OK)


def after_reset(board):
    usual(board)
    assert board.reset() is Status.OK


@dataclass(frozen=True)
class Case:
    prepare: object
    operation: object
    before: tuple | None
    after: tuple | None
    least_writes: int


BOTH = having(OLD, KEPT)
CASES = {
    "create": Case(blank, Board.create, None, having(), 12),
    "create again": Case(after_reset, Board.create, None, having(), 12),
    "add": Case(usual, lambda board: board.add(NEW), BOTH, having(OLD, KEPT, NEW), 7),
    "erase": Case(usual, lambda board: board.erase("old"), BOTH, having(KEPT), 8),
    "compact": Case(used_up, lambda board: board.add(NEW), BOTH, having(OLD, KEPT, NEW), 50),
    "replace": Case(usual, lambda board: board.add(REPLACEMENT, True), BOTH, having(REPLACEMENT, KEPT), 50),
    "change": Case(usual, Board.change, BOTH, having(OLD, KEPT, sealed_by=NEW_KEY), 50),
    "change back": Case(in_second_bank, Board.change, BOTH, having(OLD, KEPT, sealed_by=NEW_KEY), 50),
    "reset": Case(usual, Board.reset, BOTH, None, 50),
}


def cases(*names):
    by_default = ("create", "add", "erase", "change")
    return [pytest.param(name, marks=[pytest.mark.long] * (name not in by_default)) for name in names]


def content(board):
    """The key that unlocks the store and what it holds, or None without a store."""
    for key in (
        KEY,
        NEW_KEY,
    ) * 20:  # a weak mark may show one bank to the first try, and the other to the next
        if (status := board.unlock(key)) is Status.OK:
            return key, board.keys()
        if status is not Status.WRONG_PASSPHRASE:
            assert status in (Status.NO_STORE, Status.STORE_DAMAGED)
            return None
    raise AssertionError("neither passphrase opens the store")


def start(board, image):
    board.load(*image)
    board.unlock()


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


def writes_of(board, case):
    case.prepare(board)
    image = board.image
    start(board, image)
    assert (board["writes"], case.operation(board)) == (0, Status.OK)
    writes = board["writes"]
    board.restart()
    assert content(board) == case.after
    assert writes >= case.least_writes
    return image, writes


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
    traces = [old_cell[8:24], old_cell[40 + 369 :][:32], *[stores.STRETCHING[4:]] * (name == "change")]
    assert all(trace in image[0] for trace in traces)
    completed = 0
    for write, tear in itertools.product(range(writes), (Tear.NOTHING, Tear.FIRST_HALF, Tear.LAST_HALF)):
        cut_short(board, case, image, write, tear)
        board.restart()
        if content(board) == case.after:
            completed += 1
            assert not any(trace in board.flash for trace in traces)
    assert completed >= 10
