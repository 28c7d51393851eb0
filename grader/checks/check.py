"""A check, the evidence that it may look at, and the ways to make one check of several."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from grader.compare.numbers import Tolerance
from grader.execution import Calls, Run
from grader.finding import Finding
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Observation

from .output.answers import PrintedAnswers, read_answers
from .output.formula import Formula

Verdict = Finding | float | bool
"""What an assignment's own function may return: a finding, or just the credit."""

# Work that is surely wrong on one input needs no person to look at another, but a doubt may cost all part marks.
_WORST_FIRST = ("error", "fail", "review", "partial", "pass")
# Where the best counts, a doubt may turn out better than part marks.
_BEST_FIRST = ("pass", "error", "review", "partial", "fail")


@dataclass(frozen=True)
class Evidence:
    """All that a check may look at."""

    submission: Submission
    seen: Callable[[Run], Observation]
    """Gives the student's observation of a run. A run that has not been made yet is made then."""
    solution: Submission
    expected: Callable[[Run], Observation]
    """Gives the reference's observation of a run."""
    labels: Mapping[Run, tuple[tuple[str, bool], ...]]
    """For each run, the labels that the rubric reads from its output, and whether prose follows each."""
    tolerances: Mapping[str, Tolerance]
    """The tolerance of each label."""
    inputs: Mapping[str, bytes]
    """The data files in use, by name."""
    starter: Submission = dataclasses.field(default_factory=lambda: Submission("starter"))
    """The files that students begin with."""
    held: frozenset[str] = frozenset()
    """The generated cases that so many of the class fail that a person must decide them."""

    @property
    def runs(self) -> list[Run]:
        """All the runs of the rubric."""
        return list(self.labels)

    def sheets(self, run: Run) -> tuple[PrintedAnswers, PrintedAnswers]:
        """Return the student's output and the reference's, each divided into answers."""
        labels = self.labels.get(run, ())
        golden = self.expected(run).stdout
        return read_answers(self.seen(run).stdout, golden, labels), read_answers(golden, golden, labels)


@dataclass(frozen=True, eq=False)
class Check:
    """A function from the evidence to a finding, with what the grader must gather for it.

    Checks form a tree: `wrap`, `all_of` and `any_of` make a check whose `parts` are checks. Its `runs`, `files`,
    `watch` and `needs` include theirs. A `label`, with its `tolerance` and `formula`, belongs to the one check that
    reads it, and `labelled` finds those at any depth.
    """

    judge: Callable[[Evidence], Finding]
    runs: tuple[Run, ...] = ()
    files: tuple[str, ...] = ()
    """Files that it reads, beyond the runs' entries."""
    label: str = ""
    """The label of the printed answer that it reads."""
    tolerance: Tolerance | None = None
    formula: Formula | None = None
    """How its answer follows from earlier ones."""
    watch: tuple[str, ...] = ()
    """The library functions whose calls must be recorded."""
    manual: bool = False
    """Whether a person always marks it."""
    points: float | None = None
    needs: tuple[str, ...] = ()
    """The ids of the questions that it builds on."""
    reports_hidden_failures: bool = False
    """Whether its finding has a private note whenever a hidden run decides it."""
    parts: tuple["Check", ...] = ()

    def __post_init__(self) -> None:
        for run in self.runs:
            if not isinstance(run, Run):
                raise TypeError(f"{run!r} is not a run, such as Script(...)")
        for field in ("runs", "files", "watch", "needs"):
            gathered = (item for check in (self, *self.parts) for item in getattr(check, field))
            object.__setattr__(self, field, tuple(dict.fromkeys(gathered)))

    def worth(self, points: float) -> "Check":
        """Fix this check's part of a question's points. Checks without one share the rest equally."""
        if not points > 0:
            raise ValueError("a check must be worth more than 0 points")
        return dataclasses.replace(self, points=points)

    def after(self, *ids: str) -> "Check":
        """Say that this builds on those questions. If one of them is not right, a loss here is left to a person."""
        return dataclasses.replace(self, needs=ids)

    def walk(self) -> Iterator["Check"]:
        """Yield this check and its parts, at any depth."""
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def labelled(self) -> list["Check"]:
        """The checks in this tree that read a printed answer."""
        return [check for check in self.walk() if check.label]

    def widened(self, hidden: Mapping[Run, Sequence[Calls]]) -> "Check":
        """Return this check, judged also on the hidden calls that go with its public ones. Most take none."""
        return self


@dataclass(frozen=True, eq=False, kw_only=True)
class _Wrapper(Check):
    """A check whose finding a function makes from its parts."""

    function: Callable[..., Verdict]

    def widened(self, hidden: Mapping[Run, Sequence[Calls]]) -> Check:
        parts = tuple(part.widened(hidden) for part in self.parts)
        if parts == self.parts:
            return self
        return dataclasses.replace(self, judge=_judge_with(self.function, parts), parts=parts)


def wrap(function: Callable[..., Verdict], *checks: Check, watch: Sequence[str] = ()) -> Check:
    """Put a check around others. `function(evidence, *checks)` gives its finding, and asks each by `.judge(evidence)`.

    The new check has the runs, files, labels and watches of those inside it, and what `.after` said of them. Around a
    single check it has that check's `.worth` too. `watch` names further library functions whose calls it needs.

        def lenient(evidence, inner):
            finding = inner.judge(evidence)
            return finding.but(credit=0.5) if finding.credit == 0 else finding

        wrap(lenient, returns(calls))

    Ask the checks that the function is given, not the ones outside it: only those have their hidden cases.
    """
    if not callable(function):
        raise TypeError("the first argument is a function of the evidence and of the checks that follow")
    if not checks:
        raise ValueError("this needs at least one check")
    for check in checks:
        if not isinstance(check, Check):
            raise TypeError(f"{check!r} is not a check")
    return _Wrapper(
        _judge_with(function, checks),
        watch=tuple(watch.split() if isinstance(watch, str) else watch),
        manual=all(check.manual for check in checks),
        points=checks[0].points if len(checks) == 1 else None,
        parts=checks,
        function=function,
    )


def _judge_with(function: Callable[..., Verdict], parts: tuple[Check, ...]) -> Callable[[Evidence], Finding]:
    return lambda evidence: as_finding(function(evidence, *parts), function)


def any_of(*checks: Check) -> Check:
    """Take the best of several checks: for a choice that the handout leaves open, such as the form of an argument."""
    return wrap(_best, *checks)


def all_of(*checks: Check) -> Check:
    """Take the worst of several checks, so that breaking any one costs the whole."""
    return wrap(_worst, *checks)


def _best(evidence: Evidence, *checks: Check) -> Finding:
    findings = []
    missing = []
    for check in checks:
        try:
            finding = check.judge(evidence)
        except FileMissing as error:  # The file may be the very choice that is open.
            missing.append(error)
            continue
        except FileAmbiguous as error:
            finding = Finding(None, str(error))
        if finding.status == "pass":
            return finding
        findings.append(finding)
    if not findings:
        raise missing[0]
    # Of equal ones, one that shows a wrong value says more than one that stopped.
    return min(findings, key=lambda each: (_BEST_FIRST.index(each.status), -(each.credit or 0), each.stopped))


def _worst(evidence: Evidence, *checks: Check) -> Finding:
    return min((check.judge(evidence) for check in checks), key=_worst_first)


def _worst_first(finding: Finding) -> tuple[int, float]:
    return _WORST_FIRST.index(finding.status), finding.credit or 0


def as_finding(verdict: object, function: Callable[..., object]) -> Finding:
    """Turn what an assignment's own `function` returned into a finding. Raise if it is none, or no credit."""
    if isinstance(verdict, Real | np.bool_):
        verdict = Finding(float(verdict))
    if not isinstance(verdict, Finding):
        name = getattr(function, "__name__", "a check")
        raise TypeError(f"{name} returned {verdict!r}, not a Finding or a credit from 0 to 1")
    if verdict.credit is None:
        return verdict
    if not 0 <= verdict.credit <= 1:
        raise ValueError(f"a check gave the credit {verdict.credit!r}, which is not from 0 to 1")
    return verdict.but(credit=float(verdict.credit))


def at_least_one(runs: tuple[Run, ...]) -> tuple[Run, ...]:
    """Return the runs of a check, and refuse one that has none."""
    if not runs:
        raise ValueError("this check needs at least one run")
    return runs


def worst_over_runs(runs: Sequence[Run], judge: Callable[[Run], Finding]) -> Finding:
    """Return the worst finding on any run; of equal ones, a public one. A hidden run's details are kept private."""
    findings: list[tuple[Run, Finding]] = []
    for run in sorted(runs, key=lambda run: run.hidden):
        finding = judge(run)
        findings.append((run, finding))
        if finding.status == "fail":
            break
    run, worst = min(findings, key=lambda pair: _worst_first(pair[1]))
    if worst.status == "pass":
        return Finding(1) if run.hidden else worst
    if not worst.case and findings[0][1].status == "pass" and not run.called_function:
        worst = worst.but(case=run.command)  # It tells this mistake from those that the first run shows.
    if run.hidden:
        return _withheld(worst, run, *findings[0])
    return with_typed_input(worst, run)


def with_typed_input(finding: Finding, run: Run) -> Finding:
    """Add what was typed on a public run to a finding about it."""
    if not run.stdin or run.command in finding.message:
        return finding
    return finding.but(message=f"{finding.message} That is on `{run.command}`.".lstrip())


def _withheld(finding: Finding, run: Run, first_run: Run, first: Finding) -> Finding:
    """Say only the gist and the line of a finding on a hidden run, and move its details to the instructor's note."""
    if finding.gist:
        gist = finding.gist
    elif finding.credit is None:
        gist = "the answer could not be judged"
    else:
        gist = "the answer is wrong"
    if first_run.hidden or first.status != "pass":
        message = f"On a hidden input {gist}."
    else:
        example = f"`{first_run.command}`" if first_run.host is first_run else "the example"
        message = f"This is right for {example}, but on a hidden input {gist}."
    details = (f"On `{run.command}`:", finding.message, finding.advice, finding.private)
    stack = finding.stack[:1]
    if not stack and not finding.stopped and not first_run.hidden:
        stack = first.stack  # The line that printed the answer there.
    return Finding(
        finding.credit,
        message,
        advice=finding.gist_advice,
        gist=finding.gist,
        gist_advice=finding.gist_advice,
        case=finding.case,
        outcome=finding.outcome,
        cause="" if finding.stopped else finding.cause,
        library=finding.library,
        option=finding.option,
        stack=stack,
        private=" ".join(filter(None, details)),
    )
