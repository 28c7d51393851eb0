"""Where a test finds the names that it does not define: in a notebook, or in a module from which it imports `*`.

Each test file has a `Names` as its `__builtins__`. So a name that the file defines is always its own, and the student's
code cannot put a test, a fixture or a hook into it.
"""

import ast
import builtins
import importlib
import re
import sys
from collections.abc import Callable
from typing import Any, NoReturn, Protocol

from ..link.libraries import usual_module
from ..link.proxies import is_mirror, is_proxy
from ..link.writing import PLAIN_CLASSES
from ..notes import own_name
from .witness import Witness

_ABSENT = object()
_MAKERS = tuple(PLAIN_CLASSES.values())
_PLAIN_NODES = (
    *(ast.Expression, ast.Constant, ast.Name, ast.Load, ast.Call, ast.keyword, ast.Tuple, ast.List, ast.Set, ast.Dict),
    *(ast.UnaryOp, ast.unaryop, ast.BinOp, ast.operator, ast.Compare, ast.cmpop, ast.BoolOp, ast.boolop),
)


class Work(Protocol):
    """The student's code, as a test file reaches it."""

    witness: Witness

    def names_in(self, module: Any) -> frozenset[str]: ...

    def member(self, module: Any, name: str, functions_too: bool) -> tuple[Any, bool]: ...


class Missing:
    """What `from work import name` gives for a name that the work lacks. Only the tests that use it fail."""

    def __init__(self, module: str, name: str, witness: Witness) -> None:
        self._reason = f"`{module}` has no `{name}`."
        self._witness = witness

    def _fail(self, *_: object, **__: object) -> NoReturn:
        self._witness.doom(self._reason)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        self._fail()

    __call__ = __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = __len__ = _fail
    __hash__ = object.__hash__


class Names(dict[str, Any]):
    """The built-ins of one test file."""

    def __init__(self, work: Work, source: str, modules: list[Any], importer: Callable[..., Any] | None) -> None:
        """`modules` are those of the work in which names are looked for. `importer` does `import` in the file."""
        super().__init__(vars(builtins))
        self.modules = list(modules)
        self.missing: dict[str, Missing] = {}
        self._work = work
        self._source = source
        self._shadowed: dict[str, Any] = {}
        self._replaced: dict[str, Any] = {}
        if importer:
            self._replaced = {"__import__": importer, "eval": self._guarded(eval), "exec": self._guarded(exec)}
            self.update(self._replaced)

    def widened(self, module: Any) -> "Names":
        """Return a copy that also looks in this module."""
        other = Names(self._work, self._source, [*self.modules, module], self._replaced.get("__import__"))
        other.missing, other._shadowed = self.missing, self._shadowed
        return other

    def import_all(self, module: Any, namespace: dict[str, Any]) -> None:
        """Do `from module import *`. As in Python, its names take the place of those that were imported before."""
        self.modules.append(module)
        for name, value in list(namespace.items()):
            if name[0] != "_" and _is_from_library(value):
                self._shadowed[name] = namespace.pop(name)

    def __getitem__(self, name: str) -> Any:
        if name in self._replaced:
            return self._replaced[name]
        if name in self.missing:
            self.missing[name]._fail()
        otherwise = self._shadowed.get(name, vars(builtins).get(name, _ABSENT))
        if self.modules and not name.startswith("__"):
            value = self._from_work(name, otherwise)
            if value is not _ABSENT:
                return value
            if otherwise is not _ABSENT:
                self._work.witness.notes.built_ins.add(name)
            elif library := usual_module(name):
                return importlib.import_module(library)
        if otherwise is _ABSENT:
            raise KeyError(name)
        return otherwise

    def _from_work(self, name: str, otherwise: Any) -> Any:
        for module in reversed(self.modules):
            if otherwise is not _ABSENT and name not in self._work.names_in(module):
                continue
            try:
                value, is_own = self._work.member(module, name, functions_too=True)
            except AttributeError:
                continue
            if otherwise is not _ABSENT and not callable(value) and self._needs_built_in(name):
                continue  # A variable named `sum` or `list` must not cost the student a test that calls that.
            if is_own:
                self._work.witness.notes.trusted.add(own_name(name))
            return value
        return _ABSENT

    def _needs_built_in(self, name: str) -> bool:
        return name in PLAIN_CLASSES or bool(re.search(rf"(?<![\w.]){name}\(", self._source))

    def _guarded(self, run: Callable[..., Any]) -> Callable[..., Any]:
        """Return `eval` or `exec` for a test. It runs the file's own text, or an expression such as a `repr` gives."""

        def guarded(code: Any, globals: Any = None, locals: Any = None) -> Any:
            if globals is None:
                frame = sys._getframe(1)
                globals, locals = frame.f_globals, frame.f_locals if locals is None else locals
            globals.setdefault("__builtins__", self)
            is_own_text = type(code) is str and all(line.strip() in self._source for line in code.splitlines())
            if not is_own_text and not _is_plain_expression(code, globals, locals):
                self._work.witness.doom(f"It calls `{run.__name__}` on code that may be the student's.")
            return run(code, globals, locals)

        return guarded


def _is_from_library(value: Any) -> bool:
    """Tell whether it is a function or a class that no test file defines."""
    if is_proxy(value) or is_mirror(value) or not callable(value):
        return False
    module = sys.modules.get(getattr(value, "__module__", ""))
    if module is None or module.__name__.startswith("_pytest"):  # A fixture must stay where pytest finds it.
        return False
    return not isinstance(vars(module).get("__builtins__"), Names)


def _is_plain_expression(code: Any, globals: Any, locals: Any) -> bool:
    """Tell whether it has only literals, operators, and calls of the student's own classes and functions."""
    if type(code) is not str:
        return False
    try:
        nodes = list(ast.walk(ast.parse(code.strip(), mode="eval")))
    except SyntaxError:
        return False
    if not all(isinstance(node, _PLAIN_NODES) for node in nodes):
        return False
    values = (eval(node.id, globals, locals) for node in nodes if isinstance(node, ast.Name))
    return all(is_proxy(value) or is_mirror(value) or any(value is kind for kind in _MAKERS) for value in values)
