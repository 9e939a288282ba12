"""What the firmware keeps between requests to save time: prepared curves, and the last unsealed key."""

import json
from dataclasses import replace

import pytest

import litecurve
from litecurve import DeviceError, InvalidSignatureError, operations
from litecurve.curves.encoding import encode_public
from litecurve.device.logins import Login
from litecurve.device.signatures import to_device
from litecurve.link import wire
from litecurve.link.protocol import KEPT_CURVE, LOGINS, Command, Status
from litecurve_boards.sim.simulator import STATE, image_of
from tests import stores
from tests.flashed import flash_with, powered, public_of, stored

MANY = (
    "secp160r1",
    "P-192",
    "P-224",
    "secp256k1",
    "K-163",
    "B-163",
    "g2-b83",
    "g2-p81",
)  # more than are kept
KEY = b"k" * 32  # a sealing key that needs no scrypt


def crowd_out(device):
    for curve in map(litecurve.load_curve, MANY):
        device.scalar_mult(curve, 1, curve.generator, bits=1)


def test_each_slot_keeps_its_own_curve_whatever_takes_the_prepared_ones_place(device):
    curves = [litecurve.load_curve(name) for name in MANY]
    keys = [device.import_key(curve, 7) for curve in curves]
    crowd_out(device)
    for key in (*keys, *reversed(keys)):
        peer = encode_public(key.curve, key.curve.generator)
        assert key.exchange(peer) == operations.expected_secret(key.curve, 7, peer)


def test_a_verification_sends_its_curve_only_while_the_device_lacks_it(device, monkeypatch):
    key, link, sent = device.generate_key("P-256"), device.connection.link, []
    public, signature, request = key.public_bytes(), key.sign(b"message"), link.request
    described = len(wire.pack_curve(key.curve, for_keys=True))

    def brought_curve(message=b"message"):
        sent.clear()
        with monkeypatch.context() as patch:
            patch.setattr(link, "request", lambda *parts: sent.append(parts[1]) or request(*parts))
            device.verify("P-256", public, signature, message)
        return [len(body) > described for body in sent]

    brought_curve()
    assert brought_curve() == [False]
    with pytest.raises(InvalidSignatureError):
        brought_curve(b"another")
    crowd_out(device)
    assert brought_curve() == [False, True]
    assert brought_curve() == [False]


def test_an_id_that_is_used_again_names_the_later_curve(device):
    link, name, digest = device.connection.link, b"counted!", bytes(range(20))
    for key in (device.generate_key("P-192"), device.generate_key("secp160r1")):
        signature = to_device(key.curve, key.sign(digest, prehashed=True))
        rest = key.public_bytes() + signature + len(digest).to_bytes(4) + digest
        assert link.request(Command.VERIFY, wire.pack_curve(key.curve, True) + rest, name).status is Status.OK
        assert link.request(Command.VERIFY, bytes([KEPT_CURVE]) + name + rest).status is Status.OK
    assert (
        link.request(Command.VERIFY, bytes([KEPT_CURVE]) + b"unknown!" + rest).status is Status.CURVE_NOT_KEPT
    )
    assert link.request(Command.VERIFY, bytes([KEPT_CURVE]) + name[:4]).status is Status.BAD_REQUEST


@pytest.mark.long
def test_an_unsealed_key_leaves_the_ram_when_a_login_ends_or_the_key_does(tmp_path):
    private, (ram,) = (
        bytes(range(101, 121)),
        json.loads((image_of("standard") / STATE).read_text())["CPU RAM"],
    )
    one = replace(stored("", "secp160r1"), private=b"\0" + private)
    flash = flash_with(
        tmp_path, stores.region([replace(one, label=label) for label in ("erased", "replaced")], KEY)
    )
    with powered(flash) as (device, simulator):
        connection = device.connection

        def unlock():
            return connection.request(Command.STORE_UNLOCK, KEY)[:16]

        def is_in_ram():
            memory = bytes.fromhex(simulator.ask("dump", ram))
            return any(form[i : i + 4] in memory for form in (private, private[::-1]) for i in range(17))

        for label, end in (
            ("erased", lambda key: connection.request(Command.GOODBYE, connection.token())),
            ("erased", lambda key: [unlock() for _ in range(LOGINS)]),
            ("erased", lambda key: device.store.lock()),
            ("erased", lambda key: key.erase()),
            ("replaced", lambda key: device.import_key("secp160r1", 5, label="replaced", overwrite=True)),
        ):
            unlock()  # another program's, which outlasts this one
            connection.login = Login(unlock(), "connection")
            key = device.key(label)
            key.exchange(public_of("secp160r1"))
            assert is_in_ram()
            end(key)
            assert not is_in_ram()
            with pytest.raises(DeviceError):
                key.exchange(public_of("secp160r1"))
