"""Say which marker marks which answer."""

from typing import Literal

import msgspec

from .digests import digest
from .rows import GradeRow

SharedBy = Literal["question", "section", "evenly"]


class Shares(msgspec.Struct, frozen=True):
    """How the work is shared among several markers. It is stored, so that a regrade moves nobody's work."""

    markers: tuple[str, ...]
    by: SharedBy
    owners: dict[str, str]
    """The marker of each question, section or student."""

    def owner(self, row: GradeRow, question: str) -> str:
        """Return the marker of one answer."""
        unit = unit_of(self.by, row, question)
        if unit in self.owners:
            return self.owners[unit]
        # It came after the work was shared, as late work does. Every process gives it to the same marker.
        return self.markers[int.from_bytes(digest(unit)) % len(self.markers)]


def unit_of(by: SharedBy, row: GradeRow, question: str) -> str:
    """Return the name of the piece of work, which goes to one marker whole, that an answer belongs to."""
    if by == "question":
        return question
    if by == "section":
        return row.section
    return row.student
