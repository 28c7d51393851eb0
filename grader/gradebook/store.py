"""The output folder's database, from which every other file in the folder can be written again."""

import contextlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec

from grader.grading.result import Result
from grader.platforms import Person

from .database import FILE
from .digests import digest
from .encoding import (
    ASSIGNMENT,
    COMMENT,
    FEEDBACK_VIEW,
    GRADE_ROW,
    HAND_MARK,
    MARKER_VIEW,
    RECORD,
    RESULT,
    SHARES,
    person_in,
)
from .errors import StoreError
from .final_grade import FinalGrade
from .hand_marks import Comment, HandMark
from .migrations import open_database
from .records import AssignmentRecord, FeedbackView, MarkerView, PageData, StudentRecord
from .rows import GradeRow
from .shares import Shares

REFERENCE = "/"
"""The reference is kept like a student, under a name that none can have."""

# Whatever changes a student's row gives it the highest revision, so that a page can ask for what is new.
_REVISED = "revision = (SELECT max(revision) + 1 FROM students)"


class Store:
    """A class's results and hand marks. Hand marks are changed through `editing`, which keeps their history.

    Any number of threads may share a store. Whoever changes it then has a `Publisher` catch up.
    """

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.database = open_database(folder / FILE)
        self.reader = open_database(folder / FILE)
        """A second connection, so that recalling an observation never waits for another thread's transaction."""
        self.transaction = self.database.transaction

    @classmethod
    def open(cls, folder: Path) -> "Store":
        """Open a store that `grader grade` has made."""
        if not (folder / FILE).is_file():
            raise StoreError(f"{folder} has no {FILE}. Give the folder that `grader grade` wrote, its --out.")
        return cls(folder)

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.reader.close()
        self.database.close()

    @contextlib.contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep out the other commands that need the whole class to hold still. Marking in a browser may go on."""
        import filelock

        try:
            held = filelock.FileLock(self.folder / ".command.lock").acquire(blocking=False)
        except filelock.Timeout:
            raise StoreError(f"Another grader command is using {self.folder}. Try again when it has ended.") from None
        with held:
            yield

    # Grading

    @property
    def begun(self) -> bool:
        """Whether grading has ever begun here."""
        return bool(self.database.run("SELECT 1 FROM assignment"))

    @property
    def assignment(self) -> AssignmentRecord:
        value = self.database.value("SELECT value FROM assignment")
        if not value:
            raise StoreError(f"Nothing has been graded in {self.folder} yet. Run `grader grade` first.")
        return ASSIGNMENT.decode(value)

    def reserve(self, assignment: str) -> None:
        """Refuse a folder that holds another assignment's results."""
        if self.begun and self.assignment.name != assignment:
            raise StoreError(f"{self.folder} holds the results of {self.assignment.name}. Choose another --out.")

    def begin(
        self, assignment: AssignmentRecord, students: Collection[str], reference: Result, page_data: PageData
    ) -> None:
        """Start to grade these students. Any others leave the class, but nothing of theirs is dropped."""
        with self.transaction():
            self._save_assignment(assignment)
            self._save_page_data(REFERENCE, page_data)
            self._save_part(REFERENCE, "result", RESULT.encode(reference))
            for student, current in self.database.run("SELECT student, current FROM students"):
                if current != (student in students):
                    self.database.run(
                        f"UPDATE students SET current = NOT current, {_REVISED} WHERE student = ?", student
                    )

    def save(self, record: StudentRecord, page_data: PageData) -> FinalGrade:
        """Keep a student's automatic result. An error never replaces a grade."""
        student = record.automatic.student
        with self.transaction():
            earlier = self.final_grade(student) if record.fault else None
            if earlier and not earlier.record.automatic.has_error:
                record = msgspec.structs.replace(earlier.record, fault=record.fault)
            else:
                self._save_page_data(student, page_data)
            self.database.run("INSERT OR REPLACE INTO records VALUES (?, ?)", student, RECORD.encode(record))
            self.database.run("UPDATE students SET earlier = summary WHERE student = ? AND earlier IS NULL", student)
            return self.update_row(record)

    def finish(self) -> None:
        """End grading, and work out whose marks have moved since it last came to its end."""
        with self.transaction():
            moves = []
            for student in self._students("current AND earlier != summary"):
                [(now, earlier)] = self.database.run("SELECT summary, earlier FROM students WHERE student = ?", student)
                moves.append(GRADE_ROW.decode(now).move_from(GRADE_ROW.decode(earlier)))
            self.database.run("UPDATE students SET earlier = NULL WHERE earlier IS NOT NULL")
            finished = msgspec.structs.replace(self.assignment, moves=tuple(filter(None, moves)), finished=True)
            self._save_assignment(finished)

    def update_row(self, record: StudentRecord) -> FinalGrade:
        """Work a student's final grade out again, after their record or a hand mark has changed."""
        grade = self._final_grade(record)
        self.database.run(
            "INSERT INTO students (student, summary, current, stale) VALUES (?, ?, 1, 1) "
            f"ON CONFLICT (student) DO UPDATE SET summary = excluded.summary, stale = 1, {_REVISED}",
            grade.student,
            GRADE_ROW.encode(grade.row()),
        )
        return grade

    # The class

    def final_grade(self, student: str) -> FinalGrade | None:
        value = self._record(student)
        return self._final_grade(RECORD.decode(value)) if value else None

    def final_grades(self) -> Iterator[FinalGrade]:
        """Yield those of the class, in the order of the students' ids."""
        return filter(None, map(self.final_grade, self._students("current")))

    def rows(self) -> Iterator[GradeRow]:
        """Yield those of the class, in the order of the students' ids. Few are in memory at a time."""
        query = "SELECT student, summary FROM students WHERE current AND student > ? ORDER BY student LIMIT 200"
        last = ""
        while batch := self.database.run(query, last):
            for _, summary in batch:
                yield GRADE_ROW.decode(summary)
            last = batch[-1][0]

    def rows_since(self, revision: int) -> list[tuple[int, GradeRow, bool]]:
        """Return the rows changed after a revision, in order, each with its revision and whether it is in the class."""
        query = "SELECT revision, summary, current FROM students WHERE revision > ? ORDER BY revision"
        found = self.database.run(query, revision)
        return [(number, GRADE_ROW.decode(summary), bool(current)) for number, summary, current in found]

    def people(self) -> dict[str, Person]:
        """Return all who were ever graded here."""
        return {student: person_in(self._record(student)) for student in self._students("TRUE")}

    def records_written(self) -> int:
        """Return a number that grows whenever grading saves a student, and not when a person marks."""
        return self.database.value("SELECT max(rowid) FROM records") or 0

    def departed(self) -> list[str]:
        """Return those who were graded once, but are not among the latest submissions."""
        return self._students("NOT current")

    # Pages

    def feedback_path(self, student: str) -> Path:
        return self.folder / "feedback" / f"{student}.html"

    def feedback_view(self, student: str) -> FeedbackView:
        return FEEDBACK_VIEW.decode(self._part(student, "feedback"))

    def marker_view(self, student: str) -> MarkerView:
        return MARKER_VIEW.decode(self._part(student, "marker"))

    def reference_result(self) -> Result:
        return RESULT.decode(self._part(REFERENCE, "result"))

    def stale(self) -> list[str]:
        """Return those whose files are older than their marks, or gone."""
        pages = set(os.listdir(self.folder / "feedback"))  # noqa: PTH208
        results = set(os.listdir(self.folder / "results"))  # noqa: PTH208
        rows = self.database.run("SELECT student, stale FROM students WHERE current OR stale")
        return [name for name, stale in rows if stale or f"{name}.html" not in pages or f"{name}.json" not in results]

    def published(self, student: str) -> None:
        """Note that a student's files are up to date."""
        self.database.run("UPDATE students SET stale = 0 WHERE student = ?", student)

    # Marking by hand

    def mark(self, student: str, question: str) -> HandMark | None:
        value = self.database.value("SELECT value FROM marks WHERE student = ? AND question = ?", student, question)
        return HAND_MARK.decode_optional(value)

    def marks(self, question: str) -> dict[str, HandMark]:
        """Return a question's hand marks, by student."""
        rows = self.database.run("SELECT student, value FROM marks WHERE question = ?", question)
        return {student: HAND_MARK.decode(value) for student, value in rows}

    def marked_questions(self) -> list[str]:
        return self.database.column("SELECT DISTINCT question FROM marks ORDER BY question")

    def comments(self, question: str | None = None) -> dict[int, Comment]:
        """Return the reusable comments of one question, or of all, by id."""
        query = "SELECT id, value FROM comments WHERE question = coalesce(?, question) ORDER BY id"
        return {id: COMMENT.decode(value) for id, value in self.database.run(query, question)}

    def group_comments(self) -> dict[tuple[str, str], str]:
        """Return the comments on groups of wrong answers, by question and group."""
        rows = self.database.run("SELECT question, value FROM comments ORDER BY id")
        comments = ((question, COMMENT.decode(value)) for question, value in rows)
        return {(question, comment.group): comment.text for question, comment in comments if comment.group}

    def shares(self) -> Shares | None:
        """Return how the work is shared among markers, if it is."""
        return SHARES.decode_optional(self.database.value("SELECT value FROM shares"))

    def save_shares(self, shares: Shares) -> None:
        with self.transaction():
            self._replace_only_row("shares", SHARES.encode(shares))
            for student in self._students("current"):  # So that open pages learn whose each answer is now.
                self.database.run(f"UPDATE students SET {_REVISED} WHERE student = ?", student)

    def _final_grade(self, record: StudentRecord) -> FinalGrade:
        rows = self.database.run("SELECT question, value FROM marks WHERE student = ?", record.automatic.student)
        marks = {question: HAND_MARK.decode(value) for question, value in rows}
        commented = {question for question, hand in marks.items() if hand.decision.comments}
        commented.update(mark.id for mark in record.automatic.questions if mark.status in ("fail", "partial"))
        return FinalGrade.of(record, marks, {question: self.comments(question) for question in commented})

    def _record(self, student: str) -> bytes:
        return self.database.value("SELECT value FROM records WHERE student = ?", student) or b""

    def _students(self, condition: str) -> list[str]:
        return self.database.column(f"SELECT student FROM students WHERE {condition} ORDER BY student")

    def _save_assignment(self, assignment: AssignmentRecord) -> None:
        self._replace_only_row("assignment", ASSIGNMENT.encode(assignment))

    def _replace_only_row(self, table: str, value: bytes) -> None:
        with self.transaction():
            self.database.run(f"DELETE FROM {table}")
            self.database.run(f"INSERT INTO {table} VALUES (?)", value)

    def _part(self, student: str, kind: str) -> bytes:
        return self.database.value("SELECT value FROM page_data WHERE student = ? AND kind = ?", student, kind) or b""

    def _save_page_data(self, student: str, page_data: PageData) -> None:
        self._save_part(student, "feedback", FEEDBACK_VIEW.encode(page_data.feedback))
        self._save_part(student, "marker", MARKER_VIEW.encode(page_data.marker))

    def _save_part(self, student: str, kind: str, value: bytes) -> None:
        """Write a part of a student's page data, unless it is there already: it is large, and seldom changes."""
        new = digest(value)
        if new != self.database.value("SELECT digest FROM page_data WHERE student = ? AND kind = ?", student, kind):
            self.database.run("INSERT OR REPLACE INTO page_data VALUES (?, ?, ?, ?)", student, kind, new, value)
