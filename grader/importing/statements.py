"""Work out what a notebook's test needs from the cells before it, now that it runs in a process of its own.

A name that a test does not define is looked up in the student's notebook. That is right for the student's answers. It
is wrong for what earlier tests defined, and for the tools that a test judges with: a student can replace `np.isclose`.
"""

import ast
import builtins
import contextlib
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.source.files import parse, without_magics

# Others keep state that a test may ask about, as pyplot does, or have classes that only the student's process knows.
_LIBRARIES_FOR_JUDGING = {*sys.stdlib_module_names, "numpy", "pandas", "scipy", "pytest"}
_ONLY_FOR_TESTS = ("pytest", "unittest")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
_IMPORTS = (ast.Import, ast.ImportFrom)


@dataclass(frozen=True, eq=False)
class Statement:
    """A statement at the top level of a cell."""

    node: ast.stmt
    text: str
    binds: frozenset[str]
    reads: frozenset[str]
    changes: frozenset[str]
    """The names of the objects that it may change in place."""


def statements_of(source: str) -> list[Statement]:
    """Return a cell's statements, without its magics. Raises `SyntaxError`."""
    try:
        tree = parse(source)
    except SyntaxError:
        source = without_magics(source)
        tree = parse(source)
    return [_statement(node, source) for node in tree.body if not isinstance(node, ast.Pass)]


def valid_statements(source: str) -> list[Statement]:
    """Return a cell's statements, or none if it is no valid Python, as a starter's cell often is not."""
    with contextlib.suppress(SyntaxError):
        return statements_of(source)
    return []


def _statement(node: ast.stmt, source: str) -> Statement:
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    reads = {each.id for each in names if isinstance(each.ctx, ast.Load)}
    binds = _bound(node)
    own = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    own |= {each.id for each in names if isinstance(each.ctx, ast.Store)} | binds
    if isinstance(node, _ASSIGNMENTS):  # Its right side is read before its names are bound.
        own -= binds
    if isinstance(node, ast.AugAssign):
        reads |= binds
    # A statement's own position leaves out its decorators.
    text = ast.unparse(node) if getattr(node, "decorator_list", None) else ast.get_source_segment(source, node)
    return Statement(node, text or "", frozenset(binds), frozenset(reads - own), frozenset(_changed(node)))


def _bound(node: ast.AST) -> set[str]:
    """Return the global names that a statement binds."""
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, ast.comprehension):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in _bound(child)}


def _changed(node: ast.AST) -> set[str]:
    """Return the names at the root of `x.method(...)` as a statement, and of `x[...] = ` or `x.field = `."""
    root: ast.AST | None = None
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
        root = node.value.func
    elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        root = node
    elif not isinstance(node, _DEFINITIONS):
        return {name for child in ast.iter_child_nodes(node) for name in _changed(child)}
    while isinstance(root, ast.Attribute | ast.Subscript):
        root = root.value
    return {root.id} if isinstance(root, ast.Name) else set()


def free_names(statements: Iterable[Statement]) -> set[str]:
    """Return the names that the statements read before they bind them."""
    free: set[str] = set()
    bound: set[str] = set()
    for statement in statements:
        free |= statement.reads - bound
        bound |= statement.binds
    return free


class Scope:
    """What the names stand for at a place in the instructor's notebook. It is told of each cell in turn."""

    def __init__(self) -> None:
        self._order: list[Statement] = []
        self._made_by: dict[str, set[Statement]] = {}
        """For each name that a test makes for itself: the statements that do so."""
        self._students: set[str] = set()
        """The names that the notebook's own cells bind."""
        self._solutions_modules: set[str] = set()

    def read_work(self, solution: str, starter: str) -> None:
        """Take note of a cell that is no test, as the solution and the starter have it."""
        given = {statement.text for statement in valid_statements(starter)}
        for statement in valid_statements(solution):
            is_given = statement.text in given or statement.text in starter.split("\n")
            is_module = isinstance(statement.node, ast.Import)
            if _imports_tools(statement.node) and (is_given or is_module):
                self._define(statement, statement.binds)
                if not is_given:
                    self._solutions_modules |= statement.binds
            elif is_given and _only_asserts(statement):
                self._define(statement, statement.binds)
            else:
                self._students |= statement.binds
                for name in statement.binds:
                    self._made_by.pop(name, None)

    def read_test(self, statements: Sequence[Statement]) -> None:
        """Take note of a test whose names later tests may use."""
        for statement in statements:
            names = statement.binds
            if not isinstance(statement.node, (*_IMPORTS, *_DEFINITIONS, *_ASSIGNMENTS)):
                names -= self._students  # It puts back what it took away.
            changed = (name for name in statement.changes if name in self._made_by and not self._is_imported(name))
            self._define(statement, names.union(changed))

    def _define(self, statement: Statement, names: Iterable[str]) -> None:
        needed = {statement, *self._needed(statement.reads)}
        self._order.append(statement)
        for name in names:
            # `import os.path` and `from math import *` add to what other imports gave.
            adds = isinstance(statement.node, _IMPORTS) and self._is_imported(name)
            self._made_by[name] = needed | self._made_by[name] if adds else needed

    def _is_imported(self, name: str) -> bool:
        return name in self._made_by and all(isinstance(each.node, _IMPORTS) for each in self._made_by[name])

    def _needed(self, names: Iterable[str]) -> set[Statement]:
        return {statement for name in names for statement in self._made_by.get(name, ())}

    def preamble(self, names: set[str]) -> list[str]:
        """Return the statements that must run before a test which reads these names."""
        if not names & self._students:  # The import itself may be what the question asks for.
            names = names - self._solutions_modules
        needed = self._needed(names)
        if names - self._students - self._made_by.keys() - vars(builtins).keys():
            needed |= self._needed("*")
        return list(dict.fromkeys(statement.text for statement in self._order if statement in needed))

    def changes_work(self, statements: Iterable[Statement]) -> bool:
        """Tell whether a test may change one of the notebook's own objects."""
        return any(statement.changes & (self._students - self._made_by.keys()) for statement in statements)

    def left_behind(self, statements: Sequence[Statement], used_later: set[str]) -> str:
        """Return the part of a test cell that still runs in the notebook, since later cells may use its names."""
        kept: list[Statement] = []
        wanted = set(used_later)
        for statement in reversed(statements):
            is_used = bool(statement.binds & wanted) and isinstance(
                statement.node, (*_IMPORTS, *_DEFINITIONS, ast.Assign)
            )
            if is_used or self._is_harmless(statement):
                kept.insert(0, statement)
                wanted |= statement.reads
        return "\n".join(statement.text for statement in kept)

    def _is_harmless(self, statement: Statement) -> bool:
        """Tell whether a statement only imports or makes data, and calls nothing of the student's."""
        if any(word in statement.text for word in _ONLY_FOR_TESTS):
            return False
        if isinstance(statement.node, _IMPORTS):
            return True
        if not isinstance(statement.node, ast.Assign) or statement.changes or "random" in statement.text:
            return False
        outside = statement.reads - (vars(builtins).keys() - self._students)
        return all(map(self._is_imported, outside))


def _imports_tools(node: ast.stmt) -> bool:
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        modules = [node.module or ""]
    else:
        return False
    return all(module.partition(".")[0] in _LIBRARIES_FOR_JUDGING for module in modules)


def _only_asserts(statement: Statement) -> bool:
    """Tell whether a statement defines a helper for tests: a function that asserts, and returns nothing."""
    if isinstance(statement.node, ast.Assign):
        return "unittest" in statement.text and "TestCase()" in statement.text
    returns = any(isinstance(each, ast.Return) and each.value for each in ast.walk(statement.node))
    asserts = re.search(r"\bassert|AssertionError", statement.text)
    return isinstance(statement.node, ast.FunctionDef) and bool(asserts) and not returns


def cells_file(heading: str, preamble: Sequence[str], tests: dict[str, str]) -> bytes:
    """Return a file of tests in which each `# %% name` line starts one. Each begins with the preamble."""
    parts = [f"# {heading}"]
    for name, code in tests.items():
        text = "\n".join([*preamble, code.strip("\n")])
        parts.append(f"# %% {name}\n" + re.sub(r"(?m)^#\s*%%", "#", text))
    return ("\n\n".join(parts) + "\n").encode()
