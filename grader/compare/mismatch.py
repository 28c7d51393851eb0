"""How a value differs from the reference's, and where."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from grader.finding import MarkedTable

from .doubts import Doubt

Steps = tuple[Any, ...]
"""The positions, keys and fields that lead to a part of a value."""


class Field(str):
    """A step to a field of a named tuple."""

    __slots__ = ()


@dataclass(frozen=True)
class Mismatch:
    """The first difference between two values."""

    message: str
    """It goes on from the name of the value, so it starts with a comma or a colon."""
    gist: str = ""
    """What may be said of it if the values are hidden."""
    steps: Steps = ()
    at: int | None = None
    """Where in the text or sequence at `steps` the two part ways."""
    doubt: Doubt | None = None
    """Set if the rubric does not say whether this difference counts."""
    tables: tuple[MarkedTable, MarkedTable] | None = None
    """The student's table and the expected one, if the difference lies in a table."""
    expected: Any = None
    """The expected value with the student's signs or labels, if that is what was compared."""

    def within(self, step: Any) -> "Mismatch":
        """Return the same difference, as seen from the container that holds the values at `step`."""
        return replace(self, steps=(step, *self.steps))


def first_sure(mismatches: Iterable[Mismatch | None]) -> Mismatch | None:
    """Return the first difference that surely counts, or else the first doubt. What is wrong needs no person."""
    doubt = None
    for mismatch in mismatches:
        if mismatch and not mismatch.doubt:
            return mismatch
        doubt = doubt or mismatch
    return doubt
