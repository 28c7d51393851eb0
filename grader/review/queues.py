"""List what there is to mark. A page asks only for what has changed, so a mark costs the same in any class."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

import msgspec

from grader.gradebook import GradeRow, Store
from grader.gradebook.digests import digest
from grader.gradebook.hand_marks import Decision
from grader.gradebook.records import QuestionRecord
from grader.gradebook.rows import GradeCell
from grader.gradebook.shares import Shares

State = Literal["waiting", "doubt", "marked", "automatic"]


class Progress(msgspec.Struct, kw_only=True):
    """How far the marking of one question has come, in the share that was asked for."""

    id: str
    title: str
    left: int
    """Students who wait, or whose mark is in doubt."""
    marked: int


class ListedAnswer(msgspec.Struct, kw_only=True):
    """One student's answer, as the page's list needs it."""

    label: str
    state: State
    score: float
    version: str
    digest: str
    """Equal answers share it. Empty if this one can have no equals."""
    decision: Decision | None
    owner: str
    """The marker in whose share it is, if the work is shared."""


class ListedComment(msgspec.Struct, kw_only=True):
    """A reusable comment, in today's points."""

    id: int
    text: str
    points: float


class Queue(msgspec.Struct, kw_only=True):
    """The answers to one question, and the progress of the class."""

    question: str
    questions: list[Progress]
    revision: int
    whole: bool
    """Whether `answers` has the whole class, and not only what has changed."""
    answers: dict[str, ListedAnswer | None]
    """By student. None for one who has left."""
    comments: list[ListedComment]
    students: int
    complete: int
    mean: float
    grading: bool
    """Whether `grader grade` is running, or was stopped."""


class Queues:
    """The class's rows and their sums, kept up with the store. Any number of threads may share it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._revision = 0
        self._rows: dict[str, tuple[int, GradeRow | None]] = {}
        """Each with its revision, and in that order."""
        self._sums = _Sums(store.shares())

    def queue(self, question: str, since: int = 0, hide_names: bool = False, share: str = "") -> Queue:
        """Return the answers that have changed since a revision, and the progress in one marker's share, or in all.

        If there is no such question, the answers are those of the first that has work left.
        """
        with self._store.transaction():
            self._catch_up()
            assignment, sums = self._store.assignment, self._sums
            questions = {each.id: each for each in assignment.questions}
            progress = [sums.progress(each, share) for each in questions.values()]
            if question not in questions:
                question, since = _first_to_mark(progress), 0
            value = questions[question].value
            return Queue(
                question=question,
                questions=progress,
                revision=self._revision,
                whole=not since,
                answers={
                    student: self._listed(row, question, value, hide_names) for student, row in self._changed(since)
                },
                comments=[
                    ListedComment(id=id, text=comment.text, points=comment.worth(value))
                    for id, comment in self._store.comments(question).items()
                    if not comment.group
                ],
                students=sums.students,
                complete=sums.complete,
                mean=sums.total / max(sums.graded, 1),
                grading=not assignment.finished,
            )

    def _catch_up(self) -> None:
        shares = self._store.shares()
        if shares != self._sums.shares:
            self._revision, self._rows, self._sums = 0, {}, _Sums(shares)
        for revision, row, current in self._store.rows_since(self._revision):
            _, earlier = self._rows.pop(row.student, (0, None))
            if earlier:
                self._sums.add(earlier, times=-1)
            if current:
                self._sums.add(row, times=1)
            self._rows[row.student] = (revision, row if current else None)
            self._revision = revision

    def _changed(self, since: int) -> Iterator[tuple[str, GradeRow | None]]:
        for student, (revision, row) in reversed(self._rows.items()):
            if revision <= since:
                return
            yield student, row

    def _listed(self, row: GradeRow | None, question: str, value: float, hide_names: bool) -> ListedAnswer | None:
        cell = row.marks([question])[0] if row else None
        if not row or not cell:
            return None
        hand = self._store.mark(row.student, question) if cell.by_hand else None
        return ListedAnswer(
            label=_alias(row.student) if hide_names else row.name or row.student,
            state=state_of(cell),
            score=cell.score,
            version=version_of(cell.version, cell.answer),
            digest=cell.answer.hex(),
            decision=hand.at(value) if hand else None,
            owner=self._sums.owner(row, question),
        )


class _Sums:
    """Running totals over the class's rows."""

    def __init__(self, shares: Shares | None) -> None:
        self.shares = shares
        self.students = 0
        self.complete = 0
        self.graded = 0
        self.total = 0.0
        self._states: Counter[tuple[str, str, State]] = Counter()
        """By share, question and state. The share "" is the whole class."""

    def owner(self, row: GradeRow, question: str) -> str:
        return self.shares.owner(row, question) if self.shares else ""

    def add(self, row: GradeRow, times: int) -> None:
        """Count a row, or with -1 take it off again."""
        states = {cell.id: state_of(cell) for cell in row.cells if cell.waits or cell.by_hand}
        for question, state in states.items():
            for share in {"", self.owner(row, question)}:
                self._states[share, question, state] += times
        self.students += times
        if all(state == "marked" for state in states.values()):
            self.complete += times
        if row.graded:
            self.graded += times
            self.total += times * row.score

    def progress(self, question: QuestionRecord, share: str) -> Progress:
        return Progress(
            id=question.id,
            title=question.title,
            left=self._states[share, question.id, "waiting"] + self._states[share, question.id, "doubt"],
            marked=self._states[share, question.id, "marked"],
        )


def state_of(cell: GradeCell) -> State:
    if cell.doubt:
        return "doubt"
    if cell.by_hand:
        return "marked"
    return "waiting" if cell.waits else "automatic"


def version_of(version: bytes, answer: bytes) -> str:
    """Return what a page sends back to say what it showed: `FinalGrade.version`, and the answer's digest."""
    return (version + answer).hex()


def _first_to_mark(progress: list[Progress]) -> str:
    """Choose the first question that most students wait in, or else that any does, or else that has hand marks."""
    most = max(each.left for each in progress)
    return max(progress, key=lambda each: (2 * each.left > most, each.left > 0, each.marked > 0)).id


def _alias(student: str) -> str:
    """Return a label that is the same every time, and in no order of the names."""
    return f"Student {digest(student).hex()[:5].upper()}"
