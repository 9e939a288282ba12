"""Options that several commands share."""

import functools
import re

import click

from litecurve.device import signatures
from litecurve.device.records import checked_label
from litecurve.errors import InvalidKeyError, UnsupportedError


class Between(click.IntRange):
    name = "integer"  # click would call a typo "not a valid integer range"


def _known_hash(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        return None if name is None else signatures.known_hash(name)
    except UnsupportedError as error:
        raise click.BadParameter(str(error)) from None


def _label(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    try:
        return None if value is None else checked_label(value)
    except InvalidKeyError as error:
        raise click.BadParameter(str(error)) from None


def seconds(_context: click.Context, _option: click.Parameter, value: float) -> float:
    if not value >= 0:  # nor NaN, which click's ranges let through
        raise click.BadParameter("give a number from 0 up")
    return value


def require_one(**given: object) -> None:
    """The keywords are options' names, and one that was left out is None."""
    if sum(value is not None for value in given.values()) != 1:
        first, second, *others = (f"--{name}" for name in given)
        raise click.UsageError(", or else ".join([f"Give either {first} or {second}", *others]) + ".")


def _scalar(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    """Leading zeros are a sign of hex without its 0x."""
    if text is None:
        return None
    if not re.fullmatch(r"0|[1-9][0-9]{0,999}|0x[0-9a-f]{1,999}|0b[01]{1,4000}", text.strip().lower()):
        raise click.BadParameter("give a whole number from 0 up: in decimal, or in hex after 0x")
    return int(text, 0)


slot = functools.partial(click.option, "--slot", metavar="N", type=int)
label = functools.partial(click.option, "--label", metavar="NAME", callback=_label)
curve = click.option(
    "--curve", metavar="CURVE", help="A name or a curve file; a raw, hex or base64 key needs it."
)
password_file = functools.partial(click.option, "--password-file", metavar="FILE")
key_password_file = password_file(
    help="Its first line opens an encrypted --key, or the store for a --label.  [default: a prompt]"
)
store_password_file = password_file(
    help="Its first line opens the store for a --label.  [default: your login, or a prompt]"
)
method = click.option("--method", metavar="M", help="The scalar method.  [default: the curve's first]")
scalar = click.option(
    "--scalar", metavar="K", callback=_scalar, help="In decimal, or hex after 0x.  [default: from the seed]"
)
bits = click.option(
    "--bits",
    metavar="N",
    type=Between(1, 65535),
    help="The scalar's length.  [default: that of the group's order]",
)
seed = click.option(
    "--seed",
    metavar="S",
    type=Between(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="Chooses the inputs.",
)
hash_name = click.option(
    "--hash",
    "hash_name",
    metavar="H",
    callback=_known_hash,
    help="ECDSA's hash, such as sha512 or sha3-256.  [default: sha256, sha384 or sha512, by the curve's size]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
