"""Begin the first students' runs while the rubric is vetted, which leaves cores idle."""

import contextlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from grader.grading import Grader
from grader.grading.observer import Observer
from grader.platforms import Student

_LOOK_AHEAD = 12


class HeadStart:
    """Hands out each student's observer. Those of the first few have already begun their first run."""

    def __init__(self, grader: Grader, students: Sequence[Student], at_a_time: int) -> None:
        self._grader = grader
        self._pool = ThreadPoolExecutor(at_a_time)
        self._begun: dict[str, Observer] = {}
        # The fork servers that the first students need start side by side, and not one after another.
        for number, student in enumerate(students[:_LOOK_AHEAD]):
            with contextlib.suppress(Exception):  # It is met again, and reported, when that student's turn comes.
                seen = self.observer(student)
                grader.prepare(seen.submission)
                if number < at_a_time and grader.assignment.runs:
                    self._pool.submit(seen, grader.assignment.runs[0])
                    self._begun[student.id] = seen

    def __enter__(self) -> "HeadStart":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def observer(self, student: Student) -> Observer:
        if student.id in self._begun:
            return self._begun.pop(student.id)
        return self._grader.observer(student.read(frozenset(self._grader.assignment.inputs)))
