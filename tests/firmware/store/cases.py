"""Every operation that writes, with what the store holds before it and after it."""

from dataclasses import dataclass, replace

import pytest

from litecurve.link.protocol import Status
from tests import stores
from tests.firmware.store.board import KEY, NEW_KEY, Board, sample

OLD, KEPT, NEW, LATER = map(sample, ("old", "kept", "new", "later"))
REPLACEMENT = replace(OLD, private=b"its replacement".ljust(32))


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


def cases(*names, by_default=("create", "add", "erase", "change")):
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
