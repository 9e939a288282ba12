"""The options that choose the key with which `sign` and `csr` sign."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import click

from litecurve.cli import inputs, options
from litecurve.cli.target import Target
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.device.capabilities import require_signing_family
from litecurve.errors import InvalidKeyError


class SigningKey(NamedTuple):
    """What `sign` and `csr` ask of a `Key`."""

    curve: Curve
    public_bytes: Callable[[], bytes]
    sign: Callable[..., bytes]


@dataclass(frozen=True)
class Signer:
    """Either a key that the device holds, or a key file."""

    slot: int | None
    label: str | None
    keyfile: str | None
    curve_source: str | None
    password_file: str | None

    @property
    def paths(self) -> list[str | None]:
        return [self.keyfile, self.curve_source, self.password_file]

    @contextlib.contextmanager
    def key(self, target: Target) -> Iterator[SigningKey]:
        """Connects. A key from a file goes along with each request, and takes no slot."""
        expected = None if self.curve_source is None else load_curve(self.curve_source)
        if (path := self.keyfile) is not None:
            private = inputs.read_private(path, expected, self.password_file, for_signatures=True)
            require_signing_family(private.curve)
            with target.connect() as device, inputs.naming(path):
                calls = (device.public_key_once, device.sign_once)
                yield SigningKey(
                    private.curve, *(functools.partial(call, private.curve, private) for call in calls)
                )
            return
        with target.key(self.slot, self.label, self.password_file) as key:
            if expected not in (None, key.curve):
                raise InvalidKeyError(f"the key is on {key.curve}, but --curve is {expected}")
            require_signing_family(key.curve)
            yield SigningKey(key.curve, key.public_bytes, key.sign)


def signer_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds five options, and hands them to the command as `signer`."""

    @options.slot(help="Sign with the key in this slot.")
    @options.label(help="Sign with the store's key of this label.")
    @click.option("--key", "keyfile", metavar="KEYFILE", help="Sign with this private key; it takes no slot.")
    @options.curve
    @options.key_password_file
    @functools.wraps(command)
    def bundled(
        slot: int | None,
        label: str | None,
        keyfile: str | None,
        curve: str | None,
        password_file: str | None,
        **others: Any,
    ) -> None:
        options.require_one(slot=slot, key=keyfile, label=label)
        command(signer=Signer(slot, label, keyfile, curve, password_file), **others)

    return bundled
