"""What the store keeps about an assignment and about each student. `schema` says how it is written."""

import msgspec

from grader.grading.result import Result
from grader.observation import Place
from grader.platforms import HandIn, Person
from grader.platforms.lateness import Lateness


class QuestionRecord(msgspec.Struct, frozen=True):
    """A question or a rule."""

    id: str
    title: str
    value: float
    rule: bool = False


class Move(msgspec.Struct, frozen=True):
    """How a regrade changed a student's marks."""

    student: str
    before: float
    after: float
    details: str


class AssignmentRecord(msgspec.Struct, frozen=True):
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
    rubric: bytes = b""
    """A digest of the course's files that decide the marks. It is empty in a store that did not keep one."""
    superseded: dict[str, tuple[bytes, ...]] = {}
    """By student, the digests of the submissions that `grade --only` has replaced with others."""


class StudentRecord(msgspec.Struct, frozen=True):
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


class Excerpt(msgspec.Struct, frozen=True):
    """The numbered lines of a student's code around one line."""

    file: str
    line: int
    lines: tuple[tuple[int, str], ...]
    region: str = ""
    """If no line is known to be at fault, it names where to look, and `line` is only where the excerpt starts."""


class Picture(msgspec.Struct, frozen=True):
    """A figure, with the name that it was saved under or the notebook's cell that drew it."""

    data: bytes
    saved_as: str
    cell: int
    call: str = ""
    """The rubric's call that drew it, if the student's own program did not."""
    redrawn: bool = False
    """The grader drew it from its data."""


class Transcript(msgspec.Struct, frozen=True):
    """What one public run printed and drew."""

    command: str
    """Empty unless a script was run."""
    stdout: str
    stderr: str
    pictures: list[Picture]
    model_pictures: list[Picture]
    more_figures: int = 0
    """How many figures have no picture."""


class FeedbackView(msgspec.Struct, frozen=True):
    """What a student's page shows beside their result. Of a hidden run it has no more than a line number."""

    transcripts: list[Transcript]
    excerpts: list[Excerpt]
    markdown: bool = False
    """Whether the written answers are Markdown, as a notebook's are."""
    code_endings: tuple[str, ...] = ()
    """The lines of code in which some of them end."""

    def excerpt(self, place: Place, approximate: bool = False) -> Excerpt | None:
        wanted = place.file, place.line, approximate
        return next((each for each in self.excerpts if (each.file, each.line, bool(each.region)) == wanted), None)


class CodeCell(msgspec.Struct, frozen=True):
    """A notebook's cell, and what it printed."""

    number: int
    sections: tuple[str, ...]
    source: str
    output: str


class MarkerView(msgspec.Struct, frozen=True):
    """What only a marker reads."""

    cells: list[CodeCell]
    files: dict[str, bytes]


class PageData(msgspec.Struct, frozen=True):
    """All that pages show of a submission beside its result."""

    feedback: FeedbackView
    marker: MarkerView
