"""Carries the sealed key store between a board's flash and a file, through the programmer."""

import os
import sys
from pathlib import Path

from litecurve.keyfiles.files import check_writable, write_file
from litecurve.link.protocol import STORE_BYTES
from litecurve.wording import counted

from ..common import store_image
from ..common.cache import cache_folder
from ..common.store_image import BLANK, CLAIM
from ..common.tools import BuildError, digest, step
from ..targets.board import Board
from . import loader, programmer
from .build import ERASED_BLOCK_BYTES, target_for

_MOST_READINGS = 4
_PAGE_BYTES = 256  # the loader writes them in rising order


def back_up(board: Board, path: str, overwrite: bool) -> int:
    """Returns the number of keys."""
    _check_output(path, overwrite)
    region = _read(board, _find_store(board), STORE_BYTES)
    keys = store_image.key_cells(region)
    if keys is None:
        raise BuildError(
            f"the {board.name} has no key store, or its header is damaged; `litecurve store list` says which"
        )
    if damaged := [cell for cell in keys if not store_image.is_intact(cell)]:
        raise BuildError(
            f"{len(damaged)} of the store's {len(keys)} keys failed the CRC, so no backup was made. If `litecurve "
            "store unlock` names a damaged key, erase it; if not, the programmer misreads, so try another cable"
        )
    _check_output(path, overwrite)  # again, as reading can take minutes
    write_file(path, store_image.pack_backup(region), secret=True, guarded=False)
    return len(keys)


def restore(board: Board, path: Path, overwrite: bool, unprotect: bool) -> int:
    """Returns the number of keys. What shares the store's erase blocks is written back with it."""
    region = store_image.read_backup(path)
    offset = _find_store(board)
    start = offset % ERASED_BLOCK_BYTES
    end = start + STORE_BYTES
    blocks = _read(board, offset - start, end + -end % ERASED_BLOCK_BYTES)
    if not overwrite:
        _check_free(board, offset, blocks[start:end], region)

    # A restore that is cut short leaves this file, which may then be the only copy of that other data.
    saved, around = (
        cache_folder() / f"around-store-{digest(board.name, hex(offset))}",
        blocks[:start] + blocks[end:],
    )
    if saved.exists() and _has_only_zeros_of(around, saved.read_bytes()):
        around = saved.read_bytes()
    if (wanted := around[:start] + region + around[start:]) != blocks:
        if around.strip(BLANK):
            saved.parent.mkdir(parents=True, exist_ok=True)
            write_file(str(saved), around, secret=True, guarded=False)
        _write(board, offset - start, wanted, unprotect)
    saved.unlink(missing_ok=True)
    return len(store_image.key_cells(region) or ())


def _check_output(path: str, overwrite: bool) -> None:
    check_writable(path, guarded=not store_image.is_backup(Path(path)))
    if os.path.lexists(path) and not overwrite:
        raise BuildError(f"{path} exists; name a new file, or replace it with --overwrite")


def _find_store(board: Board) -> int:
    """Its offset in the flash, once the board is known to be attached and not in use."""
    loader.check_version(board, reads_flash=True)
    programmer.check_port(target_for(board).image, None)
    if not (store := board.pins(loader.detect(board)[0]).store):
        raise BuildError(
            f"the {board.name} has no key store, as its Pins have no `store`; see docs/own-board.md"
        )
    print(
        "note: the board restarts from its flash; if its design came from `load`, load it again afterwards",
        file=sys.stderr,
    )
    return store.offset


def _read(board: Board, offset: int, size: int) -> bytes:
    """Nothing checks the bits on their way through the programmer, so two readings must agree."""
    readings: set[bytes] = set()
    with step("Reading the flash, twice"):
        for _ in range(_MOST_READINGS):
            if (reading := loader.read_flash(board, offset, size)) in readings:
                return reading
            readings.add(reading)
    raise BuildError(
        f"{_MOST_READINGS} readings of the {board.name}'s flash all differ; try another cable, without a hub. If "
        "the power was cut while the store was written, `litecurve store unlock` repairs it"
    )


def _write(board: Board, offset: int, image: bytes, unprotect: bool) -> None:
    with step("Writing the flash (if this is cut short, run the same command again)"):
        loader.write_flash(board, offset, image, unprotect)
    if _read(board, offset, len(image)) != image:
        raise BuildError(
            f"the {board.name}'s flash does not hold what was written, so the store is not restored; unplug the "
            "board, plug it in again without a hub, and repeat the command with --overwrite"
        )


def _check_free(board: Board, offset: int, found: bytes, region: bytes) -> None:
    """The region must be blank, or hold a store that was reset, or some or all of this very backup."""
    pages = range(0, STORE_BYTES, _PAGE_BYTES)
    torn = next(
        (at for at in pages if found[at : at + _PAGE_BYTES] != region[at : at + _PAGE_BYTES]), STORE_BYTES
    )
    if _has_only_zeros_of(found, region[: torn + _PAGE_BYTES].ljust(STORE_BYTES, BLANK)):
        return
    if (keys := store_image.key_cells(found)) is not None:
        what, cure = f"a key store with {counted(len(keys), 'key')}", "back it up, and then replace it"
    elif found.startswith(CLAIM):
        what, cure = "a damaged key store", "replace it"
    else:
        what = f"other data between {offset:#x} and {offset + STORE_BYTES - 1:#x}"
        cure = "if you do not need that, replace it"
    raise BuildError(f"the {board.name} holds {what}, so nothing was written; {cure} with --overwrite")


def _has_only_zeros_of(found: bytes, whole: bytes) -> bool:
    """Whether `found` can be `whole`, half written or half erased."""
    return not int.from_bytes(whole) & ~int.from_bytes(found)
