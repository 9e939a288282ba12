"""qDSA on the real firmware: the reference's outputs, and a host that wants a nonce used twice."""

import pytest

import litecurve
from litecurve import DeviceError, Divisor, InvalidKeyError, UnsupportedError
from litecurve.curves import qdsa, reference
from litecurve.link import wire
from litecurve.link.protocol import ID_BYTES, Command, Status
from litecurve_boards.sim.seeded_soc import seeded_soc
from tests import stores, vectors
from tests.flashed import flash_with, powered
from tests.system.test_countermeasures import pieces
from tests.system.verifying import accepts
from tests.tiers import on

CURVE = litecurve.load_curve("qDSA")
G, N = CURVE.generator, CURVE.n
SEED = bytes(range(32))
SCALAR = CURVE.family.scalar_of(SEED)
SPECIAL = {case["case"]: case for case in vectors.qdsa_special()}
SOME, ALL = slice(1, 2), slice(None)
CASES = [on("standard", SOME), on("standard", ALL, long=True), on("fast", SOME), on("wide", SOME)]


@pytest.mark.parametrize(("profile", "part"), CASES)
def test_public_keys_and_secrets_have_the_references_bytes(connect, profile, part):
    device = connect(profile)
    for case in vectors.qdsa("exchange")[part]:
        key = device.import_key(CURVE, case["seed"])
        assert (key.public_bytes(), key.exchange(case["peer"])) == (case["public"], case["shared"])
        key.erase()


@pytest.mark.parametrize(("profile", "part"), CASES)
def test_signatures_verify_both_ways(connect, profile, part):
    device = connect(profile)
    for case in vectors.qdsa("sign")[part]:
        public, message = case["public"], case["message"]
        key = device.import_key(CURVE, case["seed"])
        own = key.sign(message)
        key.erase()
        assert len(own) == 64 and qdsa.is_valid(CURVE, public, own, message)
        assert accepts(device, CURVE, public, case["signature"], message)
        assert not accepts(device, CURVE, public, case["signature"], message + b".")


def test_an_s_out_of_range_and_a_commitment_that_is_no_point_are_refused(device):
    case = vectors.qdsa("sign")[0]
    commitment, s = case["signature"][:32], int.from_bytes(case["signature"][32:], "little")
    changed = [commitment + other.to_bytes(32, "little") for other in (s + N, 0, N)]
    changed += [
        bytes.fromhex(SPECIAL[name]["bytes"]) + case["signature"][32:]
        for name in ("general, twist", "identity")
    ]
    for signature in changed:
        assert not accepts(device, CURVE, case["public"], signature, case["message"])


def test_a_key_of_the_twist_or_outside_the_subgroup_is_refused(device, full):
    key, signature = device.import_key(CURVE, SEED), vectors.qdsa("sign")[0]["signature"]
    outside = [name for name in SPECIAL if "subgroup" not in name]
    for name in outside if full else ("l3 = 0", "order 2", "k2 = 0, twist", "identity"):
        public = bytes.fromhex(SPECIAL[name]["bytes"])
        if name == "identity" or "twist" in name:
            cause = name.split()[-1]
        elif CURVE.multiply(N, CURVE.decode(public)) == reference.identity(CURVE):
            continue
        else:
            cause = "subgroup"
        with pytest.raises(InvalidKeyError, match=cause):
            key.exchange(public)
        with pytest.raises(InvalidKeyError, match=cause):
            device.verify(CURVE, public, signature, b"")


@pytest.mark.long
@pytest.mark.parametrize("name", [name for name in SPECIAL if "subgroup" in name])
def test_a_special_point_gives_the_references_secret_as_a_peer_and_as_a_result(device, name):
    point, seed, shared = (bytes.fromhex(SPECIAL[name][part]) for part in ("bytes", "seed", "shared"))
    assert device.exchange_once(CURVE, seed, point) == shared
    assert device.exchange_once(CURVE, SEED, CURVE.multiply(pow(SCALAR, -1, N), CURVE.decode(point))) == point


def wire_verdict(device, public, commitment, s, challenge):
    elements = b"".join(wire.pack_element(CURVE, each) for each in (public, commitment))
    body = wire.pack_curve(CURVE, for_keys=True) + elements + s.to_bytes(32) + (32).to_bytes(4)
    return device.connection.link.request(Command.VERIFY, body + challenge.to_bytes(32)).status


@pytest.mark.long
def test_a_verification_is_right_where_its_terms_are_special(device):
    """A hash gives no such challenge, so these go on the wire."""
    point = CURVE.decode(bytes.fromhex(SPECIAL["weight 1, subgroup"]["bytes"]))
    for public, s, challenge in ((G, 5, 5), (G, 1, N - 1), (point, 7, 1), (CURVE.add(point, G), 1, 1)):
        first, second = CURVE.multiply(s, G), CURVE.multiply(challenge, public)
        for total in {CURVE.add(first, second), CURVE.add(CURVE.negate(first), second)} - {
            reference.identity(CURVE)
        }:
            assert wire_verdict(device, public, total, s, challenge) is Status.OK
        assert wire_verdict(device, public, second, s, challenge) is Status.BAD_SIGNATURE
    assert wire_verdict(device, G, reference.identity(CURVE), 1, 1) is Status.BAD_SIGNATURE
    off_the_curve = Divisor(G.u, (G.v[0] ^ 1, G.v[1]))
    assert wire_verdict(device, off_the_curve, G, 1, 1) is Status.NOT_ON_CURVE
    for challenge in (0, N):
        assert wire_verdict(device, G, G, 1, challenge) is Status.BAD_SIGNATURE


def test_a_message_is_neither_a_digest_nor_hashed_another_way(device):
    key = device.import_key(CURVE, SEED)
    for options in ({"prehashed": True}, {"hash": "sha256"}):
        with pytest.raises(UnsupportedError, match="qDSA"):
            key.sign(bytes(32), **options)


def test_a_key_keeps_to_its_usage_and_the_plain_curve_does_not_sign(device):
    with pytest.raises(DeviceError, match="may not be used"):
        device.import_key(CURVE, SEED, usage="derive").sign(b"")
    with pytest.raises(DeviceError, match="may not be used"):
        device.import_key(CURVE, SEED, usage="sign").exchange(G)
    plain = device.import_key("g2-gs127", 5)
    reply = device.connection.link.request(Command.SIGN, plain.handle + (32).to_bytes(4) + bytes(32))
    assert reply.status is Status.UNSUPPORTED


class Commitment:
    """A SIGN request that awaits its challenge."""

    def __init__(self, key, token=b"", request_id=None):
        self.link = key._connection.link
        reply = self.link.request(Command.SIGN, key.handle + (32).to_bytes(4) + bytes(32) + token, request_id)
        assert reply.status is Status.OK
        self.bytes = reply.body

    def answer(self, challenge, request_id=None):
        """s, or the refusal."""
        body = self.bytes[1:][:ID_BYTES] + (
            challenge if isinstance(challenge, bytes) else challenge.to_bytes(32)
        )
        reply = self.link.request(Command.MORE, body, request_id)
        return int.from_bytes(reply.body.removeprefix(self.bytes)) if reply.body else reply.status

    def fits(self, challenge, s):
        return wire.pack_element(CURVE, CURVE.multiply((s - challenge * SCALAR) % N, G)) == self.bytes


@pytest.fixture
def key(device):
    return device.import_key(CURVE, SEED)


def test_a_commitment_gets_one_answer(key):
    commitment = Commitment(key)
    request_id = commitment.link.next_id()
    s = commitment.answer(2**256 - 1, request_id)
    assert commitment.fits(2**256 - 1, s)
    assert commitment.answer(2**256 - 1, request_id) == s  # a frame that is sent again
    assert commitment.answer(6, request_id) is Status.INTERRUPTED
    assert commitment.answer(6) is Status.INTERRUPTED


def test_a_request_that_comes_again_never_brings_its_nonce_back(key):
    request_id = key._connection.link.next_id()
    first, at_once = (Commitment(key, request_id=request_id) for _ in range(2))
    assert at_once.bytes == first.bytes and first.fits(5, first.answer(5))
    later = Commitment(key, request_id=request_id)
    assert later.bytes != first.bytes
    assert first.answer(6) is Status.INTERRUPTED
    assert later.fits(6, later.answer(6))


def test_any_other_request_ends_a_commitment(device, key):
    for other in (device.info, lambda: Commitment(key), key.erase):
        commitment = Commitment(key)
        other()
        assert commitment.answer(5) is Status.INTERRUPTED


@pytest.mark.parametrize("size", [0, pytest.param(31, marks=pytest.mark.long), 33])
def test_a_challenge_of_another_length_ends_it_too(key, size):
    commitment = Commitment(key)
    assert commitment.answer(bytes(size)) is Status.MESSAGE_CHANGED
    assert commitment.answer(5) is Status.INTERRUPTED


@pytest.mark.long
def test_nothing_of_a_nonce_stays_in_ram_once_it_is_answered_or_abandoned():
    """The same seed gives the same nonce, so the first run tells what to look for in the others."""
    scalar, found = SCALAR.to_bytes(32), {}
    for ending in ("answered", "waiting", "abandoned"):
        with seeded_soc("standard", seed=0) as soc:
            commitment = Commitment(soc.device.import_key(CURVE, SEED))
            if ending == "answered":
                nonce = ((commitment.answer(1) - SCALAR) % N).to_bytes(32)
            if ending != "waiting":
                soc.device.erase_all()
            assert not any(soc.contents("operand RAM")[: len(soc.contents("operand RAM")) // 2])
            found[ending] = [pieces(secret, soc.contents("CPU RAM")) > 0 for secret in (nonce, scalar)]
    assert found == {"answered": [False, False], "waiting": [True, True], "abandoned": [False, False]}


@pytest.mark.long
def test_a_stored_key_signs_only_while_its_login_lasts(tmp_path):
    case = vectors.qdsa("exchange")[0]
    with powered(flash_with(tmp_path, stores.region())) as (device, _):
        device.store.unlock(stores.PASSPHRASE)
        device.import_key(CURVE, case["seed"], label="id")
        key, token = device.key("id"), device.connection.token()
        assert (key.curve, key.public_bytes()) == (CURVE, case["public"])
        assert key.exchange(case["peer"]) == case["shared"]
        assert qdsa.is_valid(CURVE, case["public"], key.sign(b"message"), b"message")
        with pytest.raises(DeviceError, match="may not be used"):
            device.generate_key(CURVE, label="agrees", usage="derive").sign(b"")
        commitment = Commitment(key, token)
        device.store.lock()
        assert commitment.answer(5) is Status.INTERRUPTED
        with pytest.raises(DeviceError, match="locked"):
            key.sign(b"message")


def test_a_profile_without_it_names_those_that_have_it(connect):
    with pytest.raises(UnsupportedError, match="use the profile `standard`"):
        connect("hecc-binary").generate_key(CURVE)
