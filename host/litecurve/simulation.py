"""Reaches the simulator through its entry point, so that this package needs no LiteX."""

from typing import Protocol

from litecurve.errors import UnsupportedError

DEFAULT_PROFILE = "standard"


class Simulator(Protocol):
    """A running simulated SoC. It ends when it is closed, or with the program that started it."""

    @property
    def address(self) -> str:
        """The serial port that leads to it."""

    def listen(self, port: int) -> str:
        """Offers it on a loopback TCP port instead (0: any that is free), and returns the pyserial URL."""

    def wait(self) -> None:
        """Blocks while it runs. Raises DeviceError if it dies."""

    def close(self) -> None: ...


def profile_of(address: str) -> str | None:
    """The profile that `sim` or `sim:PROFILE` names; None for any other address."""
    name, _, profile = address.partition(":")
    return (profile or DEFAULT_PROFILE) if name == "sim" else None


def start(profile: str) -> Simulator:
    """Builds the simulator on first use, with progress on standard error."""
    from importlib.metadata import entry_points  # slow to import, and a board needs none

    try:
        launch = entry_points(group="litecurve.simulators")["verilator"].load()
    except (KeyError, ImportError) as error:
        raise UnsupportedError(
            f"the simulator is not installed ({error}); install litecurve with its `fpga` extra"
        ) from None
    simulator: Simulator = launch(profile)
    return simulator
