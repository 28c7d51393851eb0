"""Find the rare wrong answers that two students share, in a class that has been graded."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from grader.gradebook import GradeRow

_RARE_SHARE = 0.05
_ALWAYS_RARE = 2


@dataclass(frozen=True)
class SharedAnswer:
    """A wrong answer that both students of a pair give."""

    question: str
    said: str
    """What the grader says of it."""
    owners: int
    """How many students of the class give it."""


class WrongAnswers:
    """The class's wrong answers that no known mistake explains."""

    def __init__(self, rows: Iterable[GradeRow]) -> None:
        self._by_student = {row.student: [(cell.id, cell.wrong) for cell in row.cells if cell.wrong] for row in rows}
        self._owners = Counter(answer for answers in self._by_student.values() for answer in answers)
        self.class_size = len(self._by_student)

    def shared_by(self, one: list[str], other: list[str]) -> list[SharedAnswer]:
        """Return the rare wrong answers of two pieces of work, each known by the ids of its students."""
        most = max(_RARE_SHARE * self.class_size, _ALWAYS_RARE, len(one) + len(other))
        theirs = self._by_student.get(other[0], [])
        return [
            SharedAnswer(*answer, owners=self._owners[answer])
            for answer in self._by_student.get(one[0], [])
            if answer in theirs and self._owners[answer] <= most
        ]
