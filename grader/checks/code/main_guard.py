"""Check that importing a script would do none of its work."""

import ast
import re
from collections.abc import Iterable, Iterator

from grader.checks.check import Check, Evidence
from grader.execution import Run
from grader.finding import Finding
from grader.observation import Place
from grader.source.files import sources
from grader.source.reach import main_test

# Calls that read, print or draw. Other calls to libraries make constants or settings, which belong at the top.
_WORK = re.compile(
    r"print|input|open|exit|quit|parse_args|read_\w+|loadtxt|genfromtxt|figure|subplots?|plot|scatter|[xy]label|savefig"
)
_DEEPEST_CALL = 4


def main_guard(run: Run) -> Check:
    """Check that all work is in functions or under `if __name__ == "__main__":`. Constants and settings are no work."""

    def judge(evidence: Evidence) -> Finding:
        found = sources(evidence.submission, run.entry)
        if found[0].tree is None:
            return Finding(1, "Not checked, because the file could not be read as Python.")
        trees = {source.file: source.tree for source in found if source.tree}
        working = _working_names(trees.values())
        for file, tree in trees.items():
            if line := min(_working_lines(tree, working), default=None):
                return Finding(
                    0,
                    f"Line {line} of `{file}` runs even when the file is only imported.",
                    advice='Move it into a function, or under `if __name__ == "__main__":`.',
                    cause="unguarded",
                    stack=(Place(file, line),),
                )
        return Finding(1)

    return Check(judge, (run,))


def _working_names(trees: Iterable[ast.Module]) -> set[str]:
    """Return the student's names whose call is work.

    Any function's is. A class can hold the whole program or mere settings, so only methods that lead to work count.
    """
    working = set()
    methods = []
    for node in (node for tree in trees for node in tree.body):
        if isinstance(node, ast.FunctionDef):
            working.add(node.name)
        elif isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, ast.FunctionDef):
                    is_constructor = method.name in ("__init__", "__post_init__")
                    methods.append((node.name if is_constructor else method.name, method))
    for _ in range(_DEEPEST_CALL):
        working |= {name for name, method in methods if any(_is_work(node, working) for node in ast.walk(method))}
    return working


def _working_lines(tree: ast.Module, working: set[str]) -> Iterator[int]:
    """Yield the lines that do work when the file is imported."""
    pending: list[ast.AST] = list(tree.body)
    while pending:
        node = pending.pop()
        in_main = _main_test(node.test) if isinstance(node, ast.If) else None
        if isinstance(node, ast.If) and in_main is not None:
            if in_main:
                pending += node.orelse
        elif _is_work(node, working):
            yield getattr(node, "lineno", 1)
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ExceptHandler):
            pending += ast.iter_child_nodes(node)


def _is_work(node: ast.AST, working: set[str]) -> bool:
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        return name in working or bool(_WORK.fullmatch(name))
    return "argv" in (getattr(node, "attr", None), getattr(node, "id", None))


def _main_test(test: ast.expr) -> bool | None:
    """Return what `main_test` does, also where further conditions are joined to it by `and`."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return True if any(map(_main_test, test.values)) else None
    return main_test(test)
