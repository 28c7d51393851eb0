"""Checks that an assignment writes for itself."""

import inspect
from collections.abc import Callable
from numbers import Real

import numpy as np

from grader.execution import Run
from grader.finding import Finding

from .check import Check, Evidence, at_least_one, worst_over_runs
from .crashes import explain_exit

Judge = Callable[..., "Finding | float | bool"]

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
            if isinstance(verdict, Real | np.bool_):
                verdict = Finding(float(verdict))
            if not isinstance(verdict, Finding):
                raise TypeError(f"{function.__name__} returned {verdict!r}, not a Finding or a credit from 0 to 1")
            finding = validated(verdict)
            return (finding.credit == 0 and not finding.message and explain_exit(evidence.seen(run), run)) or finding

        return Check(lambda evidence: worst_over_runs(runs, lambda run: judge(evidence, run)), at_least_one(runs))

    return decorate


def validated(finding: Finding) -> Finding:
    if finding.credit is None:
        return finding
    if not 0 <= finding.credit <= 1:
        raise ValueError(f"a check gave the credit {finding.credit!r}, which is not from 0 to 1")
    return finding.but(credit=float(finding.credit))
