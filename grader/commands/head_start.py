"""Begin the first students' runs while the rubric is vetted, which leaves cores idle."""

import contextlib
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from grader.grading import Grader
from grader.grading.observer import Observer
from grader.observation import Observation
from grader.platforms import Student

_LOOK_AHEAD = 12


class HeadStart:
    """Hands out each student's observer. Those of the first few have already begun their first run."""

    def __init__(self, grader: Grader, students: Sequence[Student], at_a_time: int) -> None:
        self._grader = grader
        self._pool = ThreadPoolExecutor(at_a_time)
        self._begun: dict[str, tuple[Observer, Future[Observation]]] = {}
        # The fork servers that the first students need start side by side, and not one after another.
        for number, student in enumerate(students[:_LOOK_AHEAD]):
            with contextlib.suppress(Exception):  # It is met again, and reported, when that student's turn comes.
                seen = self.observer(student)
                grader.prepare(seen.submission)
                if number < at_a_time and grader.assignment.runs:
                    self._begun[student.id] = seen, self._pool.submit(seen, grader.assignment.runs[0])

    def __enter__(self) -> "HeadStart":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def observer(self, student: Student) -> Observer:
        if student.id in self._begun:
            seen, first_run = self._begun.pop(student.id)
            wait([first_run])  # If it failed, the check that needs it meets the same fault, and reports it.
            return seen
        return self._grader.observer(student.read(frozenset(self._grader.assignment.inputs)))
