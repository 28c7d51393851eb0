"""Grade one submission in stages, so that a result exists before each thing that could end the container."""

from collections.abc import Iterator, Sequence

import msgspec

from grader.checks import Finding
from grader.execution import MachineFault, Observing, Run
from grader.grading import Grader, Mark, Result
from grader.grading.scoring import mark_of, totals
from grader.intake import Submission
from grader.observation import Observation
from grader.rubric import Assignment, Question

from .memory_limit import MemoryLimit


class _WithinContainer:
    """An executor that notes the runs for which the container was too small, and repeats no run that it failed on."""

    def __init__(self, executor: Observing, memory: MemoryLimit, submission: Submission) -> None:
        self._executor = executor
        self._memory = memory
        self._submission = submission
        self._faults: dict[tuple[int, Run], MachineFault] = {}
        self.starved: set[str] = set()
        """The names of the student's runs that were stopped for want of memory which the rubric allows them."""

    def prepare(self, submission: Submission, run: Run) -> None:
        """Do nothing: there is no room for a second set of libraries."""

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        key = id(submission), run
        if key in self._faults:
            raise self._faults[key].with_traceback(None)
        stopped_before = self._memory.stopped
        try:
            observed = self._executor.observe(submission, run, others, shown)
            if self._memory.stopped > stopped_before:
                if submission is not self._submission:
                    raise MachineFault(f"{submission.student} needs more than {self._memory.megabytes} MB of memory.")
                self.starved.update(each.name for each in observed)
        except MachineFault as fault:
            self._faults[key] = fault
            raise
        return observed


def stages(
    assignment: Assignment, executor: Observing, memory: MemoryLimit, submission: Submission
) -> Iterator[Result]:
    """Yield a result after each of the student's processes, and a last one with hints, for which mistakes are run."""
    within = _WithinContainer(executor, memory, submission)
    grader = Grader(assignment, within)
    for run in assignment.runs:
        grader.goldens.reference(run)
    seen = grader.observer(submission)
    later = list(dict.fromkeys(assignment.leaders.values()))
    while True:
        later = later[1:]
        postponed = {run for run, leader in assignment.leaders.items() if leader in later}
        work = grader.grade(seen, postponed=postponed, hints=False)
        result = _allowing_for_memory(assignment, work.result, within.starved, memory)
        yield result
        if not later:
            break
    if assignment.mistakes and any(mark.lost > 0 for mark in result.questions):
        yield _allowing_for_memory(assignment, grader.grade(seen).result, within.starved, memory)


def _allowing_for_memory(assignment: Assignment, result: Result, starved: set[str], memory: MemoryLimit) -> Result:
    """Leave to a person what the starved runs lost, since they might have earned it on a larger machine."""
    if not starved:
        return result
    doubt = Finding(
        None,
        f"Your code ran out of memory on this machine, which has {memory.megabytes:,} MB in all.",
        advice="Look for a list or array that grows far too large.",
    )
    marks = []
    for question, mark in zip(assignment.questions, result.questions, strict=True):
        runs = {run.name for check in (*question.superseded, *question.checks) for run in check.runs}
        marks.append(mark if runs.isdisjoint(starved) else _with_losses_replaced(question, mark, doubt))
    score, _, pending = totals(marks)
    problems = (doubt,) if result.problems else ()  # They would name the rubric's limit, which was not reached.
    return msgspec.structs.replace(result, questions=tuple(marks), score=score, pending=pending, problems=problems)


def _with_losses_replaced(question: Question, mark: Mark, doubt: Finding) -> Mark:
    parts = []
    for part in mark.findings:
        is_loss = part.finding.status in ("fail", "partial")
        parts.append(msgspec.structs.replace(part, finding=doubt) if is_loss else part)
    return mark_of(question, parts, hints=())
