"""Find the names in a handout's Python files, and tell whose answers should be the same beside anybody's work."""

import ast
import functools
import importlib.util
from collections.abc import Iterator

# What comes from these differs from run to run, or with the draws that the student's code has made.
_UNSTEADY = frozenset({"random", "secrets", "uuid", "tempfile", "time"})
_UNSTEADY_ATTRIBUTES = ("random", "rand", "randn", "rvs", "now", "today")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@functools.lru_cache(maxsize=16)
def helpers_in(files: tuple[tuple[str, bytes], ...], work: tuple[str, ...]) -> dict[str, object]:
    """Return what the tests' process must know of the helpers. `work` are the top-level names of the student's modules.

    Names are dotted, such as `shapes.base.sq`. One is `unsteady` if it rests on the student's code, on chance, on the
    clock or on a `global` variable, and else `steady`. A name of the student's that a helper only imports is neither.
    """
    sources: dict[str, str] = {}
    defined: set[str] = set()
    uses: dict[str, set[str]] = {}
    unsteady = {f".{name}" for name in _UNSTEADY_ATTRIBUTES}
    imported: set[str] = set()
    modules: set[str] = set()
    for path, source in files:
        try:
            tree = ast.parse(source)
            sources[path] = importlib.util.decode_source(source)
        except (SyntaxError, ValueError):
            continue
        *package, stem = path.removesuffix(".py").split("/")
        module = ".".join(package if stem == "__init__" else [*package, stem])
        modules.add(module)
        for node in ast.walk(tree):
            if isinstance(node, ast.Global):
                unsteady.update(f"{module}.{name}" for name in node.names)
            for name, origin in _imports(node, package):
                imported.add(origin)
                if origin != f"{module}.{name}":  # Or else a package imports a module of its own.
                    uses.setdefault(f"{module}.{name}", set()).add(origin)
        for statement in tree.body:
            for name in _defined(statement):
                defined.add(f"{module}.{name}")
                uses.setdefault(f"{module}.{name}", set()).update(_used(statement, module))
                uses.setdefault(f".{name}", set()).add(f"{module}.{name}")
    _add_star_imports(uses)
    for origin in imported - modules - uses.keys():
        if origin.partition(".")[0] in work or _UNSTEADY.intersection(origin.split(".")):
            unsteady.add(origin)
    unsteady = _with_their_users(unsteady, uses)
    names = {name for name in uses.keys() - modules if not name.startswith(".") and not name.endswith("*")}
    return {
        "steady": sorted(names - unsteady),
        "unsteady": sorted(names & unsteady & _with_their_users(defined, uses)),
        "sources": sources,
    }


def _add_star_imports(uses: dict[str, set[str]]) -> None:
    """Add the names that one helper takes from another with `import *`."""
    stars = [(name[:-1], origin[:-1]) for name, origins in uses.items() if name.endswith("*") for origin in origins]
    for _ in stars:  # Each round goes one import further.
        for module, origin in stars:
            for name in list(uses):
                if name.startswith(origin) and name.removeprefix(origin).isidentifier():
                    uses.setdefault(module + name.removeprefix(origin), set()).add(name)


def _with_their_users(names: set[str], uses: dict[str, set[str]]) -> set[str]:
    """Return the names, with all that rest on one of them."""
    found = set(names)
    while more := {name for name, used in uses.items() if name not in found and used & found}:
        found |= more
    return found


def _imports(node: ast.AST, package: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each name that an import binds, with the dotted name of what it takes."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield alias.asname or alias.name.partition(".")[0], alias.name
    elif isinstance(node, ast.ImportFrom):
        above = package[: len(package) + 1 - node.level] if node.level else []
        for alias in node.names:
            yield alias.asname or alias.name, ".".join(filter(None, [*above, node.module, alias.name]))


def _defined(node: ast.AST) -> Iterator[str]:
    """Yield the names that a top-level statement defines or assigns."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    else:
        for child in ast.iter_child_nodes(node):
            yield from _defined(child)


def _used(statement: ast.stmt, module: str) -> Iterator[str]:
    """Yield the dotted names that a statement mentions. An attribute, as `.draw`, may be that of any module."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            yield f"{module}.{node.id}"
        elif isinstance(node, ast.Attribute):
            yield f".{node.attr}"
