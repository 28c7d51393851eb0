"""Act on a library's modules whether they are loaded already or only later, by the student's code."""

import contextlib
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from . import record, timer

_callbacks: dict[str, list[Callable[[ModuleType], None]]] = {}


def for_each_module(package: str, callback: Callable[[ModuleType], None]) -> None:
    """Call back with each module of a top-level package, once it has loaded."""
    if not _callbacks:
        sys.meta_path.insert(0, _Finder())
    _callbacks.setdefault(package, []).append(callback)
    for name, module in list(sys.modules.items()):
        if name.startswith(package) and name.partition(".")[0] == package and isinstance(module, ModuleType):
            callback(module)


def when_loaded(name: str, callback: Callable[[ModuleType], None]) -> None:
    """Call back with the module of this name, once it has loaded."""

    def if_named(module: ModuleType) -> None:
        if module.__name__ == name:
            callback(module)

    for_each_module(name.partition(".")[0], if_named)


def while_loading(name: str) -> contextlib.AbstractContextManager[None]:
    """Return a context that stops the student's time, if the module with this name is a library's."""
    spec = PathFinder.find_spec(name.partition(".")[0])
    if spec is None:
        return contextlib.nullcontext()
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    if any(record.is_in_folder(os.path.realpath(place)) for place in places):
        return contextlib.nullcontext()
    return timer.loading()


class _Finder:
    """Finds modules as Python does, and runs the callbacks after each has loaded."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        callbacks = _callbacks.get(name.partition(".")[0])
        if not callbacks:
            return None
        spec = PathFinder.find_spec(name, path, target)
        # A student's file may have a library's name, and is no library.
        if not spec or not spec.loader or record.is_in_folder(spec.origin or ""):
            return None
        load = spec.loader.exec_module

        def exec_module(module: ModuleType) -> None:
            load(module)
            for callback in callbacks:
                callback(module)

        vars(spec.loader)["exec_module"] = exec_module
        return spec
