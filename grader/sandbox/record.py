"""The record of a run: one JSON event a line, written at once so that it survives the process.

It also knows the run's folder, and so which code is the student's.
"""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

Place = dict[str, object]

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
_DEEPEST_STACK = 8
# What IPython calls the code under `%time` and `%timeit`.
_TIMED = ("<timed exec>", "<timed eval>", "<magic-timeit>")
_SANDBOX = f"{Path(__file__).parent}{os.sep}"

# These are global because hooks that the server installed before the fork must find them.
_descriptor: int | None = None
_arrays_descriptor = 0
_cell = 0
_folder = "\0"  # Before a run, no path starts with it.


def begin(run: Path, work: Path) -> None:
    """Open the record in the folder `run`, for code that lies in `work`."""
    global _descriptor, _arrays_descriptor, _folder
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
    _descriptor = os.open(run / "record", flags, 0o600)
    _arrays_descriptor = os.open(run / "arrays", flags, 0o600)
    _folder = f"{work}{os.sep}"


def active() -> bool:
    """Tell whether a run has begun."""
    return _descriptor is not None


def emit(event: str, **fields: object) -> int:
    """Write one event, and return its size in bytes. `event` names the class in `grader.observation` that reads it."""
    return write(line_of(event, **fields)) if active() else 0


def line_of(event: str, **fields: object) -> bytes:
    """Return an event as its line of the record."""
    if _cell:
        fields = {"cell": _cell, **fields}
    return f"{_ENCODER.encode({'event': event, **fields})}\n".encode(errors="replace")


def write(line: bytes) -> int:
    """Write an event's line, and return its size."""
    if _descriptor is None:
        return 0
    try:
        return os.write(_descriptor, line)
    except OSError:  # The student's code closed it, and what it printed still counts.
        return 0


def append_raw(data: memoryview) -> int:
    """Write an array's bytes beside the record, and return their offset."""
    offset = os.lseek(_arrays_descriptor, 0, os.SEEK_END)
    os.write(_arrays_descriptor, data)
    return offset


def begin_cell(number: int) -> None:
    """Mark the events from here on as this cell's. 0 is for no cell."""
    global _cell
    _cell = number


def cell_file() -> str:
    """Return the name under which the current cell is compiled, which makes it one of the student's files."""
    return f"{_folder}cell {_cell}"


def work_file(name: str) -> Path:
    return Path(_folder, name)


def relative(text: str) -> str:
    """Drop the run's folder, which differs every time, from a path or a message."""
    return text.replace(_folder, "")


def is_in_folder(path: str) -> bool:
    return path.startswith(_folder)


def is_students(frame: FrameType) -> bool:
    """Tell whether the frame runs a student's file, or text that one passed to `eval` or `exec`."""
    while frame.f_code.co_filename == "<string>" and frame.f_back:
        frame = frame.f_back
    return frame.f_code.co_filename.startswith((_folder, *_TIMED))


def is_sandboxes(frame: FrameType) -> bool:
    """Tell whether the frame runs the sandbox's own code."""
    return frame.f_code.co_filename.startswith(_SANDBOX)


def places(lines: Iterable[tuple[str, int]], deepest: int = _DEEPEST_STACK) -> list[Place]:
    """Return the first few of these files and lines that are the student's, as the record has them."""
    found: list[Place] = []
    for file, line in lines:
        if file in _TIMED:  # Its lines are counted from the one after the magic.
            file, line = cell_file(), (line or 0) + 1
        if file.startswith(_folder):
            found.append({"file": relative(file).replace(os.sep, "/"), "line": line or 1})
            if len(found) == deepest:
                break
    return found


def stack(deepest: int = _DEEPEST_STACK) -> list[Place]:
    """Return where the student's code is now, innermost line first."""
    return places(_lines_from(sys._getframe(1)), deepest)


def _lines_from(frame: FrameType | None) -> Iterable[tuple[str, int]]:
    while frame:
        file = frame.f_code.co_filename
        if file.startswith(_folder) or file in _TIMED:  # Working out a line's number takes time.
            yield file, frame.f_lineno
        frame = frame.f_back
