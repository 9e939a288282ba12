"""Keys that last only if the program that makes them gets far enough to tell of them."""

import contextlib
from collections.abc import Callable, Iterator

from litecurve.device.device import Device
from litecurve.device.key import Key
from litecurve.errors import LiteCurveError
from litecurve.link.protocol import Command


@contextlib.contextmanager
def tentative_keys(device: Device) -> Iterator[None]:
    """Unless the block ends well, the device erases the keys made in it when the next program connects.

    That covers a program that is killed, or whose line is gone. Older firmware refuses both requests, and
    keeps the keys.
    """
    device._link.request(Command.TENTATIVE, b"\1")
    yield
    device._link.request(Command.TENTATIVE, b"\0")


@contextlib.contextmanager
def borrowed_slot(device: Device, store: Callable[[], Key]) -> Iterator[Key]:
    """The key that `store` makes, which is erased however the block or the program ends."""
    with tentative_keys(device):
        key = store()
        try:
            yield key
        except BaseException:
            with contextlib.suppress(LiteCurveError):  # the first error says more
                key.erase()
            raise
        key.erase()
