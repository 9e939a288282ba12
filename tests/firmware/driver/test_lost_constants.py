"""An exchange in which an operand goes to the wrong port, on each kind of Montgomery multiplier.

Without one of the field's constants every element is zero, and the point (0, 0) then satisfies the curve's equation.
"""

import ctypes
import random

import pytest

from litecurve import load_curve
from litecurve.curves import reference
from litecurve.curves.encoding import shared_secret
from litecurve.link import wire
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import find_profile
from tests.firmware.driver.system import BLINDERS, FAULT, OK, System, outcomes_of_wrong_ports, parts_of
from tests.gateware.rtl.testbench import Testbench

pytestmark = pytest.mark.long

CURVE = load_curve("secp160r1")
KEY, _ = CURVE.family.random_key(CURVE, random.Random(1))  # with some keys the identity comes out instead
PEER = reference.scalar_mult(CURVE, 5, CURVE.generator)
SECRET = shared_secret(CURVE, reference.scalar_mult(CURVE, KEY, PEER))


def exchange(system):
    secret = ctypes.create_string_buffer(len(SECRET))
    arguments = CURVE.family.pack_private(CURVE, KEY), wire.pack_element(CURVE, PEER), False
    system.driver.litecurve_blind_next(system.core, BLINDERS)
    status = system.driver.litecurve_raw_shared_secret(system.core, secret, system.curve, *arguments)
    return status, secret.raw


@pytest.mark.parametrize("name", ["standard,families=prime", "small-prime,families=prime", "ecc-montgomery"])
def test_the_secret_is_right_or_refused(name, tmp_path_factory, full):
    profile = find_profile(name)
    library, executable = parts_of(profile, tmp_path_factory)
    with Testbench(executable, profile, compile_rom(profile).instructions) as bench:
        system = System(library, bench, CURVE, sleeps=True)
        outcomes = outcomes_of_wrong_ports(system, lambda: exchange(system), full)
    assert {secret for status, secret in outcomes if status == OK} == {SECRET}
    assert (FAULT, bytes(len(SECRET))) in outcomes
