"""Load test files: with pytest's rewritten assertions, their `Names`, and stand-ins for libraries of other graders."""

import os
import sys
import types
from collections.abc import Callable
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from typing import Any

from . import other_graders
from .compiled import compile_with_assertions, read_source
from .names import Missing, Names


class TestFiles:
    """Has Python's imports load the files below the suite's folder as tests."""

    __test__ = False

    def __init__(self, suite: Path, names_for: Callable[[str], Names]) -> None:
        """`names_for` makes the built-ins for a file with the given source."""
        self.suite = suite
        self.names_for = names_for

    def install(self) -> None:
        sys.dont_write_bytecode = True
        sys.path_hooks.insert(0, self._finder_for)
        sys.path.append(str(self.suite))
        other_graders.install()

    def _finder_for(self, entry: str) -> FileFinder:
        if not Path(os.path.abspath(entry)).is_relative_to(self.suite):
            raise ImportError
        return FileFinder(entry, (lambda name, path: _Loader(name, path, self.names_for), [".py"]))  # type: ignore[arg-type]

    def unload(self) -> None:
        """Forget the test modules, since the next file may have the same name, or see the work at a later point."""
        for name, module in list(sys.modules.items()):
            is_test_module = type(module) is types.ModuleType and type(vars(module).get("__loader__")) is _Loader
            if is_test_module and name.rpartition(".")[2] != "conftest":
                del sys.modules[name]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, names_for: Callable[[str], Names]) -> None:
        super().__init__(name, path)
        self._names_for = names_for

    def exec_module(self, module: types.ModuleType) -> None:
        path = Path(self.path)
        source = read_source(path)
        namespace = vars(module)
        names = namespace["__builtins__"] = self._names_for(source)
        exec(compile_with_assertions(source, path), namespace)
        hide_missing(namespace, names)


def hide_missing(namespace: dict[str, Any], names: Names) -> None:
    """Make it a use of a missing name even to mention it, or else `assert name is not None` would pass."""
    for name, value in list(namespace.items()):
        if type(value) is Missing:
            names.missing[name] = namespace.pop(name)
