"""Check what the student's functions return or raise."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.output.same_output import same_output
from grader.compare.tolerance import DEFAULT, Tolerance
from grader.compare.values import Standard
from grader.execution import Calls, Run
from grader.finding import Finding
from grader.observation import Returned

from .one_call import Call, early_end, judge_call
from .spelling import setting
from .terms import Terms, gave_nothing, raised, terms_for


@dataclass(frozen=True, eq=False, kw_only=True)
class Returns(Check):
    """The check that `returns` makes, to which `hidden_cases` can add calls."""

    terms: Terms

    def widened(self, hidden: Mapping[Run, Calls]) -> Check:
        """Return the same check, also on the hidden calls that go with its own."""
        runs = (*self.runs, *(hidden[run] for run in self.runs if run in hidden))
        if runs == self.runs:
            return self
        return dataclasses.replace(self, runs=runs, judge=partial(_judge, runs, self.terms))


def returns(
    *calls: Calls,
    tolerance: Tolerance | None = None,
    any_order: bool | None = None,
    same_types: bool = False,
    same_arguments: bool = False,
) -> Check:
    """Check that each call returns what the reference returns, or raises what it raises.

    With `any_order=True` the items of a returned sequence, or the rows of a table, may come in any order. With
    `any_order=False` the order of a table's rows counts; with neither, a person decides if nothing else differs.
    With `same_types` no tuple stands for a list, and no float for an int. With `same_arguments` each call leaves its
    arguments as the reference does.

    If the reference returns nothing, its answer is how it changes its arguments, or else what it prints.
    """
    if not all(isinstance(each, Calls) for each in calls):
        raise TypeError("returns takes Calls(...)")
    terms = Terms(Standard(tolerance or DEFAULT, any_order=any_order, same_types=same_types), same_arguments)
    return Returns(partial(_judge, calls, terms), at_least_one(calls), terms=terms)


def _judge(runs: Sequence[Run], stated: Terms, evidence: Evidence) -> Finding:
    batches = [run for run in runs if isinstance(run, Calls)]
    terms = terms_for(batches, stated, evidence)
    finding = worst_over_runs(runs, lambda run: _judge_run(evidence, run, terms))
    # A fault on a public run is the one to tell, so only one on a hidden run waits for the output to be judged.
    if not terms.output_counts or (finding.status != "pass" and not finding.private):
        return finding
    printed = _judge_output(evidence, batches, terms.standard.tolerance)
    if printed.status == "pass" or (printed.private and finding.private):
        return finding
    return printed


def _judge_output(evidence: Evidence, runs: Sequence[Calls], tolerance: Tolerance) -> Finding:
    printing = [run for run in runs if evidence.expected(run).stdout.strip()]
    finding = same_output(*printing, tolerance=tolerance).judge(evidence)
    first = evidence.seen(printing[0])
    if not first.stdout and first.returned[0].value is not None and not printing[0].hidden:
        return finding.but(advice="Returning a value does not print it.")
    return finding


def _judge_run(evidence: Evidence, run: Run, terms: Terms) -> Finding:
    assert isinstance(run, Calls)
    seen, expected = evidence.seen(run).returned, evidence.expected(run).returned
    # What kept the file from defining the function is not the function's own error, whatever its kind.
    if seen[0].crash and seen[0].crash == evidence.seen(run.host).crash:
        return early_end(seen[0], "Your file", run) or Finding(0)
    wrong: dict[int, Finding] = {}  # By case. After a fault, the rest of a `Code` shows nothing more.
    for number, (statement, own) in enumerate(zip(run.statements, seen, strict=True)):
        case = number - len(statement.before) if statement else number
        if case in wrong and wrong[case].credit is not None:
            continue
        finding = judge_call(Call(run, number, own, expected, evidence.inputs), terms)
        if finding and (case not in wrong or (finding.credit is not None and not wrong[case].stopped)):
            wrong[case] = finding.but(message=f"{finding.message} {setting(run, number, own)}".strip())
    return _summed_up(list(wrong.values()), run, seen, terms) if wrong else Finding(1)


def _summed_up(findings: list[Finding], run: Calls, seen: Sequence[Returned], terms: Terms) -> Finding:
    """Return the first of the findings on a run's cases, with how many cases are right."""
    first = min(findings, key=lambda each: each.credit is None)  # What is surely wrong needs no person.
    if terms.answer == "result" and all(map(gave_nothing, seen)):
        return first.but(cause=_instead_of_returning(seen))
    count = sum(not (statement and statement.before) for statement in run.statements)
    right = count - len(findings)
    if not right or first.credit is None:
        return first
    noun = "cases" if any(run.statements) else "calls"
    tally = f"{right} of the {count} {noun} {'is' if right == 1 else 'are'} right."
    # An error on some arguments only is a mistake that can be recognised, and not a program that never got there.
    cause = "" if all(each.ending == "done" or raised(each) for each in seen) else first.cause
    return first.but(message=f"{first.message} {tally}", cause=cause)


def _instead_of_returning(seen: Sequence[Returned]) -> str:
    """Name what a function does that returns nothing. One that is not begun has made neither of the mistakes."""
    if seen[0].output:
        return "prints"
    return "works in place" if any(each.arguments for each in seen) else "returns nothing"
