"""Read the history of hand marks: each change, who made it, when, and what it replaced.

An *action* is one thing that a person did, such as saving a mark for a group or taking a sheet. It makes any number
of *changes*, to hand marks and to reusable comments. `editing` writes both, and nothing ever deletes them.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .database import Database
from .encoding import COMMENT, HAND_MARK
from .hand_marks import Comment, HandMark


@dataclass(frozen=True)
class Action:
    """One thing that a person did. Later ones have higher ids."""

    id: int
    time: datetime
    marker: str
    source: str
    """How it was done, such as "page", "sheet marks.csv" or "undo of 12"."""


@dataclass(frozen=True)
class MarkChange:
    """What an action did to one answer. If only the scores differ, it changed a reusable comment that the mark has."""

    action: Action
    student: str
    question: str
    old: HandMark | None
    new: HandMark | None
    old_score: float | None
    """The question's score, or None while it had no hand mark."""
    new_score: float | None


@dataclass(frozen=True)
class CommentChange:
    """What an action did to one reusable comment."""

    action: Action
    comment: int
    question: str
    old: Comment | None
    new: Comment | None


class History:
    """Looks changes up. Every list is in the order in which they were made."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def latest(self) -> int:
        """Return the id of the last action, or 0."""
        return self._database.value("SELECT max(id) FROM actions") or 0

    def of_answer(self, student: str, question: str) -> list[MarkChange]:
        return self._mark_changes("student = ? AND question = ?", student, question)

    def of_comment(self, comment: int) -> list[CommentChange]:
        return self._comment_changes("comment = ?", comment)

    def between(self, first: int, last: int) -> tuple[list[MarkChange], list[CommentChange]]:
        """Return the changes that the actions from `first` to `last` made."""
        condition = "action BETWEEN ? AND ?"
        return self._mark_changes(condition, first, last), self._comment_changes(condition, first, last)

    def beneath_override(self, student: str, question: str) -> HandMark | None:
        """Return the hand mark that the answer's override replaced, if there was one."""
        changes = self.of_answer(student, question)
        if not changes:
            return None
        mark = changes[-1].new
        while mark and mark.decision.override:
            # An undo may have brought this override back since. What counts is what it replaced when it was given.
            position = next(place for place, change in enumerate(changes) if change.new == mark)
            mark, changes = changes[position].old, changes[:position]
        return mark

    def _mark_changes(self, condition: str, *values: object) -> list[MarkChange]:
        rows = self._joined("mark_changes", "student, question, old, new, old_score, new_score", condition, values)
        return [
            MarkChange(
                action=action,
                student=student,
                question=question,
                old=HAND_MARK.decode_optional(old),
                new=HAND_MARK.decode_optional(new),
                old_score=old_score,
                new_score=new_score,
            )
            for action, (student, question, old, new, old_score, new_score) in rows
        ]

    def _comment_changes(self, condition: str, *values: object) -> list[CommentChange]:
        rows = self._joined("comment_changes", "comment, question, old, new", condition, values)
        return [
            CommentChange(action, comment, question, old=COMMENT.decode_optional(old), new=COMMENT.decode_optional(new))
            for action, (comment, question, old, new) in rows
        ]

    def _joined(
        self, table: str, columns: str, condition: str, values: tuple[object, ...]
    ) -> list[tuple[Action, list[Any]]]:
        query = (
            f"SELECT id, time, marker, source, {columns} FROM {table} JOIN actions ON action = id "
            f"WHERE {condition} ORDER BY {table}.rowid"
        )
        return [
            (Action(id, datetime.fromisoformat(time), marker, source), rest)
            for id, time, marker, source, *rest in self._database.run(query, *values)
        ]
