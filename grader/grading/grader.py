"""Mark one submission: observe it, judge each check, recognise mistakes, add up."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import msgspec

from grader.checks import Check, Evidence, Finding
from grader.checks.crashes import troubles
from grader.execution import Observing, Run
from grader.intake import Submission
from grader.observation import Observation
from grader.rubric import Assignment, Mistake, Question, RubricError

from .goldens import Goldens
from .judging import failure, judge
from .mistakes import MistakeMatcher
from .observer import Observer
from .result import Part, Result
from .scoring import mark_of, totals

_PROBLEMS = 10
_NOT_ATTEMPTED = ("missing file", "missing function", "no code")
_Observe = Callable[[Run], Observation]
_Findings = Mapping[Check, Finding]


@dataclass(frozen=True)
class GradedWork:
    result: Result
    submission: Submission
    public: Mapping[Run, Observation]
    """What the public runs did. Hidden runs are not here, so no page can show them."""


class Grader:
    """Marks submissions to one assignment. Any number of threads may share it."""

    def __init__(self, assignment: Assignment, executor: Observing, goldens: Goldens | None = None) -> None:
        """`executor` observes students, and without `goldens` the reference too."""
        self.assignment, self._executor = assignment, executor
        self.goldens = goldens or Goldens(assignment, executor)
        self._matcher = MistakeMatcher(assignment, self.goldens)

    def prepare(self, submission: Submission) -> None:
        for run in self.assignment.runs:
            self._executor.prepare(submission, run)

    def vet(self) -> None:
        """Refuse a rubric whose checks cannot even judge the reference, before any student meets it."""
        evidence = self._evidence(self.assignment.solution, self.goldens.reference, self.goldens.reference)
        for question in self.assignment.questions:
            for check in (*question.superseded, *question.checks):
                if (finding := judge(question, check, evidence)).error:
                    raise RubricError(f"{question.place}: {question.id}: {finding.private.strip().splitlines()[-1]}")

    def observer(self, submission: Submission) -> Observer:
        return Observer(self.assignment, self._executor, submission, sharing=True)

    def mark(
        self, submission: Submission, expected: _Observe | None = None, seen: Observer | None = None
    ) -> GradedWork:
        """`seen` is the submission's observer, if its runs have been started ahead."""
        assignment, seen = self.assignment, seen or self.observer(submission)
        evidence = self._evidence(submission, seen, expected or self.goldens.reference)
        findings: dict[Check, Finding] = {}
        shown: dict[Check, Finding] = {}
        not_right: list[str] = []
        publicly_not_right: list[str] = []
        for question in assignment.questions:
            for check in (*question.superseded, *question.checks):
                finding = self._matcher.judge(question, check, evidence)
                findings[check] = _charged_once(finding, check, not_right)
                shown[check] = _charged_once(finding, check, publicly_not_right)
            if any(shown[check].status != "pass" for check in question.public if not check.manual):
                publicly_not_right.append(question.id)
            if any(findings[check].status != "pass" for check in question.checks if not check.manual):
                not_right.append(question.id)
        # Only a run in a process of its own may cost a point.
        doubts = (
            check
            for check, each in findings.items()
            if each.status != "pass" and (each.private or not check.reports_hidden_failures)
        )
        if not seen.confirms(run for check in doubts for run in check.runs):
            return self.mark(submission, expected, seen)
        losses = {
            question: lost
            for question in assignment.questions
            if (
                lost := {
                    check: findings[check] for check in question.checks if findings[check].status in ("fail", "partial")
                }
            )
        }
        public = {run: each for run, each in seen.observed.items() if run.host is run and not run.hidden}
        result = self._result(submission, findings, shown, self._matcher.mistakes_in(evidence, losses))
        problems = tuple(each for run in public for each in itertools.islice(troubles(public[run], run), _PROBLEMS))
        return GradedWork(msgspec.structs.replace(result, problems=problems), submission, public)

    def not_marked(self, student: str, error: Exception) -> GradedWork:
        """The result of a student whose work the grader failed on."""
        submission = Submission(student)
        findings = dict.fromkeys(self.assignment.checks, failure(error))
        return GradedWork(self._result(submission, findings, findings, []), submission, {})

    def _evidence(self, submission: Submission, seen: _Observe, expected: _Observe) -> Evidence:
        assignment = self.assignment
        return Evidence(
            submission, seen, assignment.solution, expected, assignment.labels, assignment.tolerances, assignment.inputs
        )

    def _result(self, submission: Submission, findings: _Findings, shown: _Findings, mistakes: list[Mistake]) -> Result:
        marks = []
        for question in self.assignment.questions:
            parts = list(_parts(question, findings, shown))
            marks.append(mark_of(question, parts, [each.hint for each in mistakes if question.id in each.costs]))
        score, most, pending = totals(marks)
        return Result(
            assignment=self.assignment.name,
            student=submission.student,
            score=score,
            max_score=most,
            pending=pending,
            data=self.assignment.data_in_use,
            questions=tuple(marks),
            mistakes=tuple(mistake.name for mistake in mistakes),
            changed_libraries=tuple(sorted({findings[check].library for check in self.assignment.checks} - {""})),
            notes=(*submission.notes, *submission.choices(self.assignment.files)),
        )


def _parts(question: Question, findings: _Findings, shown: _Findings) -> Iterator[Part]:
    """A public part is what a self-check finds, which knows nothing of earlier losses on hidden checks."""
    for check in question.superseded:
        yield Part("public", 0.0, check.manual, shown[check])
    for check, points in zip(question.checks, question.shares(), strict=True):
        public = check not in question.private
        if public and shown[check] != findings[check]:
            yield Part("public", 0.0, check.manual, shown[check])
            public = False
        yield Part("public" if public else "private", points, check.manual, findings[check])


def _charged_once(finding: Finding, check: Check, not_right: list[str]) -> Finding:
    earlier = [id for id in check.needs if id in not_right]
    if not earlier or finding.status not in ("fail", "partial") or finding.cause in _NOT_ATTEMPTED:
        return finding
    return finding.but(credit=None, advice=f"That may come from {earlier[0]}, so a person will decide.")
