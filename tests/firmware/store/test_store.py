"""The store's C code on a model of the chip: its format, its limits, damage, and chips that refuse."""

import random
from dataclasses import replace

import pytest

from litecurve.link.protocol import Status
from tests import stores
from tests.firmware.store.board import DAMAGED, KEY, NEW_KDF_PARAMS, NEW_KEY, sample
from tests.stores import CELL, KEYS, REGION, SECTOR, cell_at

THREE = {label: sample(label) for label in ("first", "second", "third")}


@pytest.fixture
def region():
    return stores.region(THREE.values(), KEY)


def test_it_agrees_with_a_dictionary_and_with_the_documented_format(board):
    rng, expected, key, nonces = random.Random("store"), {}, KEY, {}
    assert board.create() is Status.OK
    seen = set()
    for step in range(600):
        label = f"key {rng.randrange(KEYS + 6)}"
        if rng.random() < 0.03:
            key, old = rng.randbytes(32), key
            assert board.change(old, key) is Status.OK
        elif label in expected and rng.random() < 0.2:
            assert board.erase(label) is Status.OK
            del expected[label]
        else:
            stored = replace(sample(label), private=rng.randbytes(rng.randrange(1, 74)))
            overwrites = rng.random() < 0.3
            status = board.add(stored, overwrites)
            seen.add(status)
            if label in expected and not overwrites:
                assert status is Status.LABEL_TAKEN
            elif label not in expected and len(expected) == KEYS:
                assert status is Status.STORE_FULL
            else:
                assert status is Status.OK
                expected[label] = stored
        if step % 10 == 0:
            board.restart()
            assert (board.unlock(key), board["writes"]) == (Status.OK, 0)
            assert board.keys() == stores.keys_in(board.flash, key) == expected
            for cell in stores.bank_in_use(board.flash):
                assert cell[:4] != stores.KEPT or nonces.setdefault((key, cell[24:36]), cell) == cell
    assert seen == {Status.OK, Status.LABEL_TAKEN, Status.STORE_FULL}


def test_reading_and_unlocking_write_nothing_and_a_locked_store_keeps_its_secrets(board, region):
    board.load(region)
    locked = board.keys()
    assert {label: replace(key, private=THREE[label].private) for label, key in locked.items()} == THREE
    assert all(key.private != THREE[label].private for label, key in locked.items())
    assert (board.add(sample("x")), board.erase("first")) == (Status.STORE_LOCKED,) * 2
    assert (board.unlock(), board.keys(), board["writes"]) == (Status.OK, THREE, 0)


@pytest.mark.parametrize("is_unlocked", [False, True])
def test_a_wrong_key_changes_nothing_and_a_new_one_seals_every_key(board, region, is_unlocked):
    board.load(region)
    state = board.unlock() if is_unlocked else Status.STORE_LOCKED
    assert (board.unlock(NEW_KEY), board.change(NEW_KEY, NEW_KEY)) == (Status.WRONG_PASSPHRASE,) * 2
    assert (board.create(), board.state(), board["writes"]) == (Status.STORE_EXISTS, state, 0)
    assert (board.change(), board.state()) == (Status.OK, Status.OK)
    assert (board.unlock(KEY), board.unlock(NEW_KEY)) == (Status.WRONG_PASSPHRASE, Status.OK)
    assert (stores.kdf_params_of(board.flash), stores.keys_in(board.flash, NEW_KEY)) == (
        NEW_KDF_PARAMS,
        THREE,
    )


def test_the_largest_record_fits_and_one_byte_more_is_refused(board):
    largest = replace(sample("x" * 64), description=bytes(912 - 104 - 65 - 32))
    assert (board.create(), board.add(largest)) == (Status.OK, Status.OK)
    assert board.add(replace(largest, label="y", private=bytes(33))) is Status.KEY_TOO_LARGE
    assert stores.keys_in(board.flash, KEY) == {largest.label: largest}


def test_any_damaged_byte_harms_at_most_its_own_key_which_is_still_named(board, region, full):
    record = range(4, 40 + 369 + 32)
    marks = [
        cell_at(cell) + at for cell in range(2 * stores.BANK) for at in (0, 1, 2, 3, 1020, 1021, 1022, 1023)
    ]
    headers = [cell_at(cell) + at for cell in (KEYS, KEYS + 1) for at in range(64)]
    places = range(REGION) if full else [*range(17), *range(cell_at(1), cell_at(2)), *marks, *headers]
    for place in places:
        damaged = region.copy()
        damaged[place] ^= 0xFF if place % 3 else 1 << place % 8
        board.load(damaged)
        hit = {label: DAMAGED for cell, label in enumerate(THREE) if place - cell_at(cell) in record}
        assert (board.unlock(), board.keys()) == (Status.OK, THREE | hit), hex(place)


@pytest.mark.parametrize("fill", [0x00, 0xFF, 0x5A])
@pytest.mark.parametrize("part", [slice(0, 900), slice(120, CELL)])
def test_a_key_that_has_lost_either_end_is_named_survives_a_move_and_can_be_erased(board, region, part, fill):
    cell = region[cell_at(1) : cell_at(2)]
    cell[part] = bytes([fill]) * len(cell[part])
    region[cell_at(1) : cell_at(2)] = cell
    board.load(region)
    assert board.keys()["second"] == DAMAGED
    assert (board.unlock(), board.add(sample("second"))) == (Status.OK, Status.LABEL_TAKEN)
    assert (board.change(), board.keys()) == (Status.OK, THREE | {"second": DAMAGED})
    assert board.erase("second") is Status.OK
    assert set(stores.keys_in(board.flash, NEW_KEY)) == {"first", "third"}


def test_a_record_altered_with_a_good_crc_is_found_on_unlocking(board, region):
    for place in (*range(8, 36), *range(40, 40 + 369 + 32)):
        cell = region[cell_at(1) : cell_at(2)]
        cell[place] ^= 1
        board.load(region[: cell_at(1)] + stores.with_crc(cell) + region[cell_at(2) :])
        assert place == 143 or board.keys()["second"] != DAMAGED  # that makes its public key too long
        assert (board.unlock(), board.keys()) == (Status.OK, THREE | {"second": DAMAGED})


@pytest.mark.parametrize("place", [4, 8, 36, 38, 41, 200, 40 + 369])
@pytest.mark.parametrize("has_good_crc", [False, True])
def test_a_new_passphrase_leaves_nothing_of_a_damaged_key_but_its_name(board, region, place, has_good_crc):
    cell = region[cell_at(1) : cell_at(2)]
    tag, secret = bytes(cell[9:24]), bytes(cell[40 + 370 :][:31])
    cell[place + 4 * (has_good_crc and place == 4)] ^= 1
    region[cell_at(1) : cell_at(2)] = stores.with_crc(cell) if has_good_crc else cell
    board.load(region)
    assert (board.unlock(), board.change(), board.keys()) == (
        Status.OK,
        Status.OK,
        THREE | {"second": DAMAGED},
    )
    assert tag not in board.flash and secret not in board.flash


def test_a_damaged_header_is_replaced_and_without_both_only_a_reset_helps(board, region):
    region[cell_at(KEYS) + 45] ^= 1
    board.load(region)
    assert (board.unlock(), stores.keys_in(board.flash, KEY)) == (Status.OK, THREE)
    region[cell_at(KEYS + 1) + 45] ^= 1
    board.load(region)
    assert (board.unlock(), board.create(), board["writes"]) == (
        Status.STORE_DAMAGED,
        Status.STORE_DAMAGED,
        0,
    )
    assert (board.reset(), board.create(), board.keys()) == (Status.OK, Status.OK, {})


def test_a_reset_leaves_only_the_claim_even_if_that_was_damaged(board, region):
    region[3] = 0
    board.load(region)
    assert (board.unlock(), board.reset(), board.state()) == (Status.OK, Status.OK, Status.NO_STORE)
    assert board.flash.rstrip(b"\xff") == stores.CLAIM


def test_a_later_format_is_left_alone(board):
    board.load(stores.region(THREE.values(), KEY, version=2))
    assert (board.unlock(), board.create(), board["writes"]) == (
        Status.STORE_TOO_NEW,
        Status.STORE_TOO_NEW,
        0,
    )


@pytest.mark.parametrize("place", [0, 15, 16, SECTOR - 1, cell_at(5) + 500, cell_at(KEYS), REGION - 1])
def test_one_foreign_byte_anywhere_in_the_region_stops_every_write(board, place):
    board.load(b"\xff" * place + b"\0" + b"\xff" * (REGION - place - 1))
    assert board.create() is Status.REGION_TAKEN
    board.reset()
    assert (board.create(), board["writes"]) == (Status.REGION_TAKEN, 0)


def test_a_protected_chip_can_be_used_but_not_written_unless_the_board_lifts_that(board, region):
    board.load(region)
    board["status"] = 0x1C
    assert (board.unlock(), board.keys()) == (Status.OK, THREE)
    assert {board.add(sample("x")), board.erase("first"), board.change(), board.reset()} == {
        Status.FLASH_PROTECTED
    }
    assert board.flash == region
    board["may_be_lifted"] = 1
    assert (board.change(), stores.keys_in(board.flash, NEW_KEY), board["status"]) == (Status.OK, THREE, 0x1C)


@pytest.mark.parametrize(
    ("fault", "value", "status"),
    [
        ("is_on", 0, Status.NO_FLASH),
        ("size_bits", 20, Status.NO_FLASH),
        ("size_bits", 0, Status.NO_FLASH),
        ("size_bits", 0xFF, Status.NO_FLASH),
        ("is_worn", 1, Status.FLASH_FAILED),
        ("busy_polls", 2**30, Status.FLASH_FAILED),
    ],
)
def test_a_chip_that_is_missing_small_worn_or_stuck_is_reported(board, fault, value, status):
    board[fault] = value
    assert board.create() is status


@pytest.mark.parametrize("code", [0x18, 0x19, 0x1A, 0x20, 0x22])
def test_a_chip_of_16_mib_or_more_holds_the_store(board, code):
    board["size_bits"] = code
    assert board.create() is Status.OK
