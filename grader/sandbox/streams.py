"""The standard streams of a run: unbuffered, so that a crash loses nothing, and capped."""

import builtins
import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from . import record

_TRACED_LINES = 2000
_KEPT_OUTPUT = 16_000


class _Capped(io.RawIOBase):
    def __init__(self, descriptor: int, name: str, limit: int, overflow: Callable[[], None], trace: bool) -> None:
        self.name, self.mode = name, "wb"
        self._descriptor, self._room, self._overflow, self._trace = descriptor, limit, overflow, trace
        self._line = 0
        self._traced = -1

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        data = bytes(data)
        if self._trace and self._traced < self._line < _TRACED_LINES and data.strip():
            self._traced = self._line + data.lstrip(b"\n").count(b"\n")
            record.emit("Print", first=self._line, stack=record.stack())
        self._line += data.count(b"\n")
        if self._room > 0:
            os.write(self._descriptor, data[: self._room])
        self._room -= len(data)
        if self._room < 0:
            self._overflow()
        return len(data)


class Ends(io.RawIOBase):
    """Keeps the start and the end of a cell's output: a training loop may print without bound, and is no fault."""

    def __init__(self, each: int) -> None:
        self._each, self._kept, self._cut = each, bytearray(), False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._kept += data
        if len(self._kept) > 4 * self._each:
            del self._kept[self._each : -self._each]
            self._cut = True
        return len(data)

    def text(self) -> str:
        head, tail = self._kept[: self._each], self._kept[self._each :]
        if self._cut:
            head, tail = head[: head.rfind(b"\n") + 1] + b"[...]\n", tail[-self._each :].partition(b"\n")[2]
        return record.relative((head + tail).decode(errors="replace"))


@contextlib.contextmanager
def captured() -> Iterator[Ends]:
    """Keep what one cell or call prints apart from the rest."""
    output = Ends(_KEPT_OUTPUT)
    with contextlib.redirect_stdout(_text(output, "replace")):
        yield output


def install(limit: int, overflow: Callable[[], None], trace: bool) -> None:
    """Replace the streams; with `trace`, record which line of code printed each line of output."""
    out = _text(_Capped(1, "<stdout>", limit, overflow, trace), "strict")
    err = _text(_Capped(2, "<stderr>", limit, lambda: None, trace=False), "backslashreplace")
    stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    vars(sys).update(stdin=stdin, stdout=out, stderr=err, __stdin__=stdin, __stdout__=out, __stderr__=err)
    builtins.input = _input


def _text(raw: Any, errors: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(raw, encoding="utf-8", errors=errors, newline="\n", write_through=True)


def _input(prompt: object = "", /) -> str:
    """Like `input`, but the prompt is no part of the answer."""
    sys.stderr.write(str(prompt))
    if not (line := sys.stdin.readline()):
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")
