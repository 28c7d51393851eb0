"""Record the student's calls of built-in functions, and of methods of compiled types such as `list.sort`.

Those cannot be wrapped, so Python's profiling hook looks out for them. It slows every call, so it is switched on only
when code that spells one of the names is about to run, and only for a bounded number of events.
"""

import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .. import record

OTHER_METHOD = "other object"
"""`other object.sort` is recorded where the student's `x.sort()` turns out to be no watched type's."""

_MOST_EVENTS = 500_000

_functions: dict[str, object] = {}
_methods: dict[str, dict[str, type]] = {}
"""By a method's own name, its dotted names with their types."""
_report: Callable[[str], None] | None = None
_events_left = _MOST_EVENTS


def watch_function(name: str, function: object, report: Callable[[str], None]) -> None:
    _functions[name] = function
    _listen(report)


def watch_method(name: str, owner: type, report: Callable[[str], None]) -> None:
    _methods.setdefault(name.rpartition(".")[2], {})[name] = owner
    _listen(report)


def forget() -> None:
    """Start a new run."""
    global _events_left
    _events_left = _MOST_EVENTS
    if sys.getprofile() is _profile:
        sys.setprofile(None)


def _listen(report: Callable[[str], None]) -> None:
    global _report
    if _report is None:
        sys.addaudithook(_on_audit)
    _report = report


def _on_audit(event: str, arguments: tuple[Any, ...]) -> None:
    """Python raises `exec` for each file, cell or text that it runs."""
    if event != "exec" or _events_left <= 0 or not isinstance(code := arguments[0], CodeType):
        return
    is_students = record.is_in_folder(code.co_filename) or code.co_filename == "<string>"
    if is_students and record.active() and sys.getprofile() is None and _spells_a_name(code):
        sys.setprofile(_profile)


def _spells_a_name(code: CodeType) -> bool:
    for each in (*code.co_names, *code.co_consts):
        if isinstance(each, str) and (each in _functions or each in _methods):
            return True
        if isinstance(each, CodeType) and _spells_a_name(each):
            return True
    return False


def _profile(frame: FrameType, event: str, function: Any) -> None:
    global _events_left
    _events_left -= 1
    if _events_left <= 0:
        sys.setprofile(None)
    elif event == "c_call":
        name = function.__name__
        if (name in _functions or name in _methods) and record.is_students(frame):
            _note_compiled(name, function)
    elif event == "call" and _methods and frame.f_code.co_name in _methods:
        _note_python_method(frame)


def _note_python_method(frame: FrameType) -> None:
    assert _report
    if frame.f_back and record.is_students(frame.f_back):
        _report(f"{OTHER_METHOD}.{frame.f_code.co_name}")


def _note_compiled(name: str, function: Any) -> None:
    assert _report
    if _functions.get(name) is function:
        _report(name)
    elif name in _methods:
        receiver = getattr(function, "__self__", None)
        paths = [path for path, owner in _methods[name].items() if receiver is owner or isinstance(receiver, owner)]
        _report(paths[0] if paths else f"{OTHER_METHOD}.{name}")
