"""The file that keeps a simulated board's flash. It is an image of the whole chip, as a programmer would dump it."""

import contextlib
import fcntl
import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from litecurve.errors import DeviceError

from ..common.store_image import BLANK, USUAL_OFFSET, is_backup, read_backup
from ..common.tools import BuildError

_CHIP_BYTES = (4 << 20, 8 << 20, 16 << 20)  # a new file gets the first


@contextlib.contextmanager
def opened_flash(path: Path) -> Iterator[int]:
    """A descriptor, which holds a lock for as long as any process has it. A new or empty file becomes a blank chip.

    A backup of a key store is only read: the chip is then a copy, which has no name.
    """
    with contextlib.ExitStack() as resources:
        try:
            if is_backup(path):
                copy = resources.enter_context(tempfile.TemporaryFile())
                copy.write((BLANK * USUAL_OFFSET + read_backup(path)).ljust(_CHIP_BYTES[0], BLANK))
                copy.flush()
                descriptor = copy.fileno()
                print(f"note: {path} is a backup and stays as it is, so no change will last", file=sys.stderr)
            else:
                descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NONBLOCK | os.O_NOCTTY, 0o600)
                resources.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _complete(descriptor, path)
        except BuildError as error:
            raise DeviceError(str(error)) from None
        except BlockingIOError:
            raise DeviceError(f"another simulator uses {path}; end it, or name another file") from None
        except OSError as error:
            raise DeviceError(
                f"cannot keep the flash in {path} ({error.strerror}); name a file that you may write"
            ) from None
        yield descriptor


def _complete(descriptor: int, path: Path) -> None:
    """A short file that is all blank is one whose making was cut short."""
    facts = os.fstat(descriptor)
    is_file, size = stat.S_ISREG(facts.st_mode), facts.st_size
    if is_file and size in _CHIP_BYTES:
        return
    if not is_file or size > _CHIP_BYTES[0] or os.read(descriptor, size).strip(BLANK):
        raise DeviceError(
            f"{path} is not the image of a flash, which has 4, 8 or 16 MiB, and no backup; name one, or a new file"
        )
    with open(descriptor, "ab", closefd=False) as file:
        file.write(BLANK * (_CHIP_BYTES[0] - size))
