"""Rewrite the student's loops, so that each reports its start, its turns and its end.

    for x in xs:        becomes     with _grader_loop(file, line, names) as _grader_loop_7:
        ...                             for x in _grader_loop_7.over(xs):

A `while` loop asks `goes_on()` before its own condition.
"""

import ast
from importlib.machinery import SourceFileLoader
from typing import Any

from ... import record

HOOK = "_grader_loop"


class Rewriter(ast.NodeTransformer):
    """Rewrites the loops of one file, or without a file those of the cell that is running."""

    def __init__(self, file: str = "") -> None:
        self._file = file

    def visit_For(self, loop: ast.For) -> ast.stmt:
        return self._followed(loop)

    def visit_While(self, loop: ast.While) -> ast.stmt:
        return self._followed(loop)

    def _followed(self, loop: ast.For | ast.While) -> ast.stmt:
        nodes = list(ast.walk(loop))
        names = sorted({node.id for node in nodes if isinstance(node, ast.Name)})
        self.generic_visit(loop)
        # A generator's loop does not end before its caller's next turn, so the two would not nest.
        if any(isinstance(node, ast.Yield | ast.YieldFrom | ast.Await) for node in nodes):
            return loop
        variable = f"{HOOK}_{loop.lineno}"
        if isinstance(loop, ast.For):
            loop.iter = _method_call(variable, "over", loop.iter)
        else:
            loop.test = ast.BoolOp(ast.And(), [_method_call(variable, "goes_on"), loop.test])
        file = record.relative(self._file or record.cell_file())
        arguments: list[ast.expr] = [ast.Constant(file), ast.Constant(loop.lineno), ast.Constant(" ".join(names))]
        start = ast.withitem(ast.Call(ast.Name(HOOK, ast.Load()), arguments, []), ast.Name(variable, ast.Store()))
        return ast.fix_missing_locations(ast.copy_location(ast.With([start], [loop]), loop))


def _method_call(variable: str, method: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(variable, ast.Load()), method, ast.Load()), list(arguments), [])


def rewritten(source: bytes, path: str) -> ast.Module:
    """Return the syntax tree of a student's file, with its loops rewritten."""
    tree: ast.Module = Rewriter(path).visit(ast.parse(source, path))
    return tree


def rewrite_imported_files() -> None:
    """Have each of the student's files rewritten when it is imported."""
    get_code = SourceFileLoader.get_code

    def get_rewritten_code(loader: SourceFileLoader, name: str) -> Any:
        if not record.is_in_folder(loader.path):
            return get_code(loader, name)
        return compile(rewritten(loader.get_data(loader.path), loader.path), loader.path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_rewritten_code  # type: ignore[method-assign,assignment]
