"""Stores byte strings so that a stretch which several of them have stands only once."""

from typing import NamedTuple

_LEAST_SHARED = 12  # a shorter stretch saves less than the two runs that it costs


class Run(NamedTuple):
    start: int
    size: int


class SharedRuns:
    def __init__(self) -> None:
        self.stored = bytearray()

    def add(self, data: bytes) -> list[Run]:
        """The runs of `stored` that spell `data`."""
        runs: list[Run] = []
        while data:
            run = self._longest_run(data)
            if run.size < _LEAST_SHARED:
                run = Run(len(self.stored), 1)
                self.stored.append(data[0])
            data = data[run.size :]
            if runs and sum(runs[-1]) == run.start:
                run = Run(runs[-1].start, runs.pop().size + run.size)
            runs.append(run)
        return runs

    def _longest_run(self, data: bytes) -> Run:
        size = 0
        while size < len(data) and data[: size + 1] in self.stored:
            size += 1
        return Run(self.stored.find(data[:size]), size)
