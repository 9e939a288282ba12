"""A simulated SoC that tells what its firmware did to the core."""

import contextlib
import tempfile
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from litecurve import ports, protocol
from litecurve.device import Device
from litecurve.link import Link
from litecurve_gateware.registers import WINDOW_BYTES, Register

from ..simulator import Simulator, image_of
from .replay import Transfer

_PATIENCE = 8  # the simulator shares this machine's processors
_CYCLES_A_TRANSFER = 4

# How the driver leaves the core between requests, where that differs from a reset.
_PROLOGUE = ((Register.IRQ_ENABLE, 1), (Register.STATUS, 0), (Register.CYCLES, 0))


class Recorder:
    def __init__(self, device: Device, recording: TextIO, samples: BinaryIO) -> None:
        self.device = device
        self._recording = recording
        self._samples = samples
        recording.read()  # the self-test at power-on

    def take(self) -> list[Transfer]:
        """The transfers since the last call, timed to be replayed on a core that has just been reset."""
        recorded = [Transfer(*map(int, line.split())) for line in self._recording]
        prologue = [Transfer(0, 1, register.offset // 4, value) for register, value in _PROLOGUE]
        shift = recorded[0].after - len(prologue) * _CYCLES_A_TRANSFER if recorded else 0
        return prologue + [
            transfer._replace(after=transfer.after - shift, address=transfer.address % (WINDOW_BYTES // 4))
            for transfer in recorded
        ]

    def take_samples(self) -> "array[int]":
        """Where the CPU was in each cycle since the last call, unless it was idle or the core ran."""
        data = self._samples.read()
        return array("I", data[: len(data) // 4 * 4])


@contextlib.contextmanager
def recording(profile: str) -> Iterator[Recorder]:
    image = image_of(profile)
    with contextlib.ExitStack() as resources:
        folder = Path(resources.enter_context(tempfile.TemporaryDirectory()))
        transfers, samples = folder / "transfers", folder / "samples"
        simulator = resources.enter_context(
            contextlib.closing(Simulator(image, recording=(transfers, samples)))
        )
        port = ports.open_port(simulator.address, protocol.DEFAULT_BAUDRATE)
        device = Device(resources.enter_context(contextlib.closing(Link(port, f"sim:{profile}", _PATIENCE))))
        yield Recorder(
            device, resources.enter_context(transfers.open()), resources.enter_context(samples.open("rb"))
        )
