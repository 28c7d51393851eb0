"""Grade work again on the older set of libraries, if a library's change may have cost it points."""

import dataclasses
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grader.execution import MachineFault, Observing
from grader.execution.environments import older_set
from grader.intake import Submission
from grader.observation import Crash
from grader.rubric import Question, RubricError, Rule

from .goldens import Goldens
from .grader import GradedWork, Grader
from .judging import reason_for_error
from .observer import Observer
from .result import Mark, Result
from .scoring import mark_of, totals
from .version_doubts import DoubtingExecutor, LibraryError, lacks_name_too, library_errors
from .vetting import grade_reference


@dataclass(frozen=True)
class OlderExecutors:
    """The executors that run code on the older set."""

    course: Observing
    students: Observing


@dataclass(frozen=True)
class _OlderSet:
    """What students are graded with on the older set."""

    students: Observing
    goldens: Goldens
    reference_passes: bool
    """If not, the goldens are those of today's libraries, so a difference from them proves nothing."""


class OlderLibraries:
    """Gives a second grading to the work that needs one. Any number of threads may share it."""

    def __init__(
        self,
        grader: Grader,
        students: Observing,
        open_executors: Callable[[], OlderExecutors],
        tell: Callable[[str], None],
    ) -> None:
        """`grader` and `students` are those of today's libraries. `tell` informs the instructor.

        `open_executors` is called at most once, for the first student who needs it. It may raise `MachineFault`.
        """
        self._grader = grader
        self._students = students
        self._open_executors = open_executors
        self._tell = tell
        self._lock = threading.Lock()
        self._tried = False
        self._older: _OlderSet | None = None

    def reconsider(self, work: GradedWork, seen: Observer) -> GradedWork:
        """Return the grading that stands, given the first one and the observer on which it rests."""
        met_today = library_errors(seen.observed.values())
        has_drifted = any(each.drifts for each in seen.observed.values())
        unsettled = any(mark.lost > 0 or mark.undecided for mark in work.result.questions)
        if not (unsettled and (met_today or has_drifted)) or work.result.has_error:
            return work
        submission, goldens = seen.submission, self._grader.goldens
        if older := self._older_set():
            then, met_then = self._grade(submission, older.students, older.goldens, own_errors=met_today)
            # Today's run may have stopped before a typo, so today's libraries are asked for the name.
            further = {error: crash for error, crash in met_then.items() if error not in met_today}
            typos = [each for each in further if lacks_name_too(self._students, submission.student, further[each])]
            if typos:
                then, _ = self._grade(submission, older.students, older.goldens, own_errors=[*met_today, *typos])
            if not then.result.has_error:
                today, _ = self._grade(submission, self._students, goldens, own_errors=met_then)
                return _choose(self._grader.assignment.questions, today, then, older.reference_passes)
            self._tell(f"{submission.student} could not be graded on the older libraries: {_fault(then.result)}")
        today, _ = self._grade(submission, self._students, goldens, own_errors=())
        return _noted(today, f"The grader could not install or start {older_set.NAME}, to try your work on them.")

    def _grade(
        self, submission: Submission, executor: Observing, goldens: Goldens, own_errors: Collection[LibraryError]
    ) -> tuple[GradedWork, dict[LibraryError, Crash]]:
        """Grade work, and also return the library errors that it met. Only the `own_errors` among them cost points."""
        grader = Grader(self._grader.assignment, DoubtingExecutor(executor, own_errors), goldens)
        grader.held = self._grader.held
        seen = grader.observer(submission)
        return grader.grade(seen), library_errors(seen.observed.values())

    def _older_set(self) -> _OlderSet | None:
        with self._lock:
            if not self._tried:
                self._tried = True
                try:
                    self._older = self._open()
                except MachineFault as fault:
                    self._tell(f"Work that needs older libraries is left for review. {fault}")
            return self._older

    def _open(self) -> _OlderSet:
        """Start the executors, and try the reference there."""
        executors = self._open_executors()
        grader = Grader(self._grader.assignment, executors.course)
        try:
            marks = grade_reference(grader).result.questions
            problem = next((f"{mark.id}: {mark.reasons}" for mark in marks if mark.lost > 0), "")
        except RubricError as error:
            problem = str(error)
        if not problem:
            return _OlderSet(executors.students, grader.goldens, reference_passes=True)
        self._tell(f"The reference fails on the older libraries, so work can only gain points there. {problem}")
        return _OlderSet(executors.students, self._grader.goldens, reference_passes=False)


def _choose(questions: Sequence[Question], today: GradedWork, then: GradedWork, reference_passes: bool) -> GradedWork:
    """Choose between the gradings on today's libraries and on the older set.

    The older one stands whole if the work is at home there: the reference passes, and no question earns less.
    Otherwise a loss there may come from the versions, so only its gains count.
    """
    pairs = list(zip(today.result.questions, then.result.questions, strict=True))
    # A rule can only be broken by code that is reached, so one that costs more there says nothing of the versions.
    earns_less = any(old.score < new.score for new, old in pairs if new.max_score)
    if reference_passes and not earns_less:
        if any(_outcome(old) != _outcome(new) for new, old in pairs):
            marks = tuple(old if _outcome(old) == _outcome(new) else _labelled(old) for new, old in pairs)
            result = replace(then.result, questions=marks, changed_libraries=today.result.changed_libraries)
            note = f"A change in a library may affect your code, so it was graded on {older_set.NAME}."
            return _noted(dataclasses.replace(then, result=replace(result, older_libraries=older_set.NAME)), note)
    elif gained := [new.id for new, old in pairs if _is_gain(new, old)]:
        marks = tuple(_merged(question, new, old) for question, (new, old) in zip(questions, pairs, strict=True))
        score, _, pending = totals(marks)
        result = replace(today.result, questions=marks, score=score, pending=pending, older_libraries=older_set.NAME)
        note = f"A change in a library may affect your code, so {older_set.NAME} were used for {', '.join(gained)}."
        return _noted(dataclasses.replace(today, result=result), note)
    if today.result.changed_libraries:
        return _noted(today, f"Your work was also tried on {older_set.NAME}, which settled nothing.")
    return today


def _outcome(mark: Mark) -> tuple[str, float, float]:
    return mark.status, mark.score, mark.pending


def _labelled(mark: Mark) -> Mark:
    """Say in a mark's messages that the older set decided it."""
    return replace(mark, messages=(*mark.messages, f"This was graded on {older_set.NAME}."))


def _is_gain(today: Mark, then: Mark) -> bool:
    """Tell whether a question earns more on the older set, and loses nothing there."""
    return bool(today.max_score) and then.score > today.score and then.lost <= 0


def _merged(question: Question, today: Mark, then: Mark) -> Mark:
    """Return the older set's mark if it is a gain. A rule that costs more there goes to a person."""
    if _is_gain(today, then):
        return _labelled(then)
    if not isinstance(question, Rule) or then.score >= today.score:
        return today
    parts = []
    for part in then.findings:
        if part.finding.status in ("fail", "partial"):
            advice = "That was seen on the older libraries, so a person will look."
            part = replace(part, finding=part.finding.but(credit=None, advice=advice))
        parts.append(part)
    return mark_of(question, parts, hints=())


def _noted(work: GradedWork, note: str) -> GradedWork:
    return dataclasses.replace(work, result=replace(work.result, notes=(*work.result.notes, note)))


def _fault(result: Result) -> str:
    findings = (part.finding for mark in result.questions for part in mark.findings)
    return next(reason_for_error(finding) for finding in findings if finding.error)
