"""What one check found."""

from typing import Literal

import msgspec

from .observation import Plain, Stack

Status = Literal["pass", "partial", "fail", "review", "error"]

_CONTEXT = 300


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


class Comparison(Plain, frozen=True):
    seen: Marked
    expected: Marked
    command: str = ""
    returned: bool = False


class Finding(Plain, frozen=True):
    credit: float | None
    """The share of the check's points that is earned, from 0 to 1. None leaves it to a person."""
    message: str = ""
    """What was seen and what was wanted. Text in `backticks` is shown as code."""
    advice: str = ""
    """What to try."""
    gist: str = ""
    """What may be said in place of the two above if the run is hidden. It must not depend on the run's data."""
    cause: str = ""
    """Names a fault that is no matter of values, so that it can be matched with a known mistake."""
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

    @property
    def status(self) -> Status:
        if self.error:
            return "error"
        if self.credit is None:
            return "review"
        return "pass" if self.credit == 1 else "partial" if self.credit else "fail"

    def but(self, **changes: object) -> "Finding":
        return msgspec.structs.replace(self, **changes)


def quoted(text: str, limit: int = 60) -> str:
    """A student's text, on one line and of bounded length, for use in a message."""
    text = " ".join(text[: 20 * limit].replace("`", "'").split())
    return f"`{text[:limit]}…`" if len(text) > limit else f"`{text}`"
