"""Marks that people give, and how they join the automatic ones."""

import math
from collections.abc import Mapping, Sequence

import msgspec

from grader.grading.result import ByHand, Mark, Remark
from grader.refusal import Refusal

from .records import StudentRecord

LONGEST_TEXT = 10_000


class Comment(msgspec.Struct, frozen=True):
    """A reusable comment: a remark for any number of students, with the points that it adds or takes off."""

    text: str
    points: float
    value: float
    """What the question was worth when the points were set."""
    group: str = ""
    """If set, it is no part of any mark: it goes to each answer with this `GradeCell.group`, and has no points."""

    def worth(self, value: float) -> float:
        """Return its points, now that the question is worth `value`."""
        return round(self.points * _ratio(value, self.value), 2)


class Decision(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a marker says about one answer."""

    points: float | None = None
    """Of those that wait for a person, or in an override of the whole question. None lets the comments decide."""
    comments: tuple[int, ...] = ()
    """The ids of reusable comments."""
    note: str = ""
    override: bool = False
    reason: str = ""


class Basis(msgspec.Struct, frozen=True):
    """What the marker had before them. If it changes, their mark is in doubt."""

    submission: bytes
    value: float
    automatic: float
    pending: float
    waiting: tuple[bool, ...]
    """For each check that waited for a person, whether it always does."""

    @classmethod
    def of(cls, record: StudentRecord, mark: Mark) -> "Basis":
        waiting = sorted(part.manual for part in mark.findings if part.points and part.finding.credit is None)
        return cls(
            submission=record.submission,
            value=mark.value,
            automatic=mark.score,
            pending=mark.pending,
            waiting=tuple(waiting),
        )


class HandMark(msgspec.Struct, frozen=True):
    """A marker's decision, with what it was based on."""

    decision: Decision
    basis: Basis
    stamp: str = ""
    """That of the row of the mark sheet that it came from."""
    marker: str = ""

    def at(self, value: float) -> Decision:
        """Return the decision as it would be if the question were worth `value`."""
        if self.decision.points is None:
            return self.decision
        points = round(self.decision.points * _ratio(value, self.basis.value), 2)
        return msgspec.structs.replace(self.decision, points=points)


def vet(decision: Decision, automatic: Mark, comments: Mapping[int, Comment]) -> None:
    """Refuse a decision that does not fit the question's automatic mark, or its reusable comments."""
    id = automatic.id
    low, high = automatic.span if decision.override else (0, automatic.pending)
    if decision.override and not decision.reason.strip():
        raise Refusal(f"An override of {id} needs a reason, which the student will read.")
    if not decision.override and not automatic.pending:
        raise Refusal(f"Nothing in {id} waits for a person. To change its mark, override it, with a reason.")
    if decision.points is None and (decision.override or not decision.comments):
        raise Refusal(f"Give {id} a mark from {low:g} to {high:g}.")
    if decision.points is not None and not low <= decision.points <= high:
        raise Refusal(f"The mark for {id} must be from {low:g} to {high:g}, not {decision.points:g}.")
    if any(comment not in comments or comments[comment].group for comment in decision.comments):
        raise Refusal("One of these comments has been deleted meanwhile. Choose again.")
    if max(len(decision.note), len(decision.reason)) > LONGEST_TEXT:
        raise Refusal(f"A comment or a reason may have at most {LONGEST_TEXT:,} characters.")


def with_hand_mark(automatic: Mark, hand: HandMark, now: Basis, comments: Mapping[int, Comment]) -> Mark:
    """Return a question's final mark. A hand mark keeps its share of the question when the weights change."""
    decision = hand.decision
    start, available, points = _rescaled(hand, now)
    chosen = [comments[id] for id in dict.fromkeys(decision.comments)]
    if decision.points is None:
        remarks = [Remark(comment.text, comment.worth(now.value)) for comment in chosen]
        points = _counted([remark.points for remark in remarks], available)
    else:
        remarks = [Remark(comment.text) for comment in chosen]
    if decision.note:
        remarks.append(Remark(decision.note))

    low, high = automatic.span
    score = min(max(round(start + points, 2), low), high) + 0.0  # Adding 0 turns -0 into 0.
    by_hand = ByHand(
        automatic=automatic.score,
        points=round(points, 2) + 0.0,
        overridden=decision.override,
        reason=decision.reason,
        remarks=tuple(remarks),
        doubt=_doubt(hand, now, score),
    )
    # What said that a person would look is no longer true.
    outdated = {part.finding.message for part in automatic.findings if part.manual and part.finding.credit is None}
    messages = [text for text in automatic.messages if text not in outdated]
    messages += [decision.reason, *(remark.text for remark in remarks)]
    return msgspec.structs.replace(
        automatic, score=score, pending=0.0, messages=tuple(filter(None, messages)), by_hand=by_hand
    )


def _rescaled(hand: HandMark, now: Basis) -> tuple[float, float, float]:
    """Return, in today's points, the score that the marker adds to, the most that they can add, and what they typed."""
    then = hand.basis
    typed = hand.decision.points or 0
    scale = _ratio(now.value, then.value)
    if hand.decision.override:
        return 0.0, now.value, typed * scale
    if now.waiting == then.waiting:
        start, available = now.automatic, now.pending
    else:
        # Other checks wait now, so the marker's points no longer fit beside the automatic ones: their total stands.
        start, available = then.automatic * scale, then.pending * scale
    return start, available, typed * _ratio(available, then.pending)


def _counted(changes: Sequence[float], available: float) -> float:
    """Add up the points of reusable comments: down from full marks, or up from 0 if any of them is a plus."""
    start = 0 if max(changes) > 0 else available
    return min(max(start + sum(changes), 0), available)


def _doubt(hand: HandMark, now: Basis, score: float) -> str:
    """Say why the marker should look again, or nothing."""
    then = hand.basis
    if then.submission != now.submission:
        return "The submission has changed since this was marked by hand."
    if hand.decision.override:
        overridden = then.automatic * _ratio(now.value, then.value)
        if score != now.automatic and not math.isclose(overridden, now.automatic, abs_tol=0.02):
            return "The automatic mark has changed since it was overridden."
    elif then.waiting != now.waiting:
        return "What waits for a person has changed since this was marked by hand."
    return ""


def _ratio(new: float, old: float) -> float:
    return new / old if old else 1
