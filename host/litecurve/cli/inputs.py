"""Reading the key files that a command names, and guarding them against its own output."""

import contextlib
import getpass
import os
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from litecurve import textfile
from litecurve.curves.curve import Curve
from litecurve.errors import InvalidKeyError, LiteCurveError

if TYPE_CHECKING:
    from litecurve.keyfiles import PrivateKey

STANDARD_STREAM = "-"


def check_paths(inputs: list[str | None], target: str | None, secret: bool = False) -> None:
    """Refuses, before any work is done, what would fail at the end or destroy an input or a key."""
    from litecurve import keyfiles

    if inputs.count(STANDARD_STREAM) > 1:
        raise click.UsageError("Only one file can come from standard input.")
    if target in (None, STANDARD_STREAM):
        return
    for path in inputs:
        if path and os.path.isfile(path) and os.path.isfile(target) and os.path.samefile(path, target):
            raise click.UsageError(f"The output would replace the input {path!r}; choose another file.")
    keyfiles.check_writable(target, secret)


def read_private(
    path: str, curve: Curve | None, password_file: str | None, for_signatures: bool = False
) -> "PrivateKey":
    from litecurve import keyfiles

    def password() -> bytes:
        absent = "the key is encrypted, and no password came from a terminal; give --password-file"
        return read_password(password_file, "Password: ", absent)

    data = keyfiles.read_input(path)
    with naming(path):
        return keyfiles.parse_private(data, curve, password, for_signatures, name=os.path.basename(path))


def read_password(path: str | None, prompt: str, absent: str, only_line: bool = False) -> bytes:
    """A file's first line, or else what is typed. `absent` is the complaint if there is no terminal."""
    from litecurve import keyfiles

    return _prompt(prompt, absent) if path is None else _first_line(keyfiles.read_input(path), only_line)


@contextlib.contextmanager
def naming(path: str, refusal: type[LiteCurveError] = InvalidKeyError) -> Iterator[None]:
    """Says which of a command's files a refusal is about."""
    name = "standard input" if path == STANDARD_STREAM else path
    try:
        yield
    except refusal as error:
        raise refusal(f"{name}: {error}") from None


def _first_line(data: bytes, only_line: bool) -> bytes:
    try:
        line, _, rest = textfile.decode_text(data, "surrogateescape").partition("\n")  # it need not be UTF-8
        if only_line and rest.strip():
            raise InvalidKeyError("the new passphrase's file has several lines; put all of it on one")
        return line.removesuffix("\r").encode(errors="surrogateescape")
    except UnicodeError:
        raise InvalidKeyError("the password file is not text; save it as UTF-8") from None


def _prompt(prompt: str, absent: str) -> bytes:
    with warnings.catch_warnings():
        # Without a terminal, getpass warns and then reads standard input in plain view.
        warnings.simplefilter("error", getpass.GetPassWarning)
        try:
            return os.fsencode(getpass.getpass(prompt))
        except (getpass.GetPassWarning, EOFError, UnicodeError):
            raise InvalidKeyError(absent) from None
