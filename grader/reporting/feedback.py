"""What a student should put right first."""

from dataclasses import dataclass

from grader.checks import Finding
from grader.grading import Mark, Result

_FIXES = 3


@dataclass(frozen=True)
class Fix:
    """One thing to put right, and the questions that it costs."""

    marks: list[Mark]
    finding: Finding
    hint: str = ""

    @property
    def lost(self) -> float:
        return sum(mark.lost for mark in self.marks)


def fixes(result: Result) -> list[Fix]:
    """Return the costliest faults. Questions that are lost to one cause are one fault."""
    grouped: dict[str, Fix] = {}
    for mark in result.questions:
        if mark.lost > 0:
            fix = _fix(mark)
            grouped.setdefault(fix.hint or fix.finding.advice or fix.finding.message, fix).marks.append(mark)
    return sorted(grouped.values(), key=lambda fix: -fix.lost)[:_FIXES]


def _fix(mark: Mark) -> Fix:
    """Choose what to say of a loss: a marker's words, unless the checks account for most of it."""
    hand = mark.by_hand
    lost = sum(part.points * (1 - credit) for part in mark.findings if (credit := part.finding.credit) is not None)
    if hand and (hand.overridden or 2 * lost < mark.lost):
        said = " ".join(filter(None, (hand.reason, *(remark.text for remark in hand.remarks if remark.points <= 0))))
        return Fix([], Finding(0, f"{mark.id}: {said or mark.title}"))
    finding = min(mark.counted, key=lambda each: 1 if each.credit is None else each.credit)
    return Fix([], finding, next(iter(mark.hints), ""))
