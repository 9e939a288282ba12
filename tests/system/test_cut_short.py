"""A write whose reply never comes: its caller learns what happened, or that it may have."""

import contextlib
from dataclasses import replace

import pytest
from click.testing import CliRunner

import litecurve
from litecurve.cli import main
from litecurve.device import logins
from litecurve.link.link import Link
from litecurve.link.protocol import Command
from tests import stores
from tests.flashed import flash_with, powered, public_of, stored
from tests.stores import PASSPHRASE

PROFILE, CURVE, NEW = "hecc-binary", "g2-b83", "the new passphrase"


def opens(device, passphrase):
    with contextlib.suppress(litecurve.DeviceError):
        return device.store.unlock(passphrase) == []
    return False


# The request, the call, its verb, and whether it has happened.
WRITES = {
    "create": (Command.STORE_CREATE, lambda d: d.store.create(NEW), "made", lambda d: opens(d, NEW)),
    "change": (
        Command.STORE_CHANGE,
        lambda d: d.store.change(PASSPHRASE, NEW),
        "changed",
        lambda d: opens(d, NEW),
    ),
    "add": (
        Command.STORE_GENERATE,
        lambda d: d.generate_key(CURVE, label="new"),
        "made",
        lambda d: "new" in d.store.labels(),
    ),
    "replace": (
        Command.STORE_IMPORT,
        lambda d: d.import_key(CURVE, 5, label="id", overwrite=True),
        "replaced",
        lambda d: d.key("id").public_bytes() == public_of(CURVE, 5),
    ),
    "erase": (Command.ERASE, lambda d: d.erase("id"), "erased", lambda d: not d.store.labels()),
    "reset": (Command.STORE_RESET, lambda d: d.store.reset(), "erased", lambda d: not d.store.state().exists),
}


@pytest.fixture(autouse=True)
def _quick_kdf(monkeypatch):
    monkeypatch.setattr(logins, "sealing_key", lambda passphrase, _: passphrase.ljust(32))


@contextlib.contextmanager
def logged_in(tmp_path, name):
    region = (
        stores.CLAIM
        if name == "create"
        else stores.region([stored("id", CURVE)], PASSPHRASE.encode().ljust(32))
    )
    with powered(flash_with(tmp_path, region), PROFILE) as (device, simulator):
        assert name == "create" or opens(device, PASSPHRASE)
        yield device, simulator


def intercept(device, monkeypatch, wanted, instead):
    """`instead(send)` takes the place of the first request with that command."""
    link, pending = device.connection.link, [instead]
    request = link.request

    def intercepted(command, *rest):
        if command is wanted and pending:
            return pending.pop()(lambda: request(command, *rest))
        return request(command, *rest)

    monkeypatch.setattr(link, "request", intercepted)
    return request


@pytest.mark.parametrize("name", WRITES)
@pytest.mark.parametrize("was_obeyed", [True, False])
def test_after_a_restart_the_repeat_is_refused_and_the_call_still_tells_the_truth(
    tmp_path, monkeypatch, name, was_obeyed
):
    command, call, _, has_happened = WRITES[name]

    def restart(send):
        if was_obeyed:
            send()
        request(Command.STORE_LOCK, b"")  # as far as the store can tell, that is a restart
        return replace(send(), was_repeated=True)

    with logged_in(tmp_path, name) as (device, _):
        request = intercept(device, monkeypatch, command, restart)
        request(Command.GOODBYE, b"")  # or a reset would pass as one just after power-on
        is_done = was_obeyed or name in ("create", "change")  # their repeats need no login
        with (
            contextlib.nullcontext()
            if is_done
            else pytest.raises(litecurve.DeviceError, match=r"locked|needs the")
        ):
            call(device)
        assert has_happened(device) == is_done


@pytest.mark.parametrize("name", WRITES)
@pytest.mark.parametrize("was_obeyed", [True, False])
def test_ctrl_c_says_what_became_of_the_write(tmp_path, monkeypatch, name, was_obeyed):
    command, call, verb, has_happened = WRITES[name]

    def interrupt(send):
        if was_obeyed:
            send()
        raise KeyboardInterrupt

    with logged_in(tmp_path, name) as (device, _):
        intercept(device, monkeypatch, command, interrupt)
        with pytest.raises(KeyboardInterrupt) as caught:
            call(device)
        assert caught.value.__notes__[0].endswith(f"was {verb}" if was_obeyed else f"was not {verb}")
        if name == "change":
            assert device.key("id").exchange(public_of(CURVE)), "its maker is no longer logged in"
        assert has_happened(device) == was_obeyed


@pytest.mark.parametrize("name", WRITES)
def test_a_device_that_has_gone_leaves_a_doubt_and_the_way_to_settle_it(tmp_path, name):
    _, call, verb, _ = WRITES[name]
    with logged_in(tmp_path, name) as (device, simulator):
        simulator.ask("cut", 2)
        with pytest.raises(litecurve.LinkError, match=f"may have been {verb}: .*`litecurve "):
            call(device)


@pytest.mark.parametrize("was_obeyed", [True, False])
def test_an_interrupted_overwrite_leaves_one_of_the_two_keys_in_its_slot(device, monkeypatch, was_obeyed):
    def interrupt(send):
        if was_obeyed:
            send()
        raise KeyboardInterrupt

    device.import_key(CURVE, 4, slot=0)
    intercept(device, monkeypatch, Command.IMPORT, interrupt)
    with pytest.raises(KeyboardInterrupt) as caught:
        device.import_key(CURVE, 5, slot=0, overwrite=True)
    assert caught.value.__notes__ == [f"the key in slot 0 was {'' if was_obeyed else 'not '}replaced"]
    assert device.key(0).public_bytes() == public_of(CURVE, 4 + was_obeyed)


def test_the_command_line_passes_that_on(tmp_path, monkeypatch):
    with logged_in(tmp_path, "erase") as (device, simulator):
        device.store.save_login()
        device.close()
        request = Link.request

        def interrupted(link, command, *rest):
            reply = request(link, command, *rest)
            if command is Command.ERASE:
                raise KeyboardInterrupt
            return reply

        monkeypatch.setattr(Link, "request", interrupted)
        result = CliRunner().invoke(main, ["-d", simulator.address, "erase", "--label", "id"])
    assert (result.exit_code, result.stderr.strip()) == (
        130,
        "error: interrupted; the key labelled 'id' was erased",
    )
