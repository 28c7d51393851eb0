"""Find, in a program's source, a written answer that it stopped too early to print."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.checks.output.labels import find_labels
from grader.intake import Submission
from grader.observation import Place
from grader.source.files import Source, sources


class Unprinted(NamedTuple):
    """The code that would print a label."""

    path: str
    place: Place
    said: str
    """The text that follows the label there. It is empty if that is held elsewhere, as in a variable."""


def unprinted(submission: Submission, entry: str, label: str) -> Unprinted | None:
    """Return the last statement that has the label in a string, or in a file with a syntax error the last such line."""
    found = None
    for source in sources(submission, entry):
        for line, text in _texts(source, submission.files[source.path]):
            if hits := find_labels(text, (label,), frozenset([label]), order=()):
                found = Unprinted(source.path, source.place(line), text[hits[0].end :].strip())
    return found


def _texts(source: Source, code: bytes) -> Iterator[tuple[int, str]]:
    """Yield the line of each simple statement, with its strings joined."""
    if source.tree is None:
        for number, line in enumerate(code.decode(errors="replace").split("\n"), start=1):
            _, quote, text = line.replace("'", '"').partition('"')
            if quote and not line.lstrip().startswith("#"):
                yield number, text.replace('"', "").strip().removesuffix(")")
        return
    for statement in ast.walk(source.tree):
        is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if isinstance(statement, ast.Expr | ast.Assign | ast.Return) and not is_docstring:
            constants = [node for node in ast.walk(statement) if isinstance(node, ast.Constant)]
            constants.sort(key=lambda node: (node.lineno, node.col_offset))
            yield statement.lineno, " ".join(node.value for node in constants if isinstance(node.value, str))
