"""A check, the evidence that it may look at, and how its findings on several runs become one."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from grader.compare.numbers import Tolerance
from grader.execution import Run
from grader.finding import Finding
from grader.intake import Submission
from grader.observation import Observation

from .output.answers import PrintedAnswers, read_answers
from .output.formula import Formula


@dataclass(frozen=True)
class Evidence:
    submission: Submission
    seen: Callable[[Run], Observation]
    solution: Submission
    expected: Callable[[Run], Observation]
    labels: Mapping[Run, tuple[tuple[str, bool], ...]]
    """For each run, the labels that the rubric reads from its output, and whether prose follows each."""
    tolerances: Mapping[str, Tolerance]
    inputs: Mapping[str, bytes]

    def sheets(self, run: Run) -> tuple[PrintedAnswers, PrintedAnswers]:
        """The student's output and the reference's, each divided into answers."""
        labels, golden = self.labels.get(run, ()), self.expected(run).stdout
        return read_answers(self.seen(run).stdout, golden, labels), read_answers(golden, golden, labels)


@dataclass(frozen=True, eq=False)
class Check:
    judge: Callable[[Evidence], Finding]
    runs: tuple[Run, ...] = ()
    files: tuple[str, ...] = ()
    """Files that it reads, beyond the runs' entries."""
    label: str = ""
    tolerance: Tolerance | None = None
    formula: Formula | None = None
    watch: tuple[str, ...] = ()
    manual: bool = False
    points: float | None = None
    needs: tuple[str, ...] = ()
    reports_hidden_failures: bool = False
    """Whenever a hidden run decides its finding, that has a private note."""

    def __post_init__(self) -> None:
        if wrong := [run for run in self.runs if not isinstance(run, Run)]:
            raise TypeError(f"{wrong[0]!r} is not a run, such as Script(...)")

    def worth(self, points: float) -> "Check":
        """Fix this check's part of a question's points. Checks without one share the rest equally."""
        if not points > 0:
            raise ValueError("a check must be worth more than 0 points")
        return dataclasses.replace(self, points=points)

    def after(self, *ids: str) -> "Check":
        """This builds on those questions. If one of them is not right, a loss here is left to a person."""
        return dataclasses.replace(self, needs=ids)


def any_of(*checks: Check) -> Check:
    """The best of several checks: for a choice that the handout leaves open, such as the form of an argument."""

    def judge(evidence: Evidence) -> Finding:
        findings = []
        for check in checks:
            findings.append(check.judge(evidence))
            if findings[-1].status == "pass":
                break
        # Of equal ones, one that shows a wrong value says more than one that stopped.
        return max(findings, key=lambda finding: (_severity(finding), finding.cause != "stopped"))

    return Check(judge, at_least_one(tuple(run for check in checks for run in check.runs)))


def all_of(*checks: Check) -> Check:
    """The worst of several checks, so that breaking any one costs the whole."""
    runs = tuple(dict.fromkeys(run for check in checks for run in check.runs))
    watch = tuple(name for check in checks for name in check.watch)
    return Check(lambda evidence: min((check.judge(evidence) for check in checks), key=_severity), runs, watch=watch)


def at_least_one(runs: tuple[Run, ...]) -> tuple[Run, ...]:
    if not runs:
        raise ValueError("this check needs at least one run")
    return runs


def worst_over_runs(runs: Sequence[Run], judge: Callable[[Run], Finding]) -> Finding:
    """The worst finding on any run; of equal ones, a public one. A hidden run's details go to the instructor alone."""
    findings: list[tuple[Run, Finding]] = []
    for run in sorted(runs, key=lambda run: run.hidden):
        findings.append((run, judge(run)))
        if findings[-1][1].status == "fail":
            break
    run, worst = min(findings, key=lambda pair: _severity(pair[1]))
    if not run.hidden:
        return worst
    if worst.status == "pass":
        return Finding(1)
    first_run, first = findings[0]
    shown = first if not first_run.hidden else Finding(0)
    example = f"`{first_run.command}`" if first_run.host is first_run else "the example"
    gist = worst.gist or ("the answer could not be judged" if worst.credit is None else "the answer is wrong")
    return Finding(
        worst.credit,
        f"This is right for {example}, but on a hidden input {gist}."
        if shown.status == "pass"
        else f"On a hidden input {gist}.",
        cause="" if worst.cause == "stopped" else worst.cause,
        library=worst.library,
        stack=shown.stack,
        private=" ".join(filter(None, (f"On `{run.command}`:", worst.message, worst.advice, worst.private))),
    )


def _severity(finding: Finding) -> tuple[int, float]:
    """Work that is surely wrong on one input needs no person to look at another; a doubt outranks part marks."""
    return ["fail", "review", "partial", "pass"].index(finding.status), finding.credit or 0
