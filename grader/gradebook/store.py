"""The output folder: its database, from which every other file in it can be written again."""

import contextlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.msgpack import decode, encode

from grader.grading.result import Result
from grader.platforms import Person
from grader.refusal import Refusal

from .database import FILE, Database, StoreError
from .digests import digest
from .final_grade import FinalGrade, GradeRow
from .hand_marks import Basis, Comment, Decision, HandMark, final, vet
from .records import AssignmentRecord, FeedbackView, MarkerView, Move, PageData, StudentRecord

REFERENCE = "/"
"""The reference is kept like a student, under a name that none can have."""

_E = TypeVar("_E", FeedbackView, MarkerView, Result)
_KINDS = {FeedbackView: "Shown", MarkerView: "Papers", Result: "Result"}
_ENTRY = "SELECT value FROM entries WHERE student = ?"
# Whatever changes a student's row moves it to the end of the table, so that its rowid is a revision.
_REVISED = "rowid = (SELECT max(rowid) + 1 FROM students)"


class _Who(msgspec.Struct):
    person: Person


class Store:
    """Any number of threads may share it. Whoever changes it then has a `Publisher` catch up."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.database = folder, Database(folder)
        self._run, self._value, self.transaction = self.database.run, self.database.value, self.database.transaction
        self.reader = Database(folder)
        """A second connection, so that recalling an observation never waits for another thread's transaction."""

    @classmethod
    def open(cls, folder: Path) -> "Store":
        """One that `grader grade` has made."""
        if not (folder / FILE).is_file():
            raise StoreError(f"{folder} has no {FILE}. Give the folder that `grader grade` wrote, its --out.")
        return cls(folder)

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.reader.close()
        self.database.close()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """Keep out the other commands that need the whole class to hold still. Marking in a browser may go on."""
        import filelock

        try:
            held = filelock.FileLock(self.folder / ".command.lock").acquire(blocking=False)
        except filelock.Timeout:
            raise StoreError(f"Another grader command is using {self.folder}. Try again when it has ended.") from None
        with held:
            yield

    def feedback_path(self, student: str) -> Path:
        return self.folder / "feedback" / f"{student}.html"

    @property
    def begun(self) -> bool:
        return bool(self._run("SELECT 1 FROM course"))

    @property
    def course(self) -> AssignmentRecord:
        if not (value := self._value("SELECT value FROM course")):
            raise StoreError(f"Nothing has been graded in {self.folder} yet. Run `grader grade` first.")
        return decode(value, type=AssignmentRecord)

    def reserve(self, assignment: str) -> None:
        if self.begun and (held := self.course.name) != assignment:
            raise StoreError(f"{self.folder} holds the results of {held}. Choose another --out.")

    def begin(self, course: AssignmentRecord, students: Collection[str], reference: Result, exhibit: PageData) -> None:
        """Start to grade these students. Any others leave the class, but nothing of theirs is dropped."""
        with self.transaction():
            self._set(course)
            self._exhibit(REFERENCE, exhibit.shown, exhibit.papers, reference)
            for student, current in self._run("SELECT student, current FROM students"):
                if current != (student in students):
                    self._run(f"UPDATE students SET current = NOT current, {_REVISED} WHERE student = ?", student)

    def finish(self) -> None:
        """Work out whose marks have moved since grading last came to its end."""
        with self.transaction():
            moves: list[Move | None] = []
            for student in self._students("current AND earlier != summary"):
                [pair] = self._run("SELECT summary, earlier FROM students WHERE student = ?", student)
                moves.append(decode(pair[0], type=GradeRow).move_from(decode(pair[1], type=GradeRow)))
            self._run("UPDATE students SET earlier = NULL WHERE earlier IS NOT NULL")
            self._set(msgspec.structs.replace(self.course, moves=tuple(filter(None, moves)), finished=True))

    def save(self, entry: StudentRecord, exhibit: PageData) -> FinalGrade:
        """An error never replaces a grade."""
        student = entry.automatic.student
        with self.transaction():
            if entry.fault and (earlier := self.standing(student)) and not earlier.entry.automatic.has_error:
                entry = msgspec.structs.replace(earlier.entry, fault=entry.fault)
            else:
                self._exhibit(student, exhibit.shown, exhibit.papers)
            self._run("INSERT OR REPLACE INTO entries VALUES (?, ?)", student, encode(entry))
            self._run("UPDATE students SET earlier = summary WHERE student = ? AND earlier IS NULL", student)
            return self._sum_up(entry)

    def standing(self, student: str) -> FinalGrade | None:
        value = self._value(_ENTRY, student)
        return self._standing(decode(value, type=StudentRecord)) if value else None

    def standings(self) -> Iterator[FinalGrade]:
        return filter(None, map(self.standing, self._students("current")))

    def rows(self) -> Iterator[GradeRow]:
        decoder, last = msgspec.msgpack.Decoder(GradeRow), ""
        query = "SELECT student, summary FROM students WHERE current AND student > ? ORDER BY student LIMIT 200"
        while batch := self._run(query, last):
            yield from (decoder.decode(summary) for _, summary in batch)
            last = batch[-1][0]

    def changes(self, since: int) -> list[tuple[int, GradeRow, bool]]:
        """The rows that have changed since a revision, in order: each with its own, and whether it is in the class."""
        found = self._run("SELECT rowid, summary, current FROM students WHERE rowid > ? ORDER BY rowid", since)
        return [(revision, decode(summary, type=GradeRow), bool(current)) for revision, summary, current in found]

    def people(self) -> dict[str, Person]:
        """All who were ever graded here."""
        names = self._students("1")
        return {name: decode(self._value(_ENTRY, name), type=_Who).person for name in names}

    def departed(self) -> list[str]:
        """Those who were graded once, but are not among the latest submissions."""
        return self._students("NOT current")

    def stale(self) -> list[str]:
        """Those whose files are older than their marks, or gone."""
        pages, results = (set(os.listdir(self.folder / name)) for name in ("feedback", "results"))  # noqa: PTH208
        rows = self._run("SELECT student, stale FROM students WHERE current OR stale")
        return [name for name, stale in rows if stale or f"{name}.html" not in pages or f"{name}.json" not in results]

    def published(self, student: str) -> None:
        self._run("UPDATE students SET stale = 0 WHERE student = ?", student)

    def exhibit(self, student: str, kind: type[_E]) -> _E:
        query = "SELECT value FROM exhibits WHERE student = ? AND kind = ?"
        return decode(self._value(query, student, _KINDS[kind]), type=kind)

    def decide(self, student: str, question: str, decision: Decision | None, sheet: str = "") -> None:
        """Give a mark by hand, or with None take it back."""
        with self.transaction():
            standing = self.standing(student)
            if not standing or not (mark := standing.automatic(question)):
                raise Refusal(f"{student} has no result for {question}.")
            if decision is None:
                self._run("DELETE FROM marks WHERE student = ? AND question = ?", student, question)
            else:
                vet(decision, mark, self.comments(question))
                hand = HandMark(decision, Basis.of(standing.entry, mark), sheet)
                self._run("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", student, question, encode(hand))
            self._sum_up(standing.entry)

    def mark(self, student: str, question: str) -> HandMark | None:
        value = self._value("SELECT value FROM marks WHERE student = ? AND question = ?", student, question)
        return decode(value, type=HandMark) if value else None

    def marks(self, question: str) -> dict[str, HandMark]:
        rows = self._run("SELECT student, value FROM marks WHERE question = ?", question)
        return {student: decode(value, type=HandMark) for student, value in rows}

    def marked_questions(self) -> list[str]:
        return [question for (question,) in self._run("SELECT DISTINCT question FROM marks ORDER BY question")]

    def comments(self, question: str | None = None) -> dict[int, Comment]:
        rows = self._run("SELECT id, value FROM comments WHERE question = coalesce(?, question) ORDER BY id", question)
        return {id: decode(value, type=Comment) for id, value in rows}

    def add_comment(self, question: str, comment: Comment) -> int:
        with self.transaction():
            self._run("INSERT INTO comments (question, value) VALUES (?, ?)", question, encode(comment))
            return int(self._value("SELECT last_insert_rowid()"))

    def change_comment(self, question: str, id: int, comment: Comment | None) -> None:
        """Every mark that uses it follows. None deletes one that no mark uses."""
        with self.transaction():
            if id not in self.comments(question):
                raise Refusal("That comment has been deleted meanwhile.")
            users = [student for student, hand in self.marks(question).items() if id in hand.decision.comments]
            if comment is not None:
                self._run("UPDATE comments SET value = ? WHERE id = ?", encode(comment), id)
            elif users:
                raise Refusal(f"That comment is part of {len(users)} of the marks. Take it off those first.")
            else:
                self._run("DELETE FROM comments WHERE id = ?", id)
            for standing in filter(None, map(self.standing, users)):
                self._sum_up(standing.entry)

    def _standing(self, entry: StudentRecord) -> FinalGrade:
        rows = self._run("SELECT question, value FROM marks WHERE student = ?", entry.automatic.student)
        marks = {question: decode(value, type=HandMark) for question, value in rows}
        commented = any(hand.decision.comments for hand in marks.values())
        return FinalGrade(entry, marks, final(entry, marks, self.comments() if commented else {}))

    def _sum_up(self, entry: StudentRecord) -> FinalGrade:
        standing = self._standing(entry)
        self._run(
            "INSERT INTO students VALUES (?, ?, NULL, 1, 1) "
            f"ON CONFLICT (student) DO UPDATE SET summary = excluded.summary, stale = 1, {_REVISED}",
            standing.student,
            encode(standing.row()),
        )
        return standing

    def _students(self, condition: str) -> list[str]:
        return [name for (name,) in self._run(f"SELECT student FROM students WHERE {condition} ORDER BY student")]

    def _set(self, course: AssignmentRecord) -> None:
        self._run("DELETE FROM course")
        self._run("INSERT INTO course VALUES (?)", encode(course))

    def _exhibit(self, student: str, *parts: FeedbackView | MarkerView | Result) -> None:
        for part in parts:
            kind, name = _KINDS[type(part)], digest(value := encode(part))
            if name != self._value("SELECT digest FROM exhibits WHERE student = ? AND kind = ?", student, kind):
                self._run("INSERT OR REPLACE INTO exhibits VALUES (?, ?, ?, ?)", student, kind, name, value)
