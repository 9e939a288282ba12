"""The whole firmware, compiled for this machine under ASan and UBSan."""

import functools
from pathlib import Path

import pytest

from litecurve_boards.firmware.compiling import c_sources
from litecurve_gateware.profiles import PROFILES
from tests.firmware.hosted import HOOKS, compile_for_host

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def firmware(tmp_path_factory):
    """Gives the executable for a profile's name."""
    sources = [path for path in c_sources() if path.parent.name != "board"]
    sources += [HERE / "host_board.c", HERE.parent / "flash_board.c"]
    sanitisers = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    options = (*sanitisers, "-Wl,--wrap=selftest_passed,--wrap=dispatch", *HOOKS)
    return functools.cache(
        lambda name: compile_for_host(PROFILES[name], tmp_path_factory.mktemp(name), sources, *options)
    )
