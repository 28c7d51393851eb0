"""Check what the student's functions return or raise."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.output.same_output import same_output
from grader.compare.tolerance import DEFAULT, Tolerance
from grader.compare.up_to import UpTo
from grader.compare.values import Standard
from grader.execution import Calls, Run
from grader.finding import Finding

from .by_case import judge_by_case
from .cases import calls_by_case, failure_to_load, leading, tally, wrong_cases
from .generated_cases import judge_generated
from .terms import Terms, gave_nothing, terms_for

# Each case counts, so a loop in one must not end the rest. Work that always loops must still end soon.
_TIME_OUTS_BY_CASE = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Returns(Check):
    """The check that `returns` makes, to which `hidden_cases` can add calls."""

    terms: Terms

    def widened(self, hidden: Mapping[Run, Sequence[Calls]]) -> Check:
        """Return the same check, also on the hidden calls that go with its own."""
        runs = (*self.runs, *(more for run in self.runs for more in hidden.get(run, ())))
        if runs == self.runs:
            return self
        return dataclasses.replace(self, runs=runs, judge=partial(_judge, runs, self.terms))


def returns(
    *calls: Calls,
    tolerance: Tolerance | None = None,
    any_order: bool | None = None,
    same_types: bool = False,
    same_arguments: bool = False,
    by_case: bool = False,
    up_to: UpTo | None = None,
) -> Check:
    """Check that each call returns what the reference returns, or raises what it raises.

    With `any_order=True` the items of a returned sequence, or the rows of a table, may come in any order. With
    `any_order=False` the order of a table's rows counts; with neither, a person decides if nothing else differs.
    With `same_types` no tuple stands for a list, and no float for an int. With `same_arguments` each call leaves its
    arguments as the reference does. With `by_case` the credit is the share of cases that are right; where a function
    has hidden or generated ones, only those count. With `up_to="sign"` a vector, or each column or each row of a
    matrix, may be negated. With `up_to="labels"` labels may be renamed one to one.

    If the reference returns nothing, its answer is how it changes its arguments, or else what it prints.
    """
    if not all(isinstance(each, Calls) for each in calls):
        raise TypeError("returns takes Calls(...)")
    if by_case:
        for run in calls:
            run.further_time_outs = _TIME_OUTS_BY_CASE
    standard = Standard(tolerance or DEFAULT, any_order=any_order, same_types=same_types, up_to=up_to)
    terms = Terms(standard, same_arguments=same_arguments, by_case=by_case)
    return Returns(partial(_judge, calls, terms), at_least_one(calls), terms=terms)


def _judge(runs: Sequence[Run], stated: Terms, evidence: Evidence) -> Finding:
    batches = [run for run in runs if isinstance(run, Calls)]
    terms = terms_for(batches, stated, evidence)
    if terms.by_case:
        return judge_by_case(evidence, batches, terms)
    finding = _judge_written([run for run in batches if not run.generated], terms, evidence)
    if finding.status == "fail" and not finding.private:
        return finding
    right_so_far = finding.status == "pass"
    generated = [judge_generated(evidence, run, terms, right_so_far) for run in batches if run.generated]
    missed = tuple(case for each in generated for case in each.missed)
    # A generated case can be shown, so it is told before a hidden one.
    for status in ("fail", "review"):
        for each in (*generated, finding):
            if each.status == status:
                return each.but(missed=missed)
    return finding


def _judge_written(runs: Sequence[Calls], terms: Terms, evidence: Evidence) -> Finding:
    """Judge the cases that the instructor wrote, public and hidden."""
    finding = worst_over_runs(runs, lambda run: _judge_run(evidence, run, terms))
    # A fault on a public run is the one to tell, so only one on a hidden run waits for the output to be judged.
    if not terms.output_counts or (finding.status != "pass" and not finding.private):
        return finding
    printed = _judge_output(evidence, runs, terms.standard.tolerance)
    if printed.status == "pass" or (printed.private and finding.private):
        return finding
    return printed


def _judge_output(evidence: Evidence, runs: Sequence[Calls], tolerance: Tolerance) -> Finding:
    printing = [run for run in runs if evidence.expected(run).stdout.strip()]
    if not printing:  # The reference prints only on generated cases.
        return Finding(1)
    finding = same_output(*printing, tolerance=tolerance).judge(evidence)
    first = evidence.seen(printing[0])
    if not first.stdout and first.returned[0].value is not None and not printing[0].hidden:
        return finding.but(advice="Returning a value does not print it.")
    return finding


def _judge_run(evidence: Evidence, run: Run, terms: Terms) -> Finding:
    """Return the first fault in a run's cases, with how many of them are right."""
    assert isinstance(run, Calls)
    if failure := failure_to_load(evidence, run):
        return failure
    findings = [finding for _, finding in wrong_cases(evidence, run, terms, with_output=False)]
    if not findings:
        return Finding(1)
    count = len(calls_by_case(run))
    right = count - len(findings)
    seen = evidence.seen(run).returned
    first = leading(findings, seen, terms, any_right=right > 0)
    returns_nothing = terms.answer == "result" and all(map(gave_nothing, seen))
    if not right or first.credit is None or returns_nothing:
        return first
    noun = "cases" if any(run.statements) else "calls"
    return first.but(message=f"{first.message} {tally(right, count, noun)}")
