"""Choose what a student should put right first."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.checks import Finding
from grader.grading import Mark, Result

SHOWN = 3
"""How many fixes a page lists."""


@dataclass
class Fix:
    """One fault, and the questions that it costs."""

    marks: list[Mark]
    finding: Finding
    lost: float
    from_marker: bool = False
    """Its message is what a marker wrote."""

    @property
    def hint(self) -> str:
        return self.finding.hint


def fixes(result: Result, in_order: bool = False) -> list[Fix]:
    """Return every fault, the costliest first. What is lost to one cause is one fault.

    With `in_order` they come as the questions do. A self-check cannot tell which answers only follow from an earlier
    wrong one, so there the first is the one to fix.
    """
    grouped: dict[object, Fix] = {}
    for mark in result.questions:
        for fix in _fixes_of(mark):
            group = grouped.setdefault(_cause(fix.finding), Fix([], fix.finding, 0, fix.from_marker))
            group.lost = round(group.lost + fix.lost, 2)
            if mark not in group.marks:
                group.marks.append(mark)
    if in_order:
        return list(grouped.values())
    return sorted(grouped.values(), key=lambda fix: -fix.lost)


def _cause(finding: Finding) -> object:
    """Return what is equal for findings that one change would put right."""
    if finding.hint:
        return finding.hint
    if finding.gist_advice or finding.stopped:
        return finding.advice, finding.stack[:1]
    if finding.advice and finding.comparison and not finding.comparison.returned:
        return finding.advice  # Each answer has its own `print`, but the fault lies before them all.
    return finding.message, finding.stack[:1]


def _fixes_of(mark: Mark) -> Iterator[Fix]:
    """Share a question's loss among its findings, and a marker's words."""
    if mark.lost <= 0:
        return
    losses = []
    for part in mark.findings:
        if part.points and part.finding.status in ("fail", "partial"):
            losses.append((part.finding, part.points * (1 - (part.finding.credit or 0))))
    by_checks = sum(lost for _, lost in losses)
    for finding, lost in losses:
        # A marker who raised the mark has made each loss smaller.
        yield Fix([mark], finding, lost * min(1, mark.lost / by_checks))
    hand = mark.by_hand
    if hand and mark.lost - by_checks > 0.005:
        said = [hand.reason, *(remark.text for remark in hand.remarks if remark.points <= 0)]
        message = f"{mark.id}: {' '.join(filter(None, said)) or mark.title}"
        yield Fix([mark], Finding(0, message), mark.lost - by_checks, from_marker=True)


def with_problems(result: Result, faults: list[Fix]) -> tuple[list[Fix], list[Fix]]:
    """Return each of the result's problems with what it costs, and the faults that remain."""
    problems = []
    for problem in result.problems:
        told = [fix for fix in faults if _is_told_by(problem, fix)]
        faults = [fix for fix in faults if fix not in told]
        marks = list(dict.fromkeys(mark for fix in told for mark in fix.marks))
        # What a check advises may be more to the point than what is said of any such error.
        finding = problem.but(advice=told[0].finding.advice) if told else problem
        problems.append(Fix(marks, finding, round(sum(fix.lost for fix in told), 2)))
    return problems, faults


def _is_told_by(problem: Finding, fix: Fix) -> bool:
    """Tell whether a fault is no more than an answer that a run never gave, because of this problem."""
    finding = fix.finding
    if not finding.stopped or finding.stack[:1] != problem.stack[:1]:
        return False
    return bool(problem.stack) or problem.message in finding.message
