"""Read from the solution's code whether an answer may be rounded, or may list a column's distinct values."""

import ast

from grader.execution import Run
from grader.execution.runs.readings import Reading
from grader.intake import Submission
from grader.observation import Origin
from grader.source.dependencies import calls_used
from grader.source.files import sources

_ROUNDING = ("round", "around")
_DISTINCT = ("unique", "drop_duplicates")
# Their `round` takes the number first. A method of the number takes only the decimals.
_LIBRARIES = ("np", "numpy", "torch")


def origin_of(solution: Submission, run: Run) -> Origin:
    """Return what the function that a run calls, or the variable that it reads, rests on."""
    name = run.variable if isinstance(run, Reading) else run.called_function
    is_mentioned = any(word.encode() in data for word in (*_ROUNDING, *_DISTINCT) for data in solution.files.values())
    if not name or not is_mentioned:
        return Origin()
    calls = calls_used(sources(solution, run.entry), name)
    decimals = [_decimals(call) for call in calls if _name_called(call) in _ROUNDING]
    return Origin(
        fewest_decimals=min((each for each in decimals if each > 0), default=None),
        takes_distinct=any(_name_called(call) in _DISTINCT for call in calls),
    )


def _name_called(call: ast.Call) -> str:
    if isinstance(call.func, ast.Attribute):
        return call.func.attr
    return call.func.id if isinstance(call.func, ast.Name) else ""


def _decimals(call: ast.Call) -> int:
    """Return the decimals to which a call rounds, or 1 if they are not written there as a number."""
    is_method = isinstance(call.func, ast.Attribute) and ast.unparse(call.func.value) not in _LIBRARIES
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    if len(arguments) <= (0 if is_method else 1):
        return 0
    decimals = arguments[-1]
    return decimals.value if isinstance(decimals, ast.Constant) and isinstance(decimals.value, int) else 1
