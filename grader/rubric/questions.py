"""Questions, rules and the rubric that lists them."""

import copy
import math
import re
import sys
from collections.abc import Sequence

from grader.checks import Check
from grader.platforms.lateness import Late
from grader.refusal import Refusal

from .datasets import Dataset


class RubricError(Refusal):
    """A mistake in an assignment's own files. The message starts with its place."""


def place_of_caller() -> str:
    """Return the file and line of the instructor's code that is being run."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals["__name__"].startswith("grader."):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


class Question:
    """Something worth points, and the checks that share them."""

    def __init__(self, id: str, points: float, title: str, *checks: Check) -> None:
        if not isinstance(id, str) or not re.fullmatch(r"\w[\w.-]*", id):
            raise ValueError(f"{id!r} is no id: use letters, digits, dots and dashes")
        if isinstance(points, bool) or not isinstance(points, int | float) or not 0 < points < math.inf:
            raise ValueError(f"{id}: the points must be a number above 0, not {points!r}")
        if not isinstance(title, str):
            raise TypeError(f"{id}: a title must come before the checks")
        self.id = id
        self.points = float(points)
        self.title = title
        self.place = place_of_caller()
        self.checks = self._valid(checks)
        self.superseded: tuple[Check, ...] = ()
        """The public checks whose place private ones have taken. They are still reported."""
        self.private: tuple[Check, ...] = ()

    @property
    def public(self) -> tuple[Check, ...]:
        """The checks that a student's kit holds."""
        return (*self.superseded, *(check for check in self.checks if check not in self.private))

    def decided_by(self, private: Sequence[Check]) -> "Question":
        """Return this question with private checks in place of its automatic public ones."""
        question = copy.copy(self)
        question.private = tuple(private)
        question.checks = self._valid((*private, *(check for check in self.checks if check.manual)))
        question.superseded = tuple(check for check in self.checks if not check.manual)
        return question

    def shares(self) -> list[float]:
        """Return the points of each check."""
        free = [check for check in self.checks if check.points is None]
        rest = self.points - sum(check.points or 0 for check in self.checks)
        return [check.points or rest / len(free) for check in self.checks]

    def _valid(self, checks: tuple[Check, ...]) -> tuple[Check, ...]:
        """Return the checks, unless one is no check or their points do not add up to the question's."""
        if wrong := [check for check in checks if not isinstance(check, Check)]:
            raise TypeError(f"{self.id}: {wrong[0]!r} is not a check")
        fixed = sum(check.points or 0 for check in checks)
        shared = any(check.points is None for check in checks)
        # Beside prose alone there may be room for private checks; until then it is a person's too.
        exact = not shared and not all(check.manual for check in checks)
        if fixed > self.points or (shared and fixed == self.points) or (exact and not math.isclose(fixed, self.points)):
            raise ValueError(f"{self.id} has {self.points:g} points, but its checks are worth {fixed:g}")
        return checks


class Rule(Question):
    """Something that earns nothing, and costs at most `points` when it is broken."""


class Rubric:
    """An assignment's title, questions and rules.

    `archive` names what students hand in, with a `{field}` for each part that is their own.
    """

    def __init__(
        self,
        title: str,
        *questions: Question,
        data: Sequence[Dataset] = (),
        late: Late | None = None,
        archive: str = "",
    ) -> None:
        if archive and not re.fullmatch(r"(?:[\w .-]|\{[a-zA-Z]\w*\})+\.\w+", archive):
            raise ValueError(f"{archive!r} is no name for what students hand in, such as 'hw1_{{surname}}.zip'")
        if wrong := [question for question in questions if not isinstance(question, Question)]:
            raise TypeError(f"{wrong[0]!r} is not a Question or a Rule")
        if not isinstance(title, str) or all(isinstance(question, Rule) for question in questions):
            raise ValueError("a rubric is a title and then at least one question")
        for number, question in enumerate(questions):
            if any(question.id == earlier.id for earlier in questions[:number]):
                raise RubricError(f"{question.place}: the id {question.id} is used twice")
        self.title = title
        self.questions = questions
        self.data = tuple(data)
        self.late = late
        self.archive = archive
