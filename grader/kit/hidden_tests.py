"""Keep out of a kit the tests that their own file says are hidden."""

from grader.checks.suites.trust import hidden_tests
from grader.grading import Grader
from grader.refusal import Refusal


def refuse_hidden_tests(grader: Grader) -> None:
    """Refuse a kit if a file of tests that it would hold has such a test."""
    for question in grader.assignment.questions:
        for run in (run for check in question.public for run in check.runs):
            if names := hidden_tests(run, grader.goldens.reference):
                raise Refusal(
                    f"{question.place}: students get this file of tests, which would give away its hidden test "
                    f"{names[0]}. Move such tests to a file that only private.py names."
                )
