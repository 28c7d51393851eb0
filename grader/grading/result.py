"""A student's result: the content of `results/<student>.json`."""

from typing import Literal

import msgspec

from grader.finding import Cause, Finding, Status

FORMAT = 1

_FOR_THE_INSTRUCTOR = {"private": "", "case": "", "outcome": "", "missed": ()}
"""The fields of a finding that a student does not get, with their empty values."""


class Part(msgspec.Struct, frozen=True):
    """One check's finding, and what it counts for."""

    part: Literal["public", "private"]
    points: float
    """0 for a public check whose place a private one has taken."""
    manual: bool
    finding: Finding


class Remark(msgspec.Struct, frozen=True):
    text: str
    points: float = 0


class ByHand(msgspec.Struct, frozen=True):
    """What a person decided."""

    automatic: float
    """The question's score without it."""
    points: float
    """Of those that waited, or in an override of the whole question."""
    overridden: bool
    reason: str
    remarks: tuple[Remark, ...]
    doubt: str
    """Why the marker should look again."""


class Mark(msgspec.Struct, frozen=True):
    """The outcome of one question. A rule has `max_score` 0, and its deduction as a negative `score`."""

    id: str
    title: str
    status: Status
    score: float
    max_score: float
    pending: float
    messages: tuple[str, ...]
    hints: tuple[str, ...] = ()
    findings: tuple[Part, ...] = ()
    by_hand: ByHand | None = None

    @property
    def value(self) -> float:
        """What it is worth, or for a rule the most that it can cost."""
        return self.max_score or round(sum(part.points for part in self.findings), 2)

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        return self.max_score - self.value, self.max_score

    @property
    def outcome(self) -> Status:
        """`status` is that of the automatic part alone. This one follows a person's mark."""
        if not self.by_hand:
            return self.status
        low, high = self.span
        return "pass" if self.score >= high else "fail" if self.score <= low else "partial"

    @property
    def lost(self) -> float:
        return round(self.max_score - self.score - self.pending, 2)

    @property
    def counted(self) -> list[Finding]:
        return [part.finding for part in self.findings if part.points]

    @property
    def reasons(self) -> str:
        """What the checks that did not pass say, for the instructor."""
        return " ".join(each.private or each.message for each in self.counted if each.status != "pass").strip()

    @property
    def unreached(self) -> bool:
        """Whether the program stopped before it came to this question."""
        return bool(self.counted) and all(finding.stopped for finding in self.counted)

    @property
    def unchecked(self) -> bool:
        """Whether this is a rule that costs nothing only because there is no file to check."""
        missing = (finding.credit == 1 and finding.cause == Cause.MISSING_FILE for finding in self.counted)
        return bool(self.counted) and not self.by_hand and all(missing)

    @property
    def undecided(self) -> bool:
        """Whether a person is needed for more than the parts that are always marked by hand."""
        waiting = (part.points and not part.manual and part.finding.status == "review" for part in self.findings)
        return not self.by_hand and any(waiting)


class Result(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    assignment: str
    student: str
    name: str = ""
    score: float
    max_score: float
    pending: float
    late_days: int | None = None
    late_penalty: float = 0
    """Already taken off `score`."""
    late_penalty_at_most: float = 0
    """What it becomes if all the points that wait are given."""
    late_message: str = ""
    data: str
    questions: tuple[Mark, ...]
    mistakes: tuple[str, ...] = ()
    changed_libraries: tuple[str, ...] = ()
    older_libraries: str = ""
    """The older libraries on which some or all of the work was graded, if it was."""
    notes: tuple[str, ...] = ()
    problems: tuple[Finding, ...] = ()
    """How public runs, or their cells, ended early."""

    @property
    def has_error(self) -> bool:
        return any(mark.outcome == "error" for mark in self.questions)

    @property
    def before_penalty(self) -> float:
        return round(self.score + self.late_penalty, 2)

    @property
    def reachable(self) -> float:
        """The score if all the points that wait are given."""
        earned = sum(mark.score for mark in self.questions) + self.pending
        return max(round(earned - self.late_penalty_at_most, 2), 0.0)

    def question(self, id: str) -> Mark | None:
        return next((mark for mark in self.questions if mark.id == id), None)

    def for_student(self) -> "Result":
        """Without the instructor's notes on hidden runs, and the findings that do not count."""
        replace = msgspec.structs.replace
        marks = []
        for mark in self.questions:
            counted = (part for part in mark.findings if part.points)
            parts = (replace(part, finding=part.finding.but(**_FOR_THE_INSTRUCTOR)) for part in counted)
            by_hand = mark.by_hand and replace(mark.by_hand, doubt="")
            marks.append(replace(mark, findings=tuple(parts), by_hand=by_hand))
        return replace(self, questions=tuple(marks))
