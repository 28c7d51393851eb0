"""Take the marks of a filled-in mark sheet."""

import dataclasses
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from grader.gradebook import FinalGrade, Store, StoreError
from grader.gradebook.editing import Editor, editing
from grader.gradebook.errors import Conflict
from grader.gradebook.hand_marks import Basis, Decision
from grader.gradebook.history import History
from grader.intake.tables import Table, TableRow, read_table
from grader.refusal import Refusal

from .changes import when
from .markers import login_name
from .sheet_rows import Typed, as_read, stamp_of, unguarded, unspoilt

_STUDENT = ("student", "student id", "id")
_QUESTION = ("question",)
_MARK = ("mark", "points", "score")
_PROBLEMS_LISTED = 12


@dataclass(frozen=True)
class Taken:
    """What a sheet changed."""

    marks: int
    students: int
    action: int | None


def take_marks(store: Store, path: Path, replace: bool = False) -> Taken:
    """Take all of the sheet's marks, or none.

    A sheet with no column of stamps cannot say which marks its marker saw, so it changes one only with `replace`.
    """
    sheet = read_table(path, needs=[_STUDENT, _QUESTION, (*_MARK, "override")], what="a mark sheet")
    if not sheet.has("mark") and sheet.has("points") and sheet.has("score"):
        # One of them may be what the question is worth, which would give everybody full marks.
        raise Refusal(f"{path} has both `points` and `score`. Name the column with the marks `mark`.")
    markers = dict.fromkeys(unguarded(row[sheet.column("marker")]) for row in sheet.rows)
    problems, marks = [], 0
    with editing(store, ", ".join(filter(None, markers)) or login_name(), f"sheet {path.name}") as editor:
        reader = _Reader(store, editor, sheet, replace)
        for row in sheet.rows:
            try:
                marks += reader.take(row)
            except StoreError:
                raise
            except Refusal as refusal:
                where = sheet.where(row)
                problems.append(str(refusal) if where in str(refusal) else f"{where}: {refusal}")
        if problems:
            lines = problems[:_PROBLEMS_LISTED]
            if len(problems) > len(lines):
                lines.append(f"and {len(problems) - len(lines)} more.")
            raise Refusal("\n".join([*lines, "No mark was changed."]))
    return Taken(marks, students=len(editor.students), action=editor.action)


@dataclass(frozen=True)
class _Filled:
    """A row that a marker has filled in, and the grade that it is about."""

    grade: FinalGrade
    question: str
    typed: Typed
    stamp: str
    marker: str


class _Reader:
    """Takes the rows of one sheet, one by one."""

    def __init__(self, store: Store, editor: Editor, sheet: Table, replace: bool) -> None:
        self._store = store
        self._history = History(store.database)
        self._editor = editor
        self._sheet = sheet
        self._students = _Names("student", (row.student for row in store.rows()))
        self._questions = _Names("question", (question.id for question in store.assignment.questions))
        self._columns = {
            "student": sheet.column(*_STUDENT),
            "question": sheet.column(*_QUESTION),
            "mark": sheet.column(*_MARK),
            "comment": sheet.column("comment", "comments"),
            **{name: sheet.column(name) for name in ("automatic", "override", "reason", "stamp", "marker")},
        }
        # To clear a stamp is to say that the row's mark is to stand.
        self._unstamped_rows_stand = replace or sheet.has("stamp")
        self._first_rows: dict[tuple[str, str], tuple[int, Typed]] = {}

    def take(self, row: TableRow) -> bool:
        """Give the row's mark if it is news, and say whether it was."""
        typed = Typed(
            mark=self._sheet.number(row, self._columns["mark"]),
            comment=self._text(row, "comment"),
            override=self._sheet.number(row, self._columns["override"]),
            reason=self._text(row, "reason"),
        )
        if typed.override is None and self._text(row, "automatic"):
            self._refuse_changed_automatic(row)
        if typed == Typed():  # A blank never takes a mark away.
            return False

        student = self._students.find(self._text(row, "student"))
        question = self._questions.find(self._text(row, "question"))
        first, earlier = self._first_rows.setdefault((student, question), (row.number, typed))
        if earlier != typed:
            raise Refusal(f"{student} has another mark for {question} in row {first}. Keep one.")
        grade = self._store.final_grade(student)
        if first != row.number or not grade:
            return False
        saved = Typed.of(grade, question)
        typed = dataclasses.replace(
            typed, comment=unspoilt(typed.comment, saved.comment), reason=unspoilt(typed.reason, saved.reason)
        )
        if self._columns["comment"] is None:  # A sheet that cannot hold a note does not take one away.
            typed = dataclasses.replace(typed, comment=saved.comment)
        filled = _Filled(grade, question, typed, self._text(row, "stamp").lower(), self._text(row, "marker"))
        if not self._is_news(filled):
            return False

        if typed.override is not None and typed.mark is not None:
            raise Refusal("It has both a mark and an override, which is for the whole question. Clear one.")
        if typed.override is None and typed.mark is None:
            raise Refusal("It has a comment or a reason, but no mark.")
        self._editor.give(student, question, _decision(filled), stamp=filled.stamp, marker=filled.marker)
        return True

    def _text(self, row: TableRow, column: str) -> str:
        return unguarded(row[self._columns[column]])

    def _refuse_changed_automatic(self, row: TableRow) -> None:
        """Refuse a row whose automatic mark was typed over. Its marker must not believe that they have changed it."""
        for student in self._students.fitting(self._text(row, "student")):
            grade = self._store.final_grade(student)
            mark = grade.automatic(self._text(row, "question")) if grade else None
            if not grade or not mark or self._text(row, "stamp") != stamp_of(grade, mark.id):
                continue
            try:
                typed = self._sheet.number(row, self._columns["automatic"]) or 0
            except Refusal:  # Some spreadsheets make a date of 2.5.
                return
            low, high = mark.span
            if low <= typed <= high and abs(typed - mark.score) > 0.01:
                raise Refusal(f"`automatic` was {mark.score:g}. Put that back, and use `override` and `reason`.")

    def _is_news(self, row: _Filled) -> bool:
        """Say whether the row changes the mark. Refuse it if it would replace what its marker has not seen."""
        grade, question = row.grade, row.question
        in_doubt = bool(grade.doubt(question))
        if row.typed.digest == Typed.of(grade, question).digest:
            return in_doubt and not row.stamp  # That confirms the mark.
        hand = grade.marks.get(question)
        if not row.stamp:
            if hand and not in_doubt and not self._unstamped_rows_stand:
                raise self._conflict(row, "Pass --replace if this sheet's marks are to stand.")
            return True
        if row.stamp == stamp_of(grade, question):
            return True

        untouched = row.stamp.endswith(f"-{row.typed.digest}")
        taken_before = self._was_taken(row)
        if _corrects_own_mark(row):
            # Going back to an earlier mark may be meant, or may be an older copy of the sheet.
            if not untouched and not taken_before:
                return True
        elif untouched or taken_before:
            return False
        raise self._conflict(row, "Look at it again, and clear the row's stamp if this mark is to stand.")

    def _was_taken(self, row: _Filled) -> bool:
        """Say whether this very row gave a mark before."""
        meant = _decision(row)
        for change in self._history.of_answer(row.grade.student, row.question):
            if change.new and change.new.stamp == row.stamp and row.marker in ("", change.new.marker):
                given = change.new.decision
                if (given.points, given.override, given.reason) == (meant.points, meant.override, meant.reason):
                    return as_read(given.note) == as_read(meant.note)
        return False

    def _conflict(self, row: _Filled, advice: str) -> Conflict:
        """Return the refusal that shows both marks."""
        grade, question = row.grade, row.question
        hand = grade.marks.get(question)
        changes = self._history.of_answer(grade.student, question)
        if hand and changes:
            action = changes[-1].action
            source = f"{hand.marker or 'a marker'} gave {Typed.of(grade, question)} ({action.source}, {when(action)})"
            now = f"{source}. {grade.doubt(question)}".rstrip()
        else:
            now = "the answer or its mark has changed since this sheet was written, and it has no mark now."
        return Conflict(f"This row gives {grade.student} {row.typed} for {question}, but {now} {advice}")


def _corrects_own_mark(row: _Filled) -> bool:
    """Say whether the answer's mark came from this row of this marker's sheet, and the answer is as it was then."""
    hand, automatic = row.grade.marks.get(row.question), row.grade.automatic(row.question)
    if not row.marker or not hand or not automatic:
        return False
    return (hand.stamp, hand.marker, hand.basis) == (row.stamp, row.marker, Basis.of(row.grade.record, automatic))


def _decision(row: _Filled) -> Decision:
    """Return what the row means. What a sheet cannot hold stays: reusable comments, and a note's line breaks."""
    typed = row.typed
    hand = row.grade.marks.get(row.question)
    before = hand.decision if hand else Decision()
    note = before.note if as_read(before.note) == as_read(typed.comment) else typed.comment
    if typed.override is not None:
        return Decision(typed.override, comments=before.comments, note=note, override=True, reason=typed.reason)
    if before.points is None and typed.mark == Typed.of(row.grade, row.question).mark:
        return Decision(comments=before.comments, note=note)  # The comments still decide.
    return Decision(typed.mark, comments=before.comments, note=note)


class _Names:
    """Finds a name again after a spreadsheet has changed its case or dropped its leading zeros."""

    def __init__(self, kind: str, names: Iterable[str]) -> None:
        self._kind = kind
        self._by_loose_name: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            self._by_loose_name[_loose(name)].append(name)

    def fitting(self, name: str) -> list[str]:
        return self._by_loose_name.get(_loose(name), [])

    def find(self, name: str) -> str:
        found = self.fitting(name)
        if name in found:
            return name
        if len(found) == 1:
            return found[0]
        if found:
            raise Refusal(f"The {self._kind} {name!r} could be {' or '.join(found)}.")
        if name:
            raise Refusal(f"There is no {self._kind} {name!r} in this class.")
        raise Refusal(f"It names no {self._kind}.")


def _loose(name: str) -> str:
    name = unicodedata.normalize("NFKC", as_read(name).casefold())
    return name.lstrip("0") if name.isdecimal() else name
