"""Add findings up to marks."""

from collections.abc import Sequence

from grader.finding import Status
from grader.rubric import Question, Rule

from .result import Mark, Part


def mark_of(question: Question, parts: Sequence[Part], hints: Sequence[str]) -> Mark:
    counted = [part for part in parts if part.points]
    decided = [(part.points, part.finding.credit) for part in counted if part.finding.credit is not None]
    earned = sum(points * credit for points, credit in decided)
    lost = sum(points * (1 - credit) for points, credit in decided)
    status: Status
    if any(part.finding.error for part in counted):
        status, earned, lost = "error", 0, 0
    elif lost:
        status = "partial" if earned else "fail"
    elif not decided or any(part.finding.credit is None and not part.manual for part in counted):
        status = "review"
    else:
        status = "pass"
    # Rounding must not turn a small loss into full marks.
    lost = max(round(lost, 2), 0.01) if lost else 0.0
    pending = round(question.points - sum(points for points, _ in decided), 2) if status != "error" else question.points
    texts = (text for part in counted for text in (part.finding.message, part.finding.advice))
    messages = tuple(dict.fromkeys(filter(None, (*texts, *hints))))
    if isinstance(question, Rule):
        score, most, pending = -lost or 0.0, 0.0, 0.0
    else:
        score, most = max(0.0, round(question.points - lost - pending, 2)), question.points
    return Mark(question.id, question.title, status, score, most, abs(pending), messages, tuple(hints), tuple(parts))


def totals(marks: Sequence[Mark]) -> tuple[float, float, float]:
    """The score, which is never below 0, the maximum, and the points that wait for a person."""
    score, most, pending = (
        round(sum(getattr(mark, name) for mark in marks), 2) for name in ("score", "max_score", "pending")
    )
    return max(score, 0.0), most, pending
