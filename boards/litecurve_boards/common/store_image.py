"""The key store as a programmer sees it, and the file that holds a backup of it. docs/store.md has the format.

No record is opened here, so a store of any version will do that has the same banks, cells, marks and CRCs.
"""

import hashlib
import struct
import zlib
from pathlib import Path

from litecurve.link.protocol import STORE_BYTES, STORE_KEYS

from .tools import BuildError

USUAL_OFFSET = 0x3E0000  # behind the largest bitstream, in a chip of 4 MiB
BLANK = b"\xff"
CLAIM = b"LiteCurve store\n"

_CELL_BYTES, _BANKS, _HEADERS = 1024, (0x1000, 0xA000), 2
_BEGUN, _KEPT, _ERASED, _WIPED = range(4)  # the marks, which a cell has at both ends

_MAGIC = b"LiteCurve backup 1\n"  # the region follows, and then the SHA-256 of both
_DIGEST_BYTES = 32
_FILE_BYTES = len(_MAGIC) + STORE_BYTES + _DIGEST_BYTES


def key_cells(region: bytes) -> list[bytes] | None:
    """Those of the bank in use that hold a key, damaged or not. None if neither bank has a header."""
    by_moves = {}
    for bank in reversed(_BANKS):  # the first wins a tie
        starts = range(bank, bank + (STORE_KEYS + _HEADERS) * _CELL_BYTES, _CELL_BYTES)
        cells = [region[start : start + _CELL_BYTES] for start in starts]
        for header in cells[STORE_KEYS:]:
            if _is_kept(header) and is_intact(header):
                by_moves[int.from_bytes(header[32:36], "little")] = cells[:STORE_KEYS]
    if not by_moves:
        return None
    return [
        cell for cell in by_moves[max(by_moves)] if _is_kept(cell) or (_is_live(cell) and is_intact(cell))
    ]


def is_intact(cell: bytes) -> bool:
    crc, public_bytes, secret_bytes = struct.unpack_from("<4xI28xHH", cell)
    return bool(crc == zlib.crc32(cell[8 : 40 + public_bytes + secret_bytes]))


def _marks(cell: bytes, mark: int) -> tuple[bool, bool]:
    return cell[mark] != BLANK[0], cell[mark - 4] != BLANK[0]


def _is_live(cell: bytes) -> bool:
    """One copy of a mark is enough to keep a record, and it takes both to lose one."""
    return any(_marks(cell, _BEGUN)) and not all(_marks(cell, _ERASED)) and not all(_marks(cell, _WIPED))


def _is_kept(cell: bytes) -> bool:
    return _is_live(cell) and any(_marks(cell, _KEPT))


def pack_backup(region: bytes) -> bytes:
    return _MAGIC + region + hashlib.sha256(_MAGIC + region).digest()


def is_backup(path: Path) -> bool:
    """Whether it begins as one. A pipe is left unread."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def read_backup(path: Path) -> bytes:
    """The store's region."""
    with path.open("rb") as file:
        data = file.read(_FILE_BYTES + 1)
    if not data.startswith(_MAGIC):
        raise BuildError(f"{path} is no backup of a key store; name a file that `./make.py backup` wrote")
    if len(data) < _FILE_BYTES:
        raise BuildError(f"{path} is cut short, at {len(data):,} of {_FILE_BYTES:,} bytes; use another copy")
    region = data[len(_MAGIC) :][:STORE_BYTES]
    if data != pack_backup(region):
        raise BuildError(f"{path} is damaged, as its checksum is wrong; use another copy")
    return region
