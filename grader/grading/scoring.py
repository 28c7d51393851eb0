"""Add findings up to marks."""

from collections.abc import Sequence

from grader.finding import Status
from grader.rubric import Question, Rule

from .result import Mark, Part

_SMALLEST_LOSS = 0.01


def mark_of(question: Question, parts: Sequence[Part], hints: Sequence[str]) -> Mark:
    """Work out a question's status and score from the findings of its checks."""
    counted = [part for part in parts if part.points]
    decided = earned = lost = 0.0
    if not any(part.finding.error for part in counted):
        for part in counted:
            if part.finding.credit is not None:
                decided += part.points
                earned += part.points * part.finding.credit
                lost += part.points * (1 - part.finding.credit)
    status = _status(counted, earned, lost)
    if lost:  # Rounding must not turn a small loss into full marks.
        lost = max(round(lost, 2), _SMALLEST_LOSS)
    if isinstance(question, Rule):
        max_score = pending = 0.0
        score = 0.0 - lost
    else:
        max_score = question.points
        pending = abs(round(max_score - decided, 2))
        score = max(0.0, round(max_score - lost - pending, 2))
    texts = [text for part in counted for text in (part.finding.message, part.finding.advice)]
    return Mark(
        id=question.id,
        title=question.title,
        status=status,
        score=score,
        max_score=max_score,
        pending=pending,
        messages=tuple(dict.fromkeys(text for text in (*texts, *hints) if text)),
        hints=tuple(hints),
        findings=tuple(parts),
    )


def _status(counted: Sequence[Part], earned: float, lost: float) -> Status:
    """Give the status of the automatic part. A written answer that waits beside it does not change that."""
    if any(part.finding.error for part in counted):
        return "error"
    if lost:
        return "partial" if earned else "fail"
    undecided = any(part.finding.credit is None and not part.manual for part in counted)
    return "pass" if earned and not undecided else "review"


def totals(marks: Sequence[Mark]) -> tuple[float, float, float]:
    """Return the score, which is never below 0, the maximum, and the points that wait for a person."""
    score = round(sum(mark.score for mark in marks), 2)
    max_score = round(sum(mark.max_score for mark in marks), 2)
    pending = round(sum(mark.pending for mark in marks), 2)
    return max(score, 0.0), max_score, pending
