"""Moving bytes from and to paths, standard streams and pipes."""

import contextlib
import errno
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from litecurve import textfile
from litecurve.errors import InvalidKeyError, LiteCurveError
from litecurve.keyfiles.overwriting import check_replaceable

_OWNER_ONLY = 0o600


def read_input(path: str) -> bytes:
    """The content of a key file, or of standard input for `-`. At most 1 MiB."""
    with open_input(path, InvalidKeyError) as stream:
        return textfile.read_bounded(stream)


@contextlib.contextmanager
def open_input(path: str, failure: type[LiteCurveError] = LiteCurveError) -> Iterator[BinaryIO]:
    """A file of any size, or standard input for `-`. An error in reading it is raised as `failure`."""
    try:
        with contextlib.nullcontext(_binary(sys.stdin)) if path == "-" else open(path, "rb") as stream:
            yield stream
    except (OSError, ValueError) as error:
        source = "standard input" if path == "-" else repr(path)
        raise failure(f"cannot read {source}: {textfile.reason(error)}") from None


def write_file(path: str, data: bytes, secret: bool, guarded: bool = True) -> None:
    """Writes a file whole or not at all, with mode 0600 if it is secret. If `guarded`, it replaces no key.

    Standard output (`-`), open descriptors, pipes and devices are written to in place.
    """
    with _reporting(path):
        if path in ("-", "/dev/stdout"):
            stream = _binary(sys.stdout)
            sys.stdout.flush()
            stream.write(data)
            stream.flush()
        elif (descriptor := _descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif (existing := _writable_mode(path, secret, guarded)) is None or stat.S_ISREG(existing):
            _replace(os.path.realpath(path), data, _OWNER_ONLY if secret else existing)
        else:
            with open(path, "wb") as stream:
                stream.write(data)


def check_writable(path: str, secret: bool = False, guarded: bool = True) -> None:
    """Raises what `write_file` would, as far as that can be known, and leaves nothing behind."""
    with _reporting(path):
        if path in ("-", "/dev/stdout"):
            _binary(sys.stdout)
        elif (descriptor := _descriptor(path)) is not None:
            os.fstat(descriptor)
        elif (existing := _writable_mode(path, secret, guarded)) is None or stat.S_ISREG(existing):
            with _draft(os.path.realpath(path), _OWNER_ONLY):
                pass


@contextlib.contextmanager
def _reporting(path: str) -> Iterator[None]:
    target = "standard output" if path == "-" else repr(path)
    try:
        yield
    except FileNotFoundError:
        raise LiteCurveError(f"cannot write {target}: its folder does not exist") from None
    except (OSError, ValueError) as error:
        raise LiteCurveError(f"cannot write {target}: {textfile.reason(error)}") from None


def _binary(stream: TextIO | None) -> BinaryIO:
    if stream is None:
        raise OSError("it is closed")
    return stream.buffer


def _descriptor(path: str) -> int | None:
    """The descriptor that a path stands for. Replacing the file behind it would undo the shell's `>>`."""
    if path == "/dev/stderr":
        return 2
    match = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,6})", path)
    return int(match[1]) if match else None


def _writable_mode(path: str, secret: bool, guarded: bool) -> int | None:
    """The mode of what is at `path`, which must be writable; `None` if nothing is there."""
    if not os.path.basename(path) or os.path.isdir(path):
        raise OSError("it names a folder; add a file name")
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        return None
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    if guarded and stat.S_ISREG(mode):
        check_replaceable(path, secret)
    return mode


def _replace(target: str, data: bytes, mode: int | None) -> None:
    """Renames a finished file over `target`. Without a `mode`, the umask decides."""
    with _draft(target, 0o666 if mode is None else _OWNER_ONLY) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
        stream.close()
        if mode is not None:
            os.chmod(stream.name, stat.S_IMODE(mode))
        os.replace(stream.name, target)


@contextlib.contextmanager
def _draft(target: str, mode: int) -> Iterator[BinaryIO]:
    """A new file beside `target`, removed afterwards unless it has been renamed."""
    path = os.path.join(os.path.dirname(target), f".litecurve-{secrets.token_hex(8)}.tmp")
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
    finally:
        with contextlib.suppress(OSError):
            os.unlink(path)
