"""Describe an error that the student's code raised."""

import opcode
import sys
import traceback
from typing import Any

from .. import pytorch, record, timer
from ..default_libraries import DEFAULT_LIBRARIES
from ..shortcuts import collector
from . import refusals
from .library_errors import library_of

_ENDINGS = ((timer.OutOfTime, "time"), (SystemExit, "exit"))
_UTF_16 = 'the file has null bytes, as when it is saved as UTF-16 ("Unicode"). Save it with the encoding UTF-8'


def crash(error: BaseException) -> dict[str, Any]:
    """Return the fields of the `Crash` event for an error."""
    if _is_out_of_memory(error):
        collector.give_up_if_to_blame()
    # Innermost first, and without the sandbox's stand-ins for `open` and the like.
    frames = [each for each in traceback.walk_tb(error.__traceback__) if not record.is_sandboxes(each[0])][::-1]
    lines = [(frame.f_code.co_filename, line) for frame, line in frames]
    if isinstance(error, SyntaxError):
        lines.insert(0, (error.filename or "", error.lineno or 1))
    return {
        "kind": "MemoryError" if _is_out_of_memory(error) else type(error).__name__[:200],
        "message": _message(error),
        "because": record.relative(_text(error.__cause__ or "")),
        "stack": record.places(lines),
        "raised_in": str(frames[0][0].f_globals.get("__name__", "")) if frames else "",
        "versions": versions(),
        "bases": [base.__name__[:200] for base in type(error).__mro__[:20]],
        "library": library_of(error),
        "refused": refusals.behind(error),
        "accidental": not _is_raised_on_purpose(error),
    }


def stack_of(error: BaseException) -> list[record.Place]:
    """Return the student's lines that an error passed through, innermost first."""
    lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return record.places(reversed(lines))


def _is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or pytorch.is_out_of_memory(error)


def _is_raised_on_purpose(error: BaseException) -> bool:
    """Tell whether a `raise` or an `assert` in the work's own files made the error, or passed it on."""
    step = error.__traceback__
    while step:
        frame = step.tb_frame
        if record.is_students(frame):
            # A bare `raise` adds no step to the traceback, but is the last thing that its frame did.
            operations = {frame.f_code.co_code[offset] for offset in (step.tb_lasti, frame.f_lasti)}
            if opcode.opmap["RAISE_VARARGS"] in operations:
                return True
        step = step.tb_next
    return False


def outcome(error: BaseException | None) -> dict[str, Any]:
    """Return the fields that say how one cell or one call ended."""
    if error is None:
        return {}
    ending = next((name for kind, name in _ENDINGS if isinstance(error, kind)), "crash")
    if _is_out_of_memory(error):
        ending = "memory"
    fields = crash(error)
    if ending == "exit" and fields["refused"]:  # The code gave up on what the sandbox refused.
        ending = "crash"
    return {"ending": ending, "crash": {"event": "Crash", **fields}}


def versions() -> dict[str, str]:
    """Return the versions of Python and of the common libraries that are loaded."""
    loaded = [name for name in DEFAULT_LIBRARIES.values() if name in sys.modules]
    found = {name: str(getattr(sys.modules[name], "__version__", "")) for name in loaded}
    return {**found, "Python": sys.version.split()[0]}


def _message(error: BaseException) -> str:
    message = _text(error.msg if isinstance(error, SyntaxError) else error)
    if message.startswith("source code") and message.endswith("cannot contain null bytes"):
        return _UTF_16
    return record.relative(message)


def _text(thing: object) -> str:
    try:
        return str(thing)[:2000]
    except Exception:
        return ""
