"""What there is to mark. A page asks only for what has changed, so a mark costs the same in a class of any size."""

import itertools
from collections import Counter
from typing import Literal

import msgspec

from grader.gradebook import GradeRow, Store
from grader.gradebook.digests import digest
from grader.gradebook.hand_marks import Decision
from grader.gradebook.rows import GradeCell

State = Literal["waiting", "doubt", "marked", "automatic"]


class Progress(msgspec.Struct):
    id: str
    title: str
    left: int
    """Students who wait, or whose mark is in doubt."""
    marked: int


class Seat(msgspec.Struct):
    """One student's answer to the question."""

    label: str
    state: State
    score: float
    version: str
    answer: str
    """Equal answers share it. Empty if this one has no equals."""
    decision: Decision | None


class Shortcut(msgspec.Struct):
    """A reusable comment."""

    id: int
    text: str
    points: float


class Queue(msgspec.Struct):
    question: str
    questions: list[Progress]
    revision: int
    seats: dict[str, Seat | None]
    """By student. None for one who has left."""
    comments: list[Shortcut]
    students: int
    complete: int
    mean: float


class Queues:
    """The class's rows and their sums, kept up with the store. Any number of threads may share it."""

    def __init__(self, store: Store) -> None:
        self._store, self._revision = store, 0
        self._rows: dict[str, tuple[int, GradeRow | None]] = {}
        """Each with its revision, and in that order."""
        self._states: Counter[tuple[str, State]] = Counter()
        self._students = self._complete = self._graded = 0
        self._total = 0.0

    def queue(self, question: str, since: int, hide_names: bool) -> Queue:
        """The seats that have changed since a revision. Without a question, the first that has work left."""
        with self._store.transaction():
            self._catch_up()
            items, states = {item.id: item for item in self._store.assignment.questions}, self._states
            progress = [
                Progress(id, item.title, states[id, "waiting"] + states[id, "doubt"], states[id, "marked"])
                for id, item in items.items()
            ]
            if question not in items:
                first = max(progress, key=lambda each: (2 * each.left > self._students, each.left > 0, each.marked > 0))
                question, since = first.id, 0
            value = items[question].value
            changed = itertools.takewhile(lambda each: each[1][0] > since, reversed(self._rows.items()))
            seats = {student: self._seat(row, question, value, hide_names) for student, (_, row) in changed}
            comments = [Shortcut(id, c.text, c.worth(value)) for id, c in self._store.comments(question).items()]
            mean = self._total / max(self._graded, 1)
            return Queue(question, progress, self._revision, seats, comments, self._students, self._complete, mean)

    def _catch_up(self) -> None:
        for revision, row, current in self._store.rows_since(self._revision):
            if earlier := self._rows.pop(row.student, (0, None))[1]:
                self._count(earlier, -1)
            if current:
                self._count(row, 1)
            self._revision, self._rows[row.student] = revision, (revision, row if current else None)

    def _count(self, row: GradeRow, times: int) -> None:
        needed = [(cell.id, _state(cell)) for cell in row.cells if cell.waits or cell.by_hand]
        self._states.update(dict.fromkeys(needed, times))
        self._students += times
        self._complete += times * all(state == "marked" for _, state in needed)
        self._graded += times * row.graded
        self._total += times * row.graded * row.score

    def _seat(self, row: GradeRow | None, question: str, value: float, hide_names: bool) -> Seat | None:
        if not row or not (cell := row.marks([question])[0]):
            return None
        hand = self._store.mark(row.student, question) if cell.by_hand else None
        label = _alias(row.student) if hide_names else row.name or row.student
        decision = hand.at(value) if hand else None
        return Seat(label, _state(cell), cell.score, cell.version.hex(), cell.answer.hex(), decision)


def _alias(student: str) -> str:
    """The same every time, and in no order of the names."""
    return f"Student {digest(student).hex()[:5].upper()}"


def _state(cell: GradeCell) -> State:
    return "doubt" if cell.doubt else "marked" if cell.by_hand else "waiting" if cell.waits else "automatic"
