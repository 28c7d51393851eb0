"""The tests' own copy of the handout's helpers, which the student's code cannot replace.

It only confirms what the helpers in the work's process answer. So it must leave no trace: it prints nothing, opens no
file, and has no library that reaches outside the process.
"""

import ast
import builtins
import contextlib
import sys
import types
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ... import timer

_QUIET_LIBRARIES = """
    __future__ abc bisect cmath collections copy dataclasses decimal enum fractions functools hashlib heapq itertools
    json math numbers operator re statistics string typing
"""
# To load one of these would take much of a test's time.
_IF_LOADED = ("numpy", "pandas", "scipy")
_CODE_FILES = (".py", ".pyc", ".so")
# The copy has not seen what the student's code has done to an object, and so may wait for that without end.
_SECONDS_AN_ANSWER = 0.5


class Unavailable(BaseException):
    """The copy cannot answer. No `except Exception` in a helper makes an answer of this."""


class Handout:
    """Loads each module when it is first asked for. `sources` has their code, by their paths."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources
        self._modules: dict[str, types.ModuleType] = {}
        self._is_running = False
        self._is_timed = False
        self._is_too_slow = False
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "print": lambda *_, **__: None,
            **dict.fromkeys(("input", "open"), _refuse),
        }
        if sources:
            sys.addaudithook(self._audit)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Surround every use of the copy. Once it has taken too long, it is asked no more."""
        if self._is_too_slow:
            raise Unavailable
        if not self._is_timed:
            self._is_timed = True
            timer.start()
        self._is_running = True
        try:
            with timer.Limit(_SECONDS_AN_ANSWER, exact=False), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                yield
        except timer.OutOfTime:
            self._is_too_slow = True
            raise Unavailable from None
        finally:
            self._is_running = False

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._is_running and event == "open" and not str(arguments[0]).endswith(_CODE_FILES):
            raise Unavailable

    def member(self, dotted: str) -> Any:
        """Return what a name such as `shapes.base.sq` holds."""
        module, _, name = dotted.rpartition(".")
        return getattr(self._module(module), name)

    def _holds(self, name: str) -> bool:
        """Tell whether the handout has a module or a package of this dotted name."""
        path = name.replace(".", "/")
        return any(each == f"{path}.py" or each.startswith(f"{path}/") for each in self._sources)

    def _module(self, name: str) -> types.ModuleType:
        if name in self._modules:
            return self._modules[name]
        if not self._holds(name):
            raise Unavailable
        path = name.replace(".", "/")
        parent, _, last = name.rpartition(".")
        is_package = f"{path}.py" not in self._sources
        module = self._modules[name] = types.ModuleType(f"_handout_{name}")
        sys.modules[module.__name__] = module  # Where `dataclasses` looks for it.
        vars(module).update(__builtins__=self._builtins, __package__=name if is_package else parent)
        if parent:
            setattr(self._module(parent), last, module)
        source = self._sources.get(f"{path}/__init__.py" if is_package else f"{path}.py", "")
        for statement in ast.parse(source).body:
            _run(statement, vars(module))
        return module

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] | None = (), level: int = 0
    ) -> types.ModuleType:
        if level:
            name = ".".join(filter(None, [globals["__package__"].rsplit(".", level - 1)[0], name]))
        top = name.partition(".")[0]
        if self._holds(top):
            module = self._module(name)
            for each in fromlist or ():
                if self._holds(f"{name}.{each}"):
                    self._module(f"{name}.{each}")
            return module if fromlist else self._module(top)
        is_standard = top in _QUIET_LIBRARIES.split() and type(sys.modules.get(top, sys)) is types.ModuleType
        if is_standard or (top in _IF_LOADED and name in sys.modules):
            return builtins.__import__(name, fromlist=fromlist or ())
        raise Unavailable


def _refuse(*_: object, **__: object) -> None:
    raise Unavailable


def _run(statement: ast.stmt, namespace: dict[str, Any]) -> None:
    """Run a top-level statement. If that cannot be done, drop the data that it might have completed."""
    nodes = list(ast.walk(statement))
    is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
    try:
        # numpy's generator is the tests' own, too.
        if not is_definition and any(isinstance(node, ast.Attribute) and node.attr == "random" for node in nodes):
            raise Unavailable
        exec(compile(ast.Module([statement], []), "<handout>", "exec"), namespace)
    except (Exception, SystemExit, Unavailable):
        for name in {node.id for node in nodes if isinstance(node, ast.Name)} & namespace.keys():
            if not callable(namespace[name]) and not isinstance(namespace[name], types.ModuleType):
                del namespace[name]
