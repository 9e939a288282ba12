"""A powered board. Its time passes only when it is told to run."""

import random
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from .top_level import FLASH_FILE, TopLevel
from .wiring import Flash

_FLASH_WAKE_SECONDS = 3e-6  # tRES1 of the W25Q128
_LOCK_MICROSECONDS = 10_000
_PRESS_SECONDS = 0.001
_BOOT_SECONDS = 0.5
_MOST_SECONDS = 10  # erasing both banks of the store can take 18 sectors of 0.4 s


class TestbenchError(Exception):
    """The board hangs, or a model saw something that the real part would not take."""


class Testbench:
    def __init__(
        self,
        top: TopLevel,
        folder: Path,
        program: Sequence[int] | None = None,
        flash_wake: float = _FLASH_WAKE_SECONDS,
        lock_microseconds: int = _LOCK_MICROSECONDS,
        flash: Flash | None = None,
    ) -> None:
        """`flash` replaces the board's usual chip. A folder that an earlier testbench ran in keeps its flash."""
        flash = flash or top.wiring.flash
        top.install(folder, program or top.firmware, flash.mebibytes << 20)
        self.top = top
        self.now, self.pll_hz, self.badly_framed, self.bytes_moved = 0.0, 0, 0, 0
        self.lit: frozenset[str] = frozenset()
        self.changes: list[tuple[float, frozenset[str]]] = []  # the time, and the LEDs lit from then on
        self.trigger_edges: list[float] = []
        self.received = bytearray()
        self.rng = random.Random("host")
        crystal_hz = top.wiring.crystal_mhz * 10**6
        numbers = (flash.maker_and_kind, flash.status, flash_wake, crystal_hz)
        arguments = (FLASH_FILE, *map(str, numbers), f"+lock_microseconds={lock_microseconds}")
        self._process = subprocess.Popen(
            [top.executable, *arguments], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._reports = self._process.stdin, self._process.stdout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def tell(self, command: str, value: float) -> None:
        """testbench.cpp has the commands."""
        self.bytes_moved += command == "send"
        self._orders.write(f"{command} {value}\n")

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        """Returns whether `until` came true in that time."""
        end = self.now + seconds
        while not until() and self.now < end:
            if self.now > _MOST_SECONDS:
                raise TestbenchError("the board has run for too long")
            self._step(end - self.now)
        return bool(until())

    def _step(self, seconds: float) -> None:
        self.tell("run", seconds + 1e-12)
        self._orders.flush()
        line = self._reports.readline()
        if not line[:1].isdigit():
            raise TestbenchError(line or "the testbench has ended")
        now, *numbers = line.split()
        self.now = float(now)
        self.pll_hz, leds, trigger, byte, badly_framed = map(int, numbers)
        self.badly_framed += badly_framed
        if trigger != len(self.trigger_edges) % 2:
            self.trigger_edges.append(self.now)
        if byte >= 0:
            self.received.append(byte)
            self.bytes_moved += 1
        lit = frozenset(name for bit, name in enumerate(self.top.wiring.leds) if leds >> bit & 1)
        if lit != self.lit:
            self.lit = lit
            self.changes.append((self.now, lit))

    @property
    def shows_a_pass(self) -> bool:
        return self.lit == self.top.wiring.leds.keys() & {"passed", "status"}

    def await_verdict(self) -> None:
        """Runs until a LED shows that the self-test has ended."""
        if not self.run(_BOOT_SECONDS, lambda: self.lit - {"busy"}):
            raise TestbenchError("no LED shows the self-test's outcome")

    def press_button(self) -> None:
        for level in (1, 0):
            self.tell("button", level)
            self.run(_PRESS_SECONDS)

    def monotonic(self) -> float:
        return self.now

    def sleep(self, seconds: float) -> None:
        self.run(seconds)
