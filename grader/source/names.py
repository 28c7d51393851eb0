"""Resolve the names in a syntax tree to the dotted paths that imports and aliases give them."""

import ast
import builtins
import functools
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_NAMING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
_LONGEST_PATH = 200
_BUILT_IN = {name: name for name in vars(builtins) if not name.startswith("_")}
# The recorder sees calls of compiled functions. These, like the built-in types, are something else in a run.
_NOT_COMPILED = {"input", "exit", "quit", "help"}
_LITERALS: dict[type[ast.AST], str] = {
    ast.List: "list",
    ast.ListComp: "list",
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.Set: "set",
    ast.SetComp: "set",
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
}

# A name's dotted path, or None where it may be the student's own.
_Names = ChainMap[str, str | None]


@dataclass(frozen=True)
class Mention:
    """A place where code names something from a library, or something built in."""

    name: str
    line: int
    node: ast.AST | None = None
    recordable: bool = True
    """It is a call that a run would record, so if none did, it did not run."""
    guessed: bool = False
    """It is a method of that name, of an object whose type the source does not tell."""


def is_built_in(path: str) -> bool:
    """Tell whether a dotted path starts with a built-in name, as `sorted` and `list.sort` do."""
    return path.partition(".")[0] in _BUILT_IN


def uses(tree: ast.Module, wanted: tuple[str, ...]) -> list[tuple[str, int]]:
    """Return the name and the line of each mention that is no guess."""
    return [(each.name, each.line) for each in mentions(tree, wanted) if not each.guessed]


@functools.lru_cache(maxsize=16)
def mentions(tree: ast.Module, wanted: tuple[str, ...]) -> list[Mention]:
    """Return each mention of something imported or built in. An import alone is none, and nor is a type hint.

    `wanted` says what `import *` may bring, and which methods of built-in types to look for.
    """
    found: list[Mention] = []
    methods = [path for path in wanted if is_built_in(path) and "." in path]
    # `from numpy import *` brings its own `sum`.
    has_star = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
    scopes: list[tuple[ast.AST, _Names]] = [(tree, ChainMap({} if has_star else dict(_BUILT_IN)))]
    while scopes:
        scope, outer = scopes.pop()
        nodes = sorted(_own_nodes(scope), key=lambda node: getattr(node, "lineno", 0))
        names = _bind(nodes, outer, wanted)
        # A method does not see its class's names.
        scopes += [(node, outer if isinstance(scope, ast.ClassDef) else names) for node in nodes if _is_scope(node)]
        found += _mentions_among(nodes, names, methods)
    return found


def _mentions_among(nodes: list[ast.AST], names: _Names, methods: Sequence[str]) -> Iterator[Mention]:
    inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    tested = {id(part) for node in nodes for types in _types_tested(node) for part in ast.walk(types)}
    for node in filter(_is_read, nodes):
        if id(node) in inner:
            continue
        path = _resolve(node, names)
        if path and not (is_built_in(path) and id(node) in tested):
            yield Mention(path, node.lineno, node, recordable=id(node) in called and _is_recordable(path))
        elif not path and isinstance(node, ast.Attribute) and id(node) in called:
            owner = _type_of_literal(node.value)
            for method in methods:
                if method == f"{owner or method.partition('.')[0]}.{node.attr}":
                    yield Mention(method, node.end_lineno or node.lineno, node, guessed=not owner)


def _is_recordable(path: str) -> bool:
    return path not in _NOT_COMPILED and not isinstance(getattr(builtins, path, None), type)


def _types_tested(node: ast.AST) -> list[ast.expr]:
    """Return the types in `isinstance(x, set)` and `type(x) is set`, which use no set."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in ("isinstance", "issubclass"):
        return node.args[1:]
    if isinstance(node, ast.Compare):
        return [side for side in (node.left, *node.comparators) if isinstance(side, ast.Name)]
    return []


def _type_of_literal(node: ast.expr) -> str:
    if isinstance(node, ast.Constant):
        return type(node.value).__name__
    return _LITERALS.get(type(node), "")


def _is_scope(node: ast.AST) -> bool:
    return isinstance(node, _SCOPES)


def _is_read(node: ast.AST) -> TypeGuard[ast.expr]:
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes of a scope, without those of the scopes inside it, and without type hints."""
    pending = _children(scope)
    while pending:
        node = pending.pop()
        yield node
        if not _is_scope(node):
            pending += _children(node)


def _children(node: ast.AST) -> list[ast.AST]:
    hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
    return [child for child in ast.iter_child_nodes(node) if child not in hints]


def _bind(nodes: list[ast.AST], outer: _Names, wanted: Sequence[str]) -> _Names:
    """Return the names of a scope. One that is bound to two things counts as the student's: the record settles it."""
    own: dict[str, str | None] = {}
    starred: dict[str, str | None] = {}
    names = ChainMap(own, starred, *outer.maps)
    assigned = {id(target): node.value for node in nodes if isinstance(node, ast.Assign) for target in node.targets}

    def bind(name: str, path: str | None) -> None:
        path = path and path[:_LONGEST_PATH]
        own[name] = path if own.get(name, path) == path else None

    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                bind(alias.asname or top, alias.name if alias.asname else top)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            for alias in node.names:
                bind(alias.asname or alias.name, f"{module}.{alias.name}")
                if alias.name == "*":
                    starred |= {name: f"{module}.{name}" for name in _names_below(module, wanted)}
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            bind(node.id, _resolve(assigned[id(node)], names) if id(node) in assigned else None)
        elif isinstance(node, _NAMING) and node.name:
            bind(node.name, None)
        elif isinstance(node, ast.arg):
            bind(node.arg, None)
    return names


def _names_below(module: str, paths: Sequence[str]) -> set[str]:
    return {path.removeprefix(f"{module}.").partition(".")[0] for path in paths if path.startswith(f"{module}.")}


def _resolve(node: ast.expr, names: _Names) -> str | None:
    attributes = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    root = names.get(node.id) if isinstance(node, ast.Name) else None
    if not root:
        return None
    return ".".join([root, *reversed(attributes)]).removeprefix("builtins.")[:_LONGEST_PATH]
