"""Who may give which command, as the firmware decides it on the whole simulated SoC."""

import json
import re
import struct
import subprocess
import sys
from dataclasses import replace

import pytest

import litecurve
from litecurve.link import framing, wire
from litecurve.link.protocol import LOGINS, VERSION, Command, Status
from litecurve_boards.sim.simulator import FIRMWARE_ELF, STATE, image_of
from tests import stores
from tests.flashed import PRIVATE, flash_with, powered, public_of, stored
from tests.host.link.relay import TOY, Relay
from tests.stores import KDF_PARAMS, PASSPHRASE, cell_at

QUICK, CURVE = "hecc-binary", "g2-b83"
KEY = b"k" * 32  # a sealing key that needs no scrypt


def status(device, command, body=b""):
    return device.connection.link.request(command, body).status


def unlock(device, key=KEY):
    return device.connection.request(Command.STORE_UNLOCK, key)[:16]


def is_open(device, token):
    return device.connection.request(Command.STORE_STATE, token)[0] == Status.OK.code


def memory(simulator, profile=QUICK):
    (ram,) = json.loads((image_of(profile) / STATE).read_text())["CPU RAM"]
    return bytes.fromhex(simulator.ask("dump", ram))


def flip(device, simulator, variable, bit, profile=QUICK):
    """In one of the firmware's variables, during a request."""
    (ram,) = json.loads((image_of(profile) / STATE).read_text())["CPU RAM"]
    symbols = subprocess.check_output(["riscv64-unknown-elf-nm", image_of(profile) / FIRMWARE_ELF], text=True)
    place, start = (
        int(re.search(rf"(?m)^(\w+) \w {name}$", symbols)[1], 16) for name in (variable, "_ram_start")
    )
    simulator.ask("flip", ram, *divmod(8 * (place - start) + bit, 32), 1, 10**7)
    device.scalar_mult(TOY, 1, TOY.generator)


@pytest.fixture
def flash(tmp_path):
    return flash_with(tmp_path, stores.region([stored("id", CURVE)], KEY))


def requests(handle):
    """A sound body for every command, with those that destroy something last. Those of TAKE_TOKEN lack it."""
    curve = litecurve.load_curve("secp160r1")
    described, public, digest = wire.pack_curve(curve, True), public_of(curve), (20).to_bytes(4) + bytes(20)
    private = curve.family.pack_private(curve, PRIVATE)
    names = [struct.pack("64s33p", label, b"") + b"\0" for label in (b"imported", b"drawn")]
    return {
        Command.STATE: b"",
        Command.NOISE: b"",
        Command.RATE: b"\0",
        Command.HELLO: bytes(32),
        Command.TENTATIVE: b"\0",
        Command.SCALAR_MULT: wire.pack_scalar_mult(curve, 3, 2, curve.generator, 0),
        Command.EXCHANGE_ONCE: b"\0" + described + private + public,
        Command.PUBLIC_ONCE: described + private,
        Command.SIGN_ONCE: described + private + digest,
        Command.VERIFY: described + public + 2 * private + digest,
        Command.MORE: bytes(8),
        Command.IMPORT: b"\0\1" + described + private,
        Command.GENERATE: b"\0\1" + described,
        Command.KEY: b"\1",
        Command.ERASE_SLOT: b"\0",
        Command.PUBLIC: handle,
        Command.USAGE: handle,
        Command.EXCHANGE: handle + b"\0" + public,
        Command.SIGN: handle + digest,
        Command.STORE_STATE: b"",
        Command.STORE_SALT: b"",
        Command.STORE_LIST: b"\x80",
        Command.STORE_SUMMARIES: b"\x80",
        Command.STORE_READ: handle + b"\0",
        Command.STORE_CREATE: bytes(32) + KDF_PARAMS,
        Command.STORE_UNLOCK: bytes(32),
        Command.STORE_CHANGE: bytes(64) + KDF_PARAMS,
        Command.STORE_IMPORT: names[0] + described + private,
        Command.STORE_GENERATE: names[1] + described,
        Command.ERASE: handle,
        Command.STORE_RESET: b"",
        Command.GOODBYE: b"",
        Command.STORE_LOCK: b"",
        Command.SELFTEST: b"",
    }


def named(names):
    return {Command[name] for name in names.split()}


# Written out again, so that a slip in the protocol's table shows.
NEED_LOGIN = named("PUBLIC USAGE EXCHANGE SIGN ERASE STORE_IMPORT STORE_GENERATE")
TAKE_TOKEN = NEED_LOGIN | named("STORE_STATE STORE_CHANGE STORE_RESET GOODBYE")
COMPUTE = named(
    "SCALAR_MULT EXCHANGE_ONCE PUBLIC_ONCE SIGN_ONCE VERIFY MORE IMPORT GENERATE PUBLIC EXCHANGE SIGN"
)
COMPUTE |= named("STORE_IMPORT STORE_GENERATE")
OTHER_STATES = "logged in", "an ended login", "another store's login", "a failed self-test"
REFUSED_ANYWAY = {
    Command.VERIFY: Status.BAD_SIGNATURE,
    Command.MORE: Status.INTERRUPTED,
    Command.KEY: Status.SLOT_EMPTY,
    Command.STORE_CREATE: Status.STORE_EXISTS,
    Command.STORE_UNLOCK: Status.WRONG_PASSPHRASE,
    Command.STORE_CHANGE: Status.WRONG_PASSPHRASE,
}


@pytest.mark.parametrize(
    "state", ["no login", *(pytest.param(state, marks=pytest.mark.long) for state in OTHER_STATES)]
)
def test_every_command_in_every_state(tmp_path, state):
    flash = flash_with(tmp_path, stores.region([stored("id", "secp160r1")], KEY))
    with powered(flash) as (device, simulator):
        token = unlock(device)
        if state == "no login":
            token = b""
        elif state == "an ended login":
            device.connection.request(Command.GOODBYE, token)
        elif state == "another store's login":
            device.connection.request(Command.STORE_RESET, token)
            flash.open("r+b").write(stores.chip(stores.region([stored("id", "secp160r1")], KEY)))
        elif state == "a failed self-test":
            flip(device, simulator, "passed", 0, "standard")
        unlock(device)  # someone else is logged in
        bodies, before = requests(device.store.find("id").handle), flash.read_bytes()
        assert set(bodies) == set(Command)
        if state != "a failed self-test":  # it takes long, and only then has an effect
            del bodies[Command.SELFTEST]
        found = {
            command: status(device, command, body + token * (command in TAKE_TOKEN))
            for command, body in bodies.items()
        }
    expected = dict.fromkeys(bodies, Status.OK) | REFUSED_ANYWAY
    if state == "a failed self-test":
        expected |= dict.fromkeys(COMPUTE, Status.SELFTEST_FAILED)
    elif state != "logged in":
        expected |= dict.fromkeys(NEED_LOGIN, Status.STORE_LOCKED) | {
            Command.STORE_RESET: Status.RESET_REFUSED
        }
        assert flash.read_bytes() == before
    assert found == expected


def test_a_key_that_a_request_brings_has_its_length_checked(device):
    bodies = requests(b"")
    for command in named("PUBLIC_ONCE SIGN_ONCE"):
        assert status(device, command, bodies[command] + b"\0") is Status.BAD_REQUEST
        assert status(device, command, bodies[Command.PUBLIC_ONCE][:-1]) is Status.BAD_REQUEST


@pytest.mark.long
def test_logins_are_independent_and_the_idlest_makes_room(flash):
    with powered(flash, QUICK) as (device, simulator):
        tokens = [unlock(device) for _ in range(LOGINS)]
        assert len(set(tokens)) == LOGINS >= 8 and all(is_open(device, token) for token in tokens)
        assert is_open(device, tokens[0])
        tokens.append(unlock(device))
        assert [is_open(device, token) for token in tokens] == [True, False] + [True] * (LOGINS - 1)
        assert not any(
            is_open(device, (int.from_bytes(tokens[0]) ^ 1 << bit).to_bytes(16)) for bit in (0, 127)
        )
        assert not is_open(device, bytes(16))
        for token in tokens:
            assert KEY in memory(simulator)
            device.connection.request(Command.GOODBYE, token)
        assert KEY[:4] not in memory(simulator)


@pytest.mark.parametrize("is_logged_in", [False, True])
def test_a_new_passphrase_ends_every_login_and_renews_only_that_of_its_maker(flash, is_logged_in):
    with powered(flash, QUICK) as (device, simulator):
        own, other, new_key = unlock(device), unlock(device), b"n" * 32
        renewed = device.connection.request(
            Command.STORE_CHANGE, KEY + new_key + KDF_PARAMS + own * is_logged_in
        )
        assert [is_open(device, token) for token in (own, other, renewed)] == [False, False, is_logged_in]
        assert (KEY in memory(simulator), new_key in memory(simulator)) == (False, is_logged_in)


def test_nothing_secret_outlasts_a_connection(tmp_path):
    frames = []
    with powered(flash_with(tmp_path, stores.region([stored("id", CURVE)])), QUICK) as (first, simulator):
        first.close()
        with Relay(simulator.address, lambda frame: frames.append(frame) or frame) as relay:
            with litecurve.connect(relay.address) as device:
                device.store.unlock(PASSPHRASE)
                secret = device.key("id").exchange(public_of(CURVE, 5))
                assert secret in memory(simulator) and stores.sealing_key() in memory(simulator)
            assert secret[:8] not in memory(simulator) and stores.sealing_key()[:4] not in memory(simulator)
        contents = [framing.Decoder().feed(frame)[-1] for frame in frames]
        exchange = next(
            content for content in contents if content[:2] == bytes([VERSION, Command.EXCHANGE.code])
        )
        with litecurve.connect(simulator.address) as device:
            repeated = device.connection.link.request(Command.EXCHANGE, exchange[10:], exchange[2:10])
            assert repeated.status is Status.STORE_LOCKED


def test_a_program_that_never_closes_its_device_logs_out_as_it_ends(tmp_path):
    with powered(flash_with(tmp_path, stores.region()), QUICK) as (device, simulator):
        device.close()
        program = (
            f"import litecurve; d = litecurve.connect({simulator.address!r}); d.store.unlock({PASSPHRASE!r})"
        )
        subprocess.run([sys.executable, "-c", program], check=True)
        assert stores.sealing_key()[:4] not in memory(simulator)


@pytest.mark.parametrize("is_damaged", [False, True])
@pytest.mark.parametrize("then", ["at once", "after 7 s", "after 15 s", "second connection", "after goodbye"])
def test_without_the_passphrase_a_reset_works_only_just_after_power_on(tmp_path, then, is_damaged):
    region = stores.region([stored("id", CURVE)], KEY)
    for header in (stores.KEYS, stores.KEYS + 1) * is_damaged:
        region[cell_at(header) + 45] ^= 1
    with powered(flash_with(tmp_path, region), QUICK) as (device, simulator):
        if then.endswith(" s"):  # at 70 MHz
            flip(device, simulator, "uptime", 29 if then == "after 7 s" else 30)
        elif then != "at once":
            status(device, *((Command.GOODBYE,) if then == "after goodbye" else (Command.HELLO, bytes(32))))
        with pytest.raises(litecurve.DeviceError, match="--forgotten"):
            device.store.reset()
        if then in ("at once", "after 7 s"):
            device.store.reset(forgotten=True)
            assert device.store.state().status is Status.NO_STORE
        else:
            with pytest.raises(litecurve.DeviceError, match="power the device off and on"):
                device.store.reset(forgotten=True)
            assert device.store.state().status is not Status.NO_STORE


def test_the_summaries_tell_what_the_records_do(tmp_path):
    keys = [stored(str(number) + "x" * 15 * number, "P-256", key_id=bytes([number])) for number in range(5)]
    keys += [
        stored("large", "P-521"),
        replace(stored("own", CURVE), description=wire.pack_curve(TOY, True)),
        stored("broken", CURVE),
    ]
    region = stores.region(keys, KEY)
    region[cell_at(7) + 200] ^= 1
    with powered(flash_with(tmp_path, region), QUICK) as (device, _):
        *sound, broken = device.store.keys().values()
        assert "is damaged" in str(broken)
        found = [(key.label, key.record.public, key.record.description, key.record.key_id) for key in sound]
        assert found == [(key.label, key.public, key.description, key.key_id) for key in keys[:-1]]
