"""Find which of a student's definitions a function can depend on, so that a doubt elsewhere does not spread to it."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grader.observation import Place

from .files import Source

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_OWN_SCOPES = (*_DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_INDIRECT = {"eval", "exec", "globals", "getattr", "vars"}


@dataclass(frozen=True)
class Block:
    """One statement at the top level of a file or a cell."""

    file: str
    first: int
    last: int

    def holds(self, place: Place) -> bool:
        return place.file == self.file and self.first <= place.line <= self.last


def blocks_used(sources: Iterable[Source], function: str) -> set[Block] | None:
    """Return the statements that define a function, and all that it names, directly or not. None if that is unknown."""
    return {block for block, _ in _statements_used(sources, function)} or None


def calls_used(sources: Iterable[Source], name: str) -> list[ast.Call]:
    """Return the calls on which a function or a variable rests. There are none if that is unknown."""
    statements = _statements_used(sources, name)
    return [node for _, statement in statements for node in ast.walk(statement) if isinstance(node, ast.Call)]


def _statements_used(sources: Iterable[Source], root: str) -> set[tuple[Block, ast.stmt]]:
    """Return the statements on which a name rests, each with its place. There are none if that is unknown."""
    setters: dict[str, list[tuple[Block, ast.stmt]]] = defaultdict(list)
    imported: dict[str, str] = {}
    for source in sources:
        if source.tree is None:
            return set()
        aliases = (node for node in ast.walk(source.tree) if isinstance(node, ast.alias))
        imported |= {alias.asname or alias.name: alias.name for alias in aliases}
        for statement in source.tree.body:
            start = source.place(statement.lineno)
            block = Block(start.file, start.line, source.place(statement.end_lineno or statement.lineno).line)
            for name in _names_set(statement, libraries=imported):
                setters[name].append((block, statement))
    pending = [name for name in setters if name.lower() == root.lower()]
    used: set[tuple[Block, ast.stmt]] = set()
    followed: set[str] = set()
    while pending:
        name = pending.pop()
        if name in _INDIRECT:
            return set()
        if name in followed:
            continue
        followed.add(name)
        pending.append(imported.get(name, name))
        for block, statement in setters[name]:
            used.add((block, statement))
            pending += _names_read(statement)
    return used


def _names_set(node: ast.AST, libraries: dict[str, str]) -> Iterator[str]:
    """Yield the global names that a statement may set, or whose objects it may change."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
        yield from _declared_global(node)
    if isinstance(node, _OWN_SCOPES):
        return
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    is_of_a_name = isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name)
    if is_of_a_name and (name := ast.unparse(node.value)) not in libraries:  # type: ignore[attr-defined]
        yield name
    for child in ast.iter_child_nodes(node):
        yield from _names_set(child, libraries)


def _names_read(statement: ast.stmt) -> set[str]:
    """Return the global names that a statement may read. An attribute may be a function of another module."""
    nodes = list(ast.walk(statement))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    read = {name.id for name in names}
    if isinstance(statement, ast.FunctionDef):
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        read -= own - _declared_global(statement)
        read |= {node.id for node in ast.walk(statement.args) if isinstance(node, ast.Name)}
    called = (node.func for node in nodes if isinstance(node, ast.Call))
    return read | {function.attr for function in called if isinstance(function, ast.Attribute)}


def _declared_global(definition: ast.AST) -> set[str]:
    return {name for node in ast.walk(definition) if isinstance(node, ast.Global) for name in node.names}
