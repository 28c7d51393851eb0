"""The findings of all of a rubric's checks on one submission."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from grader.checks import Check, Finding
from grader.checks.charging import charge_once
from grader.execution import Run
from grader.rubric import Question

from .result import Part

Losses = Mapping[Question, Mapping[Check, Finding]]
MayBuildOn = Callable[[Check, Check], bool]
"""Tells whether what a check judges may use what an earlier check does."""


class Findings:
    """Judges the checks in the rubric's order, so that a loss which builds on an earlier one is not charged again."""

    def __init__(
        self,
        questions: Sequence[Question],
        judge: Callable[[Question, Check], Finding],
        may_build_on: MayBuildOn = lambda check, earlier: True,
        credited: Mapping[Check, Finding] | None = None,
    ) -> None:
        """`credited` has the findings that count in place of some, but which a student's kit cannot reach."""
        credited = credited or {}
        self._questions = questions
        self._counted: dict[Check, Finding] = {}
        self._in_self_check: dict[Check, Finding] = {}
        """What a student's kit finds. It knows nothing of earlier losses on hidden checks."""
        wrong: dict[str, list[Check]] = {}
        wrong_in_self_check: dict[str, list[Check]] = {}
        for question in questions:
            for check in (*question.superseded, *question.checks):
                finding = judge(question, check)
                self._counted[check] = _charged_once(credited.get(check, finding), check, wrong, may_build_on)
                self._in_self_check[check] = _charged_once(finding, check, wrong_in_self_check, may_build_on)
            wrong[question.id] = _not_passed(question.checks, self._counted)
            wrong_in_self_check[question.id] = _not_passed(question.public, self._in_self_check)

    def losses(self) -> Losses:
        """Return the findings that cost points, by question and check."""
        losses: dict[Question, dict[Check, Finding]] = {}
        for question in self._questions:
            for check in question.checks:
                if self._counted[check].status in ("fail", "partial"):
                    losses.setdefault(question, {})[check] = self._counted[check]
        return losses

    def runs_behind_losses(self) -> list[Run]:
        """Return the runs of the checks that did not pass, unless a public run is known to be the reason."""
        runs: list[Run] = []
        for check, finding in self._counted.items():
            decided_in_public = check.reports_hidden_failures and not finding.private
            if finding.status != "pass" and not finding.error and not decided_in_public:
                runs += check.runs
        return runs

    def reword(self, reworded: Callable[[Question, Check, Finding], Finding]) -> None:
        """Replace each finding that does not pass with one that says more. Its credit must stay."""
        for question in self._questions:
            for check in (*question.superseded, *question.checks):
                for findings in (self._counted, self._in_self_check):
                    if findings[check].status in ("fail", "partial", "review"):
                        findings[check] = reworded(question, check, findings[check])

    def of_public_checks(self) -> list[Finding]:
        """Return what the public checks find, whether they count or not."""
        return [self._in_self_check[check] for question in self._questions for check in question.public]

    def changed_libraries(self) -> tuple[str, ...]:
        """Name the libraries whose change may have caused a finding."""
        return tuple(sorted({finding.library for finding in self._counted.values() if finding.library}))

    def parts_of(self, question: Question) -> list[Part]:
        """List a question's findings with their points. A public one that does not count has 0 points."""
        parts = [Part("public", 0.0, check.manual, self._in_self_check[check]) for check in question.superseded]
        for check, points in zip(question.checks, question.shares(), strict=True):
            finding = self._counted[check]
            if check in question.private:
                parts.append(Part("private", points, check.manual, finding))
            elif finding == self._in_self_check[check]:
                parts.append(Part("public", points, check.manual, finding))
            else:
                parts.append(Part("public", 0.0, check.manual, self._in_self_check[check]))
                parts.append(Part("private", points, check.manual, finding))
        return parts


def _not_passed(checks: Iterable[Check], findings: Mapping[Check, Finding]) -> list[Check]:
    return [check for check in checks if not check.manual and findings[check].status != "pass"]


def _charged_once(
    finding: Finding, check: Check, wrong: Mapping[str, list[Check]], may_build_on: MayBuildOn
) -> Finding:
    """Leave a loss to a person if the check builds on one of the `wrong` checks of a question that it comes after."""
    if finding.status in ("fail", "partial"):
        for id in check.needs:
            if any(may_build_on(check, earlier) for earlier in wrong.get(id, ())):
                return charge_once(finding, earlier=id, same_mistake=None)
    return finding
