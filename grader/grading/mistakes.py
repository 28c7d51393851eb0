"""Recognise, in a student's work, the alternatives and the known mistakes of the rubric."""

import dataclasses
from collections.abc import Mapping

from grader.checks import Check, Evidence, Finding
from grader.rubric import Assignment, Mistake, Question

from .goldens import Goldens
from .judging import judge
from .observer import Observer

Losses = Mapping[Question, Mapping[Check, Finding]]


class MistakeMatcher:
    def __init__(self, assignment: Assignment, goldens: Goldens) -> None:
        self._assignment, self._goldens = assignment, goldens
        self._causes: dict[tuple[Mistake, Check], str] = {}

    def judge(self, question: Question, check: Check, evidence: Evidence) -> Finding:
        """The finding against the reference, unless one against an alternative is better."""
        finding = judge(question, check, evidence)
        if finding.status in ("fail", "partial") or finding.followed:
            for alternative in self._goldens.alternatives if finding.cause != "stopped" else ():
                other = _against(alternative, question, check, evidence)
                if other.error or (other.status == "pass" and not other.followed):
                    return other
        return finding

    def mistakes_in(self, evidence: Evidence, losses: Losses) -> list[Mistake]:
        """Those whose every loss the student shares, in the same way. One that another explains is left out."""
        by_id = {question.id: question for question in losses}
        found = [
            mistake
            for mistake in self._assignment.mistakes
            if mistake.costs <= by_id.keys()
            and not self._comes_from_earlier(mistake, losses)
            and all(
                any(self._alike(mistake, by_id[id], *loss, evidence) for loss in losses[by_id[id]].items())
                for id in sorted(mistake.costs)
            )
        ]
        return [mistake for mistake in found if not any(mistake.costs < other.costs for other in found)]

    def _comes_from_earlier(self, mistake: Mistake, losses: Losses) -> bool:
        """Whether what looks like the mistake is computed from an answer that is itself wrong."""
        earlier = {check.label for question in losses if question.id not in mistake.costs for check in losses[question]}
        return any(
            check.formula and earlier.intersection(check.formula.sources(self._assignment.tolerances))
            for question in losses
            if question.id in mistake.costs
            for check in losses[question]
        )

    def _alike(self, mistake: Mistake, question: Question, check: Check, finding: Finding, evidence: Evidence) -> bool:
        if finding.cause in ("stopped", "no code"):  # Two programs that give no answer need have nothing in common.
            return False
        if not finding.cause:
            swapped = _against(self._goldens.variants[mistake], question, check, evidence)
            return swapped.status == "pass" and not swapped.followed
        if (mistake, check) not in self._causes:
            seen = self._goldens.variants[mistake]
            own = judge(question, check, dataclasses.replace(evidence, submission=seen.submission, seen=seen))
            self._causes[mistake, check] = own.cause
        return finding.cause == self._causes[mistake, check]


def _against(expected: Observer, question: Question, check: Check, evidence: Evidence) -> Finding:
    """The finding if a variant were the reference."""
    return judge(question, check, dataclasses.replace(evidence, solution=expected.submission, expected=expected))
