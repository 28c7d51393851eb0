"""What one check found."""

from enum import StrEnum
from typing import Literal

import msgspec

from .observation import Plain, Stack

Status = Literal["pass", "partial", "fail", "review", "error"]

_CONTEXT = 300


class Cause(StrEnum):
    """The causes of a finding on which the grader acts. A check may give any other text as a cause too."""

    STOPPED = "stopped"
    """The program ended before it came to the answer."""
    MISSING_FILE = "missing file"
    MISSING_FUNCTION = "missing function"
    NO_CODE = "no code"
    """The place for the code is empty, or as the starter has it."""
    NO_PROSE = "no prose"
    """The place for a written answer is empty, or as the starter has it."""


_NOT_ATTEMPTED = (Cause.MISSING_FILE, Cause.MISSING_FUNCTION, Cause.NO_CODE, Cause.NO_PROSE)


class Marked(Plain, frozen=True):
    """Text with one part singled out."""

    before: str
    mark: str = ""
    after: str = ""

    @classmethod
    def of(cls, text: str, span: tuple[int, int] = (0, 0)) -> "Marked":
        """Shorten long text around the mark, so that the difference is never the part cut off."""
        start, end = span[0], min(span[1], span[0] + _CONTEXT)
        before, after = text[:start].lstrip("\n"), text[end:].rstrip()
        room = _CONTEXT if end else 2 * _CONTEXT
        return cls(
            before if len(before) <= room else "…" + before[-room:],
            text[start:end],
            after if len(after) <= room else after[:room] + "…",
        )


class MarkedTable(Plain, frozen=True):
    """A table, or a part of one, with some cells singled out."""

    cells: tuple[tuple[str, ...], ...]
    """Row by row. The first row names the columns, and the first column the rows."""
    marked: tuple[tuple[int, int], ...] = ()
    """The row and the column, in `cells`, of each marked one."""
    size: str = ""
    """The size of the whole table, if this is only a part."""


class Comparison(Plain, frozen=True):
    """The student's answer beside the reference's, each marked where they first differ."""

    seen: Marked
    expected: Marked
    command: str = ""
    returned: bool = False
    tables: tuple[MarkedTable, MarkedTable] | None = None
    """The same two, if they are tables. A page shows these in place of the texts."""


class Finding(Plain, frozen=True):
    """What one check found: the credit, and what to tell the student and the instructor."""

    credit: float | None
    """The share of the check's points that is earned, from 0 to 1. None leaves it to a person."""
    message: str = ""
    """What was seen and what was wanted. Text in `backticks` is shown as code."""
    advice: str = ""
    """What to try."""
    gist: str = ""
    """What may be said in place of the two above if the run is hidden. It must not depend on the run's data."""
    cause: str = ""
    """Names a fault that is no matter of values, so that it can be matched with a known mistake. See `Cause`."""
    stack: Stack = ()
    comparison: Comparison | None = None
    prose: str = ""
    files: tuple[str, ...] = ()
    """Paths, in the submission, of what a marker must read: code or a report."""
    followed: bool = False
    """The credit comes from the student's own earlier, wrong values."""
    library: str = ""
    """The library, with its version, whose change since the code was written may be the cause."""
    private: str = ""
    """For the instructor alone."""
    error: bool = False
    option: str = ""
    """What the rubric leaves open, if that is why a person must decide, and the option that settles it."""
    case: str = ""
    """The smallest input that fails, such as `largest([-1])`. It groups the class, and is for the instructor alone."""
    outcome: str = ""
    """What the student's code did on that input, such as `returns 0`. It too is for the instructor alone."""
    missed: tuple[str, ...] = ()
    """The generated cases that are wrong, if the work is otherwise right. The class's tell which cases to hold."""
    gist_advice: str = ""
    """What may be said in place of `advice` if the run is hidden. It must not depend on the run's data."""
    hint: str = ""
    """That of the known mistake which explains it."""
    comment: str = ""
    """What the instructor wrote for all who failed in this way."""
    approximate: bool = False
    """No line is known to be at fault, so `stack` has the starts of the function or the cells to look in."""

    @property
    def status(self) -> Status:
        if self.error:
            return "error"
        if self.credit is None:
            return "review"
        if self.credit == 1:
            return "pass"
        return "partial" if self.credit else "fail"

    @property
    def stopped(self) -> bool:
        """Whether the program ended before it came to the answer."""
        return self.cause == Cause.STOPPED

    @property
    def not_attempted(self) -> bool:
        """Whether the file, function, code or prose that was asked for is not there."""
        return self.cause in _NOT_ATTEMPTED

    @property
    def unanswered(self) -> bool:
        """Whether there was no answer to judge, for either of those reasons."""
        return self.stopped or self.not_attempted

    def but(self, **changes: object) -> "Finding":
        """Return a copy with these fields changed."""
        return msgspec.structs.replace(self, **changes)


def quoted(text: str, limit: int = 60) -> str:
    """Quote a student's text, on one line and of bounded length, for use in a message."""
    text = " ".join(text[: 20 * limit].replace("`", "'").split())
    return f"`{text[:limit]}…`" if len(text) > limit else f"`{text}`"
