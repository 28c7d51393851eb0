"""Marks by hand, out to a spreadsheet and back."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

from grader.gradebook import FinalGrade, Store, StoreError
from grader.gradebook.digests import digest
from grader.gradebook.editing import Editor, editing
from grader.gradebook.hand_marks import Basis, Decision
from grader.grading import Mark
from grader.intake.tables import Table, TableRow, read_table
from grader.refusal import Refusal
from grader.reporting.spreadsheet import as_text, csv_lines

_HEADER = (
    *("student", "name", "question", "answer", "out of", "mark", "comment"),
    *("automatic", "override", "reason", "attention", "stamp"),
)
_STUDENT, _QUESTION, _MARK = ("student", "student id", "id"), ("question",), ("mark", "points", "score")
_GUARD = re.compile(r"(?:^|(?<=;))'(?=\s*[=+@＝＋－＠-])")  # noqa: RUF001
_LISTED = 12


@dataclass(frozen=True)
class _Typed:
    """The cells of a row that a marker fills in."""

    mark: float | None
    comment: str
    override: float | None
    reason: str

    @classmethod
    def of(cls, standing: FinalGrade, id: str) -> "_Typed":
        final = standing.result.question(id)
        if not final or not (hand := final.by_hand):
            return cls(None, "", None, "")
        mark, override = (None, hand.points) if hand.overridden else (hand.points, None)
        return cls(mark, standing.marks[id].decision.note, override, hand.reason)

    @property
    def digest(self) -> str:
        """The same after a trip through a spreadsheet."""
        cells = (" ".join(_plain(as_text(each)).split()) if isinstance(each, str) else each for each in astuple(self))
        return digest(*cells).hex()[:8]


def mark_sheet(store: Store, everything: bool) -> Iterator[str]:
    """Question by question. Without `everything`, only the answers for which a person is needed."""
    rows: dict[str, list[list[str | float | None]]] = {item.id: [] for item in store.assignment.questions}
    for standing in store.final_grades():
        for mark in standing.record.automatic.questions:
            if mark.id in rows and (everything or mark.pending or mark.undecided or mark.id in standing.marks):
                rows[mark.id].append(_row(standing, mark))
    return csv_lines(_HEADER, (row for each in rows.values() for row in each))


def _row(standing: FinalGrade, mark: Mark) -> list[str | float | None]:
    typed, final = _Typed.of(standing, mark.id), standing.result.question(mark.id)
    answer = " ".join(text for finding in mark.counted for text in (finding.prose, *finding.files) if text)
    doubt = final.by_hand.doubt if final and final.by_hand else ""
    return [
        *(standing.student, standing.person.name, mark.id, answer or " ".join(mark.messages)),
        *(mark.pending or None, typed.mark, typed.comment, mark.score, typed.override, typed.reason, doubt),
        f"s{standing.version(mark.id).hex()}-{typed.digest}",
    ]


def take_marks(store: Store, path: Path) -> int:
    """All of the sheet's marks, or none. Returns how many were new."""
    sheet = read_table(path, needs=[_STUDENT, _QUESTION, (*_MARK, "override")], what="a mark sheet")
    problems, taken = [], 0
    with editing(store, "", f"sheet {path.name}") as editor:
        reader = _Reader(store, editor, sheet)
        for row in sheet.rows:
            try:
                taken += reader.take(row)
            except StoreError:
                raise
            except Refusal as refusal:
                where = sheet.where(row)
                problems.append(str(refusal) if where in str(refusal) else f"{where}: {refusal}")
        if problems:
            more = [f"and {len(problems) - _LISTED} more."] * (len(problems) > _LISTED)
            raise Refusal("\n".join([*problems[:_LISTED], *more, "No mark was changed."]))
    return taken


class _Reader:
    def __init__(self, store: Store, editor: Editor, sheet: Table) -> None:
        self._store, self._editor, self._sheet = store, editor, sheet
        self._students = _Names(row.student for row in store.rows())
        self._questions = _Names(item.id for item in store.assignment.questions)
        names = (_STUDENT, _QUESTION, _MARK, ("comment", "comments"), ("override",), ("reason",), ("stamp",))
        self._columns = [sheet.column(*each) for each in names]
        self._automatic = sheet.column("automatic")
        self._seen: dict[tuple[str, str], tuple[int, _Typed]] = {}

    def take(self, row: TableRow) -> bool:
        student, question, mark, comment, override, reason, stamp = self._columns
        number = self._sheet.number
        typed = _Typed(number(row, mark), _plain(row[comment]), number(row, override), _plain(row[reason]))
        if typed.override is None and row[self._automatic]:
            self._refuse_other_automatic(row)
        if typed == _Typed(None, "", None, ""):  # A blank never takes a mark away.
            return False
        who, id = self._students.find(row[student], "student"), self._questions.find(row[question], "question")
        first, earlier = self._seen.setdefault((who, id), (row.number, typed))
        if earlier != typed:
            raise Refusal(f"{who} has another mark for {id} in row {first}. Keep one.")
        standing = self._store.final_grade(who)
        if first != row.number or not standing or not _is_news(standing, id, typed, row[stamp]):
            return False
        if typed.override is not None and typed.mark is not None:
            raise Refusal("It has both a mark and an override, which is for the whole question. Clear one.")
        if typed.override is None and typed.mark is None:
            raise Refusal("It has a comment or a reason, but no mark.")
        self._editor.give(who, id, _decision(standing, id, typed), row[stamp])
        return True

    def _refuse_other_automatic(self, row: TableRow) -> None:
        """Whoever types over an automatic mark means to change it, and must not believe that they have."""
        student, question, *_, stamp = self._columns
        for who in self._students.fitting(row[student]):
            standing = self._store.final_grade(who)
            if not standing or not (mark := standing.automatic(row[question])):
                continue
            try:
                typed = self._sheet.number(row, self._automatic) or 0
            except Refusal:  # Some spreadsheets make a date of 2.5.
                return
            current, (low, high) = row[stamp].startswith(f"s{standing.version(mark.id).hex()}"), mark.span
            if current and low <= typed <= high and abs(typed - mark.score) > 0.01:
                raise Refusal(f"`automatic` was {mark.score:g}. Put that back, and use `override` and `reason`.")


def _is_news(standing: FinalGrade, id: str, typed: _Typed, stamp: str) -> bool:
    """A sheet that has lain about must not undo later marks, nor mark an answer that has been replaced."""
    hand, mark = standing.marks.get(id), standing.automatic(id)
    current = bool(hand and mark and hand.basis == Basis.of(standing.record, mark))
    if typed.digest == _Typed.of(standing, id).digest and (stamp or current):
        return False
    version, _, written = stamp.lower().removeprefix("s").partition("-")
    if not stamp or (hand and current and hand.stamp == stamp):
        return True
    if typed.digest == written:
        return False
    if version != standing.version(id).hex():
        raise Refusal(
            f"{standing.student}'s answer or mark for {id} has changed since this sheet was written. "
            "Look at it again, and clear the row's stamp if this mark is to stand."
        )
    return True


def _decision(standing: FinalGrade, id: str, typed: _Typed) -> Decision:
    """Reusable comments that the answer has stay with it."""
    hand, override = standing.marks.get(id), typed.override is not None
    points = typed.override if override else typed.mark
    if hand and hand.decision.points is None and not override and points == _Typed.of(standing, id).mark:
        points = None
    return Decision(points, hand.decision.comments if hand else (), typed.comment, override, typed.reason * override)


class _Names:
    """Finds a name again after a spreadsheet has changed its case or dropped its leading zeros."""

    def __init__(self, names: Iterable[str]) -> None:
        self._loosely: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            self._loosely[self._loose(_plain(as_text(name)))].append(name)

    @staticmethod
    def _loose(name: str) -> str:
        name = unicodedata.normalize("NFKC", " ".join(name.casefold().split()))
        return name.lstrip("0") if name.isdecimal() else name

    def fitting(self, cell: str) -> list[str]:
        return self._loosely.get(self._loose(_plain(cell)), [])

    def find(self, cell: str, what: str) -> str:
        name, found = _plain(cell), self.fitting(cell)
        if name in found or len(found) == 1:
            return name if name in found else found[0]
        if found:
            raise Refusal(f"The {what} {name!r} could be {' or '.join(found)}.")
        raise Refusal(f"There is no {what} {name!r} in this class." if name else f"It names no {what}.")


def _plain(cell: str) -> str:
    """Without the apostrophes that kept it from being a formula."""
    return _GUARD.sub("", cell)
