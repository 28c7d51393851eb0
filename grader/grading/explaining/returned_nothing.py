"""Say why a function returned None, from its code and the last line that ran."""

import ast
from collections.abc import Iterable

from grader.observation import Place
from grader.source.files import Source

RETURNS_NOTHING = "it returns nothing"
"""The gist of the findings that are explained here."""

_IN_PLACE = {"sort", "reverse", "append", "extend", "insert", "remove", "clear", "add", "discard", "update", "shuffle"}


def why_nothing(sources: Iterable[Source], last: Place) -> str:
    """Return the advice for a function that gave None after the line `last`, or nothing if the cause is not plain."""
    for source in sources:
        nodes = ast.walk(source.tree) if source.tree else ()
        around = [node for node in nodes if isinstance(node, ast.FunctionDef) and _holds(source, node, last)]
        if around:
            return _advice(source, around[-1], last)  # The walk comes to the innermost last.
    return ""


def _holds(source: Source, node: ast.stmt, place: Place) -> bool:
    first, last = source.place(node.lineno), source.place(node.end_lineno or node.lineno)
    return first.file == place.file and first.line <= place.line <= last.line


def _advice(source: Source, function: ast.FunctionDef, last: Place) -> str:
    returns = [node for node in ast.walk(function) if isinstance(node, ast.Return)]
    for statement in returns:
        if _holds(source, statement, last):
            return _of_return(function, statement)
    if not any(statement.value for statement in returns):
        return "" if returns else "End it with `return`. Printing a value, or computing it, does not return it."
    loop = function.body[-1]
    if isinstance(loop, ast.For | ast.While) and _holds(source, loop, last):
        return "The loop ended without reaching a `return`. After the loop, return the answer for that case."
    return "For this input it ends without reaching a `return`. Give every branch one."


def _of_return(function: ast.FunctionDef, statement: ast.Return) -> str:
    value = statement.value
    if value is None:
        return "This `return` has no value. Put the answer after it."
    if isinstance(value, ast.Name):
        value = _last_assigned(function, value.id, before=statement.lineno)
    if isinstance(value, ast.Call):
        if isinstance(value.func, ast.Name) and value.func.id == "print":
            return "`print` shows a value and gives `None`. Return the value itself."
        if isinstance(value.func, ast.Attribute) and (value.func.attr in _IN_PLACE or _says_in_place(value)):
            return (
                f"`.{value.func.attr}()` changes its object in place and gives `None`. "
                "Call it on a line of its own, and then return the object."
            )
    return "What this line returns is `None` for this input. Find where that value comes from."


def _says_in_place(call: ast.Call) -> bool:
    return any(each.arg == "inplace" and getattr(each.value, "value", None) is True for each in call.keywords)


def _last_assigned(function: ast.FunctionDef, name: str, before: int) -> ast.expr | None:
    """Return what the last assignment above a line gives to a name."""
    assignments = [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.Assign) and node.lineno <= before
        if any(isinstance(target, ast.Name) and target.id == name for target in node.targets)
    ]
    return max(assignments, key=lambda node: node.lineno).value if assignments else None
