"""Make a starter from a solution's module."""

import ast

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def stub_of(tree: ast.Module) -> bytes:
    """Return a module's imports, and its public functions and classes with their docstrings but without their code."""
    imports = [ast.unparse(node) for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    parts = [*map(ast.unparse, _docstring(tree)), "\n".join(imports), *map(ast.unparse, _definitions(tree.body))]
    return ("\n\n\n".join(filter(None, parts)) + "\n").encode()


def _docstring(node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
    return node.body[:1] if ast.get_docstring(node) else []


def _definitions(body: list[ast.stmt]) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    for node in body:
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            continue
        if node.name.startswith("_") and not node.name.endswith("__"):
            continue
        if isinstance(node, ast.ClassDef):
            node.body = [*_docstring(node), *_definitions(node.body)] or [ast.Pass()]
        else:
            node.body = [*_docstring(node), ast.Raise(ast.Name("NotImplementedError"))]
        kept.append(node)
    return kept
