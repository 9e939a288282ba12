"""The driver's Ed25519, on the RTL of a prime core."""

import ctypes

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from litecurve import load_curve
from litecurve_gateware.compiler.rom import compile_rom
from litecurve_gateware.profiles import find_profile
from tests.firmware.driver.system import BLINDERS, FAULT, OK, Random, System, check_resets, parts_of
from tests.gateware.rtl.testbench import Testbench

pytestmark = pytest.mark.long

PROFILE = find_profile("standard,families=x25519")
SEED, MESSAGE = bytes(range(100, 132)), b"a message to be signed"
SIGNATURE = Ed25519PrivateKey.from_private_bytes(SEED).sign(MESSAGE)
PUBLIC = Ed25519PrivateKey.from_private_bytes(SEED).public_key().public_bytes_raw()
SOURCE = Random(lambda _, data, size: ctypes.memmove(data, BLINDERS, size) and 0)
SIZE = ctypes.c_size_t(len(MESSAGE))


class Signer(System):
    def prepare(self):
        self.key = (ctypes.c_uint64 * 16)()
        self.driver.litecurve_blind_next(self.core, BLINDERS)
        return self.driver.litecurve_prepare_signing_key(self.core, self.key, self.curve, SEED)

    def sign(self):
        signature = ctypes.create_string_buffer(b"?" * 64, 64)
        arguments = self.core, signature, self.curve, self.key, MESSAGE, SIZE, SOURCE, None
        return self.driver.litecurve_sign(*arguments), signature.raw

    def verify(self):
        return self.driver.litecurve_verify(self.core, self.curve, PUBLIC, SIGNATURE, MESSAGE, SIZE)


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    return parts_of(PROFILE, tmp_path_factory)


@pytest.fixture
def signer(parts):
    library, executable = parts
    with Testbench(executable, PROFILE, compile_rom(PROFILE).instructions) as bench:
        signer = Signer(library, bench, load_curve("Ed25519"), sleeps=True)
        assert signer.prepare() == OK
        yield signer


def test_a_reset_during_ed25519_is_a_fault_and_the_next_call_works(signer, full):
    step = 5 if full else 97
    check_resets(signer, signer.sign, (OK, SIGNATURE), (FAULT, bytes(64)), step)
    check_resets(signer, signer.verify, OK, FAULT, step)
