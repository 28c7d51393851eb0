"""Give a function the share of its cases that are right."""

from collections.abc import Sequence

from grader.checks.check import Evidence, worst_over_runs
from grader.execution import Calls, Run
from grader.finding import Finding

from .cases import calls_by_case, failure_to_load, leading, tally, wrong_cases
from .generated_cases import missed_cases, smallest_failure, with_held
from .terms import Terms


def judge_by_case(evidence: Evidence, runs: Sequence[Calls], terms: Terms) -> Finding:
    """Return the share of right cases, with the fault that is best to show.

    Where a function has hidden or generated cases only those count, since an example's answer can be pasted.
    """
    wrong = {run: _wrong_cases(evidence, run, terms) for run in runs}
    right_so_far = not any(wrong[run] for run in runs if not run.generated)
    missed: list[str] = []
    for run in runs:
        if run.generated and right_so_far:
            missed += missed_cases(run, wrong[run])
            wrong[run] = with_held(evidence, run, wrong[run], missed)
    tested_further = {run.function for run in runs if not _is_example(run)}
    counted = [run for run in runs if not _is_example(run) or run.function not in tested_further]
    findings = [finding for run in counted for finding in wrong[run].values()]
    if not findings:
        return Finding(1)

    def judge_run(run: Run) -> Finding:
        assert isinstance(run, Calls)
        if not wrong[run]:
            return Finding(1)
        if run.generated:
            return smallest_failure(evidence, run, terms, wrong[run])
        any_right = len(wrong[run]) < len(calls_by_case(run))
        return leading(list(wrong[run].values()), evidence.seen(run).returned, terms, any_right)

    shown = worst_over_runs(runs, judge_run).but(missed=tuple(missed))
    count = sum(len(calls_by_case(run)) for run in counted)
    right = count - len(findings)
    if right:
        noun = "cases that count" if tested_further else "cases"
        shown = shown.but(message=f"{shown.message} {tally(right, count, noun)}")
    doubts = [finding for finding in findings if finding.credit is None]
    if not doubts:
        return shown.but(credit=right / count)
    if shown.credit is not None:
        shown = shown.but(message=f"{shown.message} A person will decide {len(doubts)} of the others.")
    return shown.but(credit=None, option=doubts[0].option)


def _is_example(run: Calls) -> bool:
    return not run.hidden and not run.generated


def _wrong_cases(evidence: Evidence, run: Calls, terms: Terms) -> dict[int, Finding]:
    if failure := failure_to_load(evidence, run):
        return dict.fromkeys(range(len(calls_by_case(run))), failure)
    return dict(wrong_cases(evidence, run, terms, with_output=True))
