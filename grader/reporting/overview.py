"""Sum a class up for the class page and the terminal, in one pass over its rows."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from grader.gradebook import GradeRow
from grader.gradebook.records import AssignmentRecord, QuestionRecord
from grader.gradebook.rows import GradeCell
from grader.gradebook.shares import Shares

from .marker_progress import MarkerProgress

_BINS = 10


@dataclass
class Rate:
    """How the class did on one question."""

    question: QuestionRecord
    outcomes: Counter[str] = field(default_factory=Counter)
    """An answer of which any part waits for a person counts as `review`."""
    total: float = 0
    checked: Counter[str] = field(default_factory=Counter)
    """The outcome of what is decided of each answer. Only an answer of which nothing is counts as `review`."""
    earned: float = 0
    out_of: float = 0
    """The points that are decided, of which those are `earned`."""

    def add(self, cell: GradeCell) -> None:
        if cell.unchecked:
            return
        if cell.waits:
            self.outcomes["review"] += 1
        else:
            self.outcomes[cell.outcome] += 1
            self.total += cell.score
        # A row that an earlier release wrote does not say how much waits.
        if cell.outcome in ("review", "error") or (cell.waits and not cell.pending):
            self.checked["review"] += 1
        else:
            self.checked[cell.outcome] += 1
            self.earned += cell.score
            self.out_of += self.question.value - cell.pending

    @property
    def decided(self) -> int:
        """How many answers are wholly decided."""
        return self.outcomes.total() - self.outcomes["review"]

    @property
    def percent(self) -> int:
        """The percentage of those that pass."""
        return _percent(self.outcomes["pass"] / self.decided)

    @property
    def mean(self) -> float:
        return self.total / self.decided

    @property
    def judged(self) -> int:
        """How many answers are decided at least in part."""
        return self.checked.total() - self.checked["review"]

    @property
    def is_telling(self) -> bool:
        """Whether those are most of the class. The first few to be decided are mostly the missing ones."""
        return 2 * self.judged > self.checked.total()

    @property
    def percent_so_far(self) -> int:
        """The percentage of them that have lost nothing."""
        return _percent(self.checked["pass"] / self.judged)


def _percent(share: float) -> int:
    """Round a share. Only all is 100, and only none is 0."""
    if share in (0, 1):
        return round(100 * share)
    return min(max(round(100 * share), 1), 99)


@dataclass(frozen=True)
class Group:
    """Students who fail one question in the same way, which no known mistake explains."""

    question: str
    key: str
    """Their smallest failing input and what comes of it, or else what is said of their answer."""
    students: Sequence[str]
    comment: str


@dataclass(frozen=True)
class Shared:
    """Students with the same wrong answers, which no known mistake explains."""

    students: Sequence[str]
    said: dict[str, str]
    """By question."""


class Overview:
    """The figures of a class. A course's own `class.html` may use them, so their names stay."""

    def __init__(
        self,
        course: AssignmentRecord,
        rows: Iterable[GradeRow],
        departed: Sequence[str],
        shares: Shares | None = None,
        comments: Mapping[tuple[str, str], str] | None = None,
    ) -> None:
        self.course = course
        self.departed = departed
        self.comments = comments or {}
        """The instructor's on groups of wrong answers, by question and group."""
        self.marking = MarkerProgress(shares)
        self.most = round(sum(question.value for question in course.questions if not question.rule), 2)
        self.count = 0
        self.pending = 0
        """How many students have points that wait for a person."""
        self.late = 0
        self.timed = 0
        """For how many students it is known whether they were late."""
        self.scores: list[float] = []
        self.attention: list[GradeRow] = []
        self.unsettled: list[GradeRow] = []
        self.stopped: list[GradeRow] = []
        self.rates = {question.id: Rate(question) for question in course.questions}
        self._mistakes: defaultdict[str, list[str]] = defaultdict(list)
        self._wrong: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self._libraries: list[tuple[str, ...]] = []
        self._older_libraries: list[str] = []
        self._options: Counter[tuple[str, str]] = Counter()
        for row in rows:
            self._add(row)
        self.scores.sort()

    def _add(self, row: GradeRow) -> None:
        self.count += 1
        self.marking.add(row)
        if row.graded and row.pending:
            self.pending += 1
        if row.late_days:
            self.late += 1
        if row.late_days is not None:
            self.timed += 1
        if row.attention:
            self.attention.append(msgspec.structs.replace(row, cells=()))
        if row.late_unsettled:
            self.unsettled.append(msgspec.structs.replace(row, cells=()))
        if row.stopped:
            self.stopped.append(msgspec.structs.replace(row, cells=()))
        if row.graded:
            self.scores.append(row.score)
        if row.older_libraries:
            self._older_libraries.append(row.older_libraries)
        elif row.changed_libraries:
            self._libraries.append(row.changed_libraries)
        self._options.update(row.options)
        for name in row.mistakes:
            self._mistakes[name].append(row.student)
        for cell in row.cells:
            if cell.id in self.rates:
                self.rates[cell.id].add(cell)
            if cell.group:
                self._wrong[cell.id, cell.group].append(row.student)

    @property
    def median(self) -> float:
        return statistics.median(self.scores or [0])

    @property
    def spread(self) -> list[tuple[float, int]]:
        """The start of each tenth of the maximum, and how many scores lie in it. The last includes the maximum."""
        counts = Counter(min(math.floor(round(_BINS * score / self.most, 9)), _BINS - 1) for score in self.scores)
        return [(self.most * number / _BINS, counts[number]) for number in range(_BINS)]

    @property
    def changed_libraries(self) -> str:
        """Say how many students were graded on older libraries, and how many a library's change may still have hit."""
        said = []
        if older := self._older_libraries:
            said.append(f"{len(older)} of {self.count} may meet a changed library, and got marks from {older[0]}.")
        if self._libraries:
            libraries = " or ".join(sorted({library for each in self._libraries for library in each}))
            said.append(
                f"{len(self._libraries)} of {self.count} use something that may have changed in {libraries}. To grade "
                "on the versions that they had, list those in a file, such as `numpy==1.23.5` and `pandas==1.5.3` on a "
                "line each, and run this command again with `--requirements FILE`."
            )
        return " ".join(said)

    @property
    def options(self) -> list[str]:
        """Name each option of the rubric that would settle answers which now wait for a person."""
        counts = self._options.most_common()
        return [f"{id} waits for {count} of {self.count}, because {option}." for (id, option), count in counts]

    @property
    def mistakes(self) -> list[tuple[str, list[str]]]:
        """Each known mistake and who made it, the most common first."""
        return sorted(self._mistakes.items(), key=lambda pair: (-len(pair[1]), pair[0]))

    @property
    def hardest(self) -> Rate | None:
        """The question that has lost the largest share of its decided points, if any has lost some."""
        rates = [rate for rate in self.rates.values() if rate.is_telling and not rate.question.rule]
        lost = [rate for rate in rates if rate.earned < rate.out_of - 0.005]
        return min(lost, key=lambda rate: rate.earned / rate.out_of, default=None)

    @property
    def groups(self) -> list[Group]:
        """The groups of wrong answers that have two students or a comment, largest first."""
        groups = [
            Group(question, key, students, comment=self.comments.get((question, key), ""))
            for (question, key), students in self._wrong.items()
        ]
        kept = [group for group in groups if len(group.students) > 1 or group.comment]
        return sorted(kept, key=lambda group: -len(group.students))

    @property
    def shared(self) -> list[Shared]:
        """The groups with the same wrong answers, largest first. The same students on several questions are one."""
        groups: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        for (question, said), students in self._wrong.items():
            if len(students) > 1:
                groups[tuple(students)][question] = said
        return [Shared(students, groups[students]) for students in sorted(groups, key=lambda each: -len(each))]
