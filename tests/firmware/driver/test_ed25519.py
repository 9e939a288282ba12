"""The driver's Ed25519, on the RTL of a prime core."""

import ctypes
import hashlib

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from litecurve import load_curve
from litecurve_gateware.profiles import find_profile
from litecurve_gateware.registers import Register
from tests.firmware.driver.system import BASE, BLINDERS, FAULT, OK, Random, System, check_resets

pytestmark = pytest.mark.long

PROFILE = find_profile("standard,families=x25519")
SEED, MESSAGE = bytes(range(100, 132)), b"a message to be signed"
SIGNATURE = Ed25519PrivateKey.from_private_bytes(SEED).sign(MESSAGE)
PUBLIC = Ed25519PrivateKey.from_private_bytes(SEED).public_key().public_bytes_raw()
SOURCE = Random(lambda _, data, size: ctypes.memmove(data, BLINDERS, size) and 0)
REFUSED, PENDING = (FAULT, bytes(64)), 13
SIZE = ctypes.c_size_t(len(MESSAGE))


class Signer(System):
    """It can flip a bit of one of the words that pass to or from the operands and the scalar."""

    words, damaged_word = 0, None

    def _damage(self, address):
        self.words += address - BASE >= Register.OPERAND.offset
        return 4 * (address - BASE >= Register.OPERAND.offset and self.words == self.damaged_word)

    def _read(self, address):
        return super()._read(address) ^ self._damage(address)

    def _write(self, address, value):
        super()._write(address, value ^ self._damage(address))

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


@pytest.fixture
def signer(library_and_bench):
    signer = Signer(*library_and_bench, load_curve("Ed25519"), sleeps=True)
    assert signer.prepare() == OK
    return signer


def test_a_reset_during_ed25519_is_a_fault_and_the_next_call_works(signer, full):
    step = 5 if full else 97
    check_resets(signer, signer.sign, (OK, SIGNATURE), REFUSED, step)
    check_resets(signer, signer.verify, OK, FAULT, step)


def outcomes_of_damage(signer, call, step):
    signer.words, signer.damaged_word = 0, None
    call()
    for word in range(1, signer.words + 1, step):
        signer.words, signer.damaged_word = 0, word
        yield call()


def test_a_flip_on_the_way_to_or_from_the_core_gives_no_other_signature_or_key(signer, full):
    step, sound = 1 if full else 11, bytes(signer.key)
    assert set(outcomes_of_damage(signer, signer.sign, step)) - {(OK, SIGNATURE)} == {REFUSED}
    prepared = set(outcomes_of_damage(signer, lambda: (signer.prepare(), bytes(signer.key)), step))
    assert {(status != OK, key) for status, key in prepared - {(OK, sound)}} == {(True, bytes(len(sound)))}


def numbers_of_the_signature():
    """As the driver holds them."""
    n, expanded = load_curve("Ed25519").n, hashlib.sha512(SEED).digest()
    wide, challenge = (
        hashlib.sha512(start + MESSAGE).digest() for start in (expanded[32:], SIGNATURE[:32] + PUBLIC)
    )
    return {
        "message": MESSAGE,
        "scalar": expanded[4:28],
        "prefix": expanded[32:],
        "public key": PUBLIC,
        "wide nonce": wide[32:],
        "nonce": (int.from_bytes(wide, "little") % n).to_bytes(32, "little"),
        "R": SIGNATURE[:28],
        "challenge": challenge[:32],
        "S": SIGNATURE[32:],
        "order": n.to_bytes(32, "little"),
    }


@pytest.mark.parametrize("name", numbers_of_the_signature())
def test_a_flip_in_any_copy_of_a_number_between_two_polls_gives_no_other_signature(signer, name):
    value, outcomes = numbers_of_the_signature()[name], set()

    def sign(flipped=None):
        """Also gives each poll and offset at which the value was found."""
        memory, output, places = (
            ctypes.create_string_buffer(MESSAGE, 4096),
            ctypes.create_string_buffer(64),
            [],
        )
        call, polls = ctypes.byref(memory, 64), 0
        signer.driver.litecurve_start_sign(
            call, signer.core, output, signer.curve, signer.key, memory, SIZE, SOURCE, None
        )
        while True:
            places += [(polls, at) for at in range(len(memory)) if memory[at : at + len(value)] == value]
            if flipped and flipped[0] == polls:
                memory[flipped[1] + 1] = value[1] ^ 4
            signer.bench.interrupted()
            if (status := signer.driver.litecurve_poll(call)) != PENDING:
                return (status, output.raw), places
            polls += 1

    signer.sign()
    for place in sign()[1]:
        outcomes.add(sign(place)[0])
        assert signer.sign() == (
            OK,
            SIGNATURE,
        )  # which also makes the table again, so that the polls are the same
    assert outcomes - {(OK, SIGNATURE)} == {REFUSED}
