"""`store`: making, unlocking and listing the keys that last."""

import functools

import click

from litecurve.cli import inputs, output
from litecurve.cli.target import Target, pass_target
from litecurve.device.device import Device
from litecurve.device.refusals import StoreError
from litecurve.device.store import Entry
from litecurve.errors import DeviceError, InvalidCurveError, InvalidKeyError, UnsupportedError
from litecurve.link.protocol import STORE_KEYS, Status

_SHORT_PASSPHRASE = 12

_password_file = functools.partial(click.option, "--password-file", metavar="FILE")
# So that a script can give every one of these commands the same options.
_unused_password_file = _password_file(hidden=True, expose_value=False)


@click.group()
def store() -> None:
    """Keep labelled keys in the board's flash, under a passphrase."""


@store.command()
@_password_file(help="Its first line is the passphrase.  [default: a prompt]")
@pass_target
def init(target: Target, password_file: str | None) -> None:
    """Make an empty key store, and leave it unlocked."""
    _check_before_asking(target, password_file is None, should_exist=False)
    passphrase = _new_passphrase(password_file, "--password-file")
    with target.connect() as device:
        device.store.create(passphrase)
    output.note("made the key store; it is unlocked")


@store.command()
@_password_file(help="Its first line is the passphrase.  [default: a prompt]")
@pass_target
def unlock(target: Target, password_file: str | None) -> None:
    """Check the store's keys, and allow their use until `lock`, a reset or the power's end."""
    _check_before_asking(target, password_file is None, should_exist=True)
    passphrase = _passphrase(password_file, "Passphrase: ", "--password-file")
    with target.connect() as device:
        damaged = device.store.unlock(passphrase)
    for label in damaged:
        output.note(f"note: key labelled {label!r}: {Status.KEY_DAMAGED.meaning}")
    output.note("the key store is unlocked")


@store.command()
@_unused_password_file
@pass_target
def lock(target: Target) -> None:
    """Make the device forget the passphrase."""
    target.require_lasting_store()
    with target.connect() as device:
        device.store.lock()
    output.note("the key store is locked")


@store.command("passphrase")
@_password_file(help="Its first line is the present passphrase.  [default: a prompt]")
@click.option(
    "--new-password-file", metavar="FILE", help="Its first line is the new one.  [default: a prompt]"
)
@pass_target
def change(target: Target, password_file: str | None, new_password_file: str | None) -> None:
    """Change the passphrase, and seal every key anew."""
    inputs.check_paths([password_file, new_password_file], None)
    _check_before_asking(target, None in (password_file, new_password_file), should_exist=True)
    old = _passphrase(password_file, "Present passphrase: ", "--password-file")
    new = _new_passphrase(new_password_file, "--new-password-file")
    with target.connect() as device:
        device.store.change(old, new)
    output.note("changed the passphrase")


@store.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
@_unused_password_file
@pass_target
def reset(target: Target, yes: bool) -> None:
    """Erase the store and all of its keys. It needs no passphrase."""
    target.require_lasting_store()
    if not yes:
        with target.connect() as device:
            state = device.store._state()
            labels = device.store.labels() if state.exists else []
        if state.status in (Status.NO_FLASH, Status.REGION_TAKEN):
            raise state.refusal()
        output.note(
            f"the keys that would be lost for good: {', '.join(map(repr, labels)) or 'none that can be read'}"
        )
        if not _is_confirmed("Erase the key store?"):
            raise DeviceError("nothing was erased; answer y, or give --yes")
    with target.connect() as device:
        device.store.reset()
    output.note("erased the key store")


@store.command("list")
@pass_target
def list_keys(target: Target) -> None:
    """List the labelled keys, with their curves and usage. It works while the store is locked."""
    target.require_lasting_store()
    with target.connect() as device:
        if not (state := device.store._state()).exists:
            raise state.refusal()
        rows = sorted((entry.label, *_facts(device, entry)) for entry in device.store._entries())
    output.table(rows, header=("Label", "Curve", "Usage"))
    is_checked = state.status is Status.OK
    output.note(
        f"{len(rows)} of {STORE_KEYS} keys; the store is "
        + ("unlocked" if is_checked else "locked, so they are not checked against the passphrase")
    )


def summary(device: Device) -> tuple[dict[str, object] | None, str]:
    """For `info`, as JSON and in words."""
    try:
        state = device.store._state()
    except UnsupportedError:
        return None, "not in this firmware"
    if not state.exists:
        return None, str(state.refusal())
    is_unlocked, labels = state.status is Status.OK, device.store.labels()
    words = f"{'unlocked' if is_unlocked else 'locked'}, with {', '.join(map(repr, labels)) or 'no keys'}"
    return {"unlocked": is_unlocked, "labels": labels}, words


def _facts(device: Device, entry: Entry) -> tuple[str, str]:
    try:
        record = device.store._read(entry)
        key = device.store._key(entry, record)
    except (StoreError, InvalidCurveError, UnsupportedError) as error:
        if isinstance(error, StoreError) and error.status is not Status.KEY_DAMAGED:
            raise
        output.note(f"note: {error}")
        return "?", "damaged" if isinstance(error, StoreError) else "none"
    can_sign = key.usage != "derive" and device._can.signs(key.curve)
    can_derive = key.usage != "sign" and device._can.derives(key.curve)
    uses = ", ".join(["sign"] * can_sign + ["derive"] * can_derive)
    return key.curve.name, uses or f"none on profile {device._can.profile}"


def _check_before_asking(target: Target, will_ask: bool, should_exist: bool) -> None:
    """So that nobody types in vain. The port is then left free for others while they type."""
    target.require_lasting_store()
    if will_ask:
        with target.connect() as device:
            state = device.store._state()
        if should_exist and not state.exists:
            raise state.refusal()
        if not should_exist:
            state.require_room()


def _passphrase(path: str | None, prompt: str, option: str) -> bytes:
    return inputs.read_password(path, prompt, f"no passphrase came from a terminal; give {option}")


def _new_passphrase(path: str | None, option: str) -> bytes:
    passphrase = _passphrase(path, "New passphrase: ", option)
    if path is None and passphrase != _passphrase(None, "Once more: ", option):
        raise InvalidKeyError("the two passphrases differ, so nothing was changed; try again")
    if 0 < len(passphrase) < _SHORT_PASSPHRASE:
        output.note("note: a passphrase this short can be guessed by whoever gets the board")
    return passphrase


def _is_confirmed(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort as error:
        if isinstance(error.__context__, KeyboardInterrupt):
            raise
        output.note("")
        return False
