"""The driver's signatures as an integrator calls them, on the RTL of a small core that has no guard."""

import ctypes

import pytest

from litecurve import Point, load_curve
from litecurve.curves import ecdsa, families, reference
from litecurve.curves.curve import Curve
from litecurve.curves.encoding import encode_public
from litecurve.link.protocol import Status
from litecurve_gateware.compiler.programs import programs
from litecurve_gateware.registers import Register
from tests.firmware.driver.system import BASE, FAULT, OK, Random, System, check_resets
from tests.firmware.driver.test_calls import NO_RANDOM, PROFILE

pytestmark = pytest.mark.long

CURVE = load_curve(Curve("toy", families.PRIME, 10501, (8058, 9862), Point(1336, 1555), 10357, 1))
HALF = (CURVE.n.bit_length() + 7) // 8
STUCK = Random(lambda _, data, size: ctypes.memset(data, 0x5A, size) and 0)


class Signer(System):
    """It can flip the lowest bit of each result of one program."""

    damaged_program, _is_damaged = None, False

    def sign(self, private, digest, source=STUCK):
        key, signature = (ctypes.c_uint64 * 32)(), ctypes.create_string_buffer(b"?" * 2 * HALF, 2 * HALF)
        assert (
            self.driver.litecurve_prepare_signing_key(self.core, key, self.curve, private.to_bytes(HALF))
            == OK
        )
        size = ctypes.c_size_t(len(digest))
        status = self.driver.litecurve_sign(self.core, signature, self.curve, key, digest, size, source, None)
        return status, int.from_bytes(signature[:HALF]), int.from_bytes(signature[HALF:])

    def _write(self, address, value):
        if address - BASE == Register.START.offset:
            self._is_damaged = programs(PROFILE)[value].name == self.damaged_program
        super()._write(address, value)

    def _read(self, address):
        is_result = self._is_damaged and address - BASE == Register.OPERAND.offset
        return super()._read(address) ^ is_result


@pytest.fixture
def signer(library_and_bench):
    return Signer(*library_and_bench, CURVE, sleeps=True)


def test_a_signature_is_verified(signer):
    status, r, s = signer.sign(77, b"digest")
    public = reference.scalar_mult(CURVE, 77, CURVE.generator)
    assert status == OK and ecdsa.is_valid(CURVE, public, r, s, b"digest")
    claim = signer.core, signer.curve, encode_public(CURVE, public), r.to_bytes(HALF) + s.to_bytes(HALF)
    verdicts = [signer.driver.litecurve_verify(*claim, d, ctypes.c_size_t(6)) for d in (b"digest", b"Digest")]
    assert verdicts == [OK, Status.BAD_SIGNATURE.code]


def test_a_nonce_follows_from_the_key_the_digest_and_the_random_numbers_together(signer):
    other = Random(lambda _, data, size: ctypes.memset(data, 0xA5, size) and 0)
    inputs = [(77, b"\x10"), (78, b"\x10"), (77, b"\x20"), (77, b"\x10", other)]
    commitments = [signer.sign(*each)[1] for each in inputs]
    assert len(set(commitments)) == len(inputs)
    assert signer.sign(*inputs[0])[1] == commitments[0]


def test_without_random_numbers_nothing_is_signed(signer):
    assert signer.sign(77, b"digest", Random(lambda *_: -1)) == (NO_RANDOM, 0, 0)


@pytest.mark.parametrize("program", ["order reduce", "prime window", "ecdsa sign"])
def test_a_wrong_result_of_any_program_lets_no_signature_out(signer, program):
    signer.damaged_program = program
    assert signer.sign(77, b"digest") == (FAULT, 0, 0)


def test_a_reset_during_ecdsa_is_a_fault_and_the_next_call_works(signer, full):
    _, r, s = signer.sign(77, b"digest")
    public = encode_public(CURVE, reference.scalar_mult(CURVE, 77, CURVE.generator))
    claim = (
        signer.core,
        signer.curve,
        public,
        r.to_bytes(HALF) + s.to_bytes(HALF),
        b"digest",
        ctypes.c_size_t(6),
    )
    step = 1 if full else 23
    check_resets(signer, lambda: signer.sign(77, b"digest"), (OK, r, s), (FAULT, 0, 0), step)
    check_resets(signer, lambda: signer.driver.litecurve_verify(*claim), OK, FAULT, step)
