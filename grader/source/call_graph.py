"""Tell from the source which of a Python program's functions use which others."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass

from grader.intake import Submission

from .files import sources


@dataclass(frozen=True)
class CallGraph:
    """The definitions at the top level of a program's files. Names are in lower case, as calls match them in any."""

    definitions: Mapping[str, ast.stmt]
    """The last statement that defines each name: a function, a class, or an assignment such as of a lambda."""

    def callees(self, function: str) -> set[str]:
        """Return the names that a function uses, directly or through the definitions of others."""
        found: set[str] = set()
        pending = [function.lower()]
        while pending:
            if definition := self.definitions.get(pending.pop()):
                new = _names_in(definition) - found
                found |= new
                pending += new
        return found

    def is_class(self, name: str) -> bool:
        return isinstance(self.definitions.get(name.lower()), ast.ClassDef)

    def parameters(self, function: str) -> list[str]:
        """Return the names of a function's positional parameters, if the source shows them."""
        definition = self.definitions.get(function.lower())
        if not isinstance(definition, ast.FunctionDef):
            return []
        return [each.arg for each in (*definition.args.posonlyargs, *definition.args.args)]


def call_graph(submission: Submission, entry: str) -> CallGraph:
    """Read the entry's file and those that it imports. Raises `FileMissing` or `FileAmbiguous`."""
    return submission.remembered(("call graph", entry), lambda: _call_graph(submission, entry))


def _call_graph(submission: Submission, entry: str) -> CallGraph:
    definitions: dict[str, ast.stmt] = {}
    for source in reversed(sources(submission, entry)):
        for statement in source.tree.body if source.tree else ():
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                definitions[statement.name.lower()] = statement
            elif isinstance(statement, ast.Assign):
                for target in statement.targets:
                    # A variable that reuses a function's name does not undo the function.
                    if isinstance(target, ast.Name):
                        definitions.setdefault(target.id.lower(), statement)
    return CallGraph(definitions)


def _names_in(definition: ast.stmt) -> set[str]:
    """Return the names and attributes that a definition reads, without its own variables."""
    used, own = set(), set()
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute):
            used.add(node.attr)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            used.add(node.id)
        elif isinstance(node, ast.Name):
            own.add(node.id)
        elif isinstance(node, ast.arg):
            own.add(node.arg)
    return {name.lower() for name in used - own}
