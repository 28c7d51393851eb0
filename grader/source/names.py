"""Resolve the names in a syntax tree to the dotted paths that imports and aliases give them."""

import ast
import functools
from collections import ChainMap
from collections.abc import Iterator, Sequence
from typing import TypeGuard

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_LONGEST_PATH = 200

# A name's dotted path, or None where it may be the student's own.
_Names = ChainMap[str, str | None]


@functools.lru_cache(maxsize=16)
def uses(tree: ast.Module, wanted: tuple[str, ...]) -> list[tuple[str, int]]:
    """Each use of an imported thing, with its line. An import alone is no use. `wanted` says what `*` may bring."""
    found = []
    scopes: list[tuple[ast.AST, _Names]] = [(tree, ChainMap())]
    while scopes:
        scope, outer = scopes.pop()
        nodes = sorted(_own_nodes(scope), key=lambda node: getattr(node, "lineno", 0))
        names = _bind(nodes, outer, wanted)
        inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        for node in nodes:
            if isinstance(node, _SCOPES):
                # A method does not see its class's names.
                scopes.append((node, outer if isinstance(scope, ast.ClassDef) else names))
            elif _is_read(node) and id(node) not in inner and (path := _resolve(node, names)):
                found.append((path, node.lineno))
    return found


def _is_read(node: ast.AST) -> TypeGuard[ast.expr]:
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    pending = list(ast.iter_child_nodes(scope))
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def _bind(nodes: list[ast.AST], outer: _Names, wanted: Sequence[str]) -> _Names:
    """A name that is bound to two things counts as the student's own: the record of calls settles it."""
    own: dict[str, str | None] = {}
    starred: dict[str, str | None] = {}
    names = ChainMap(own, starred, *outer.maps)
    aliases = {id(target): node.value for node in nodes if isinstance(node, ast.Assign) for target in node.targets}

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
                    below = {
                        path[len(module) + 1 :].partition(".")[0] for path in wanted if path.startswith(f"{module}.")
                    }
                    starred |= {name: f"{module}.{name}" for name in below}
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            bind(node.id, _resolve(aliases[id(node)], names) if id(node) in aliases else None)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            bind(node.name, None)
        elif isinstance(node, ast.arg):
            bind(node.arg, None)
    return names


def _resolve(node: ast.expr, names: _Names) -> str | None:
    attributes = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    root = names.get(node.id) if isinstance(node, ast.Name) else None
    return root and ".".join([root, *reversed(attributes)])[:_LONGEST_PATH]
