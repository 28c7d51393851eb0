"""A student's grade as one row of the class's table."""

from collections.abc import Iterable

import msgspec

from grader.finding import Status

from .records import Move


class GradeCell(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """One student's mark for one question."""

    id: str
    outcome: Status
    score: float
    waits: bool
    """Whether any of it waits for a person."""
    by_hand: bool
    doubt: bool
    wrong: str
    """What is said of a wrong answer that no known mistake explains."""
    answer: bytes
    """A digest that equal answers share. Empty if this one can have no equals."""
    version: bytes
    """`FinalGrade.version`, for an answer that can have equals."""
    marker: str
    """Who gave the mark by hand. Format 1 did not say."""
    given: float | None
    """The points that `marker` gave of those that waited. None for an override."""
    pending: float = 0
    unchecked: bool = False
    """It is a rule, and there was no file to check."""
    case: str = ""
    """The smallest input that fails, and what came of it, if no known mistake explains that."""

    @property
    def group(self) -> str:
        """What the students who are wrong in the same way share. Empty if this answer is in no such group."""
        return self.case or self.wrong


class GradeRow(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """Only what tables need of a final grade, so that a large class takes little memory and time."""

    student: str
    name: str
    section: str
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
    stopped: str = ""
    """Why the work gave no answers: it crashed, ran out of time, or lacks a file."""
    mistakes: tuple[str, ...]
    changed_libraries: tuple[str, ...]
    older_libraries: str
    options: tuple[tuple[str, str], ...]
    """Each question that waits because the rubric is silent, with the option that would settle it."""
    cells: tuple[GradeCell, ...]

    def marks(self, ids: Iterable[str]) -> list[GradeCell | None]:
        """Return the cell of each question. An earlier grade, from a rubric with other questions, may lack some."""
        cells = {cell.id: cell for cell in self.cells}
        return [cells.get(id) for id in ids]

    def move_from(self, earlier: "GradeRow") -> Move | None:
        """Describe how the marks differ from those before a regrade, if they do."""
        if not earlier.graded:
            return None
        details = []
        for old, new in zip(earlier.marks(cell.id for cell in self.cells), self.cells, strict=True):
            if _described(old) != _described(new):
                details.append(f"{new.id} {_described(old)} → {_described(new)}")
        if earlier.late_penalty != self.late_penalty:
            details.append(f"late penalty {earlier.late_penalty:g} → {self.late_penalty:g}")
        if not details and earlier.score == self.score:
            return None
        return Move(self.student, before=earlier.score, after=self.score, details=", ".join(details))


def _described(cell: GradeCell | None) -> str:
    if cell is None:
        return "none"
    if cell.waits and not cell.score:
        return "waiting"
    return f"{cell.score:g}"
