"""Tell whether a loss in Step 8 or 9 comes from a helper that an earlier step's function calls too."""

import ast
from collections.abc import Callable

from grader import Evidence, Finding, sources

from .public import notebook
from .splits import LEAK, ROOT, WRONG_MEASURES, WRONG_VALUES

# The instructor's functions, and those that Step 4 marks.
MARKED_ELSEWHERE = {"makeData", "polyDesignMatrix", "getOLScoefficients", "getOLSpredictions"}


def in_shared_helper(function: str, earlier_function: str) -> Callable[[Evidence, Finding, Finding], bool | None]:
    """Make the `same_mistake` of `charged_once` for two of the student's functions.

    Only mistakes of fitting and scoring can be shared. How the rows are drawn is each step's own task.
    """

    def same_mistake(evidence: Evidence, finding: Finding, earlier: Finding) -> bool | None:
        names = _names_used(evidence)
        helpers = _reached_from(function, names) & _reached_from(earlier_function, names)
        if not helpers - MARKED_ELSEWHERE:
            return False
        is_wrong_measure = any(finding.cause == way.mistake for way in WRONG_MEASURES)
        if is_wrong_measure and finding.cause in earlier.cause:
            return True
        # These leave open whether the rest is right.
        if finding.cause in (LEAK, WRONG_VALUES):
            return None
        # With one row a fold, a sum is a mean and shapes cannot clash, so only a root can be what cost Step 5.
        if finding.cause == ROOT.mistake and earlier_function == "LOOCVerr":
            return None
        return False

    return same_mistake


def _names_used(evidence: Evidence) -> dict[str, set[str]]:
    """List, for each function and class that the notebook defines, the names within it."""
    names = {}
    for source in sources(evidence.submission, notebook.entry):
        if source.tree is None:
            continue
        for node in source.tree.body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                name = node.name
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
                name = ast.unparse(node.targets[0])
            else:
                continue
            names[name] = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return names


def _reached_from(function: str, names: dict[str, set[str]]) -> set[str]:
    """Return a function and all of the student's that it uses, directly or through others."""
    reached = set()
    pending = [name for name in names if name.lower() == function.lower()]
    while pending:
        name = pending.pop()
        if name in names and name not in reached:
            reached.add(name)
            if name not in MARKED_ELSEWHERE:
                pending += names[name]
    return reached
