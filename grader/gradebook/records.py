"""What the store keeps about an assignment and about each student."""

import msgspec

from grader.grading.result import Result
from grader.observation import Place, Plain
from grader.platforms import HandIn, Person
from grader.platforms.lateness import Lateness


class QuestionRecord(Plain, frozen=True):
    """A question or a rule."""

    id: str
    title: str
    value: float
    rule: bool = False


class Move(Plain, frozen=True):
    """How a regrade changed a student's marks."""

    student: str
    before: float
    after: float
    details: str


class AssignmentRecord(Plain, frozen=True):
    """All that the reports need of the assignment and the download, so that the output folder stands alone."""

    name: str
    title: str
    data: str
    questions: tuple[QuestionRecord, ...]
    hints: dict[str, str]
    templates: dict[str, str]
    """The course's own, by name."""
    options: dict[str, str]
    """Those of `grade` that hold until they are given again."""
    platform: str
    unplaced: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    absent: tuple[Person, ...] = ()
    notes: tuple[str, ...] = ()
    moves: tuple[Move, ...] = ()
    finished: bool = False


class StudentRecord(Plain, frozen=True):
    """A student's grade, before any person or penalty has changed it."""

    automatic: Result
    person: Person
    handed_in: HandIn
    lateness: Lateness
    submission: bytes
    """Its digest."""
    answers: dict[str, bytes]
    """For each question that is marked by hand, a digest that equal answers share."""
    fault: str = ""
    """Why the last run of the grader failed on the student. `automatic` is then an earlier grade, or has errors."""


class Excerpt(Plain, frozen=True):
    file: str
    line: int
    lines: tuple[tuple[int, str], ...]


class Picture(Plain, frozen=True):
    data: bytes
    saved_as: str
    cell: int


class Transcript(Plain, frozen=True):
    command: str
    """Empty unless a script was run."""
    stdout: str
    stderr: str
    pictures: list[Picture]
    model_pictures: list[Picture]


class FeedbackView(Plain, frozen=True):
    """What a student's page shows beside their result. Nothing in it comes from a hidden run."""

    transcripts: list[Transcript]
    excerpts: list[Excerpt]

    def excerpt(self, place: Place) -> Excerpt | None:
        return next((each for each in self.excerpts if (each.file, each.line) == (place.file, place.line)), None)


class CodeCell(Plain, frozen=True):
    number: int
    sections: tuple[str, ...]
    source: str
    output: str


class MarkerView(Plain, frozen=True):
    """What only a marker reads."""

    cells: list[CodeCell]
    files: dict[str, bytes]


class PageData(msgspec.Struct, frozen=True):
    shown: FeedbackView
    papers: MarkerView
