"""The record of a run: one JSON event a line, written at once so that it survives the process."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

Place = dict[str, object]

# A process makes one run, and hooks that the server installed before the fork must find it.
_descriptor: int | None = None
_raw = _cell = 0
_folder = "\0"
# What IPython calls the code under `%time` and `%timeit`.
_TIMED = ("<timed exec>", "<timed eval>", "<magic-timeit>")


def begin(run: Path, work: Path) -> None:
    global _descriptor, _raw, _folder
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
    _descriptor, _raw = (os.open(run / name, flags, 0o600) for name in ("record", "arrays"))
    _folder = f"{work}{os.sep}"


def begin_cell(number: int) -> None:
    global _cell
    _cell = number


def cell_file() -> str:
    """The name under which the current cell is compiled, which makes it one of the student's files."""
    return f"{_folder}cell {_cell}"


def work_file(name: str) -> Path:
    return Path(_folder, name)


def append_raw(data: memoryview) -> int:
    """Write an array's bytes beside the record, and return their offset."""
    offset = os.lseek(_raw, 0, os.SEEK_END)
    os.write(_raw, data)
    return offset


def active() -> bool:
    return _descriptor is not None


def emit(event: str, **fields: object) -> None:
    if _descriptor is None:
        return
    line = json.dumps(
        {"event": event, **({"cell": _cell} if _cell else {}), **fields}, ensure_ascii=False, allow_nan=False
    )
    try:
        os.write(_descriptor, f"{line}\n".encode(errors="replace"))
    except OSError:  # The student's code closed it, and what it printed still counts.
        return


def relative(text: str) -> str:
    """Drop the run's folder, which differs every time, from a path or a message."""
    return text.replace(_folder, "")


def is_in_folder(path: str) -> bool:
    return path.startswith(_folder)


def is_students(frame: FrameType) -> bool:
    """Whether the frame runs a student's file, or text that one passed to `eval` or `exec`."""
    while frame.f_code.co_filename == "<string>" and frame.f_back:
        frame = frame.f_back
    return frame.f_code.co_filename.startswith((_folder, *_TIMED))


def places(lines: Iterable[tuple[str, int]]) -> list[Place]:
    named = ((cell_file(), (line or 0) + 1) if file in _TIMED else (file, line) for file, line in lines)
    own = [(file, line) for file, line in named if file.startswith(_folder)]
    return [{"file": relative(file).replace(os.sep, "/"), "line": line or 1} for file, line in own[:8]]


def stack() -> list[Place]:
    """Where the student's code is now, innermost line first."""
    lines: list[tuple[str, int]] = []
    frame: FrameType | None = sys._getframe(1)
    while frame:
        lines.append((frame.f_code.co_filename, frame.f_lineno))
        frame = frame.f_back
    return places(lines)
