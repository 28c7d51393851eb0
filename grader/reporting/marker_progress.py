"""Sum up each marker's progress and mean by question, so that a slow or a harsh one is seen."""

from collections import defaultdict
from dataclasses import dataclass

from grader.gradebook import GradeRow
from grader.gradebook.shares import Shares


@dataclass
class Tally:
    """One marker's work on one question."""

    share: int = 0
    """The answers in their share that need a person."""
    done: int = 0
    """Those of them that are marked, by anybody."""
    marks: int = 0
    """The marks that they gave, in any share. Overrides are not counted."""
    total: float = 0

    @property
    def mean(self) -> float:
        return self.total / self.marks


class MarkerProgress:
    """The tallies of a class, to which its rows are added one by one."""

    def __init__(self, shares: Shares | None) -> None:
        self.shares = shares
        self.tallies: defaultdict[str, defaultdict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
        """By question and marker."""

    def add(self, row: GradeRow) -> None:
        for cell in row.cells:
            if cell.given is not None:
                tally = self.tallies[cell.id][cell.marker]
                tally.marks += 1
                tally.total += cell.given
            if self.shares and (cell.waits or cell.by_hand):
                tally = self.tallies[cell.id][self.shares.owner(row, cell.id)]
                tally.share += 1
                if cell.by_hand and not cell.doubt:
                    tally.done += 1

    @property
    def markers(self) -> list[str]:
        """Those who have a share, and then anybody else who has given a mark."""
        sharing = self.shares.markers if self.shares else ()
        others = {marker for tallies in self.tallies.values() for marker in tallies}
        return [*sharing, *sorted(others.difference(sharing))]

    def overall(self, marker: str) -> Tally:
        """Return a marker's progress over all questions."""
        own = [tallies[marker] for tallies in self.tallies.values() if marker in tallies]
        return Tally(share=sum(each.share for each in own), done=sum(each.done for each in own))

    def difference(self, question: str, marker: str) -> float | None:
        """Return how far a marker's mean lies above that of all the others' marks, if both exist."""
        own = self.tallies[question][marker]
        others = [tally for name, tally in self.tallies[question].items() if name != marker]
        marks = sum(each.marks for each in others)
        if not own.marks or not marks:
            return None
        return own.mean - sum(each.total for each in others) / marks
