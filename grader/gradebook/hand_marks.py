"""Marks that people give, and how they join the automatic ones."""

import math
from collections.abc import Mapping

import msgspec

from grader.grading.result import ByHand, Mark, Remark, Result
from grader.grading.scoring import totals
from grader.observation import Plain
from grader.refusal import Refusal

from .records import StudentRecord

LONGEST = 10_000


class Comment(Plain, frozen=True):
    """A remark for any number of students, with the points that it adds or takes off."""

    text: str
    points: float
    value: float
    """What the question was worth when the points were set."""

    def worth(self, value: float) -> float:
        return round(self.points * _ratio(value, self.value), 2)


class Decision(Plain, frozen=True):
    """What a marker says about one answer."""

    points: float | None = None
    """Of those that wait for a person, or in an override of the whole question. None lets the comments decide."""
    comments: tuple[int, ...] = ()
    note: str = ""
    override: bool = False
    reason: str = ""


class Basis(Plain, frozen=True):
    """What the marker had before them."""

    submission: bytes
    value: float
    automatic: float
    pending: float
    waiting: tuple[bool, ...]
    """For each check that waited for a person, whether it always does."""

    @classmethod
    def of(cls, entry: StudentRecord, mark: Mark) -> "Basis":
        waiting = sorted(part.manual for part in mark.findings if part.points and part.finding.credit is None)
        return cls(entry.submission, mark.value, mark.score, mark.pending, tuple(waiting))


class HandMark(Plain, frozen=True):
    decision: Decision
    basis: Basis
    sheet: str = ""
    """The stamp on the row of the mark sheet that it came from."""

    def at(self, value: float) -> Decision:
        """The decision, were the question worth this much."""
        points = self.decision.points
        scaled = points and round(points * _ratio(value, self.basis.value), 2)
        return msgspec.structs.replace(self.decision, points=scaled)


def vet(decision: Decision, mark: Mark, comments: Mapping[int, Comment]) -> None:
    """`mark` is the automatic one."""
    low, high = mark.span if decision.override else (0, mark.pending)
    if decision.override and not decision.reason.strip():
        raise Refusal(f"An override of {mark.id} needs a reason, which the student will read.")
    if not decision.override and not mark.pending:
        raise Refusal(f"Nothing in {mark.id} waits for a person. To change its mark, override it, with a reason.")
    if decision.points is None and (decision.override or not decision.comments):
        raise Refusal(f"Give {mark.id} a mark from {low:g} to {high:g}.")
    if decision.points is not None and not low <= decision.points <= high:
        raise Refusal(f"The mark for {mark.id} must be from {low:g} to {high:g}, not {decision.points:g}.")
    if not comments.keys() >= set(decision.comments):
        raise Refusal("One of these comments has been deleted meanwhile. Choose again.")
    if max(len(decision.note), len(decision.reason)) > LONGEST:
        raise Refusal(f"A comment or a reason may have at most {LONGEST:,} characters.")


def final(entry: StudentRecord, marks: Mapping[str, HandMark], comments: Mapping[int, Comment]) -> Result:
    """The result with marks by hand, overrides and the late penalty."""
    questions = tuple(
        _settled(mark, marks[mark.id], Basis.of(entry, mark), comments) if mark.id in marks else mark
        for mark in entry.automatic.questions
    )
    score, most, pending = totals(questions)
    penalty = round(entry.lateness.penalty(score, most), 2)
    return msgspec.structs.replace(
        entry.automatic,
        questions=questions,
        score=max(round(score - penalty, 2), 0.0),
        pending=pending,
        late_days=entry.lateness.days,
        late_penalty=penalty,
        late_message=entry.lateness.message,
        name=entry.person.name,
    )


def _settled(mark: Mark, hand: HandMark, now: Basis, comments: Mapping[int, Comment]) -> Mark:
    """A mark keeps its share of the question when the weights change."""
    decision, then = hand.decision, hand.basis
    scale = _ratio(now.value, then.value)
    if decision.override:
        start, room, points = 0.0, now.value, (decision.points or 0) * scale
    else:
        # If other checks wait now, the marker's points no longer fit beside the automatic ones: their total stands.
        same = now.waiting == then.waiting
        start, room = (now.automatic, now.pending) if same else (then.automatic * scale, then.pending * scale)
        points = (decision.points or 0) * _ratio(room, then.pending)
    chosen = [comments[id] for id in dict.fromkeys(decision.comments)]
    remarks = [Remark(each.text, each.worth(now.value) if decision.points is None else 0) for each in chosen]
    if decision.points is None:
        changes = [remark.points for remark in remarks]
        points = min(max((0 if max(changes) > 0 else room) + sum(changes), 0), room)
    low, high = mark.span
    score = min(max(round(start + points, 2), low), high) + 0.0  # Never -0.
    remarks += [Remark(decision.note)] if decision.note else []
    doubt = _doubt(then, now, decision.override, score)
    by_hand = ByHand(mark.score, round(points, 2) + 0.0, decision.override, decision.reason, tuple(remarks), doubt)
    promises = {each.message for part in mark.findings if part.manual and (each := part.finding).credit is None}
    said = (*(text for text in mark.messages if text not in promises), decision.reason, *(r.text for r in remarks))
    return msgspec.structs.replace(mark, score=score, pending=0.0, messages=tuple(filter(None, said)), by_hand=by_hand)


def _doubt(then: Basis, now: Basis, override: bool, score: float) -> str:
    if then.submission != now.submission:
        return "The submission has changed since this was marked by hand."
    if override:
        moved = not math.isclose(then.automatic * _ratio(now.value, then.value), now.automatic, abs_tol=0.02)
        return "The automatic mark has changed since it was overridden." if moved and score != now.automatic else ""
    return "" if then.waiting == now.waiting else "What waits for a person has changed since this was marked by hand."


def _ratio(new: float, old: float) -> float:
    return new / old if old else 1
