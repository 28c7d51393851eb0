"""Recognise, in a student's work, the alternatives and the known mistakes of the rubric."""

import dataclasses
from collections.abc import Mapping

from grader.checks import Cause, Check, Evidence, Finding
from grader.rubric import Assignment, Mistake, Question

from .findings import Losses
from .goldens import Goldens
from .judging import judge
from .observer import Observer


class MistakeMatcher:
    """Compares a student's work with the variants of the reference. A variant is run only when it is needed."""

    def __init__(self, assignment: Assignment, goldens: Goldens) -> None:
        self._assignment = assignment
        self._goldens = goldens
        self._causes: dict[tuple[Mistake, Check], str] = {}

    def judge(self, question: Question, check: Check, evidence: Evidence) -> Finding:
        """Judge a check against the reference, and if that does not pass outright, against each alternative."""
        finding = judge(question, check, evidence)
        could_be_better = finding.status in ("fail", "partial") or finding.followed
        if could_be_better and not finding.stopped:
            for alternative in self._goldens.alternatives:
                other = _judge_against(alternative, question, check, evidence)
                if other.error or _passes_outright(other):
                    return other
        return finding

    def mistakes_in(self, evidence: Evidence, losses: Losses) -> dict[Mistake, list[Check]]:
        """Find the mistakes whose every loss the student shares, in the same way, each with the checks that show it.

        One that could add nothing to those already found is left out, and so is not run.
        """
        mistakes = self._assignment.mistakes
        found: dict[Mistake, list[Check]] = {}
        for mistake in sorted(mistakes, key=lambda each: len(each.costs), reverse=True):
            if _adds_nothing(mistake, found, losses):
                continue
            if checks := self._checks_showing(mistake, evidence, losses):
                found[mistake] = checks
        return {mistake: found[mistake] for mistake in mistakes if mistake in found}

    def _checks_showing(self, mistake: Mistake, evidence: Evidence, losses: Losses) -> list[Check]:
        """Return the checks that the student fails as the mistake does. There are none unless each question has one."""
        lost = {question.id: question for question in losses}
        if not mistake.costs <= lost.keys() or self._follows_from_another_loss(mistake, losses):
            return []
        checks = []
        for id in sorted(mistake.costs):
            question = lost[id]
            findings = losses[question].items()
            alike = [check for check, each in findings if self._is_alike(mistake, question, check, each, evidence)]
            if not alike:
                return []
            checks += alike
        return checks

    def _follows_from_another_loss(self, mistake: Mistake, losses: Losses) -> bool:
        """Say whether what looks like the mistake is computed from an answer that is itself wrong."""
        wrong_elsewhere: set[str] = set()
        computed_from: set[str] = set()
        for question, findings in losses.items():
            for check in (part for whole in findings for part in whole.labelled):
                if question.id not in mistake.costs:
                    wrong_elsewhere.add(check.label)
                elif check.formula:
                    computed_from.update(check.formula.sources(self._assignment.tolerances))
        return not wrong_elsewhere.isdisjoint(computed_from)

    def _is_alike(
        self, mistake: Mistake, question: Question, check: Check, finding: Finding, evidence: Evidence
    ) -> bool:
        """Say whether the student fails a check as the mistake does: with its values, or for the same cause."""
        # Two programs that give no answer need have nothing in common. A misnamed file or function is a known mistake.
        if finding.stopped or finding.cause == Cause.NO_CODE:
            return False
        variant = self._goldens.to_recognise[mistake]
        if not finding.cause:
            return _passes_outright(_judge_against(variant, question, check, evidence))
        if (mistake, check) not in self._causes:
            of_variant = dataclasses.replace(evidence, submission=variant.submission, seen=variant)
            self._causes[mistake, check] = judge(question, check, of_variant).cause
        return finding.cause == self._causes[mistake, check]


def _adds_nothing(mistake: Mistake, found: Mapping[Mistake, list[Check]], losses: Losses) -> bool:
    """Say whether a found mistake costs all that this one does and more, or each of its losses has a known cause.

    `grader verify` proves that no two mistakes which cost the same questions fail a check for the same cause.
    """
    if any(mistake.costs < other.costs for other in found):
        return True
    explained = {check for other, checks in found.items() if other.costs == mistake.costs for check in checks}
    return all(
        check in explained and finding.cause
        for question, findings in losses.items()
        if question.id in mistake.costs
        for check, finding in findings.items()
    )


def _passes_outright(finding: Finding) -> bool:
    return finding.status == "pass" and not finding.followed


def _judge_against(variant: Observer, question: Question, check: Check, evidence: Evidence) -> Finding:
    """Judge a check as if the variant were the reference."""
    return judge(question, check, dataclasses.replace(evidence, solution=variant.submission, expected=variant))
