"""Write a mark sheet: one row for each answer, with a stamp that says what the row was when it was written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.gradebook import FinalGrade, Store
from grader.gradebook.digests import digest
from grader.grading import Mark
from grader.reporting.spreadsheet import as_text, csv_lines
from grader.reporting.text import points

_HEADER = (
    *("student", "name", "question", "answer", "out of", "mark", "comment"),
    *("automatic", "override", "reason", "attention", "stamp", "marker"),
)
_FORMULA_GUARD = re.compile(r"(?:^|(?<=;))'(?=\s*[=+@＝＋－＠-])")  # noqa: RUF001

_Row = list[str | float | None]


@dataclass(frozen=True)
class Typed:
    """The cells of a row that a marker fills in."""

    mark: float | None = None
    comment: str = ""
    override: float | None = None
    reason: str = ""

    @classmethod
    def of(cls, grade: FinalGrade, question: str) -> "Typed":
        """Return the cells that stand for the answer's hand mark."""
        final = grade.result.question(question)
        if not final or not final.by_hand:
            return cls()
        note = grade.marks[question].decision.note
        if final.by_hand.overridden:
            return cls(comment=note, override=final.by_hand.points, reason=final.by_hand.reason)
        return cls(mark=final.by_hand.points, comment=note)

    @property
    def digest(self) -> str:
        """A short name for the cells, which is the same after a trip through a spreadsheet."""
        return digest(self.mark, as_read(self.comment), self.override, as_read(self.reason)).hex()[:8]

    def __str__(self) -> str:
        if self.override is not None:
            said = f"an override of {points(self.override)}"
        elif self.mark is not None:
            said = points(self.mark)
        else:
            said = "no mark"
        words = as_read(f"{self.reason} {self.comment}")
        return f"{said} (“{words[:200]}”)" if words else said


def stamp_of(grade: FinalGrade, question: str) -> str:
    """Return the stamp that the answer's row would have now. The letter keeps it from being taken for a number."""
    return f"s{grade.version(question).hex()}-{Typed.of(grade, question).digest}"


def unguarded(cell: str) -> str:
    """Remove the apostrophes that kept a cell from being a formula."""
    return _FORMULA_GUARD.sub("", cell)


def as_read(text: str) -> str:
    """Return text as it comes back from a spreadsheet, on one line."""
    return " ".join(unguarded(as_text(text)).split())


def unspoilt(cell: str, saved: str) -> str:
    """Return `saved` if the cell is what Excel's plain CSV makes of it, with "?" for each letter that it lacks."""
    whole = as_read(saved)
    spoilt = whole.encode("windows-1252", errors="replace").decode("windows-1252")
    # An emoji may become two question marks.
    if spoilt != whole and re.sub(r"\?+", "?", spoilt) == re.sub(r"\?+", "?", as_read(cell)):
        return saved
    return cell


def mark_sheet(store: Store, everything: bool, marker: str = "") -> Iterator[str]:
    """Yield the lines of a sheet, question by question.

    Without `everything`, it has only the answers that need a person. With a `marker`, it has only their share.
    """
    rows: dict[str, list[_Row]] = {question.id: [] for question in store.assignment.questions}
    shares = store.shares() if marker else None
    for grade in store.final_grades():
        summary = grade.row()
        for mark in grade.record.automatic.questions:
            needed = mark.pending or mark.undecided or mark.id in grade.marks
            theirs = not shares or shares.owner(summary, mark.id) == marker
            if mark.id in rows and theirs and (needed or everything):
                rows[mark.id].append(_row(grade, mark, marker))
    return csv_lines(_HEADER, (row for each in rows.values() for row in each))


def _row(grade: FinalGrade, automatic: Mark, marker: str) -> _Row:
    typed = Typed.of(grade, automatic.id)
    answer = " ".join(text for finding in automatic.counted for text in (finding.prose, *finding.files) if text)
    cells: dict[str, str | float | None] = {
        "student": grade.student,
        "name": grade.person.name,
        "question": automatic.id,
        "answer": answer or " ".join(automatic.messages),
        "out of": automatic.pending or None,
        "mark": typed.mark,
        "comment": typed.comment,
        "automatic": automatic.score,
        "override": typed.override,
        "reason": typed.reason,
        "attention": grade.doubt(automatic.id),
        "stamp": stamp_of(grade, automatic.id),
        "marker": marker,
    }
    return [cells[heading] for heading in _HEADER]
