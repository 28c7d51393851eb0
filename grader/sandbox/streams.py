"""The standard streams of a run: unbuffered, so that a crash loses nothing, and capped."""

import builtins
import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from . import record
from .recorders import refusals

_TRACED_LINES = 2000
_KEPT_OUTPUT = 16_000


class Captured:
    """Keeps the start and the end of a cell's output: a training loop may print without bound, and is no fault."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._is_cut = False

    def add(self, data: bytes) -> None:
        self._kept += data
        if len(self._kept) > 4 * _KEPT_OUTPUT:
            del self._kept[_KEPT_OUTPUT:-_KEPT_OUTPUT]
            self._is_cut = True

    def text(self) -> str:
        head, tail = self._kept[:_KEPT_OUTPUT], self._kept[_KEPT_OUTPUT:]
        if self._is_cut:  # Only whole lines are kept on either side of the cut.
            head = head[: head.rfind(b"\n") + 1] + b"[...]\n"
            tail = tail[-_KEPT_OUTPUT:].partition(b"\n")[2]
        return record.relative((head + tail).decode(errors="replace"))


class _Capped(io.RawIOBase):
    """Writes to a descriptor up to a limit in bytes, and calls `overflow` past it.

    With `trace`, it records which line of code printed each line of output.
    """

    def __init__(self, descriptor: int, name: str, limit: int, overflow: Callable[[], None], trace: bool) -> None:
        self.name = name
        self.mode = "wb"
        self.captured: Captured | None = None
        self._descriptor = descriptor
        self._room = limit
        self._overflow = overflow
        self._trace = trace
        self._line = 0
        self._last_traced_line = -1

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        """Stay open while captured, so that one call which closes the stream does not cost the later ones."""
        if not self.captured:
            super().close()

    def write(self, data: Any) -> int:
        data = bytes(data)
        if self.captured:
            self.captured.add(data)
            return len(data)
        if sys.exc_info()[1]:
            refusals.report_if_handling_one()
        if self._trace and self._last_traced_line < self._line < _TRACED_LINES and data.strip():
            self._last_traced_line = self._line + data.lstrip(b"\n").count(b"\n")
            record.emit("Print", first=self._line, stack=record.stack())
        self._line += data.count(b"\n")
        if self._room > 0:
            os.write(self._descriptor, data[: self._room])
        self._room -= len(data)
        if self._room < 0:
            self._overflow()
        return len(data)


_stdout: _Capped


def install(limit: int, overflow: Callable[[], None], trace: bool) -> None:
    """Replace the streams. `overflow` is called when more than `limit` bytes are printed."""
    global _stdout
    _stdout = _Capped(1, "<stdout>", limit, overflow, trace=trace)
    stdout = _text(_stdout, errors="strict")
    stderr = _text(_Capped(2, "<stderr>", limit, lambda: None, trace=False), errors="backslashreplace")
    stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    vars(sys).update(stdin=stdin, stdout=stdout, stderr=stderr, __stdin__=stdin, __stdout__=stdout, __stderr__=stderr)
    builtins.input = _input


@contextlib.contextmanager
def captured() -> Iterator[Captured]:
    """Keep what one cell or call prints apart from the rest.

    `sys.stdout` stays the same object, since code may have kept it under a name of its own.
    """
    output = _stdout.captured = Captured()
    try:
        yield output
    finally:
        flush()
        _stdout.captured = None


def flush() -> None:
    """Empty any buffer that the student's code has put in front of its output."""
    with contextlib.suppress(Exception):
        sys.stdout.flush()


def _text(raw: Any, errors: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(raw, encoding="utf-8", errors=errors, newline="\n", write_through=True)


def _input(prompt: object = "", /) -> str:
    """Read a line as `input` does, but keep the prompt out of the answer."""
    sys.stderr.write(str(prompt))
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")
