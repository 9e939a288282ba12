"""The driver and the core's RTL, built for the `PROFILE` of the test's module."""

import pytest

from litecurve_gateware.compiler.rom import compile_rom
from tests.firmware.driver.system import parts_of
from tests.gateware.rtl.testbench import Testbench


@pytest.fixture(scope="module")
def parts(request, tmp_path_factory):
    return parts_of(request.module.PROFILE, tmp_path_factory)


@pytest.fixture
def library_and_bench(request, parts):
    profile, (library, executable) = request.module.PROFILE, parts
    with Testbench(executable, profile, compile_rom(profile).instructions) as bench:
        yield library, bench
