"""The driver's qDSA as an integrator calls it, on the core's RTL, with a generator that is stuck."""

import ctypes

import pytest

from litecurve import load_curve
from litecurve.link import wire
from litecurve.link.protocol import Status
from litecurve_gateware.profiles import find_profile
from litecurve_gateware.registers import Register
from tests.firmware.driver import test_ed25519
from tests.firmware.driver.system import BASE, FAULT, OK, check_resets, outcomes_of_wrong_ports
from tests.firmware.driver.test_signing import STUCK

pytestmark = pytest.mark.long

PROFILE = find_profile("standard,families=qdsa")
CURVE = load_curve("qDSA")
PRIVATE = bytes(range(224, 256))
SCALAR, CHALLENGE, SIZE = int.from_bytes(PRIVATE, "little"), 3**150, ctypes.c_size_t(32)
PENDING, REFUSED = test_ed25519.PENDING, (FAULT, bytes(97))


def multiple(k):
    return wire.pack_element(CURVE, CURVE.multiply(k % CURVE.n, CURVE.generator))


def is_valid(signature, slip=0):
    return signature[:65] == multiple(int.from_bytes(signature[65:]) - CHALLENGE * SCALAR + slip)


class Signer(test_ed25519.Signer):
    scalar_words, scalar_flip = (), 0

    def _damage(self, address):
        flip, word = super()._damage(address), (address - BASE - Register.SCALAR.offset) // 4
        if word >= 0:
            self.scalar_words += (self.words,)
            self.scalar_flip |= flip << 32 * word
        return flip

    def start(self):
        self.scalar_words, self.scalar_flip = (), 0
        self.key, self.call = (ctypes.c_uint64 * 16)(), (ctypes.c_uint64 * 512)()
        self.signature = ctypes.create_string_buffer(97)
        assert self.driver.litecurve_prepare_signing_key(self.core, self.key, self.curve, PRIVATE) == OK
        arguments = self.call, self.core, self.signature, self.curve, self.key, bytes(32), SIZE, STUCK, None
        self.driver.litecurve_start_sign(*arguments)
        return self.poll()

    def poll(self):
        while (status := self.driver.litecurve_poll(self.call)) == PENDING:
            self.bench.interrupted(5000)
        return status

    def answer(self, challenge=CHALLENGE):
        self.driver.litecurve_give(self.call, challenge.to_bytes(32), SIZE)
        return self.poll(), self.signature.raw

    def sign(self):
        status = self.start()
        return self.answer() if status == Status.WANTS_MESSAGE.code else (status, self.signature.raw)

    def signs_validly(self):
        status, signature = self.sign()
        return (OK, is_valid(signature)) if status == OK else (status, signature)

    def gives_the_right_s(self):
        """The scalar cannot be read back, so a flip in the blinded nonce moves R by that bit's multiple."""
        status, signature = self.sign()
        slips = {self.scalar_flip, -self.scalar_flip}
        return (OK, any(is_valid(signature, slip) for slip in slips)) if status == OK else (status, signature)


@pytest.fixture
def signer(library_and_bench):
    return Signer(*library_and_bench, CURVE, sleeps=True)


def test_a_stuck_generator_and_one_digest_still_give_a_new_nonce_each_time(signer):
    signatures = [signer.sign()[1] for _ in range(3)]
    assert all(map(is_valid, signatures)) and len({each[:65] for each in signatures}) == 3


def test_a_second_challenge_changes_nothing(signer):
    assert signer.start() == Status.WANTS_MESSAGE.code
    signer.driver.litecurve_give(signer.call, CHALLENGE.to_bytes(32), SIZE)
    status, signature = signer.answer(5)
    assert status == OK and is_valid(signature)
    assert signer.answer(6) == (OK, signature)


def test_a_call_that_blocks_can_take_no_challenge(signer):
    signer.sign()
    arguments = signer.core, signer.signature, signer.curve, signer.key, bytes(32), SIZE, STUCK, None
    assert signer.driver.litecurve_sign(*arguments) == Status.MESSAGE_CHANGED.code
    assert signer.signature.raw == bytes(97)


def test_a_reset_is_a_fault_and_the_next_call_works(signer, full):
    claim = signer.core, signer.curve, multiple(SCALAR), signer.sign()[1], CHALLENGE.to_bytes(32), SIZE
    step = 11 if full else 149
    check_resets(signer, signer.signs_validly, (OK, True), REFUSED, step)
    check_resets(signer, lambda: signer.driver.litecurve_verify(*claim), OK, FAULT, step)


def test_no_forgery_passes_when_an_operand_goes_astray(signer, full):
    forgery = multiple(5) + (77).to_bytes(32)
    claim = signer.core, signer.curve, multiple(SCALAR), forgery, CHALLENGE.to_bytes(32), SIZE
    verdicts = outcomes_of_wrong_ports(signer, lambda: signer.driver.litecurve_verify(*claim), full)
    assert OK not in verdicts and {Status.BAD_SIGNATURE.code, FAULT} <= verdicts


def test_a_flip_on_the_way_to_or_from_the_core_lets_no_wrong_s_out(signer, full):
    outcomes = set(test_ed25519.outcomes_of_damage(signer, signer.gives_the_right_s, 1 if full else 13))
    assert outcomes - {(OK, True)} == {REFUSED}


def test_a_flip_in_the_blinded_nonce_moves_only_the_commitment(signer):
    signer.sign()
    unnoticed = []
    for word in signer.scalar_words:
        signer.words, signer.damaged_word = 0, word
        if (outcome := signer.gives_the_right_s()) != REFUSED:
            assert outcome == (OK, True)
            unnoticed.append(signer.scalar_flip)
    assert max(unnoticed) > CURVE.n, "the nonce went to the core unblinded"
