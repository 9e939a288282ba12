"""The device that the global options name."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import click

from litecurve.cli import output
from litecurve.device.device import Device, connect
from litecurve.device.key import Key
from litecurve.errors import DeviceError
from litecurve.link import simulation

_LASTING = "`litecurve sim` starts one that lasts"


@dataclass(frozen=True)
class Target:
    """`name` is None for the one attached board."""

    name: str | None
    baudrate: int
    keep_baudrate: bool = False

    @property
    def ends_with_command(self) -> bool:
        return self.name is not None and simulation.profile_of(self.name) is not None

    def connect(self) -> Device:
        return connect(self.name, self.baudrate, keep_baudrate=self.keep_baudrate)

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
    def key(self, slot: int | None, label: str | None) -> Iterator[Key]:
        """Connects, and gives the key in that slot, or else with that label."""
        place = label if slot is None else slot
        assert place is not None
        if label is not None:
            self.require_lasting_store()
        if self.ends_with_command:
            raise DeviceError(f"the slot is empty, as `{self.name}` is a new simulator each time; {_LASTING}")
        with self.connect() as device:
            yield device.key(place)


pass_target = click.make_pass_decorator(Target)
