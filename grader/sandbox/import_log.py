"""Log who imports what, to tell which modules plain Python would have loaded by now.

The sandbox loads many modules before a run, for itself and as a shortcut. `submodules` asks this log whether the
student's own imports would have brought one of them.

This module is loaded first of all, and so imports nothing that Python has not loaded by itself.
"""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType
    from typing import Any

    # A module's name, and the names that were imported from it.
    _Import = tuple[str, tuple[str, ...]]

LOADED_AT_START = frozenset(sys.modules)
"""What Python had loaded before it ran the sandbox, as it would before it ran a script."""

fallbacks: list[Callable[[str], bool]] = []
"""Each is asked to provide a module that is not installed, and returns whether it has."""

_SANDBOX = __name__.partition(".")[0]
_real_import = builtins.__import__
_by_module: dict[str, list[_Import]] = {}
_by_run: set[_Import] = set()
_in_run = False


def install() -> None:
    builtins.__import__ = _import


def begin_run() -> None:
    """From here on, what is imported counts as imported by the student's code."""
    global _in_run
    _in_run = True
    _by_run.clear()


def count_as_imported(name: str) -> None:
    _by_run.add((name, ()))


def would_be_loaded(name: str) -> bool:
    """Tell whether the run's own imports lead to this module."""
    if (name, ()) in _by_run:
        return True
    reached: set[str] = set()
    pending = [_by_run.copy()]
    while pending and name not in reached:
        for statement in pending.pop():
            for module in set(_modules_of(statement)) - reached:
                reached.add(module)
                pending.append(set(_by_module.get(module, ())))
    return name in reached


def _modules_of(statement: _Import) -> Iterator[str]:
    """Yield the modules that one import statement may load directly."""
    module, members = statement
    parts = module.split(".")
    for end in range(1, len(parts) + 1):
        yield ".".join(parts[:end])
    if members == ("*",):
        members = getattr(sys.modules.get(module), "__all__", ())
    for member in members:
        yield f"{module}.{member}"


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    try:
        module = _real_import(name, globals, locals, fromlist, level)
    except ModuleNotFoundError:
        if not any(provide(name) for provide in fallbacks):
            raise
        module = _real_import(name, globals, locals, fromlist, level)
    if level:
        name = getattr(module, "__name__", name)
    statement = (name, tuple(fromlist or ()))
    if not _in_run:
        _by_module.setdefault(_module_being_loaded(sys._getframe()), []).append(statement)
    elif not (globals and str(globals.get("__name__")).startswith(_SANDBOX)):
        _by_run.add(statement)
    return module


def _module_being_loaded(frame: FrameType) -> str:
    """Return the name of the module whose top-level code is running, perhaps by way of functions."""
    while frame.f_code.co_name != "<module>" and frame.f_back:
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))
