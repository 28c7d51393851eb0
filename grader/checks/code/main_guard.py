"""Check that importing a script would do none of its work."""

import ast
import re
from collections.abc import Iterable, Iterator

from grader.checks.check import Check, Evidence
from grader.execution import Run
from grader.finding import Finding
from grader.observation import Place
from grader.source.files import sources

# Calls that read, print or draw. Other calls to libraries make constants or settings, which belong at the top.
_WORK = re.compile(
    r"print|input|open|exit|quit|parse_args|read_\w+|loadtxt|genfromtxt|figure|subplots?|plot|scatter|[xy]label|savefig"
)
_DEEPEST_CALL = 4


def main_guard(run: Run) -> Check:
    """All work is in functions or under `if __name__ == "__main__":`. Constants and library settings are no work."""

    def judge(evidence: Evidence) -> Finding:
        found = sources(evidence.submission, run.entry)
        if found[0].tree is None:
            return Finding(1, "Not checked, because the file could not be read as Python.")
        trees = {source.file: source.tree for source in found if source.tree}
        own = {node.name for tree in trees.values() for node in tree.body if isinstance(node, ast.FunctionDef)}
        own = _with_working_methods(trees.values(), own)
        for file, tree in trees.items():
            if line := min(_working_lines(tree, own), default=None):
                message = f"Line {line} of `{file}` runs even when the file is only imported."
                advice = 'Move it into a function, or under `if __name__ == "__main__":`.'
                return Finding(0, message, advice, cause="unguarded", stack=(Place(file, line),))
        return Finding(1)

    return Check(judge, (run,))


def _with_working_methods(trees: Iterable[ast.Module], own: set[str]) -> set[str]:
    """A class can hold the whole program or mere settings, so only the methods that lead to work count."""
    methods = [
        (node.name if method.name in ("__init__", "__post_init__") else method.name, method)
        for tree in trees
        for node in tree.body
        if isinstance(node, ast.ClassDef)
        for method in node.body
        if isinstance(method, ast.FunctionDef)
    ]
    for _ in range(_DEEPEST_CALL):
        own = own | {
            name for name, method in methods if name not in own and any(_is_work(n, own) for n in ast.walk(method))
        }
    return own


def _working_lines(tree: ast.Module, own: set[str]) -> Iterator[int]:
    pending: list[ast.AST] = list(tree.body)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.If) and (guards := _guards(node.test)) is not None:
            pending += node.orelse if guards else []
        elif _is_work(node, own):
            yield getattr(node, "lineno", 1)
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ExceptHandler):
            pending += ast.iter_child_nodes(node)


def _is_work(node: ast.AST, own: set[str]) -> bool:
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        return name in own or bool(_WORK.fullmatch(name))
    return "argv" in (getattr(node, "attr", None), getattr(node, "id", None))


def _guards(test: ast.expr) -> bool | None:
    """True if the test holds only in the main program, False if only in an import, None if it is no such test."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(_guards, test.values)) or None
    terms = {getattr(node, "id", None) or (isinstance(node, ast.Constant) and node.value) for node in ast.walk(test)}
    if isinstance(test, ast.Compare) and {"__name__", "__main__"} <= terms:
        return isinstance(test.ops[0], ast.Eq | ast.In | ast.Is)
    return None
