"""Reaches the simulator through its entry points, so that this package needs no LiteX."""

from pathlib import Path
from typing import Any, NamedTuple, Protocol

from litecurve.curves.curve import Curve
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


class Report(Protocol):
    """A measurement of switching activity. docs/power.md describes all three forms."""

    def summary(self) -> dict[str, Any]: ...

    def archive(self) -> bytes: ...

    def plot(self, form: str) -> bytes:
        """`form` is png or svg."""


class Execution(Protocol):
    """The instructions of a request. docs/trace.md describes all three forms."""

    def summary(self) -> dict[str, Any]: ...

    def waveform(self) -> bytes: ...

    def plot(self, form: str) -> bytes: ...


class ScalarMultOptions(NamedTuple):
    """What the user has chosen of one `scalar_mult`. None stands for the default."""

    curve: Curve | None
    method: str | None = None
    scalar: int | None = None
    bits: int | None = None
    seed: int = 0


def profile_of(address: str) -> str | None:
    """The profile that `sim` or `sim:PROFILE` names; None for any other address."""
    name, _, profile = address.partition(":")
    return (profile or DEFAULT_PROFILE) if name == "sim" else None


def start(profile: str, flash: Path | None = None) -> Simulator:
    """Builds the simulator on first use, with progress on standard error. The file `flash` keeps its flash."""
    simulator: Simulator = _load("litecurve.simulators", "verilator")(profile, flash)
    return simulator


def power(profile: str, options: ScalarMultOptions) -> Report:
    """Counts the toggles of one `scalar_mult`, in a simulator of its own."""
    report: Report = _load("litecurve.measurements", "power")(profile, options)
    return report


def trace(profile: str, options: ScalarMultOptions, start: int | None, lines: int) -> Execution:
    """Follows one `scalar_mult` through the RTL, in a simulator of its own."""
    execution: Execution = _load("litecurve.measurements", "trace")(profile, options, start, lines)
    return execution


def leakage(profile: str, curve: Curve | None, traces: int, seed: int, signs: bool) -> Report:
    """Runs a t-test on the toggles of many exchanges or signatures, in simulators of its own."""
    report: Report = _load("litecurve.measurements", "leakage")(profile, curve, traces, seed, signs)
    return report


def _load(group: str, name: str) -> Any:
    from importlib.metadata import entry_points  # slow to import, and a board needs none

    try:
        return entry_points(group=group)[name].load()
    except (KeyError, ImportError) as error:
        raise UnsupportedError(
            f"the simulator is not installed ({error}); install litecurve with its `fpga` extra"
        ) from None
