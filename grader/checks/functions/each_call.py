"""Judge what a function returns with a function of the rubric's own, one call at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.checks.check import Check, Verdict, as_finding
from grader.checks.crashes import stopped
from grader.checks.custom import check
from grader.checks.ways import fault
from grader.compare.kinds import as_numbers, not_plain
from grader.execution import Calls, Run
from grader.finding import Finding
from grader.observation import Observation

WRONG_FORM = "form"
"""The cause of a finding for a result that is not the arrays of numbers that were asked for."""

_ADVICE = "See its docstring."


@dataclass(frozen=True)
class Answer:
    """One call of a student's function."""

    arguments: tuple[Any, ...]
    parts: list[np.ndarray]
    """What it returned. Each part has at least one axis, and otherwise no axes of length 1."""
    seen: Observation
    """The observation of all the calls of its run, with their figures and fitted models."""


def each_call(*runs: Calls, parts: int | None = 1) -> Callable[[Callable[[Answer], Verdict]], Check]:
    """Make a check of a function that judges one `Answer`. A call that fails decides, or else the first not right.

    Each call must return so many `parts`, each a number or an array. None takes any number, and 0 looks at none.

        @each_call(Calls(work, "root", [2, 9]))
        def squares_back(answer):
            return close(answer.parts[0] ** 2, answer.arguments[0])
    """
    if not all(isinstance(run, Calls) for run in runs):
        raise TypeError("each_call takes Calls(...)")

    def decorate(judge: Callable[[Answer], Verdict]) -> Check:
        @check(*runs)
        def judge_run(seen: Observation, run: Run) -> Finding:
            found = answers(seen, run, parts=parts)
            if isinstance(found, Finding):
                return found
            findings = [as_finding(judge(answer), judge) for answer in found]
            deciding = min(findings, key=lambda finding: (finding.status != "fail", finding.status == "pass"))
            if deciding.status == "pass":
                return deciding
            return deciding.but(stack=seen.returned[findings.index(deciding)].stack)

        return judge_run

    return decorate


def answers(seen: Observation, run: Run, *, parts: int | None = 1) -> list[Answer] | Finding:
    """Return the `Answer` of each of a run's calls, or the finding for the first call that gave none."""
    assert isinstance(run, Calls)
    if early := stopped(seen, run):
        return early
    found = []
    for arguments, returned in zip(run.arguments, seen.returned, strict=True):
        arrays = _as_arrays(returned.result, parts)
        if isinstance(arrays, Finding):
            return arrays.but(stack=returned.stack)
        found.append(Answer(arguments, arrays, seen))
    return found


def _as_arrays(result: Any, count: int | None) -> list[np.ndarray] | Finding:
    """Divide a returned value into `count` arrays of numbers, or say why that cannot be done."""
    if count == 0:
        return []
    if not_plain(result):
        return fault("It returns no plain list or array, so a person will look.", advice=_ADVICE, credit=None)
    is_one_piece = count == 1 or not np.iterable(result) or isinstance(result, dict | str)
    arrays = []
    for piece in [result] if is_one_piece else result:
        array = as_numbers(list(piece) if isinstance(piece, set) else piece)
        if array is None:
            what = "nothing" if result is None else "other things than numbers"
            return fault(f"The function returns {what}.", advice=_ADVICE, cause=WRONG_FORM)
        arrays.append(np.atleast_1d(array.squeeze()))
    if count is not None and len(arrays) != count:
        return fault(
            "The function returns too many or too few things.",
            detail=f"It returns {len(arrays)}; expected {count}.",
            advice=_ADVICE,
            cause=WRONG_FORM,
        )
    return arrays
