"""Find what the reference's run of a suite shows about the tests themselves."""

from collections.abc import Callable, Iterable

from grader.execution import Run
from grader.execution.runs.suite import Suite
from grader.observation import Observation, Tested
from grader.sandbox.suites.notes import UNCHECKED_HELPER

from .verdicts import tests_of

Reference = Callable[[Run], Observation]
_COMPARISONS = ("`==`", "`<`", "`in`")


def trusting_tests(runs: Iterable[Run], reference: Reference) -> list[str]:
    """Name the tests in which the work's own comparison has a say, so that a dishonest one could pass them."""
    names = (
        f"{run.file}::{_without_parameters(test)}"
        for run in runs
        if isinstance(run, Suite)
        for test in tests_of(reference(run))
        if any(each.startswith(_COMPARISONS) for each in test.operators)
    )
    return list(dict.fromkeys(names))


def tests_trusting_helpers(tests: Iterable[Tested]) -> list[str]:
    """Name the tests that take a helper of the handout at its word, so that work which replaces it could pass them."""
    trusting = (test for test in tests if any(each.startswith(UNCHECKED_HELPER) for each in test.trusted))
    return list(dict.fromkeys(map(_without_parameters, trusting)))


def _without_parameters(test: Tested) -> str:
    return test.name.partition("[")[0]


def hidden_tests(run: Run, reference: Reference) -> list[str]:
    """Name the tests that a suite's own file says are hidden."""
    if not isinstance(run, Suite):
        return []
    return [test.name for test in tests_of(reference(run)) if test.hidden and not test.in_place_of_errors]
