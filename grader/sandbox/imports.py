"""Act on a library's modules whether they are loaded already or only later, by the student's code."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

_callbacks: dict[str, list[Callable[[ModuleType], None]]] = {}


def for_each_module(package: str, callback: Callable[[ModuleType], None]) -> None:
    """Call back with each module of a top-level package, once it has loaded."""
    if not _callbacks:
        sys.meta_path.insert(0, _Finder())
    _callbacks.setdefault(package, []).append(callback)
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == package and isinstance(module, ModuleType):
            callback(module)


def when_loaded(name: str, callback: Callable[[ModuleType], None]) -> None:
    for_each_module(name.partition(".")[0], lambda module: callback(module) if module.__name__ == name else None)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        callbacks = _callbacks.get(name.partition(".")[0])
        spec = PathFinder.find_spec(name, path, target) if callbacks else None
        if callbacks and spec and spec.loader:
            load = spec.loader.exec_module

            def exec_module(module: ModuleType) -> None:
                load(module)
                for callback in callbacks:
                    callback(module)

            vars(spec.loader)["exec_module"] = exec_module
        return spec
