"""Grade one submission: observe it, judge each check, recognise known mistakes, and add up."""

import contextlib
import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from grader.checks import Check, Evidence, Finding
from grader.execution import MachineFault, Observing, Run
from grader.finding import quoted
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Observation
from grader.rubric import Assignment, Mistake, Question

from .explaining import Explainer
from .findings import Findings
from .goldens import Goldens
from .helpers import HelperCredit
from .judging import NOT_GRADED, failure, may_build_on
from .mistakes import MistakeMatcher
from .observer import Observer
from .result import Result
from .scoring import mark_of, totals
from .time_limits import TimeKeeper

_MOST_NOTES = 10
Observe = Callable[[Run], Observation]


@dataclass(frozen=True)
class GradedWork:
    """A result, with what is needed to make its pages."""

    result: Result
    submission: Submission
    public: Mapping[Run, Observation]
    """What the public runs did. Hidden runs are not here, so no page can show them."""
    public_calls: Mapping[Run, Observation] = field(default_factory=dict)
    """What the rubric's public calls did within those runs."""


class Grader:
    """Grades submissions to one assignment. Any number of threads may share it."""

    def __init__(self, assignment: Assignment, executor: Observing, goldens: Goldens | None = None) -> None:
        """`executor` observes students, and without `goldens` the reference too."""
        self.assignment = assignment
        self.goldens = goldens or Goldens(assignment, executor)
        self._executor = TimeKeeper(executor, reference=self.goldens)
        self._matcher = MistakeMatcher(assignment, self.goldens)
        self._helper_credit = HelperCredit(assignment, self.goldens, self._matcher.judge)
        self.held: frozenset[str] = frozenset()
        """The generated cases that are left to a person. Only a whole class can tell which."""

    def prepare(self, submission: Submission) -> None:
        """Start loading, in the background, the libraries that this submission's runs will need."""
        for run in self.assignment.runs:
            self._executor.prepare(submission, run)

    def observer(self, submission: Submission) -> Observer:
        """Return an observer of the submission. It makes each run when it is first asked for it."""
        return Observer(self.assignment, self._executor, submission, sharing=True)

    def grade(
        self,
        seen: Observer,
        *,
        expected: Observe | None = None,
        postponed: Collection[Run] = (),
        hints: bool = True,
    ) -> GradedWork:
        """Grade the submission that `seen` observes, against the reference or else against `expected`.

        A check that needs one of the `postponed` runs is left as not graded yet. Without `hints`, no known mistake is
        looked for, so none is run.
        """
        evidence = self.evidence(seen.submission, seen, expected or self.goldens.reference)
        findings = self._judge(seen, evidence, postponed)
        while not seen.confirms(findings.runs_behind_losses()):
            findings = self._judge(seen, evidence, postponed)
        self._run_notebooks(seen, postponed)
        mistakes = self._matcher.mistakes_in(evidence, findings.losses()) if hints else {}
        explainer = Explainer(evidence, seen.observed, public_findings=findings.of_public_checks(), mistakes=mistakes)
        findings.reword(explainer.explained)
        public = {run: each for run, each in seen.observed.items() if run.host is run and not run.hidden}
        result = self._result(seen.submission, findings, list(mistakes))
        notes = (*result.notes, *_notes_on_paths(seen.observed))
        result = msgspec.structs.replace(result, problems=explainer.problems, notes=notes)
        shown = {run: each for run, each in seen.observed.items() if not run.hidden and not run.generated}
        calls = {run: each for run, each in shown.items() if run.called_function}
        return GradedWork(result, seen.submission, public, calls)

    def _run_notebooks(self, seen: Observer, postponed: Collection[Run]) -> None:
        """Run the notebooks that no check has asked for, since the pages show their figures beside written answers."""
        for run in self.assignment.runs:
            if run.has_cells and not run.hidden and run not in postponed and not seen.submission.refusal:
                with contextlib.suppress(FileMissing, FileAmbiguous, MachineFault):  # No mark depends on it.
                    seen(run)

    def not_graded(self, student: str, error: Exception) -> GradedWork:
        """Return the result of a student on whose work the grader failed."""
        submission = Submission(student)
        finding = failure(error)
        findings = Findings(self.assignment.questions, lambda question, check: finding)
        return GradedWork(self._result(submission, findings, mistakes=[]), submission, public={})

    def evidence(self, submission: Submission, seen: Observe, expected: Observe) -> Evidence:
        """Gather all that a check may look at."""
        assignment = self.assignment
        return Evidence(
            submission=submission,
            seen=seen,
            solution=assignment.solution,
            expected=expected,
            labels=assignment.labels,
            tolerances=assignment.tolerances,
            inputs=assignment.inputs,
            starter=assignment.starter,
            held=self.held,
        )

    def _judge(self, seen: Observer, evidence: Evidence, postponed: Collection[Run]) -> Findings:
        def judge(question: Question, check: Check) -> Finding:
            if any(run in postponed for run in check.runs):
                return NOT_GRADED
            return self._matcher.judge(question, check, evidence)

        questions = self.assignment.questions
        found = {check: judge(each, check) for each in questions for check in (*each.superseded, *each.checks)}
        return Findings(
            questions,
            lambda question, check: found[check],
            functools.partial(may_build_on, evidence),
            credited=self._helper_credit.findings(seen, evidence, found),
        )

    def _result(self, submission: Submission, findings: Findings, mistakes: Sequence[Mistake]) -> Result:
        marks = []
        for question in self.assignment.questions:
            hints = [mistake.hint for mistake in mistakes if question.id in mistake.costs]
            marks.append(mark_of(question, findings.parts_of(question), hints))
        score, max_score, pending = totals(marks)
        return Result(
            assignment=self.assignment.name,
            student=submission.student,
            score=score,
            max_score=max_score,
            pending=pending,
            data=self.assignment.data_in_use,
            questions=tuple(marks),
            mistakes=tuple(mistake.name for mistake in mistakes),
            changed_libraries=findings.changed_libraries(),
            notes=(*submission.notes, *submission.choices(self.assignment.files)),
        )


def _notes_on_paths(observed: Mapping[Run, Observation]) -> list[str]:
    """Say which inputs the code looked for in another place. What it asked for on a hidden run stays hidden."""
    asked_for = {each.given: each.asked for run, seen in observed.items() if not run.hidden for each in seen.redirects}
    return [
        f"There is no {quoted(asked, 160)} here, so your code was given {quoted(given, 160)}. That costs nothing."
        for given, asked in sorted(asked_for.items())[:_MOST_NOTES]
    ]
