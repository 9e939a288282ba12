"""The device that the global options name."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import click

from litecurve.cli import inputs, output
from litecurve.device.device import WAIT_SECONDS, Device, device_name, open_device
from litecurve.device.key import Key
from litecurve.device.logins import USERS_LOGIN
from litecurve.errors import DeviceError
from litecurve.link import simulation

_LASTING = "`litecurve sim` starts one that lasts"


@dataclass(frozen=True)
class Target:
    """`name` is None for the one attached board."""

    name: str | None
    baudrate: int
    keep_baudrate: bool = False
    wait_seconds: float = WAIT_SECONDS

    @property
    def ends_with_command(self) -> bool:
        return self.name is not None and simulation.profile_of(self.name) is not None

    def connect(self) -> Device:
        return open_device(
            device_name(self.name), self.baudrate, self.keep_baudrate, self.wait_seconds, USERS_LOGIN
        )

    def warn_if_keys_end(self) -> None:
        if self.ends_with_command:
            output.note(f"note: this simulator ends with the command, and its keys with it; {_LASTING}")

    def require_lasting_store(self) -> None:
        if self.ends_with_command:
            raise DeviceError(
                f"`{self.name}` is a new simulator each time, with a blank flash; "
                "`litecurve sim --flash FILE` starts one whose key store lasts"
            )

    @contextlib.contextmanager
    def connect_for(
        self, label: str | None, password_file: str | None, is_new: bool = False
    ) -> Iterator[Device]:
        """For a key with a label, it logs in: by the file, else by the user's login, else by a prompt."""
        passphrase = None
        if label is not None:
            self.require_lasting_store()
            passphrase = None if password_file is None else read_passphrase(password_file)
        if label is not None and passphrase is None and has_terminal():
            with self.connect() as device:
                if device.store.state().require_store().is_logged_in:
                    yield device
                    return
                if not is_new:
                    device.store.find(label)  # so that nobody types in vain
            passphrase = read_passphrase(None)  # while the port is free for others
        with self.connect() as device:
            if passphrase is not None:
                device.store.unlock(passphrase)
            yield device

    @contextlib.contextmanager
    def key(
        self, slot: int | None, label: str | None, password_file: str | None, needs_login: bool = True
    ) -> Iterator[Key]:
        """Connects, and gives the key in that slot, or else with that label."""
        place = label if slot is None else slot
        assert place is not None
        if label is not None:
            self.require_lasting_store()
        if self.ends_with_command:
            raise DeviceError(f"the slot is empty, as `{self.name}` is a new simulator each time; {_LASTING}")
        with (
            self.connect_for(label, password_file)
            if needs_login or password_file
            else self.connect() as device
        ):
            yield device.key(place)


def read_passphrase(
    path: str | None, prompt: str = "Passphrase: ", option: str = "--password-file", is_new: bool = False
) -> bytes:
    return inputs.read_password(path, prompt, f"no passphrase came from a terminal; give {option}", is_new)


def has_terminal() -> bool:
    """Either will do, as a message may come through a pipe."""
    return any(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


pass_target = click.make_pass_decorator(Target)
