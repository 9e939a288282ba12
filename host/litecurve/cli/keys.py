"""`keygen`, `import`, `pubkey` and `erase`: the keys in a device's slots and in its store."""

import contextlib
import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click

from litecurve.cli import inputs, options, output, program
from litecurve.cli.target import Target, pass_target
from litecurve.curves.curve import Curve
from litecurve.curves.curvefile import load_curve
from litecurve.curves.encoding import encode_public
from litecurve.device.device import Device
from litecurve.device.key import Key, Usage
from litecurve.errors import LiteCurveError

FORMS = ("pem", "der", "raw", "hex", "base64", "jwk", "ssh")
_BINARY_FORMS = ("der", "raw")

_new_slot_option = options.slot(help="Where the key goes.  [default: the first that is free]")
_new_label_option = options.label(help="Keep the key in the store under this label, so that it lasts.")
_overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace the key of that --slot or --label."
)
_usage_option = click.option(
    "--usage",
    type=click.Choice(("sign", "derive"), False),
    help="Limit the key to this.  [default: whatever its curve allows]",
)


@dataclass(frozen=True)
class PublicKeyOutput:
    """Where a public key goes, and in what form."""

    path: str
    form: str
    compressed: bool

    def check_path(self, *input_paths: str | None) -> None:
        to_terminal = self.path == inputs.STANDARD_STREAM and sys.stdout and sys.stdout.isatty()
        if to_terminal and self.form in _BINARY_FORMS:
            raise click.UsageError(f"The {self.form} form is binary; write it to a file with -o.")
        inputs.check_paths(list(input_paths), self.path)

    def check_form(self, curve: Curve) -> None:
        """A trial with the generator, so that no key is made or replaced in vain."""
        if curve.generator is not None:
            self._format(curve, encode_public(curve, curve.generator))

    def write(self, key: Key) -> None:
        from litecurve import keyfiles

        keyfiles.write_file(self.path, self._format(key.curve, key.public_bytes()), secret=False)

    def _format(self, curve: Curve, public: bytes) -> bytes:
        from litecurve import keyfiles

        return keyfiles.format_public(curve, public, self.form, self.compressed)


def _public_key_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds three options, and hands them to the command as `public`."""

    @click.option("--format", "form", type=click.Choice(FORMS, False), default="pem", show_default=True)
    @click.option("--compressed", is_flag=True, help="Write a Weierstrass point as x and a sign.")
    @click.option("-o", "--output", "path", metavar="FILE", default="-", help="Write the public key here.")
    @functools.wraps(command)
    def bundled(path: str, form: str, compressed: bool, **others: Any) -> None:
        command(public=PublicKeyOutput(path, form, compressed), **others)

    return bundled


@click.command()
@click.argument("curve")
@options.store_password_file
@_new_slot_option
@_new_label_option
@_overwrite_option
@_usage_option
@_public_key_options
@pass_target
def keygen(
    target: Target,
    curve: str,
    password_file: str | None,
    slot: int | None,
    label: str | None,
    overwrite: bool,
    usage: Usage,
    public: PublicKeyOutput,
) -> None:
    """Make a key on the device, and write its public key.

    CURVE is a name or a curve file.
    """
    _check_place(target, slot, label, overwrite)
    public.check_path(curve, password_file)
    loaded = load_curve(curve)
    public.check_form(loaded)
    with target.connect_for(label, password_file, is_new=True) as device:
        key = _publish(
            device,
            lambda: device.add_key(loaded, None, slot, label, usage, overwrite),
            public,
            label,
            overwrite,
        )
    _tell_of(key, target)


@click.command("import")
@click.argument("keyfile")
@options.curve
@options.password_file(help="Its first line opens an encrypted KEYFILE.  [default: a prompt]")
@_new_slot_option
@_new_label_option
@_overwrite_option
@_usage_option
@_public_key_options
@pass_target
def import_key(
    target: Target,
    keyfile: str,
    curve: str | None,
    password_file: str | None,
    slot: int | None,
    label: str | None,
    overwrite: bool,
    usage: Usage,
    public: PublicKeyOutput,
) -> None:
    """Put a private key into a slot or the store, and write its public key.

    KEYFILE is PEM, DER, PKCS#12, OpenSSH, JWK, raw, hex or base64; - is standard input.
    """
    _check_place(target, slot, label, overwrite)
    public.check_path(keyfile, curve, password_file)
    private = inputs.read_private(
        keyfile, None if curve is None else load_curve(curve), password_file, usage == "sign"
    )
    public.check_form(private.curve)
    with target.connect_for(label, None, is_new=True) as device, inputs.naming(keyfile):
        key = _publish(
            device,
            lambda: device.add_key(private.curve, private, slot, label, usage, overwrite),
            public,
            label,
            overwrite,
        )
    _tell_of(key, target)


@click.command()
@options.slot(help="The slot that holds the key.")
@options.label(help="Its label in the store, which may be locked.")
@options.password_file(help="Its first line opens the store, which then checks the key's record.")
@_public_key_options
@pass_target
def pubkey(
    target: Target, slot: int | None, label: str | None, password_file: str | None, public: PublicKeyOutput
) -> None:
    """Write the public key of a key on the device."""
    options.require_one(slot=slot, label=label)
    public.check_path(password_file)
    with target.key(slot, label, password_file, needs_login=False) as key:
        public.write(key)


@click.command()
@options.slot(help="Wipe this slot.")
@options.label(help="Erase the store's key of this label.")
@click.option("--all", "every_slot", is_flag=True, help="Wipe every slot. The store's keys stay.")
@options.store_password_file
@pass_target
def erase(
    target: Target, slot: int | None, label: str | None, every_slot: bool, password_file: str | None
) -> None:
    """Wipe one slot, all of them, or a key of the store."""
    options.require_one(slot=slot, all=every_slot or None, label=label)
    if label is not None:
        with target.connect_for(label, password_file) as device:
            device.erase(label)
            program.ignore_interrupts()
        output.note(f"erased the key labelled {label!r}")
        return
    with target.connect() as device:
        if slot is None:
            device.erase_all()
        else:
            device.erase(slot)
    output.note("erased every slot" if every_slot else f"erased slot {slot}")
    target.warn_if_keys_end()


def _check_place(target: Target, slot: int | None, label: str | None, overwrite: bool) -> None:
    if label is not None:
        options.require_one(slot=slot, label=label)
        target.require_lasting_store()
    elif overwrite and slot is None:
        raise click.UsageError("--overwrite needs --slot or --label, to say which key to replace.")


def _publish(
    device: Device, make: Callable[[], Key], public: PublicKeyOutput, label: str | None, overwrite: bool
) -> Key:
    """A command that fails or is interrupted leaves no new key in a slot, as nobody would know which.

    But a key stays if it has a label, or if it may have replaced another.
    """
    key, stays = None, overwrite or label is not None
    try:
        with contextlib.nullcontext() if stays else device.tentative_keys():
            key = make()  # until it returns, the device object does the cleaning up
            public.write(key)
            program.ignore_interrupts()
    except BaseException:
        program.ignore_interrupts()
        if key is not None and stays:
            command = f"litecurve pubkey --{'slot' if label is None else 'label'}"
            outcome = "is replaced" if overwrite else "was made"
            output.note(f"note: the key {key.place} {outcome}; `{command}` writes its public key")
        elif key is not None:
            with contextlib.suppress(LiteCurveError):  # the first error says more
                key.erase()
        raise
    return key


def _tell_of(key: Key, target: Target) -> None:
    output.note(f"{key.curve.name} key {key.place}")
    if target.ends_with_command:
        target.warn_if_keys_end()
    elif key.label is None:
        output.note("note: a key in a slot ends with the power; --label NAME makes one that lasts")
