"""Define what is stored: the tables of `gradebook.sqlite`, the values in them, and `results/*.json`.

Each class here mirrors a class that the engine works with, and has the same attributes. Only these classes are ever
written, so nothing on disk follows a change to the engine. A test fails if a pair differs, or if a stored key goes.

- To store a new field, add its line here too, with a default. That needs no new format.
- To rename a field, rename it here too and keep its key: `new: str = msgspec.field(name="old", default="")`.
- Any other change needs a higher `FORMAT`, and a step in `migrations.py`.
"""

from datetime import datetime

import msgspec

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"grad")

# What changes often is kept apart from what is large, since SQLite rewrites a whole row.
TABLES = """
CREATE TABLE assignment (value BLOB NOT NULL);
CREATE TABLE students (
    revision INTEGER PRIMARY KEY, student TEXT NOT NULL UNIQUE, summary BLOB NOT NULL, earlier BLOB,
    current INT NOT NULL, stale INT NOT NULL
);
CREATE TABLE records (student TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE page_data (
    student TEXT, kind TEXT, digest BLOB NOT NULL, value BLOB NOT NULL, PRIMARY KEY (student, kind)
);
CREATE TABLE marks (student TEXT, question TEXT, value BLOB NOT NULL, PRIMARY KEY (student, question));
CREATE TABLE comments (id INTEGER PRIMARY KEY AUTOINCREMENT, question TEXT NOT NULL, value BLOB NOT NULL);
CREATE TABLE shares (value BLOB NOT NULL);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, marker TEXT NOT NULL, source TEXT NOT NULL
);
CREATE TABLE mark_changes (
    action INT NOT NULL, student TEXT NOT NULL, question TEXT NOT NULL, old BLOB, new BLOB,
    old_score REAL, new_score REAL
);
CREATE TABLE comment_changes (action INT NOT NULL, comment INT NOT NULL, question TEXT NOT NULL, old BLOB, new BLOB);
CREATE INDEX changes_by_answer ON mark_changes (student, question);
CREATE INDEX changes_by_action ON mark_changes (action);
CREATE TABLE observations (key BLOB PRIMARY KEY, owner TEXT NOT NULL, value BLOB NOT NULL);
CREATE TABLE arrays (digest BLOB PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE holdings (key BLOB REFERENCES observations ON DELETE CASCADE, digest BLOB, PRIMARY KEY (key, digest))
"""


class Whole(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """A value that is written with all of its keys. An unknown key is an error, or the next write would drop it."""


class Sparse(Whole, omit_defaults=True):
    """A value that is written without the keys that have their default."""


# A result. It is also the content of `results/<student>.json`.


class Place(Sparse):
    file: str
    line: int


class Marked(Sparse):
    before: str
    mark: str = ""
    after: str = ""


class MarkedTable(Sparse):
    cells: tuple[tuple[str, ...], ...]
    marked: tuple[tuple[int, int], ...] = ()
    size: str = ""


class Comparison(Sparse):
    seen: Marked
    expected: Marked
    command: str = ""
    returned: bool = False
    tables: tuple[MarkedTable, MarkedTable] | None = None


class Finding(Sparse):
    credit: float | None
    message: str = ""
    advice: str = ""
    gist: str = ""
    cause: str = ""
    stack: tuple[Place, ...] = ()
    comparison: Comparison | None = None
    prose: str = ""
    files: tuple[str, ...] = ()
    followed: bool = False
    library: str = ""
    private: str = ""
    error: bool = False
    option: str = ""
    case: str = ""
    outcome: str = ""
    missed: tuple[str, ...] = ()
    gist_advice: str = ""
    hint: str = ""
    comment: str = ""
    approximate: bool = False


class Part(Whole):
    part: str
    points: float
    manual: bool
    finding: Finding


class Remark(Whole):
    text: str
    points: float = 0


class ByHand(Whole):
    automatic: float
    points: float
    overridden: bool
    reason: str
    remarks: tuple[Remark, ...]
    doubt: str


class Mark(Whole):
    id: str
    title: str
    status: str
    score: float
    max_score: float
    pending: float
    messages: tuple[str, ...]
    hints: tuple[str, ...] = ()
    findings: tuple[Part, ...] = ()
    by_hand: ByHand | None = None


class Result(Whole, kw_only=True):
    format: int = 1
    assignment: str
    student: str
    name: str = ""
    score: float
    max_score: float
    pending: float
    late_days: int | None = None
    late_penalty: float = 0
    late_penalty_at_most: float = 0
    late_message: str = ""
    data: str
    questions: tuple[Mark, ...]
    mistakes: tuple[str, ...] = ()
    changed_libraries: tuple[str, ...] = ()
    older_libraries: str = ""
    notes: tuple[str, ...] = ()
    problems: tuple[Finding, ...] = ()


# The table `records`.


class Person(Sparse):
    platform: str = ""
    name: str = ""
    key: str = ""
    username: str = ""
    email: str = ""
    number: str = ""
    feedback_name: str = ""
    group: str = ""
    section: str = ""
    other_names: tuple[str, ...] = ()


class HandIn(Sparse):
    time: datetime | None = None
    marked_late: bool | None = None
    source: str = ""
    extended_until: datetime | None = None
    due: datetime | None = None


class Lateness(Sparse):
    days: int | None = None
    percent: float = 0
    of: str = "maximum"
    message: str = ""
    unsettled: bool = False


class StudentRecord(Sparse):
    automatic: Result
    person: Person
    handed_in: HandIn
    lateness: Lateness
    submission: bytes
    answers: dict[str, bytes]
    fault: str = ""


class StudentPerson(msgspec.Struct):
    """The one key of a `StudentRecord` that says who it is. Reading it alone is many times quicker."""

    person: Person


# The table `assignment`.


class QuestionRecord(Sparse):
    id: str
    title: str
    value: float
    rule: bool = False


class Move(Sparse):
    student: str
    before: float
    after: float
    details: str


class AssignmentRecord(Sparse):
    name: str
    title: str
    data: str
    questions: tuple[QuestionRecord, ...]
    hints: dict[str, str]
    templates: dict[str, str]
    options: dict[str, str]
    platform: str
    unplaced: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    absent: tuple[Person, ...] = ()
    notes: tuple[str, ...] = ()
    moves: tuple[Move, ...] = ()
    finished: bool = False
    rubric: bytes = b""
    superseded: dict[str, tuple[bytes, ...]] = {}


# The table `students`.


class GradeCell(Sparse):
    id: str
    outcome: str
    score: float
    waits: bool = False
    by_hand: bool = False
    doubt: bool = False
    wrong: str = ""
    answer: bytes = b""
    version: bytes = b""
    marker: str = ""
    given: float | None = None
    pending: float = 0
    unchecked: bool = False
    case: str = ""


class GradeRow(Sparse):
    student: str
    name: str
    graded: bool
    score: float
    max_score: float
    pending: float
    cells: tuple[GradeCell, ...]
    section: str = ""
    late_days: int | None = None
    late_penalty: float = 0
    late_unsettled: bool = False
    fault: str = ""
    attention: str = ""
    stopped: str = ""
    mistakes: tuple[str, ...] = ()
    changed_libraries: tuple[str, ...] = ()
    older_libraries: str = ""
    options: tuple[tuple[str, str], ...] = ()


# The table `page_data`.


class Excerpt(Sparse):
    file: str
    line: int
    lines: tuple[tuple[int, str], ...]
    region: str = ""


class Picture(Sparse):
    data: bytes
    saved_as: str
    cell: int
    call: str = ""
    redrawn: bool = False


class Transcript(Sparse):
    command: str
    stdout: str
    stderr: str
    pictures: list[Picture]
    model_pictures: list[Picture]
    more_figures: int = 0


class FeedbackView(Sparse):
    transcripts: list[Transcript]
    excerpts: list[Excerpt]
    markdown: bool = False
    code_endings: tuple[str, ...] = ()


class CodeCell(Sparse):
    number: int
    sections: tuple[str, ...]
    source: str
    output: str


class MarkerView(Sparse):
    cells: list[CodeCell]
    files: dict[str, bytes]


# The tables `marks`, `comments` and `shares`, and those of their history.


class Decision(Sparse):
    points: float | None = None
    comments: tuple[int, ...] = ()
    note: str = ""
    override: bool = False
    reason: str = ""


class Basis(Sparse):
    submission: bytes
    value: float
    automatic: float
    pending: float
    waiting: tuple[bool, ...]


class HandMark(Sparse):
    decision: Decision
    basis: Basis
    stamp: str = msgspec.field(name="sheet", default="")
    marker: str = ""


class Comment(Sparse):
    text: str
    points: float
    value: float
    group: str = ""


class Shares(Sparse):
    markers: tuple[str, ...]
    by: str
    owners: dict[str, str]
