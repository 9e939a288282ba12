"""Notes which Python expression asked for an instruction. It reads no source, so it costs a compilation little."""

import contextlib
import sys
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

_OPERATORS = str(Path(__file__).with_name("field.py"))
_PLUMBING = {_OPERATORS, str(Path(__file__).with_name("tracer.py")), __file__, contextlib.__file__}


@dataclass(eq=False)
class Origin:
    """`is_last` is false if the expression has further instructions, as the first squaring of `z**4` has."""

    code: CodeType
    offset: int  # in its bytecode
    names: dict[str, Any]  # the globals of its module
    is_last: bool = True


class Origins:
    def __init__(self) -> None:
        self._previous: tuple[FrameType, Origin] | None = None

    def here(self) -> Origin:
        """The innermost caller that is neither the tracer nor a field's way of carrying out an operator."""
        frame = sys._getframe()
        while frame.f_back and (
            frame.f_code.co_filename in _PLUMBING or frame.f_back.f_code.co_filename == _OPERATORS
        ):
            frame = frame.f_back
        if self._previous and self._previous[0] is frame and self._previous[1].offset == frame.f_lasti:
            self._previous[1].is_last = False
        self._previous = frame, Origin(frame.f_code, frame.f_lasti, frame.f_globals)
        return self._previous[1]
