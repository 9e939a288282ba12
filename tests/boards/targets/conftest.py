"""A board that has just finished its self-test."""

import functools

import pytest

from litecurve_boards.bitstream.pins.testbench import Testbench
from litecurve_boards.bitstream.pins.top_level import TopLevel


@pytest.fixture(scope="session")
def top_level(tmp_path_factory):
    return functools.cache(lambda name: TopLevel(name, tmp_path_factory.mktemp(name)))


@pytest.fixture
def board(name, top_level, tmp_path):
    with Testbench(top_level(name), tmp_path) as testbench:
        testbench.await_verdict()
        yield testbench
