"""`store`: making, unlocking and listing the stored keys."""

import json

import click

from litecurve.cli import inputs, options, output, program
from litecurve.cli.target import Target, has_terminal, pass_target, read_passphrase
from litecurve.device import logins
from litecurve.device.device import Device
from litecurve.device.key import Key
from litecurve.device.records import StoreError
from litecurve.errors import DeviceError, InvalidKeyError, LiteCurveError
from litecurve.link.protocol import RESET_SECONDS, STORE_KEYS, Status

FORMAT = 1

_passphrase_file = options.password_file(help="Its first line is the passphrase.  [default: a prompt]")


@click.group()
def store() -> None:
    """Keep keys in the board's flash, under a passphrase."""


@store.command()
@_passphrase_file
@pass_target
def init(target: Target, password_file: str | None) -> None:
    """Make an empty key store, and log in."""
    _check_before_asking(target, password_file is None, should_exist=False)
    passphrase = _new_passphrase(password_file, "--password-file")
    with target.connect() as device:
        device.store.create(passphrase)
        program.ignore_interrupts()
        output.note("made the key store")
        _save_login(device)


@store.command()
@_passphrase_file
@pass_target
def unlock(target: Target, password_file: str | None) -> None:
    """Check the store's keys, and log in.

    Your commands and scripts can then use the keys until `lock`, or until the power ends.
    """
    _check_before_asking(target, password_file is None, should_exist=True)
    passphrase = read_passphrase(password_file)
    with target.connect() as device:
        for label in device.store.unlock(passphrase):
            output.note(f"note: key labelled {label!r}: {Status.KEY_DAMAGED.meaning}")
        _save_login(device)


@store.command()
@options.password_file(hidden=True, expose_value=False)  # so that a script can give each of these the same
@pass_target
def lock(target: Target) -> None:
    """End every login, those of other programs too."""
    target.require_lasting_store()
    with target.connect() as device:
        device.store.lock()
        logins.save_token(device.store.state().serial, b"")
    output.note("the key store is locked")


@store.command("passphrase")
@options.password_file(help="Its first line is the present passphrase.  [default: a prompt]")
@click.option("--new-password-file", metavar="FILE", help="Its one line is the new one.  [default: a prompt]")
@pass_target
def change(target: Target, password_file: str | None, new_password_file: str | None) -> None:
    """Change the passphrase, seal every key anew, and end all other logins."""
    inputs.check_paths([password_file, new_password_file], None)
    _check_before_asking(target, None in (password_file, new_password_file), should_exist=True)
    old = read_passphrase(password_file, "Present passphrase: ")
    new = _new_passphrase(new_password_file, "--new-password-file")
    with target.connect() as device:
        device.store.change(old, new)
        program.ignore_interrupts()
    output.note("the passphrase was changed")


@store.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.password_file(help="Its first line is the passphrase.  [default: your login, or a prompt]")
@click.option(
    "--forgotten",
    is_flag=True,
    help=f"Without the passphrase. This must be the first command, within {RESET_SECONDS} seconds of power-on.",
)
@pass_target
def reset(target: Target, yes: bool, password_file: str | None, forgotten: bool) -> None:
    """Erase the store and all of its keys."""
    if forgotten and password_file is not None:
        raise click.UsageError("Give either --password-file or --forgotten.")
    target.require_lasting_store()
    passphrase = None if password_file is None else read_passphrase(password_file)
    will_ask = False
    if not forgotten:  # for which looking would use the first connection up
        with target.connect() as device:
            state = device.store.state()
            if state.status is not Status.NO_STORE:
                state.require_store()
            labels = device.store.labels()
        will_ask = state.status is Status.STORE_LOCKED and passphrase is None
        if will_ask and not has_terminal():
            raise state.refusal(Status.RESET_REFUSED)
        if not yes:
            output.note(f"the keys that would be lost for good: {', '.join(map(repr, labels)) or 'none'}")
    if not yes and not _is_confirmed("Erase the key store and all of its keys?"):
        raise DeviceError("nothing was erased; answer y, or give --yes")
    if will_ask:
        passphrase = read_passphrase(None)
    with target.connect() as device:
        device.store.reset(passphrase, forgotten=forgotten)
        program.ignore_interrupts()
    output.note("erased the key store")


@store.command("list")
@options.as_json
@pass_target
def list_keys(target: Target, as_json: bool) -> None:
    """List the stored keys, with their curves and usage. It needs no login."""
    target.require_lasting_store()
    with target.connect() as device:
        state, profile = device.store.state().require_store(), device.capabilities.profile
        found = sorted(device.store.keys().items(), key=lambda pair: pair[0].label)
        uses = {entry: _uses(device, key) for entry, key in found}
    for _, error in found:
        if isinstance(error, LiteCurveError):
            output.note(f"note: {error}")
    if as_json:
        keys = [{"label": entry.label, **_facts(key), "uses": uses[entry]} for entry, key in found]
        click.echo(json.dumps({"format": FORMAT, "unlocked": state.is_logged_in, "keys": keys}, indent=2))
        return
    rows = [
        (entry.label, key.curve.name, ", ".join(uses[entry]) or f"none on profile {profile}")
        if isinstance(key, Key)
        else (entry.label, "?", "damaged" if isinstance(key, StoreError) else "none")
        for entry, key in found
    ]
    output.table(rows, header=("Label", "Curve", "Usage"))
    output.note(
        f"{len(rows)} of {STORE_KEYS} keys; the store is "
        + ("unlocked" if state.is_logged_in else "locked, so they are not checked against the passphrase")
    )


def summary(device: Device) -> tuple[dict[str, object] | None, str]:
    """For `info`, as JSON and in words."""
    if not (state := device.store.state()).exists:
        return None, str(state.refusal())
    is_unlocked, labels = state.is_logged_in, device.store.labels()
    words = f"{'unlocked' if is_unlocked else 'locked'}, with {', '.join(map(repr, labels)) or 'no keys'}"
    return {"unlocked": is_unlocked, "labels": labels}, words


def _save_login(device: Device) -> None:
    if device.connection.token():  # or the device has restarted
        device.store.save_login()
        output.note("the key store is unlocked for you, until `litecurve store lock`")


def _uses(device: Device, key: Key | LiteCurveError) -> list[str]:
    if not isinstance(key, Key):
        return []
    able = {"sign": device.capabilities.signs(key.curve), "derive": device.capabilities.derives(key.curve)}
    return [use for use, is_able in able.items() if is_able and key.usage in (None, use)]


def _facts(key: Key | LiteCurveError) -> dict[str, object]:
    if not isinstance(key, Key) or key.record is None:
        return {"curve": None, "usage": None, "public_key": None, "generated": None, "error": str(key)}
    public, generated = key.listed_public.hex(), key.record.was_generated
    return {
        "curve": key.curve.name,
        "usage": key.usage,
        "public_key": public,
        "generated": generated,
        "error": None,
    }


def _check_before_asking(target: Target, will_ask: bool, should_exist: bool) -> None:
    """So that nobody types in vain. The port is then left free for others while they type."""
    target.require_lasting_store()
    if will_ask:
        with target.connect() as device:
            state = device.store.state()
        if should_exist:
            state.require_store()
        else:
            state.require_room()


def _new_passphrase(path: str | None, option: str) -> bytes:
    passphrase = read_passphrase(path, "New passphrase: ", option, is_new=True)
    logins.new_passphrase_bytes(passphrase)  # before it is typed again
    if path is None and passphrase != read_passphrase(None, "Once more: ", option):
        raise InvalidKeyError("the two passphrases differ, so nothing was changed; try again")
    return passphrase


def _is_confirmed(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort as error:
        if isinstance(error.__context__, KeyboardInterrupt):
            raise
        output.note("")
        return False
