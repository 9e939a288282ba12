"""The steps of `load` and `flash`: checks that need no bitstream, the writing, and the board's self-test."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

from serial.tools.list_ports_common import ListPortInfo

import litecurve
from litecurve.link import ports

from ..common.tools import BuildError
from . import bootloader, loader
from .image import Image

T = TypeVar("T")
_START_SECONDS = 8  # for the port to return from the loader, and the chip to read its flash
_RETRY_SECONDS = 0.5
_BROKEN_SIPEED_FIRMWARE = "2024122312"  # the bridge gives its version as its serial number


def check(image: Image, port: str | None) -> None:
    loader.check_version(image.board)
    check_port(image, port)
    loader.check_chip(image)


def write(image: Image, port: str | None, to_flash: bool) -> None:
    check_port(image, port)  # again, as a build takes minutes
    if to_flash:
        bootloader.check_absent(image)
    loader.write(image, to_flash)


def selftest(image: Image, port: str | None) -> None:
    advice = "`./make.py bringup`, with the same --board and --fpga, shows which part fails"
    try:
        device = opened(image, port, litecurve.connect)
    except litecurve.LinkError as error:
        raise BuildError(
            f"the bitstream is written, but the self-test did not run: {error}. {advice}"
        ) from None
    with device:
        # A load that fails in silence leaves the design from the flash running.
        if (running := device.info().profile) != image.profile:
            raise BuildError(
                f"the board runs `{running}`, not the `{image.profile}` that was written; check --device, "
                "or unplug the board, plug it in again and repeat the command"
            )
        report = device.selftest()
    if not report.passed:
        failed = ", ".join(test for test, passed in report.results.items() if not passed)
        raise BuildError(
            f"the self-test failed on the board ({failed}); check its power, or try another --seed. {advice}"
        )


def check_port(image: Image, named: str | None) -> None:
    """The loader would take the first bridge with the right ids, and take it from any program that has it open."""
    board = image.board.name
    uarts = _uarts(image)
    if len(uarts) > 1:
        raise BuildError(
            f"{' and '.join(uarts)} have the same USB ids, so the wrong one might be programmed; "
            f"unplug all but the {board}"
        )
    for port in _bridge_ports(image):
        if (other := ports.board_at(port)) not in (None, image.board.usb.bridge):
            raise BuildError(f"the attached board is the {other}, not the {board}; use --board {other}")
        if port.serial_number == _BROKEN_SIPEED_FIRMWARE:
            raise BuildError(
                f"the USB bridge's firmware, {_BROKEN_SIPEED_FIRMWARE}, garbles openFPGALoader's data and the baud "
                'rate; update it as "Update debugger" in Sipeed\'s wiki says'
            )
        if named and os.path.realpath(named) == port.device and not ports.is_uart(port):
            raise BuildError(f"{named} is the programmer's channel; give --device the board's second port")
    for address in [named] if named else uarts:
        ports.open_port(address, image.baudrate).close()


def _uarts(image: Image) -> list[str]:
    return [port.device for port in _bridge_ports(image) if ports.is_uart(port)]


def _bridge_ports(image: Image) -> list[ListPortInfo]:
    return ports.bridge_ports(image.board.usb.bridge) if image.board.usb.bridge else []


def opened(image: Image, named: str | None, open_at: Callable[[str, int], T]) -> T:
    """What `open_at` makes of the board's port and baud rate, once the loader has given the port back."""
    deadline = time.monotonic() + _START_SECONDS
    while True:
        reason = f"the {image.board.name} shows no serial port; plug it in again, or name it with --device"
        # Never LITECURVE_DEVICE, which may name the simulator.
        for address in [named] if named else _uarts(image):
            try:
                return open_at(address, image.baudrate)
            except litecurve.LinkError as error:
                reason = str(error)
        if time.monotonic() > deadline:
            raise litecurve.LinkError(reason)
        time.sleep(_RETRY_SECONDS)
