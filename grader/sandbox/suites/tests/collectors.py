"""Collect the tests that pytest would not find by itself: doctests, and cells of top-level statements."""

import ast
import doctest
import functools
import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any

import pytest

from .compiled import compile_with_assertions, read_source
from .names import Names

CELL = re.compile(r"^# %% *(test\S*).*$", re.M)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# Since numpy 2, `repr` gives `np.float64(1.5)` for what was `1.5`.
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:(?:u?int|float|complex|str_|bytes_)\d*\(([^()]*)\)|(True|False)_)")


class Context:
    """What the collectors need of the run. The plugin keeps it up to date."""

    names_for: Callable[[str], Names]
    module: Any
    """The student's module or notebook."""


CONTEXT = pytest.StashKey[Context]()


class ExampleFailed(AssertionError):
    """An example of a doctest did not give what it shows."""

    def __init__(self, source: str, message: str) -> None:
        super().__init__(message)
        self.source = source


class Action(pytest.Item):
    """A test that is one function without arguments."""

    def __init__(self, *, action: Callable[[], None], **node: Any) -> None:
        super().__init__(**node)
        self._action = action

    def runtest(self) -> None:
        self._action()


class TextFile(pytest.File):
    """A text with examples. They build on each other, so it is one test."""

    def collect(self) -> Iterator[pytest.Item]:
        text = self.path.read_bytes().decode("utf-8-sig").replace("\r\n", "\n")
        context = self.config.stash[CONTEXT]
        if ">>>" in text:
            yield _doctest(self, self.path.name, text, {}, context.names_for(text).widened(context.module))


class PythonFile(pytest.Module):
    """A file of pytest or unittest tests. Each docstring with examples is a test too."""

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        source = read_source(self.path)
        if ">>>" not in source:
            yield from super().collect()
            return
        docstrings = list(_docstrings(ast.parse(source), ""))
        is_only_doctest = {name for name, _, node in docstrings if len(node.body) == 1}
        others = [node for node in super().collect() if node.name not in is_only_doctest]
        yield from others
        # A copy of the starter holds the examples in stubs. The examples are about the student's own functions.
        documented = {name.partition(".")[0] for name, _, _ in docstrings}
        namespace = {name: value for name, value in vars(self.obj).items() if name not in documented}
        names = namespace["__builtins__"].widened(self.config.stash[CONTEXT].module)
        taken = {node.name for node in others}
        for name, text, _ in docstrings:
            name = name or self.path.stem
            yield _doctest(self, f"{name}-doctest" if name in taken else name, text, namespace, names)


class CellsFile(pytest.Module):
    """A file in which each line `# %% test_name` starts a test. All run in one namespace, as in a notebook."""

    def _getobj(self) -> Any:
        return None  # It is not imported.

    def collect(self) -> Iterator[pytest.Item]:
        source = read_source(self.path)
        context = self.config.stash[CONTEXT]
        namespace = _Namespace(context.module, context.names_for(source).widened(context.module))
        namespace["__file__"] = str(self.path)
        starts = list(CELL.finditer(source))
        self._run(source, 0, starts[0].start(), namespace)
        ends = [*(start.start() for start in starts[1:]), len(source)]
        for start, end in zip(starts, ends, strict=True):
            action = functools.partial(self._run, source, start.start(), end, namespace)
            yield Action.from_parent(self, name=start[1], action=action)

    def _run(self, source: str, start: int, end: int, namespace: dict[str, Any]) -> None:
        text = "\n" * source.count("\n", 0, start) + source[start:end]  # So that the lines keep their numbers.
        exec(compile_with_assertions(text, self.path), namespace)


class _Namespace(dict[str, Any]):
    """The variables of top-level test code. To delete one of the work's names, and to put it back, reaches the work.

    No other assignment does, since that would show the student's code the values that a test expects.
    """

    def __init__(self, module: Any, names: Names) -> None:
        super().__init__(__name__="__main__", __builtins__=names)
        self._module = module
        self._deleted: set[str] = set()

    def __delitem__(self, name: str) -> None:
        if name in self:
            super().__delitem__(name)
        else:
            delattr(self._module, name)
            self._deleted.add(name)

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self._deleted:
            setattr(self._module, name, value)
            self._deleted.remove(name)
        else:
            super().__setitem__(name, value)


def _docstrings(node: Any, name: str) -> Iterator[tuple[str, str, Any]]:
    """Yield the dotted name, the text and the node of each docstring with examples."""
    text = ast.get_docstring(node, clean=False)
    if text and doctest.DocTestParser().get_examples(text):
        yield name, text, node
    if isinstance(node, ast.Module | ast.ClassDef):
        for child in node.body:
            if isinstance(child, _DEFINITIONS):
                yield from _docstrings(child, f"{name}.{child.name}".lstrip("."))


def _doctest(parent: pytest.Collector, name: str, text: str, variables: dict[str, Any], names: Names) -> pytest.Item:
    def run() -> None:
        test = doctest.DocTestParser().get_doctest(text, {}, name, str(parent.path), 0)
        # The constructor would make a plain copy of it.
        test.globs = _Namespace(parent.config.stash[CONTEXT].module, names)
        test.globs.update({key: value for key, value in variables.items() if key not in test.globs})
        runner = doctest.DebugRunner(_Checker(), verbose=False, optionflags=doctest.ELLIPSIS)
        try:
            runner.run(test, clear_globs=False)
        except doctest.DocTestFailure as failure:
            message = f"Expected: {_shown(failure.example.want)}\nGot: {_shown(failure.got)}"
            raise ExampleFailed(failure.example.source, message) from None
        except doctest.UnexpectedException as failure:
            raise failure.exc_info[1] from None

    return Action.from_parent(parent, name=name, action=run)


def _shown(output: str) -> str:
    lines = output.rstrip("\n").split("\n")
    if lines[0].startswith("Traceback"):
        lines = list(itertools.dropwhile(lambda line: line.startswith((" ", "Traceback")), lines))
    return "\n".join(lines) or "nothing"


class _Checker(doctest.OutputChecker):
    """Takes numpy's numbers as Python's, so an example holds whichever version it was written with."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        if super().check_output(want, got, optionflags):
            return True
        plain = (_NUMPY_SCALAR.sub(lambda match: match[1] or match[2], text) for text in (want, got))
        return super().check_output(next(plain), next(plain), optionflags)
