"""Find the line at which a student's function ended, without tracing it.

A profiler waits for the function's frame and takes itself off at once, so the function runs at its usual speed. A frame
that has ended still knows its last line.
"""

import inspect
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from .. import record

# A decorator may answer without calling the function, and must not be profiled for long.
_MOST_EVENTS = 2000


class LastLine:
    """Watches for the first call of one function."""

    def __init__(self, function: Any) -> None:
        self._code = getattr(inspect.unwrap(function), "__code__", None)
        self._frame: FrameType | None = None
        self._events = 0
        self._line = 0

    def during(self, action: Callable[..., Any]) -> Callable[..., Any]:
        """Return `action`, which is the function or calls it, made to note the function's last line."""
        if self._code is None or sys.getprofile() is not None:
            return action

        def watched(*arguments: Any) -> Any:
            profiler = self._wait
            sys.setprofile(profiler)
            try:
                return action(*arguments)
            finally:
                if sys.getprofile() is profiler:
                    sys.setprofile(None)
                if self._frame:
                    self._line = self._frame.f_lineno or 0
                # The frame keeps the function's variables alive, such as a file that must be flushed.
                self._frame = None

        return watched

    @property
    def stack(self) -> list[record.Place]:
        """The last line that ran, if that is known, and then the line of the definition."""
        if self._code is None:
            return []
        lines = [line for line in (self._line, self._code.co_firstlineno) if line]
        return record.places((self._code.co_filename, line) for line in lines)

    def _wait(self, frame: FrameType, event: str, _: object) -> None:
        self._events += 1
        if event == "call" and frame.f_code is self._code:
            self._frame = frame
        if self._frame or self._events > _MOST_EVENTS:
            sys.setprofile(None)
