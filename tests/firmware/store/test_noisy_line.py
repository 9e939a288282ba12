"""One bit flips on the flash's line, in every byte of every operation, on its way from the chip or to it."""

import pytest

from litecurve.link.protocol import Status
from tests import stores
from tests.firmware.store.board import KEY, NEW_KEY
from tests.firmware.store.cases import CASES, LATER, cases, content, start, writes_of


def unlock_anew(board):
    board.restart()
    return board.unlock()


def lone_header(board):
    """The next unlock makes a move."""
    CASES["add"].prepare(board)
    region = bytearray(board.flash)
    region[stores.cell_at(stores.KEYS) + 45] ^= 1
    board.load(region)


def flips(board, full):
    """Each byte on the line gets one of its bits flipped, in turn, and in a full run each of them."""
    count = board["exchanges"]
    # Making a store begins by reading all of the region, where one byte is like the next.
    for byte in range(count) if count < stores.REGION else [*range(1000), *range(stores.REGION, count)]:
        yield from ((byte, 1 << bit) for bit in (range(8) if full else [(byte + byte // 8) % 8]))


def prepared(board, case):
    image, _ = writes_of(board, case)
    start(board, image)
    board.garble(-1)
    case.operation(board)
    return image


@pytest.mark.parametrize("name", cases(*CASES, by_default=("add", "erase", "change")))
def test_one_misread_bit_changes_nothing(board, name, full):
    case = CASES[name]
    image = prepared(board, case)
    for byte, mask in list(flips(board, full)):
        start(board, image)
        board.garble(byte, miso=mask)
        assert case.operation(board) is Status.OK, byte
        board.garble(-1)
        board.restart()
        assert content(board) == case.after, byte


def miswritten(board, case, image, byte, mask):
    start(board, image)
    board.garble(byte, mosi=mask)
    status = case.operation(board)
    # The chip cannot tell that the address of a write was garbled, so all that can be done is to notice.
    if board["was_misdirected"] and status is not Status.OK:
        return status
    board.garble(-1)
    claimed = board.keys() if board.state() is Status.OK else None
    board.restart()
    found = content(board)
    assert found == case.after or (status is not Status.OK and found == case.before), byte
    assert claimed is None or claimed == found[1], "the next start has other keys than the device said"
    if found and status is not Status.OK:
        assert (board.add(LATER), board.keys()) == (Status.OK, found[1] | {"later": LATER}), byte
    return status


@pytest.mark.parametrize("name", cases(*CASES, by_default=("add", "erase")))
def test_one_miswritten_bit_leaves_the_old_state_or_the_new(board, name, full):
    image = prepared(board, case := CASES[name])
    statuses = {miswritten(board, case, image, *flip) for flip in list(flips(board, full))}
    assert statuses == {Status.OK, Status.FLASH_FAILED}


@pytest.mark.parametrize("name", cases("reset", "create again"))
def test_a_repeated_write_that_strays_between_the_claim_and_a_bank_is_undone(board, name):
    image = prepared(board, case := CASES[name])
    next_sector = 0x10  # in the middle byte of an address
    twice = sorted(2 * [*range(board["exchanges"])])  # as a new store takes the two banks in turn
    statuses = {miswritten(board, case, image, byte, next_sector) for byte in twice}
    assert statuses == {Status.OK, Status.FLASH_FAILED}


@pytest.mark.parametrize("prepare", [CASES["add"].prepare, pytest.param(lone_header, marks=pytest.mark.long)])
@pytest.mark.parametrize("direction", ["miso", "mosi"])
def test_one_flipped_bit_in_an_unlock_and_its_repair_loses_nothing(board, prepare, direction, full):
    prepare(board)
    image = board.image
    board.garble(-1)
    unlock_anew(board)
    for byte, mask in list(flips(board, full)):
        board.load(*image)
        board.garble(byte, **{direction: mask})
        assert board.unlock() is Status.OK, byte
        if not board["was_misdirected"]:
            board.garble(-1)
            board.restart()
            assert content(board) == CASES["add"].before, byte


def test_a_line_that_keeps_misreading_stops_a_move_before_it_loses_a_key(board):
    case, statuses = CASES["change"], set()
    image = prepared(board, case)
    for period in range(20, 1200, 7):
        start(board, image)
        board.garble(period // 2, miso=1 << period % 8, period=period)
        statuses.add(board.change(KEY, NEW_KEY))
        board.garble(-1)
        board.restart()
        assert content(board) in (case.before, case.after), period
    assert {Status.OK, Status.FLASH_FAILED} <= statuses
