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
    from contextlib import AbstractContextManager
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
_while_loading: Callable[[str], AbstractContextManager[None]]


def install() -> None:
    builtins.__import__ = _import


def begin_run(while_loading: Callable[[str], AbstractContextManager[None]]) -> None:
    """Count what is imported from here on as imported by the student's code.

    `while_loading` is given the name of each module that has yet to be loaded, and surrounds its import.
    """
    global _in_run, _while_loading
    _in_run, _while_loading = True, while_loading
    _by_run.clear()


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
    if not level and name in sys.modules and (name, tuple(fromlist or ())) in _by_run:  # There is nothing new to note.
        return _real_import(name, globals, locals, fromlist, level)
    try:
        if _in_run and not level and _must_load(name, fromlist):
            with _while_loading(name):
                module = _real_import(name, globals, locals, fromlist, level)
        else:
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


def _must_load(name: str, members: Any) -> bool:
    """Tell whether an import statement names a module, or a package's member, that is not there yet."""
    if name not in sys.modules:
        return True
    if not members:
        return False
    namespace = getattr(sys.modules[name], "__dict__", {})
    if "__path__" not in namespace:
        return False
    return any(member not in namespace and f"{name}.{member}" not in sys.modules for member in members)


def _module_being_loaded(frame: FrameType) -> str:
    """Return the name of the module whose top-level code is running, perhaps by way of functions."""
    while frame.f_code.co_name != "<module>" and frame.f_back:
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))
