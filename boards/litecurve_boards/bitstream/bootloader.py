"""Keeps `flash` from overwriting a bootloader, which some ULX3S boards have at the start of their flash."""

import re
import shlex

from ..common.tools import BuildError
from . import loader
from .build import reaches_store
from .image import Image

_HEADER_BYTES = 1024  # padding and a comment come first, which take some 300
# An ECP5 bitstream opens with these commands, each of which is a byte and three zeros before its data.
_HEADER = re.compile(
    rb"""
    \xff\xff\xbd\xb3 \xff*  # the preamble
    \x3b\0\0\0              # reset the CRC
    \xe2\0\0\0 .{4}         # compare the chip's IDCODE
    (?:\x02\0\0\0 .{8})?    # set the dictionary, if the rest is compressed
    \x22\0\0\0 (.{4})       # write control register 0
    """,
    re.VERBOSE | re.DOTALL,
)
_MULTIBOOT = 1 << 20  # in that register: the design can hand over to another in the flash


def is_bootloader(flash: bytes) -> bool:
    header = _HEADER.search(flash)
    return bool(header and int.from_bytes(header[1], "big") & _MULTIBOOT)


def check_absent(image: Image) -> None:
    """The header does not say where the bootloader looks for a design, so the choice is left to the user."""
    offset = image.board.usb.user_image_offset
    if offset and is_bootloader(loader.read_flash(image.board, 0, _HEADER_BYTES)):
        behind = loader.write_command(image, True, "--offset", f"{offset:#x}")
        over = loader.write_command(image, True, "--unprotect-flash")
        keeping = f"To keep it, write LiteCurve where the usual bootloaders look for a design:\n  {shlex.join(behind)}"
        store = image.board.pins(image.fpga).store
        if store and reaches_store(offset + image.path.stat().st_size, store.offset):
            keeping = "Behind it, this image would overwrite the key store. Choose a smaller profile, or use `load`."
        raise BuildError(
            f"the {image.board.name}'s flash holds a bootloader, so nothing was written. {keeping}\n"
            f"Or, to erase the bootloader:\n  {shlex.join(over)}\nThen run `litecurve selftest`."
        )
