"""Change hand marks and reusable comments. This is the only way to, and each change goes into the history."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from grader.refusal import Refusal

from .encoding import COMMENT, HAND_MARK
from .errors import Conflict
from .final_grade import FinalGrade
from .hand_marks import Basis, Comment, Decision, HandMark, vet
from .history import CommentChange, History, MarkChange
from .store import Store


@contextlib.contextmanager
def editing(store: Store, marker: str, source: str) -> Iterator["Editor"]:
    """Make the block one action of `marker`'s: it happens whole or not at all, and is undone as one."""
    with store.transaction():
        yield Editor(store, marker, source)


class Editor:
    """Carries out one action."""

    def __init__(self, store: Store, marker: str, source: str) -> None:
        self._store = store
        self._database = store.database
        self._history = History(store.database)
        self._marker = marker
        self._source = source
        self.action: int | None = None
        """Its id in the history. None while nothing has changed."""
        self.students: set[str] = set()
        """Whose marks or comments have changed."""
        self.rescored: set[str] = set()
        """Those of them who have another score."""

    def give(self, student: str, question: str, decision: Decision, stamp: str = "", marker: str = "") -> None:
        """Give a hand mark. The row of a mark sheet has a `stamp`, and may name a `marker` of its own."""
        grade = self._grade(student)
        automatic = grade.automatic(question)
        if not automatic:
            raise Refusal(f"{student} has no result for {question}.")
        vet(decision, automatic, self._store.comments(question))
        hand = HandMark(decision, Basis.of(grade.record, automatic), stamp=stamp, marker=marker or self._marker)
        self._put_mark(grade, question, hand)

    def take_back(self, student: str, question: str) -> None:
        """Remove a hand mark. Removing an override brings back the mark that it replaced."""
        grade = self._grade(student)
        hand = grade.marks.get(question)
        if hand and hand.decision.override:
            self._put_mark(grade, question, self._history.beneath_override(student, question))
        else:
            self._put_mark(grade, question, None)

    def add_comment(self, question: str, comment: Comment) -> int:
        """Add a reusable comment, and return its id."""
        self._database.run("INSERT INTO comments (question, value) VALUES (?, ?)", question, COMMENT.encode(comment))
        id = int(self._database.value("SELECT last_insert_rowid()"))
        self._record_comment(id, question, None, comment)
        return id

    def change_comment(self, question: str, id: int, comment: Comment | None) -> None:
        """Change a reusable comment in every mark that has it. None deletes one that no mark has."""
        if id not in self._store.comments(question):
            raise Refusal("That comment has been deleted meanwhile.")
        self._put_comment(id, question, comment)

    def comment_on_group(self, question: str, group: str, text: str) -> None:
        """Give a group of wrong answers its one comment. An empty text removes it."""
        ids = [id for id, comment in self._store.comments(question).items() if comment.group == group]
        comment = Comment(text, points=0, value=0, group=group) if text else None
        for id in ids:
            self._put_comment(id, question, comment)
        if comment and not ids:
            self.add_comment(question, comment)

    def undo(self, action: int) -> None:
        """Put back what one action replaced. If any of that has been changed again since, refuse."""
        mark_changes, comment_changes = self._history.between(action, action)
        if not mark_changes and not comment_changes:
            raise Refusal(f"The history has no action {action}.")
        mark_changes = [change for change in mark_changes if change.old != change.new]
        for (student, question), left in {(each.student, each.question): each.new for each in mark_changes}.items():
            if self._store.mark(student, question) != left:
                later = self._history.of_answer(student, question)[-1].action
                raise Conflict(
                    f"Nothing was undone: {later.marker} has changed one of its marks for {question} since, "
                    f"in action {later.id}."
                )
        comments = self._store.comments()
        for id, wording in {each.comment: each.new for each in comment_changes}.items():
            if comments.get(id) != wording:
                later = self._history.of_comment(id)[-1].action
                raise Conflict(
                    f"Nothing was undone: {later.marker} has changed its comment since, in action {later.id}."
                )
        self._revert(mark_changes, comment_changes)

    def restore(self, action: int) -> None:
        """Put every hand mark and reusable comment back as it was just after an action. 0 is before the first."""
        latest = self._history.latest()
        if not 0 <= action <= latest:
            raise Refusal(f"The history has no action {action}. The last is {latest}.")
        self._revert(*self._history.between(action + 1, latest))

    def _revert(self, mark_changes: Sequence[MarkChange], comment_changes: Sequence[CommentChange]) -> None:
        """Give each mark and comment the value that it had before the first of these changes."""
        marks = {(each.student, each.question): each.old for each in reversed(mark_changes)}
        comments = {(each.comment, each.question): each.old for each in reversed(comment_changes)}
        # A comment must exist for as long as a mark has it.
        for (id, question), comment in comments.items():
            if comment:
                self._put_comment(id, question, comment)
        for (student, question), hand in marks.items():
            self._put_mark(self._grade(student), question, hand)
        for (id, question), comment in comments.items():
            if not comment:
                self._put_comment(id, question, None)

    def _grade(self, student: str) -> FinalGrade:
        grade = self._store.final_grade(student)
        if not grade:
            raise Refusal(f"{student} has no result.")
        return grade

    def _put_mark(self, before: FinalGrade, question: str, hand: HandMark | None) -> None:
        if hand == before.marks.get(question):
            return
        if hand:
            self._revive_comments(question, hand.decision)
            value = HAND_MARK.encode(hand)
            self._database.run("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", before.student, question, value)
        else:
            self._database.run("DELETE FROM marks WHERE student = ? AND question = ?", before.student, question)
        self._record_mark(before, question)

    def _revive_comments(self, question: str, decision: Decision) -> None:
        """Bring back the reusable comments that an earlier mark has, and that were deleted after it was replaced."""
        for id in decision.comments:
            if not self._database.run("SELECT 1 FROM comments WHERE id = ?", id):
                self._put_comment(id, question, self._history.of_comment(id)[-1].old)

    def _put_comment(self, id: int, question: str, comment: Comment | None) -> None:
        old = self._store.comments(question).get(id)
        if comment == old:
            return
        marks = self._store.marks(question)
        users = [self._grade(student) for student, hand in marks.items() if id in hand.decision.comments]
        if comment:
            value = COMMENT.encode(comment)
            self._database.run("INSERT OR REPLACE INTO comments VALUES (?, ?, ?)", id, question, value)
        elif users:
            raise Refusal(f"That comment is part of {len(users)} of the marks. Take it off those first.")
        else:
            self._database.run("DELETE FROM comments WHERE id = ?", id)
        self._record_comment(id, question, old, comment)
        for before in users:
            self._record_mark(before, question)

    def _record_mark(self, before: FinalGrade, question: str) -> None:
        """Bring a student's row up to date, and write down how their mark differs from `before`."""
        after = self._store.update_row(before.record)
        self._database.run(
            "INSERT INTO mark_changes VALUES (?, ?, ?, ?, ?, ?, ?)",
            self._begun(),
            before.student,
            question,
            HAND_MARK.encode_optional(before.marks.get(question)),
            HAND_MARK.encode_optional(after.marks.get(question)),
            _hand_score(before, question),
            _hand_score(after, question),
        )
        self.students.add(before.student)
        if _hand_score(before, question) != _hand_score(after, question):
            self.rescored.add(before.student)

    def _record_comment(self, id: int, question: str, old: Comment | None, new: Comment | None) -> None:
        """Write a change to a comment down. If it is a group's, bring the group's pages up to date."""
        self._database.run(
            "INSERT INTO comment_changes VALUES (?, ?, ?, ?, ?)",
            self._begun(),
            id,
            question,
            COMMENT.encode_optional(old),
            COMMENT.encode_optional(new),
        )
        comment = new or old
        if comment and comment.group:
            for row in self._store.rows():
                if any((cell.id, cell.group) == (question, comment.group) for cell in row.cells):
                    self._store.update_row(self._grade(row.student).record)
                    self.students.add(row.student)

    def _begun(self) -> int:
        """Return the action's id. It enters the history with its first change."""
        if self.action is None:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            statement = "INSERT INTO actions (time, marker, source) VALUES (?, ?, ?)"
            self._database.run(statement, now, self._marker, self._source)
            self.action = int(self._database.value("SELECT last_insert_rowid()"))
        return self.action


def _hand_score(grade: FinalGrade, question: str) -> float | None:
    mark = grade.by_hand(question)
    return mark.score if mark else None
