"""A case that is written as Python, for what a tuple of arguments cannot say."""

import ast
import textwrap
from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    """One statement of a `Code`, which counts as one call."""

    source: str
    before: tuple[str, ...]
    """The earlier statements of its case."""
    names: tuple[str, ...]
    """Those of the values that its case is given."""
    is_expression: bool
    calls: str
    """The name of the function or method, if the statement is a call."""


class Code:
    """Statements that use the student's function or class. `values` are variables that they start with."""

    def __init__(self, source: str, /, **values: object) -> None:
        source = textwrap.dedent(source).strip()
        try:
            nodes = ast.parse(source).body
        except SyntaxError as error:
            raise ValueError(f"line {error.lineno} of this Code is no Python: {error.msg}") from None
        if not any(isinstance(node, ast.Expr) for node in nodes):
            raise ValueError("this Code has no expression whose value could be compared")
        texts = [ast.get_source_segment(source, node) or "" for node in nodes]
        self.values = tuple(values.values())
        self.statements = [
            Statement(
                source=texts[number],
                before=tuple(texts[:number]),
                names=tuple(values),
                is_expression=isinstance(node, ast.Expr),
                calls=_called(node),
            )
            for number, node in enumerate(nodes)
        ]


def _called(node: ast.stmt) -> str:
    """Return the name of the function or method, if the statement is a call."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func).rpartition(".")[2]
    return ""
