"""Find what the reference's run of a suite shows about the tests themselves."""

from collections.abc import Callable, Iterable

from grader.execution import Run
from grader.execution.runs.suite import Suite
from grader.observation import Observation

from .verdicts import tests_of

Reference = Callable[[Run], Observation]


def trusting_tests(runs: Iterable[Run], reference: Reference) -> list[str]:
    """Name the tests in which the work's own comparison has a say, so that a dishonest one could pass them."""
    names = (
        f"{run.file}::{test.name.partition('[')[0]}"
        for run in runs
        if isinstance(run, Suite)
        for test in tests_of(reference(run))
        if any(operator.startswith(("`==`", "`<`", "`in`")) for operator in test.operators)
    )
    return list(dict.fromkeys(names))


def hidden_tests(run: Run, reference: Reference) -> list[str]:
    """Name the tests that a suite's own file says are hidden."""
    if not isinstance(run, Suite):
        return []
    return [test.name for test in tests_of(reference(run)) if test.hidden and not test.in_place_of_errors]
