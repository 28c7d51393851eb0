"""Checks that an assignment writes for itself."""

import inspect
from collections.abc import Callable

from grader.execution import Run
from grader.finding import Finding

from .check import Check, Evidence, Verdict, as_finding, at_least_one, worst_over_runs
from .crashes import explain_exit

Judge = Callable[..., Verdict]

_GIVEN: dict[str, Callable[[Evidence, Run], object]] = {
    "seen": lambda evidence, run: evidence.seen(run),
    "expected": lambda evidence, run: evidence.expected(run),
    "run": lambda evidence, run: run,
    "inputs": lambda evidence, run: evidence.inputs,
    "observe": lambda evidence, run: evidence.seen,
}


def check(*runs: Run) -> Callable[[Judge], Check]:
    """Make a check of a function that returns a `Finding`, or a credit from 0 to 1.

    It is called for each run, and the worst finding stands. What it says about a hidden run is kept from the student.
    Its parameters name what it needs: `seen` and `expected`, the student's and the reference's observations; `run`;
    `inputs`, the data files in use; `observe`, which makes a further run of the student's work.
    """

    def decorate(function: Judge) -> Check:
        wanted = list(inspect.signature(function).parameters)
        if unknown := set(wanted) - _GIVEN.keys():
            raise TypeError(f"{function.__name__} asks for {min(unknown)}; a check can have {', '.join(_GIVEN)}")

        def judge(evidence: Evidence, run: Run) -> Finding:
            verdict = function(**{name: _GIVEN[name](evidence, run) for name in wanted})
            finding = as_finding(verdict, function)
            if finding.credit == 0 and not finding.message:
                return explain_exit(evidence.seen(run), run) or finding
            return finding

        return Check(lambda evidence: worst_over_runs(runs, lambda run: judge(evidence, run)), at_least_one(runs))

    return decorate
