"""Judge a function on generated cases. They are no secret, so the smallest that fails is shown."""

from collections.abc import Mapping, Sequence, Sized

from grader.checks.check import Evidence
from grader.execution import Calls
from grader.finding import Finding
from grader.observation import decoded

from .cases import failure_to_load, leading, wrong_cases
from .terms import Terms

_HELD = (
    "Many students whose work is otherwise right differ from the reference on this input, so it may lie outside the "
    "task. A person will decide."
)
_HOW_TO_SETTLE = (
    "Many otherwise right students fail the same generated cases. If those lie outside the task, rule them out with "
    "Generated(where=...). If they are fair, write Generated(hold=False)."
)


def case_id(run: Calls, number: int) -> str:
    """Name one generated case among all of an assignment's."""
    return f"{run.name} {number}"


def judge_generated(evidence: Evidence, run: Calls, terms: Terms, right_so_far: bool) -> Finding:
    """Judge the cases, which come smallest first. `right_so_far` says that every written case is right."""
    if failure := failure_to_load(evidence, run):
        return failure
    count = len(run.cases)
    wrong: dict[int, Finding] = {}
    for number, finding in wrong_cases(evidence, run, terms, with_output=True):
        wrong[number] = finding
        may_be_held = right_so_far and run.may_be_held and _is_mostly_right(len(wrong), count)
        if finding.credit is not None and not may_be_held and not _has_empty_argument(run, number):
            break  # Nothing turns on the rest, and messages take time to write.
    if not wrong:
        return Finding(1)
    missed = missed_cases(run, wrong) if right_so_far else ()
    finding = smallest_failure(evidence, run, terms, with_held(evidence, run, wrong, missed))
    return finding.but(missed=missed)


def _is_mostly_right(wrong: int, count: int) -> bool:
    return 2 * wrong <= count


def missed_cases(run: Calls, wrong: Mapping[int, Finding]) -> tuple[str, ...]:
    """Name the wrong cases that could be held for the instructor. Work that is mostly wrong has none."""
    if not run.may_be_held or not _is_mostly_right(len(wrong), len(run.cases)):
        return ()
    return tuple(case_id(run, number) for number in wrong)


def with_held(
    evidence: Evidence, run: Calls, wrong: Mapping[int, Finding], missed: Sequence[str]
) -> dict[int, Finding]:
    """Leave to a person those of the `missed` cases that the class has put in doubt."""
    held = evidence.held.intersection(missed)
    findings = dict(wrong)
    for number, finding in wrong.items():
        if case_id(run, number) in held:
            findings[number] = finding.but(credit=None, advice=_HELD, option=_HOW_TO_SETTLE)
    return findings


def smallest_failure(evidence: Evidence, run: Calls, terms: Terms, wrong: Mapping[int, Finding]) -> Finding:
    """Return the finding on the smallest wrong case. An empty input shows little, so a fuller one is told with it."""
    sure = {number: finding for number, finding in wrong.items() if finding.credit is not None} or wrong
    first = leading(list(sure.values()), evidence.seen(run).returned, terms, any_right=True)
    # After a time-out, later calls may have been ended without being made.
    if not _has_empty_argument(run, min(sure)) or evidence.seen(run).returned[min(sure)].ran_out_of_time:
        return first
    fuller = next((finding for number, finding in sure.items() if not _has_empty_argument(run, number)), None)
    return first.but(message=f"{first.message} {fuller.message}") if fuller else first


def _has_empty_argument(run: Calls, number: int) -> bool:
    return any(isinstance(each, Sized) and len(each) == 0 for each in decoded(run.cases[number]))
