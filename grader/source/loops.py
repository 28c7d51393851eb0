"""Find the loops of which the source alone shows that, once entered, they never end. In any doubt, a loop can end."""

import ast
from collections.abc import Iterator

_WAYS_OUT = (ast.Break, ast.Return, ast.Raise, ast.Assert, ast.Yield, ast.YieldFrom, ast.Await, ast.Delete)
_HIDDEN_ASSIGNMENTS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Match, ast.Try, ast.With)
_HARMLESS_FUNCTIONS = {"abs", "float", "int", "len", "max", "min", "print", "range", "round", "sleep", "str"}
_HARMLESS_METHODS = {"append", "sleep"}
# With these, something outside the loop may change what it tests.
_CONCURRENCY = {"threading", "_thread", "concurrent", "signal"}


def endless_loops(tree: ast.Module) -> Iterator[ast.While]:
    """Yield each `while` loop that has no way out, and changes nothing that its condition reads."""
    nodes = list(ast.walk(tree))
    if any(_is_concurrent(node) for node in nodes):
        return
    # Where an error can be caught, a loop may be meant to end by one, such as an index past the end.
    catches = any(isinstance(node, ast.Try) or _name_of(node) == "suppress" for node in nodes)
    has_properties = any(_name_of(node) in ("property", "__getattr__", "__bool__", "__len__") for node in nodes)
    redefined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for node in nodes:
        if isinstance(node, ast.While) and _cannot_end(node, catches, has_properties, redefined):
            yield node


def _cannot_end(loop: ast.While, catches: bool, has_properties: bool, redefined: set[str]) -> bool:
    test = list(ast.walk(loop.test))
    body = [node for statement in loop.body for node in ast.walk(statement)]
    calls = [node.func for node in (*test, *body) if isinstance(node, ast.Call)]
    if any(isinstance(node, _WAYS_OUT + _HIDDEN_ASSIGNMENTS) for node in body):
        return False
    if not all(_is_harmless(function) and _name_of(function) not in redefined for function in calls):
        return False
    if catches and (calls or any(isinstance(node, ast.Subscript | ast.Attribute | ast.BinOp) for node in body + test)):
        return False
    if has_properties and not isinstance(loop.test, ast.Constant):
        return False
    read = {node.id for node in test if isinstance(node, ast.Name)}
    assigned = {node.id for node in body + test if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    if not read.isdisjoint(assigned):
        return False
    # An object may be changed under another name than the condition has for it.
    return _compares_only_numbers(loop.test) or not any(map(_may_change_an_object, body))


def _name_of(node: ast.AST) -> str:
    """Return the name that a node uses or defines, or the last part of a dotted one."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.FunctionDef):
        return node.name
    return ""


def _is_concurrent(node: ast.AST) -> bool:
    if isinstance(node, ast.alias):
        return node.name.partition(".")[0] in _CONCURRENCY
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").partition(".")[0] in _CONCURRENCY
    return False


def _is_harmless(function: ast.expr) -> bool:
    if isinstance(function, ast.Attribute):
        return function.attr in _HARMLESS_METHODS
    return _name_of(function) in _HARMLESS_FUNCTIONS


def _compares_only_numbers(test: ast.expr) -> bool:
    """Tell whether a condition is a constant, or orders plain variables, as `i < n - 1` does."""
    if isinstance(test, ast.Constant):
        return True
    if not isinstance(test, ast.Compare) or any(
        isinstance(node, ast.Call | ast.Attribute | ast.Subscript) for node in ast.walk(test)
    ):
        return False
    return all(isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for operator in test.ops)


def _may_change_an_object(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
        return True
    if isinstance(node, ast.AugAssign):  # `items += more` changes a list in place.
        return not isinstance(node.value, ast.Constant) or isinstance(node.value.value, str | bytes)
    return _name_of(node) == "append"
