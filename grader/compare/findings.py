"""Turn the difference between two recorded values into a finding, for any check that compares values."""

from typing import Any

import msgspec

from grader.finding import Comparison, Finding, Marked
from grader.sandbox import codec

from .formatting import brief, marked
from .mismatch import Field, Mismatch
from .table_excerpts import as_text

# A right answer can be this many times as large as the reference's: a list of floats for an array of bytes, say.
_WIDEST_FORM = 32


def is_identical(seen: Any, expected: Any) -> bool:
    """Tell whether two encoded values are written alike. Then they are equal by any standard, and need no decoding."""
    return msgspec.json.encode(seen) == msgspec.json.encode(expected)  # To Python's `==`, 1 is True.


def finding_for(mismatch: Mismatch, subject: str, seen: Any, expected: Any, command: str) -> Finding:
    """Return the finding for a difference. `subject` starts its message, as in "What `f(3)` returns"."""
    path = "".join(f".{step}" if isinstance(step, Field) else f"[{brief(step, 30)}]" for step in mismatch.steps)
    message = f"{subject}, at `{path}`{mismatch.message}" if path else subject + mismatch.message
    finding = mismatch.doubt.finding(message) if mismatch.doubt else Finding(0, message, gist=mismatch.gist)
    if mismatch.expected is not None:
        expected = mismatch.expected
    if mismatch.tables:
        own, wanted = (Marked(as_text(table)) for table in mismatch.tables)
    else:
        steps = mismatch.steps if mismatch.at is None else (*mismatch.steps, mismatch.at)
        own, wanted = marked(seen, steps), marked(expected, steps)
    return finding.but(comparison=Comparison(own, wanted, command, returned=True, tables=mismatch.tables))


def finding_for_size(subject: str, seen: Any, expected_data: Any) -> Finding | None:
    """Ask a person about a value that was too large to record, if it may be right all the same."""
    if not isinstance(seen, codec.TooLarge):
        return None
    if not seen.crowded_out and _WIDEST_FORM * len(msgspec.json.encode(expected_data)) < codec.MAX_BYTES:
        return None
    return Finding(
        None,
        f"{subject} is too large to compare, so a person will look.",
        advice=codec.LIMIT,
        gist="the result is too large to compare, so a person will look",
    )
