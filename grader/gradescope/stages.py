"""Mark one submission in stages, so that a result exists before each thing that could end the container."""

import dataclasses
from collections.abc import Iterator, Sequence

import msgspec

from grader.checks import Finding
from grader.execution import MachineFault, Observing, Run
from grader.grading import Grader, Mark, Result
from grader.grading.scoring import mark_of, totals
from grader.intake import Submission
from grader.observation import Observation
from grader.rubric import Assignment, Mistake, Question

from .memory_limit import Memory


class _Gate:
    """Holds back the student's runs whose turn has not come, and makes none again that the machine failed on."""

    def __init__(self, executor: Observing, memory: Memory, submission: Submission, waiting: list[Run]) -> None:
        self._executor, self._memory, self._submission = executor, memory, submission
        self._faults: dict[tuple[int, Run], MachineFault] = {}
        self.waiting = waiting
        self.starved: set[Run] = set()
        """The student's runs that were stopped for want of memory which the rubric allows them."""

    def prepare(self, submission: Submission, run: Run) -> None:
        """There is no room for a second set of libraries."""

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        theirs, key, stopped = submission is self._submission, (id(submission), run), self._memory.stopped
        if theirs and run in self.waiting:
            raise MachineFault("The grader had not come to this run.")
        if key in self._faults:
            raise self._faults[key].with_traceback(None)
        try:
            observed = self._executor.observe(submission, run, others, shown)
            if self._memory.stopped > stopped:
                if not theirs:
                    raise MachineFault(f"{submission.student} needs more than {self._memory.megabytes} MB of memory.")
                self.starved.update(observed)
        except MachineFault as fault:
            self._faults[key] = fault
            raise
        return observed


def stages(assignment: Assignment, executor: Observing, memory: Memory, submission: Submission) -> Iterator[Result]:
    """A result after each process of the student's. The last adds only the hints, for which known mistakes are run."""
    gate = _Gate(executor, memory, submission, list(dict.fromkeys(assignment.leaders.values())))
    hinting = Grader(assignment, gate)
    valid = tuple(variant for variant in assignment.variants if not isinstance(variant, Mistake))
    grader = Grader(dataclasses.replace(assignment, variants=valid), gate, hinting.goldens)
    for run in assignment.runs:
        grader.goldens.reference(run)
    seen = grader.observer(submission)
    while True:
        del gate.waiting[:1]
        result = _spared(assignment, grader.mark(submission, seen=seen).result, gate.starved, memory)
        yield result
        if not gate.waiting:
            break
    if assignment.mistakes and any(mark.lost > 0 for mark in result.questions):
        yield _spared(assignment, hinting.mark(submission, seen=seen).result, gate.starved, memory)


def _spared(assignment: Assignment, result: Result, starved: set[Run], memory: Memory) -> Result:
    """What a starved run earned is kept. What it lost might have been earned on a larger machine."""
    if not starved:
        return result
    doubt = Finding(
        None,
        f"Your code ran out of memory on this machine, which has {memory.megabytes:,} MB in all.",
        "Look for a list or array that grows far too large.",
    )

    def spared(question: Question, mark: Mark) -> Mark:
        if starved.isdisjoint(run for check in (*question.superseded, *question.checks) for run in check.runs):
            return mark
        parts = [
            msgspec.structs.replace(part, finding=doubt) if part.finding.status in ("fail", "partial") else part
            for part in mark.findings
        ]
        return mark_of(question, parts, ())

    marks = tuple(map(spared, assignment.questions, result.questions))
    score, _, pending = totals(marks)
    problems = (doubt,) if result.problems else ()  # They would name the rubric's limit, which was not reached.
    return msgspec.structs.replace(result, questions=marks, score=score, pending=pending, problems=problems)
