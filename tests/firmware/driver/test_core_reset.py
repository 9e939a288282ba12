"""The C driver on the core's RTL, with the core alone reset before each of a call's bus accesses in turn."""

import ctypes

import pytest

import litecurve
from litecurve.curves import reference
from litecurve.curves.encoding import shared_secret
from litecurve.link import wire
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import PROFILES
from tests import vectors
from tests.firmware.driver.system import BASE, BLINDERS, FAULT, OK, STALL_CLOCKS, System, parts_of
from tests.gateware.rtl.testbench import Testbench

PROFILE = PROFILES["hecc-binary"]
CURVE = litecurve.load_curve(vectors.genus2_path("g2-b7"))
KEY = CURVE.n // 3
PEER = reference.scalar_mult(CURVE, 5, CURVE.generator)
SECRET = shared_secret(CURVE, reference.scalar_mult(CURVE, KEY, PEER))


class Caller(System):
    def call(self, name, reset_before=None):
        """The status, and whether the output is right, untouched, wiped or neither."""
        self.accesses, self.reset_before, self.missed_interrupts = 0, reset_before, 0
        key, peer = CURVE.family.pack_private(CURVE, KEY), wire.pack_element(CURVE, PEER)
        arguments, expected = {
            "raw_shared_secret": ((key, peer, False), SECRET),
            "public_key": ((key,), multiple(CURVE.generator)),
            "scalar_mult": ((key, 8 * len(key), peer, 0), multiple(PEER)),
        }[name]
        blank = b"?" * len(expected)
        output = ctypes.create_string_buffer(blank, len(blank))
        self.driver.litecurve_blind_next(self.core, BLINDERS)
        status = self.driver[f"litecurve_{name}"](self.core, output, self.curve, *arguments)
        return status, {expected: "right", blank: "untouched", bytes(len(blank)): "wiped"}.get(
            output.raw, "neither"
        )


def multiple(element):
    return wire.pack_element(CURVE, reference.scalar_mult(CURVE, KEY, element))


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    return parts_of(PROFILE, tmp_path_factory)


@pytest.fixture(params=["sleeping", "polling"])
def system(parts, request):
    library, executable = parts
    with Testbench(executable, PROFILE, compile_rom(PROFILE).instructions) as bench:
        yield Caller(library, bench, CURVE, sleeps=request.param == "sleeping")


CALLS = ("raw_shared_secret", "public_key", "scalar_mult")


@pytest.mark.parametrize(
    ("name", "stall"),
    [
        pytest.param(CALLS[0], 0, marks=pytest.mark.long),
        # A stalled CPU can start a program on cleared lengths, which takes the most rounds that there are.
        pytest.param(CALLS[0], STALL_CLOCKS, marks=pytest.mark.full),
        *(pytest.param(name, 0, marks=pytest.mark.full) for name in CALLS[1:]),
    ],
)
def test_a_reset_during_a_call_is_a_fault_and_the_next_call_works(system, name, stall, full):
    assert system.call(name) == (OK, "right")
    system.stall, last = stall, system.accesses - 1
    for place in range(last, 0, -1 if full else -7):
        status, output = system.call(name, reset_before=place)
        assert status == FAULT, place
        assert output in ("untouched", "wiped") or name == "scalar_mult", place
        assert not system.scalar_is_written, place
        assert system.missed_interrupts <= 1, place
        assert system.call(name) == (OK, "right"), place


@pytest.mark.parametrize("name", CALLS)
def test_a_reset_between_calls_goes_unnoticed(system, name):
    assert system.call(name) == (OK, "right")
    cycles = ctypes.c_uint32.from_buffer(system.core)
    usual = cycles.value
    assert system.call(name, reset_before=0) == (OK, "right")
    assert (cycles.value, system.missed_interrupts) == (usual, 0)


@pytest.mark.parametrize("word", [0, 0xFFFFFFFF])
def test_a_core_that_has_left_the_bus_is_a_fault(system, word):
    system.stuck_at = word
    assert [system.call(name) for name in CALLS] == [
        (FAULT, "untouched"),
        (FAULT, "wiped"),
        (FAULT, "untouched"),
    ]
    assert system.driver.litecurve_init(system.core, ctypes.c_void_p(BASE), None, None) == FAULT
