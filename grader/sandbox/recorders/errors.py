"""Describe an error that the student's code raised."""

import sys
import traceback
from typing import Any

from .. import record, timer

_LIBRARIES = ("numpy", "pandas", "matplotlib", "scipy", "sklearn", "seaborn")


def crash(error: BaseException) -> dict[str, Any]:
    frames = list(traceback.walk_tb(error.__traceback__))[::-1]
    lines = [(frame.f_code.co_filename, line) for frame, line in frames]
    if isinstance(error, SyntaxError):
        lines.insert(0, (error.filename or "", error.lineno or 1))
    return {
        "kind": "MemoryError" if isinstance(error, MemoryError) else type(error).__name__[:200],
        "message": record.relative(_text(error.msg if isinstance(error, SyntaxError) else error)),
        "because": _text(error.__cause__ or ""),
        "stack": record.places(lines),
        "raised_in": str(frames[0][0].f_globals.get("__name__", "")) if frames else "",
        "versions": versions(),
        "bases": [base.__name__[:200] for base in type(error).__mro__[:20]],
    }


def outcome(error: BaseException | None) -> dict[str, Any]:
    """How one cell or one call ended."""
    if error is None:
        return {}
    kinds = ((timer.OutOfTime, "time"), (MemoryError, "memory"), (SystemExit, "exit"))
    ending = next((name for kind, name in kinds if isinstance(error, kind)), "crash")
    return {"ending": ending, "crash": {"event": "Crash", **crash(error)}}


def versions() -> dict[str, str]:
    found = {name: str(getattr(sys.modules[name], "__version__", "")) for name in _LIBRARIES if name in sys.modules}
    return {**found, "Python": sys.version.split()[0]}


def _text(thing: object) -> str:
    try:
        return str(thing)[:2000]
    except Exception:
        return ""
