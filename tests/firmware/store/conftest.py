"""The firmware's store, compiled for this machine."""

import ctypes
import shutil
from pathlib import Path

import pytest

from litecurve_boards.common.sources import FIRMWARE
from litecurve_gateware.profiles import PROFILES
from tests.firmware.hosted import compile_for_host
from tests.firmware.store.board import Board

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def _library(tmp_path_factory):
    sources = [f"app/crypto/{name}.c" for name in ("aead", "chacha20", "crc32", "poly1305")]
    sources += [*FIRMWARE.glob("app/store/*.c"), HERE / "surroundings.c", HERE.parent / "flash_board.c"]
    folder = tmp_path_factory.mktemp("store")
    return compile_for_host(PROFILES["small"], folder, sources, "-shared", "-fPIC", "-Wl,-Bsymbolic")


@pytest.fixture
def c(_library, tmp_path):
    """A copy has its own variables."""
    library = ctypes.CDLL(shutil.copy(_library, tmp_path / "store.so"))
    ctypes.CDLL(None).srand(1)
    return library


@pytest.fixture
def board(c):
    return Board(c)
