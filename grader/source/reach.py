"""Tell from the source whether a piece of Python code runs: always, maybe or never."""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue)


class Reach(IntEnum):
    NEVER = 0
    MAYBE = 1
    ALWAYS = 2
    """Unless an error comes first."""


@dataclass(frozen=True)
class _File:
    is_main: bool
    constants: Mapping[str, object]
    """The names that are set once, to a literal, as in `DEBUG = False`."""


@dataclass(frozen=True)
class _Definition:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    file: _File
    is_method: bool


_Step = tuple[ast.AST, Reach, _File]


class Program:
    """The student's files. Each is run or imported, and then the grader calls the `entries`."""

    def __init__(self, trees: Mapping[ast.Module, bool], entries: Collection[str]) -> None:
        """`trees` says of each file whether it runs as the main program."""
        self._reach: dict[ast.AST, Reach] = {}
        self._definitions: defaultdict[str, list[_Definition]] = defaultdict(list)
        pending: list[_Step] = []
        for tree, is_main in trees.items():
            file = _File(is_main, _constants(tree))
            pending.append((tree, Reach.ALWAYS, file))
            for parent in ast.walk(tree):
                for node in ast.iter_child_nodes(parent):
                    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
                        definition = _Definition(node, file, is_method=isinstance(parent, ast.ClassDef))
                        self._definitions[node.name.lower()].append(definition)
        for name in entries:
            pending += self._entered(name, Reach.ALWAYS, by_grader=True)
        while pending:
            node, reach, file = pending.pop()
            if reach > self.reach(node):
                self._reach[node] = reach
                pending += self._steps_from(node, reach, file)

    def reach(self, node: ast.AST) -> Reach:
        return self._reach.get(node, Reach.NEVER)

    def defines_method(self, name: str) -> bool:
        return any(each.is_method and each.node.name == name for each in self._definitions[name.lower()])

    def _steps_from(self, node: ast.AST, reach: Reach, file: _File) -> Iterator[_Step]:
        """Yield what runs because this node does."""
        if isinstance(node, ast.Call):
            yield from self._entered(_name_of(node.func), reach)
        elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            yield from self._entered(_name_of(node), Reach.MAYBE)
        for field, value in ast.iter_fields(node):
            children = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, ast.AST)]
            inner = min(reach, _reach_of_part(node, field, file))
            if isinstance(node, ast.BoolOp) and field == "values":
                yield children[0], reach, file
                inner = min(reach, Reach.MAYBE)
            yield from _in_turn(children, inner, file)

    def _entered(self, name: str, reach: Reach, by_grader: bool = False) -> Iterator[_Step]:
        """Yield the bodies that run when the student's function or class of this name is called."""
        definitions = self._definitions[name.lower()]
        for each in definitions:
            # Names alone do not tell which of several is meant, or whose method.
            inner = min(reach, Reach.MAYBE) if each.is_method or len(definitions) > 1 else reach
            if not isinstance(each.node, ast.ClassDef):
                yield from _in_turn(list(each.node.body), inner, each.file)
                continue
            for method in each.node.body:
                if isinstance(method, _FUNCTIONS) and (by_grader or method.name.startswith("__")):
                    sure = inner if method.name == "__init__" else Reach.MAYBE
                    yield from _in_turn(list(method.body), sure, each.file)


def _name_of(node: ast.expr) -> str:
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def _in_turn(nodes: list[ast.AST], reach: Reach, file: _File) -> Iterator[_Step]:
    """Yield the statements of a block, up to one that leaves it."""
    for node in nodes:
        yield node, reach, file
        if isinstance(node, _LEAVING):
            return
        if reach is Reach.ALWAYS and _may_leave(node):
            reach = Reach.MAYBE


def _may_leave(node: ast.AST) -> bool:
    if not isinstance(node, ast.stmt) or isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        return False
    return any(
        isinstance(each, ast.Return | ast.Break | ast.Continue)
        or (isinstance(each, ast.Call) and _name_of(each.func) in ("exit", "quit"))
        for each in ast.walk(node)
    )


def _reach_of_part(node: ast.AST, field: str, file: _File) -> Reach:
    """Return whether this part of a node runs when the node does."""
    if isinstance(node, _FUNCTIONS) and field == "body":
        return Reach.NEVER
    if isinstance(node, ast.If | ast.IfExp | ast.While) and field in ("body", "orelse"):
        truth = _truth(node.test, file)
        if truth is None:
            return Reach.MAYBE
        return Reach.ALWAYS if truth == (field == "body") else Reach.NEVER
    if isinstance(node, ast.Lambda) or field in ("handlers", "cases", "msg", "orelse"):
        return Reach.MAYBE
    return Reach.ALWAYS


def _truth(test: ast.expr, file: _File) -> bool | None:
    """Return the value of a condition, if the source tells it."""
    if isinstance(test, ast.Constant):
        return bool(test.value)
    if isinstance(test, ast.Name) and test.id in file.constants:
        return bool(file.constants[test.id])
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not) and isinstance(test.operand, ast.Name):
        truth = _truth(test.operand, file)
        return None if truth is None else not truth
    in_main = main_test(test)
    return None if in_main is None else in_main == file.is_main


def main_test(test: ast.expr) -> bool | None:
    """Return True for a comparison that holds only in the main program, False for its opposite, and else None."""
    if not isinstance(test, ast.Compare):
        return None
    has_name = any(isinstance(node, ast.Name) and node.id == "__name__" for node in ast.walk(test))
    has_main = any(isinstance(node, ast.Constant) and node.value == "__main__" for node in ast.walk(test))
    return isinstance(test.ops[0], ast.Eq | ast.In | ast.Is) if has_name and has_main else None


def _constants(tree: ast.Module) -> dict[str, object]:
    bindings: Counter[str] = Counter()
    literals: dict[str, object] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            bindings[node.id] += 1
        elif isinstance(node, ast.arg):
            bindings[node.arg] += 1
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant):
            literals |= {target.id: node.value.value for target in node.targets if isinstance(target, ast.Name)}
    return {name: value for name, value in literals.items() if bindings[name] == 1}
