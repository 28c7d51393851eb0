"""Choose where `grader grade` runs code, and put the store's cache of observations in front of it."""

import contextlib
import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.execution import Executor, Observing, why_unconfinable
from grader.gradebook import Store
from grader.gradebook.digests import digest, setting_of
from grader.gradebook.observation_cache import ObservationCache
from grader.grading.chance import clock_readings
from grader.grading.older_libraries import OlderExecutors
from grader.platforms import Student
from grader.refusal import Refusal
from grader.reporting.terminal import say
from grader.rubric import Assignment

from .preparation import default_jobs, executor_for, older_executor, reseeded

_WAYS_OUT = (
    "Grade on a Linux machine, in WSL 2, or in a container on a recent Linux kernel. "
    "Or pass --unconfined, which lets student code do all that you can."
)


@dataclass(frozen=True)
class RunOptions:
    """The command's options on where and how student code runs."""

    jobs: int | None = None
    requirements: Path | None = None
    unconfined: bool = False
    cluster: str | None = None


class Executors:
    """The executors of one `grader grade`. Each runs only what the store has not seen."""

    def __init__(
        self,
        assignment: Assignment,
        store: Store,
        local: Executor,
        *,
        running: RunOptions,
        private: Sequence[Path],
        stack: contextlib.ExitStack,
    ) -> None:
        """What they open is closed with `stack`."""
        self._assignment = assignment
        self._store = store
        self._local = local
        self._running = running
        self._private = private
        self._stack = stack
        # If the reference reads the clock, its answers of another day cannot be set against a student's of today.
        self._day = datetime.date.today().isoformat() if clock_readings(assignment) else ""
        self._setting = self._setting_of(local, local.confined)
        self.at_a_time = running.jobs or default_jobs()
        self.is_pinned = bool(running.requirements or assignment.requirements)
        """Whether the instructor chose the versions of the libraries."""
        self.course = ObservationCache(store, assignment, local, self._setting, "course")
        """For the reference and its variants, which always run on this machine."""
        self.students = self._for_students(local, "class")
        self._pairs = [(self.course, self.students)]

    def _setting_of(self, local: Executor, confined: bool) -> bytes:
        """Return the digest of all that a run depends on beside its submission and its own definition."""
        return digest(setting_of(local, confined), self._day)

    def _for_students(self, local: Executor, realm: str) -> ObservationCache:
        """Return the executor of students' code: `local`, or with a cluster its like on each worker."""
        if not self._running.cluster:
            return ObservationCache(
                self._store, self._assignment, local, self._setting_of(local, local.confined), realm
            )
        from grader.execution.cluster.client import Cluster

        cluster = self._stack.enter_context(Cluster(self._running.cluster, local, warn))
        self.at_a_time = self._running.jobs or cluster.slots
        return ObservationCache(self._store, self._assignment, cluster, self._setting_of(local, confined=True), realm)

    def open_older(self) -> OlderExecutors:
        """Open the same executors on the older set of libraries. Raises `MachineFault` if that cannot be had."""
        executor = older_executor(self._assignment, self._local.confined, self._private)
        local = self._stack.enter_context(executor)
        setting = self._setting_of(local, local.confined)
        course = ObservationCache(self._store, self._assignment, local, setting, "older course")
        students = self._for_students(local, "older class")
        students.ran = self.students.ran
        self._pairs.append((course, students))
        return OlderExecutors(course, students)

    @contextlib.contextmanager
    def reseeded(self, seed: int) -> Iterator[Observing]:
        """Open an executor for the reference in which hashes and unseeded generators start from `seed`."""
        with reseeded(self._local, seed) as executor:
            setting = digest(self._setting, seed)
            cache = ObservationCache(self._store, self._assignment, executor, setting, f"seed {seed}")
            yield cache
        cache.forget_unused([self._assignment.solution.student])

    def forget_unused(self, graded: Sequence[str]) -> None:
        """Drop from the store the observations that these students and the reference no longer need."""
        for course, students in self._pairs:
            students.forget_unused(graded)
            course.forget_unused([self._assignment.solution.student, *course.ran])


def warn(text: str) -> None:
    """Tell the instructor of something that does not end the command."""
    say(text, "yellow", stderr=True)


@contextlib.contextmanager
def open_executors(
    assignment: Assignment, store: Store, running: RunOptions, confined: bool, private: Sequence[Path]
) -> Iterator[Executors]:
    """Start the executors. No run may be able to read the `private` paths."""
    with contextlib.ExitStack() as stack:
        local = stack.enter_context(executor_for(assignment, confined, private, running.requirements))
        yield Executors(assignment, store, local, running=running, private=private, stack=stack)


def can_confine(assignment: Assignment, students: Mapping[str, Student], running: RunOptions) -> bool:
    """Say whether runs on this machine are confined. Refuse to run students' code otherwise, unless told to."""
    if running.unconfined:
        return False
    reason = why_unconfinable()
    if not reason:
        return True
    # With a cluster, only the instructor's own code runs here.
    if running.cluster or _is_sample_class(assignment, students):
        return False
    raise Refusal(f"Student code cannot be confined here: {reason}. {_WAYS_OUT}")


def _is_sample_class(assignment: Assignment, students: Mapping[str, Student]) -> bool:
    """Tell the sample class by its content: the instructor's own code needs no confinement, wherever it lies."""
    samples = {sample.student: sample.files for sample in assignment.samples()}
    return all(name in samples and student.read().files == samples[name] for name, student in students.items())
