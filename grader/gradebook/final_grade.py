"""Where a student stands, in full and as one row of the class's table."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import msgspec

from grader.finding import Status
from grader.grading.result import Mark, Result
from grader.platforms import HandIn, Person
from grader.platforms.lateness import Lateness

from .digests import digest
from .hand_marks import Basis, HandMark
from .records import Move, StudentRecord

_PLACE = re.compile(r" (?:at|on|in) line \d+(?: of `[^`]*`)?")
_GIST = 500


class GradeCell(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One student's mark for one question."""

    id: str
    outcome: Status
    score: float
    waits: bool
    """For a person."""
    by_hand: bool
    doubt: bool
    wrong: str
    """What is said of a wrong answer that no known mistake explains."""
    answer: bytes
    """Equal answers share it. Empty if this one has no equals."""
    version: bytes
    """It changes whenever what a marker saw, or what they said, does."""


class GradeRow(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Only what tables need, so that a large class takes little memory and time."""

    student: str
    name: str
    graded: bool
    score: float
    max_score: float
    pending: float
    late_days: int | None
    late_penalty: float
    late_unsettled: bool
    fault: str
    attention: str
    """What a person must look at, beyond the questions that are always marked by hand."""
    mistakes: tuple[str, ...]
    changed_libraries: tuple[str, ...]
    cells: tuple[GradeCell, ...]

    def marks(self, ids: Iterable[str]) -> list[GradeCell | None]:
        """An earlier grade may come from a rubric with other questions."""
        cells = {cell.id: cell for cell in self.cells}
        return [cells.get(id) for id in ids]

    def move_from(self, earlier: "GradeRow") -> Move | None:
        before = {cell.id: cell for cell in earlier.cells}
        details = [
            f"{cell.id} {_state(old)} → {_state(cell)}"
            for cell in self.cells
            if _state(old := before.get(cell.id)) != _state(cell)
        ]
        if earlier.late_penalty != self.late_penalty:
            details.append(f"late penalty {earlier.late_penalty:g} → {self.late_penalty:g}")
        moved = earlier.graded and (details or earlier.score != self.score)
        return Move(self.student, earlier.score, self.score, ", ".join(details)) if moved else None


def _state(cell: GradeCell | None) -> str:
    return "none" if not cell else "waiting" if cell.waits and not cell.score else f"{cell.score:g}"


@dataclass(frozen=True)
class FinalGrade:
    entry: StudentRecord
    marks: Mapping[str, HandMark]
    result: Result
    """With marks by hand and the late penalty."""

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def person(self) -> Person:
        return self.entry.person

    @property
    def handed_in(self) -> HandIn:
        return self.entry.handed_in

    @property
    def lateness(self) -> Lateness:
        return self.entry.lateness

    @property
    def undecided(self) -> list[str]:
        return [mark.id for mark in self.result.questions if mark.undecided]

    @property
    def fault(self) -> str:
        """A person who marks all that the grader failed on has made up for it."""
        return "" if self.entry.automatic.has_error and not self.result.has_error else self.entry.fault

    @property
    def flag(self) -> str:
        """Why the result is not to be trusted as it is."""
        if self.fault:
            what = "Not graded" if self.result.has_error else "Regrading failed, so this is the earlier grade"
            return f"{what}: {self.fault}"
        doubts = {mark.id: mark.by_hand.doubt for mark in self.result.questions if mark.by_hand and mark.by_hand.doubt}
        return f"{', '.join(doubts)}: {next(iter(doubts.values()))}" if doubts else ""

    def automatic(self, question: str) -> Mark | None:
        return self.entry.automatic.question(question)

    def version(self, question: str) -> bytes:
        mark = self.automatic(question)
        basis = mark and Basis.of(self.entry, mark)
        return digest(msgspec.msgpack.encode((basis, self.marks.get(question))))[:6]

    def row(self) -> GradeRow:
        result = self.result
        return GradeRow(
            self.student,
            self.person.name,
            not result.has_error,
            result.score,
            result.max_score,
            result.pending,
            result.late_days,
            result.late_penalty,
            self.lateness.unsettled,
            self.fault,
            " ".join(filter(None, (self.flag, "" if self.fault else self._undecided()))),
            result.mistakes,
            result.changed_libraries,
            tuple(map(self._cell, result.questions)),
        )

    def _undecided(self) -> str:
        undecided = [mark for mark in self.result.questions if mark.undecided]
        if not undecided:
            return ""
        first = next(finding for finding in undecided[0].counted if finding.status == "review")
        return f"{', '.join(self.undecided)}: {first.private or first.message}"

    def _cell(self, mark: Mark) -> GradeCell:
        answer = self.entry.answers.get(mark.id, b"")
        return GradeCell(
            mark.id,
            mark.outcome,
            mark.score,
            bool(mark.pending) or mark.undecided or mark.outcome in ("review", "error"),
            bool(mark.by_hand),
            bool(mark.by_hand and mark.by_hand.doubt),
            _wrong(mark) if mark.status in ("fail", "partial") else "",
            answer,
            self.version(mark.id) if answer else b"",
        )


def _wrong(mark: Mark) -> str:
    if mark.hints or (mark.by_hand and mark.by_hand.overridden):
        return ""
    finding = next(each for each in mark.counted if each.status in ("fail", "partial"))
    if finding.unanswered:
        return ""
    return _PLACE.sub("", f"{finding.message} {finding.private}".strip())[:_GIST]
