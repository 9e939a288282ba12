"""Stored keys through the API, on the whole simulated SoC."""

import json
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.hashes import SHA256

import litecurve
from litecurve.link.protocol import Command, Status
from litecurve_boards.sim.simulator import STATE, image_of
from tests import stores
from tests.flashed import PRIVATE, flash_with, powered, public_of, region_of, stored
from tests.stores import PASSPHRASE, cell_at

NEW = "the new passphrase"
QUICK = "hecc-binary", "g2-b83"  # a profile that is quick to simulate, and its curve


def refused(words, call, *arguments, **options):
    with pytest.raises(litecurve.DeviceError, match=words):
        call(*arguments, **options)


def test_a_new_board_has_no_store_and_says_how_to_make_one(device):
    assert device.store.labels() == []
    refused("litecurve store init", device.generate_key, "P-256", label="identity")
    refused("litecurve store init", device.key, "identity")
    refused("litecurve store init", device.store.unlock, PASSPHRASE)
    refused("either a slot or a label", device.generate_key, "P-256", 0, label="identity")


@pytest.mark.long
def test_keys_outlast_the_power_and_work_as_those_in_slots_do(tmp_path):
    flash, seed, message = flash_with(tmp_path, stores.CLAIM), bytes(range(32)), bytes(3000)
    with powered(flash) as (device, _):
        device.store.create(PASSPHRASE)
        drawn = device.generate_key("P-256", label="identity")
        device.import_key("Ed25519", seed, label="ssh")
        public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), drawn.public_bytes())
        assert (drawn.slot, drawn.label, repr(drawn)) == (
            None,
            "identity",
            "<Key on P-256 labelled 'identity'>",
        )
        assert not any(slot.curve for slot in device.info().slots)
        device.erase_all()
    assert seed not in flash.read_bytes()

    with powered(flash) as (device, _):
        key = device.key("identity")
        assert (device.store.labels(), key.usage) == (["identity", "ssh"], None)
        refused("is locked", key.sign, b"message")
        refused("passphrase is wrong", device.store.unlock, "another")
        device.store.unlock(PASSPHRASE.encode())
        public.verify(
            key.as_cryptography().sign(b"message", ec.ECDSA(SHA256())), b"message", ec.ECDSA(SHA256())
        )
        peer = ec.generate_private_key(ec.SECP256R1())
        assert key.exchange(peer.public_key()) == peer.exchange(ec.ECDH(), public)
        assert device.key("ssh").sign(message) == ed25519.Ed25519PrivateKey.from_private_bytes(seed).sign(
            message
        )
        key.erase()
        refused("erased or replaced", key.public_bytes)
        refused("no key is labelled 'identity'; the key store has 'ssh'", device.key, "identity")
        device.store.lock()
        refused("is locked", device.erase, "ssh")


@pytest.mark.long
def test_a_usage_holds_time_ignores_the_key_and_no_secret_stays_in_ram(tmp_path):
    privates = {
        "dense": bytes.fromhex("fe" * 32),
        "mixed": bytes(range(101, 133)),
        "light": bytes(31) + b"\x40",
    }
    one = stored("", usage=0x10)
    keys = [replace(one, label=label, private=private) for label, private in privates.items()]
    (ram,) = json.loads((image_of("standard") / STATE).read_text())["CPU RAM"]
    with powered(flash_with(tmp_path, stores.region(keys))) as (device, simulator):
        device.store.unlock(PASSPHRASE)
        cycles = []
        for label in ("mixed", "dense", "light", "mixed"):  # the first prepares the curve
            key = device.key(label)
            key.sign(b"message")
            cycles.append(device.last_timing.total_cycles)
        assert len(set(cycles[1:])) == 1
        refused("may not be used for that", key.exchange, public_of("P-256"))

        def is_in_ram(secret):
            memory = bytes.fromhex(simulator.ask("dump", ram))
            return any(part[i : i + 4] in memory for part in (secret, secret[::-1]) for i in range(0, 32, 4))

        assert is_in_ram(stores.sealing_key()) and not is_in_ram(privates["dense"])
        device.store.lock()
        assert not is_in_ram(stores.sealing_key()) and not is_in_ram(privates["mixed"])


@pytest.mark.long
def test_a_full_store_a_taken_label_and_a_replaced_key(tmp_path):
    profile, curve = QUICK
    one = stored("", curve)
    keys = [replace(one, label=f"{number:02} " + "é" * 30) for number in range(stores.KEYS)]
    with powered(flash_with(tmp_path, stores.region(keys)), profile) as (device, _):
        assert device.store.labels() == [key.label for key in keys]
        device.store.unlock(PASSPHRASE)
        refused("is full, with 32 keys", device.import_key, curve, 5, label="one more")
        refused("another key has that label", device.import_key, curve, 5, label=keys[7].label)
        old = device.key(keys[7].label)
        new = device.import_key(curve, 5, label=keys[7].label, overwrite=True)
        assert new.public_bytes() == public_of(curve, 5)
        refused("erased or replaced", old.exchange, public_of(curve))


@pytest.mark.long
def test_damage_and_forgery_are_named_and_harm_no_other_key(tmp_path):
    profile, curve = QUICK
    region = stores.region([stored(label, curve) for label in ("sound", "flipped", "forged", "nameless")])
    region[cell_at(1) + 41] ^= 1
    forged = region[cell_at(2) : cell_at(3)].replace(public_of(curve), public_of(curve, 5))
    region[cell_at(2) : cell_at(3)] = stores.with_crc(forged)
    region[cell_at(3) + 41] = region[cell_at(3) + 953] = 0x1B
    with powered(flash_with(tmp_path, region), profile) as (device, _):
        refused("'flipped': its record in the flash is damaged", device.key, "flipped")
        unchecked = device.key("forged")
        assert device.store.unlock(PASSPHRASE) == ["damaged-3", "flipped", "forged"]
        refused("'forged': its record in the flash is damaged", unchecked.public_bytes)
        refused("'forged': its record in the flash is damaged", unchecked.exchange, public_of(curve))
        device.erase("damaged-3")
        assert device.store.labels() == ["flipped", "forged", "sound"]
        assert device.key("sound").exchange(public_of(curve, 5)) == device.exchange_once(
            curve, PRIVATE, public_of(curve, 5)
        )


@pytest.mark.long
def test_a_locked_chip_a_missing_one_and_other_data_each_have_their_message(tmp_path):
    profile, curve = QUICK
    with powered(flash_with(tmp_path, stores.region([stored("key", curve)])), profile) as (device, simulator):
        simulator.ask("flash", 1, 0x1C)
        device.store.unlock(PASSPHRASE)
        refused("locked against writing", device.erase, "key")
        assert device.key("key").exchange(public_of(curve))
        simulator.ask("flash", 0, 0)
        refused("no flash chip", device.store.labels)
        assert device.generate_key(curve).slot == 0
    for other in (b"a bitstream", b"\xff" * 5000 + b"a file"):
        with powered(flash := flash_with(tmp_path, other), profile) as (device, _):
            refused("holds other data.*0x3e0000 to 0x3f2fff", device.store.create, PASSPHRASE)
        assert flash.read_bytes() == stores.chip(other)


@pytest.mark.long
def test_a_request_that_is_repeated_acts_once(tmp_path):
    profile, curve = QUICK
    with powered(flash_with(tmp_path, stores.region([stored("key", curve)])), profile) as (device, _):
        device.store.unlock(PASSPHRASE)
        erase = (
            Command.ERASE,
            device.key("key").handle + device.connection.token(),
            device.connection.link.next_id(),
        )
        assert [device.connection.link.request(*erase).status for _ in range(2)] == [Status.OK] * 2
        assert device.connection.link.request(*erase[:2]).status is Status.NO_SUCH_KEY


@pytest.mark.parametrize(
    ("writes", "opens_with"),
    [
        pytest.param(7, PASSPHRASE, marks=pytest.mark.long),  # in the key's copy
        pytest.param(13, PASSPHRASE, marks=pytest.mark.full),  # in the new header
        pytest.param(21, NEW, marks=pytest.mark.full),  # in wiping the old one
        pytest.param(36, NEW, marks=pytest.mark.long),  # in an erase
    ],
)
def test_a_cut_in_a_change_of_passphrase_loses_nothing(tmp_path, writes, opens_with):
    profile, curve = QUICK
    key = stored("key", curve)
    flash = flash_with(tmp_path, stores.region([key]))
    with (
        powered(flash, profile) as (device, simulator),
        pytest.raises(litecurve.LinkError, match="may have been changed"),
    ):
        simulator.ask("cut", writes)
        device.store.change(PASSPHRASE, NEW)
    with powered(flash, profile) as (device, _):
        assert device.store.unlock(opens_with) == []
    region = region_of(flash)
    assert stores.keys_in(region, stores.sealing_key(opens_with, stores.kdf_params_of(region))) == {
        "key": key
    }
