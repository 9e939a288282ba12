"""Slots, refusals and threads, as a script meets them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

import litecurve
from litecurve import DeviceError, Divisor, InvalidCurveError, InvalidKeyError, Point, UnsupportedError
from litecurve.curves import reference
from litecurve.curves.encoding import encode_public
from litecurve.link.protocol import Command, Status
from tests import vectors

P256 = litecurve.load_curve("P-256")
TOY = litecurve.load_curve(vectors.genus2_path("g2-b13"))
GENERATOR = encode_public(P256, P256.generator)


def toy_public(k):
    return encode_public(TOY, reference.scalar_mult(TOY, k, TOY.generator))


def test_info_and_selftest(device):
    key = device.import_key("secp256r1", 7, slot=2)
    info = device.info()
    assert (info.profile, info.selftest_passed) == ("standard", True)
    assert {"P-256", "X25519", "B-163", "g2-b127", "g2-p127"} <= set(info.curves)
    assert "P-384" not in info.curves
    assert [slot.curve for slot in info.slots] == [None, None, key.curve, None, None, None, None, None]
    assert device.selftest().passed
    assert 0 < device.last_timing.core_cycles < device.last_timing.total_cycles


def test_a_generated_key_works_in_place_of_one_of_cryptographys(device):
    ours, theirs = device.generate_key("P-256").as_cryptography(), ec.generate_private_key(ec.SECP256R1())
    assert ours.exchange(ec.ECDH(), theirs.public_key()) == theirs.exchange(ec.ECDH(), ours.public_key())


def test_a_key_is_found_again_with_its_own_curve(device):
    slot = device.import_key(TOY, 99).slot
    device.import_key(replace(TOY, generator=reference.scalar_mult(TOY, 2, TOY.generator)), 99)
    found = device.key(slot)
    assert found.curve == TOY
    assert found.public_bytes() == toy_public(99)


def test_an_occupied_slot_is_overwritten_only_on_request(device):
    old = device.import_key(TOY, 5, slot=3)
    with pytest.raises(DeviceError, match="holds a key"):
        device.import_key(TOY, 6, slot=3)
    with pytest.raises(DeviceError, match="holds a key"):
        device.generate_key(TOY, slot=3)
    with pytest.raises(InvalidKeyError):
        device.import_key(TOY, 0, slot=3, overwrite=True)
    assert old.public_bytes() == toy_public(5)
    assert device.import_key(TOY, 6, slot=3, overwrite=True).public_bytes() == toy_public(6)


def test_a_stale_key_never_acts_on_the_slots_next_key(device):
    old = device.import_key(TOY, 5)
    old.erase()
    with pytest.raises(DeviceError, match="empty"):
        old.public_bytes()
    new = device.import_key(TOY, 5)
    assert new.slot == old.slot
    for use in (old.public_bytes, old.erase, lambda: old.exchange(toy_public(3))):
        with pytest.raises(DeviceError, match="now holds another"):
            use()
    assert new.public_bytes() == toy_public(5)


@pytest.mark.parametrize("slot", [None, 5])
@pytest.mark.parametrize("is_sent", [False, True])
def test_an_interrupted_call_leaves_no_new_key_and_keeps_the_old_ones(device, monkeypatch, slot, is_sent):
    old, request = device.import_key(TOY, 5), device.connection.link.request

    def interrupted(command, *rest):
        if command is Command.ERASE:
            return request(command, *rest)
        assert not is_sent or request(command, *rest).status is Status.OK
        raise KeyboardInterrupt

    for make in (lambda: device.generate_key(TOY, slot), lambda: device.import_key(TOY, 6, slot)):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(device.connection.link, "request", interrupted)
            make()
        assert [each.number for each in device.info().slots if each.curve] == [old.slot]


@pytest.mark.parametrize(("p", "cause"), [(21, "composite"), (23, "not on the curve")])
def test_another_programs_unsound_curve_is_named_and_can_be_erased(device, p, cause):
    curve = bytes([1, 0, 5, 1, 1, p, 1, 1, 4, 0, 2, 7, 4])
    assert device.connection.link.request(Command.IMPORT, b"\0\0" + curve + b"\3").status is Status.OK
    with pytest.raises(InvalidCurveError, match=f"slot 0 .*{cause}.*erase it"):
        device.key(0)
    assert device.info().slots[0].curve.modulus == p
    device.erase(0)


def test_full_slots_still_allow_a_single_exchange(device):
    assert [device.import_key(TOY, k).slot for k in range(1, 9)] == list(range(8))
    with pytest.raises(DeviceError, match="every slot"):
        device.import_key(TOY, 9)
    assert device.exchange_once(P256, 1, GENERATOR) == GENERATOR[1:33]


@pytest.mark.parametrize("slot", [-1, 8, 255, 256, "0", False, True, 0.0])
def test_slots_that_do_not_exist(device, slot):
    for use in (device.key, device.erase, lambda slot: device.import_key(TOY, 1, slot)):
        with pytest.raises(DeviceError, match="slots 0 to 7"):
            use(slot)


@pytest.mark.parametrize("private", [0, -1, P256.n, P256.n + 1, 2**256, b"\1" * 31, None, True, 1.0])
def test_private_keys_outside_the_range_are_refused(device, private):
    with pytest.raises(InvalidKeyError):
        device.import_key(P256, private)
    assert not any(slot.curve for slot in device.info().slots)


@pytest.mark.parametrize(
    ("peer", "reason"),
    [
        (Point(P256.generator.x, P256.generator.y ^ 1), "not on the curve"),
        (Point(0, 0), "not on the curve"),
        (Point(P256.modulus, next(iter(reference.group_of(P256).ordinates(0)))), "out of range"),
        (Point(P256.generator.x, 2**256 - 1), "out of range"),
    ],
)
def test_the_firmware_refuses_bad_peers(device, peer, reason):
    key = device.import_key(P256, 7)
    earlier = device.last_timing
    with pytest.raises(InvalidKeyError, match=reason):
        key.exchange(encode_public(P256, peer))
    assert device.last_timing is not earlier, "the host answered for the device"


@pytest.mark.parametrize(
    "peer", [b"", b"\0", bytes(65), GENERATOR[:-1], GENERATOR + b"\0", b"\5" + GENERATOR[1:], "04"]
)
def test_malformed_peers(device, peer):
    with pytest.raises(InvalidKeyError):
        device.import_key(P256, 7).exchange(peer)


def test_compressed_keys(device):
    key = device.import_key("P-224", 7)
    assert key.exchange(key.public_bytes(compressed=True)) == key.exchange(key.public_bytes())


def test_what_the_profile_lacks_is_named(device):
    with pytest.raises(UnsupportedError, match=r"384 bits.*`standard`.*256 bits"):
        device.generate_key("P-384")
    with pytest.raises(UnsupportedError, match="it has window, complete"):
        device.scalar_mult(P256, 1, P256.generator, method="ladder")
    with pytest.raises(UnsupportedError, match="up to 384"):
        device.scalar_mult(P256, 1, P256.generator, bits=385)


def test_the_longest_scalar(device):
    for curve in (litecurve.load_curve("secp160r1"), litecurve.load_curve("K-163")):
        result = device.scalar_mult(curve, 2**384 - 1, curve.generator, bits=384)
        assert result.value == reference.scalar_mult(curve, (2**384 - 1) % curve.n, curve.generator)


@pytest.mark.parametrize(
    ("k", "element", "bits"),
    [
        (-1, P256.generator, None),
        (2**256, P256.generator, None),
        (8, P256.generator, 3),
        (1, P256.generator, -1),
        (1.5, P256.generator, None),
        (1, (1, 2), None),
        (1, Divisor((1,), ()), None),
        (1, Point(-1, 2**300), None),
    ],
)
def test_bad_arguments_of_scalar_mult(device, k, element, bits):
    with pytest.raises(InvalidKeyError):
        device.scalar_mult(P256, k, element, bits=bits)


def test_the_identity_is_an_element_of_scalar_mult(device):
    assert device.scalar_mult(P256, 5, None).value is None
    assert device.scalar_mult(TOY, 5, Divisor((1,), ())).value == Divisor((1,), ())


def test_a_curve_of_unknown_order_allows_no_keys(device):
    curve = vectors.genus2("rand-b-2")["curve"]
    for use in (lambda: device.generate_key(curve), lambda: device.import_key(curve, 5)):
        with pytest.raises(InvalidCurveError, match="no keys"):
            use()


def test_threads_share_a_device_and_keep_their_own_timing(device):
    together = threading.Barrier(4)

    def work(number):
        key = device.import_key(TOY, 100 + number)
        public = key.public_bytes()
        result = device.scalar_mult(TOY, 101, TOY.generator, bits=16 + 8 * number)
        together.wait()
        return key.slot, public == toy_public(100 + number), device.last_timing.core_cycles, result.cycles

    with ThreadPoolExecutor(4) as pool:
        slots, right, last, own = zip(*pool.map(work, range(4)), strict=True)
    assert sorted(slots) == [0, 1, 2, 3]
    assert all(right)
    assert last == own
    assert len(set(own)) == 4
